"""Share an API process fairly. Users' requests take turns, and agents and health checks need no turn.

A request holds its turn only while it works: not while it sends, receives or waits for news.
"""

from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import anyio
from anyio.lowlevel import RunVar
from fastapi import Request, Response
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cipherbed.server.accounts.auth import COOKIE
from cipherbed.server.kit.errors import ClientGone

MAX_PER_USER = 2
MAX_FOR_ALL_USERS = 8
"""Well below the number of threads and of connections to the database, so that agents always find both."""

_MAX_KNOWN_CREDENTIALS = 10_000


@dataclass
class _Queues:
    shared: anyio.Semaphore = field(default_factory=lambda: anyio.Semaphore(MAX_FOR_ALL_USERS))
    own: WeakValueDictionary[Hashable, anyio.Semaphore] = field(default_factory=WeakValueDictionary)


_queues = RunVar[_Queues]("admission")


class _Turn:
    def __init__(self, caller: Hashable) -> None:
        queues = _queues.get(None) or _Queues()
        _queues.set(queues)
        self._semaphores = queues.own.setdefault(caller, anyio.Semaphore(MAX_PER_USER)), queues.shared
        self._held: list[anyio.Semaphore] = []

    async def take(self) -> None:
        for semaphore in self._semaphores:
            await semaphore.acquire()
            self._held.append(semaphore)

    def give_up(self) -> None:
        while self._held:
            self._held.pop().release()

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        was_held = bool(self._held)
        self.give_up()
        yield
        if was_held:
            await self.take()


@asynccontextmanager
async def turn_paused(request: Request) -> AsyncIterator[None]:
    """For a request that waits, and does no work meanwhile."""
    turn: _Turn = request.state.turn
    async with turn.paused():
        yield


class Admission:
    """Middleware. A user's tokens and sessions share one queue, once each is known to be theirs."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._users: dict[int, int] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not _needs_turn(scope["path"]):
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        secret = connection.headers.get("authorization") or connection.cookies.get(COOKIE)
        credential = hash(secret or (connection.client and connection.client.host))
        turn = connection.state.turn = _Turn(self._users.get(credential, credential))

        async def receive_without_turn() -> Message:
            async with turn.paused():
                return await receive()

        async def send_without_turn(message: Message) -> None:
            turn.give_up()
            await send(message)

        try:
            await turn.take()
            # Asking would consume the body of any other request.
            if scope["method"] == "GET" and await Request(scope, receive).is_disconnected():
                await Response(status_code=ClientGone.status)(scope, receive, send_without_turn)
            else:
                await self._app(scope, receive_without_turn, send_without_turn)
        finally:
            turn.give_up()
            if user_id := getattr(connection.state, "user_id", None):
                if len(self._users) >= _MAX_KNOWN_CREDENTIALS:
                    self._users.clear()
                self._users[credential] = user_id


def _needs_turn(path: str) -> bool:
    return path.startswith("/api/") and not path.startswith("/api/v1/agent/")
