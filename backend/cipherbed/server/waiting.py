"""Hold requests until PostgreSQL says that something has changed.

Triggers send `NOTIFY cipherbed, 'job 7'`. One thread in each API process listens, and looks once for all
the requests that wait for the same thing.
"""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import anyio
import psycopg
from fastapi import Request
from sqlalchemy.orm import Session

from cipherbed.server.admission import turn_paused
from cipherbed.server.runtime import Runtime

_log = logging.getLogger(__name__)
_TICK_SECONDS = 0.05
_LINGER_SECONDS = 10
_RETRY_SECONDS = 1


@dataclass(frozen=True)
class Probe:
    """A value that is read again when `kind` and `key` are notified."""

    kind: str
    key: Any
    read: Callable[[Session, Any], object]
    refresh_seconds: float = 60
    """It is also read this often, if the thread has nothing else to do."""


@dataclass(frozen=True, eq=False)
class _Waiter:
    seen: object
    wake: Callable[[], object]


@dataclass
class _Watch:
    waiters: set[_Waiter] = field(default_factory=set)
    due_at: float = -math.inf


class Watcher:
    """Its thread and its connection exist only while requests wait, and for a moment after."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._lock = threading.Lock()
        self._watches: dict[Probe, _Watch] = {}
        self._running = False

    def add(self, probe: Probe, waiter: _Waiter) -> None:
        with self._lock:
            watch = self._watches.setdefault(probe, _Watch())
            watch.waiters.add(waiter)
            watch.due_at = -math.inf  # The change may have come since the waiter looked.
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, daemon=True).start()

    def remove(self, probe: Probe, waiter: _Waiter) -> None:
        with self._lock:
            self._watches[probe].waiters.remove(waiter)
            if not self._watches[probe].waiters:
                del self._watches[probe]

    def _run(self) -> None:
        """Whatever ends it, its waiters are woken and look for themselves."""
        try:
            connection = self._runtime.direct.connect()
            listener = connection.connection.driver_connection
            assert isinstance(listener, psycopg.Connection)
            connection.detach()
            with connection:
                listener.execute("LISTEN cipherbed")
                self._listen(listener)
        except Exception as error:
            _log.warning("could not listen to the database: %s", error)
            time.sleep(_RETRY_SECONDS)
        with self._lock:
            self._running = False
            for watch in self._watches.values():
                for waiter in watch.waiters:
                    waiter.wake()

    def _listen(self, listener: psycopg.Connection[Any]) -> None:
        needed_at, spent = time.monotonic(), 0.0
        while not self._runtime.stopping.is_set() and time.monotonic() - needed_at < _LINGER_SECONDS:
            # However much changes, looking takes at most a third of the time.
            topics = {notice.payload for notice in listener.notifies(timeout=max(_TICK_SECONDS, 2 * spent))}
            began = time.monotonic()
            needed_at = began if self._watches else needed_at
            for probe in self._take_due(topics):
                self._look(probe)
            spent = time.monotonic() - began

    def _take_due(self, topics: set[str]) -> list[Probe]:
        """Those that were notified or are new, or else the one whose refresh is most overdue."""
        moment = time.monotonic()
        with self._lock:
            watches = self._watches
            due = [p for p in watches if watches[p].due_at == -math.inf or f"{p.kind} {p.key}" in topics]
            late = [probe for probe in watches if watches[probe].due_at < moment]
            due = due or sorted(late, key=lambda probe: watches[probe].due_at)[:1]
            for probe in due:
                watches[probe].due_at = moment + probe.refresh_seconds
        return due

    def _look(self, probe: Probe) -> None:
        with self._runtime.snapshot() as db:
            value = probe.read(db, probe.key)
        with self._lock:
            for waiter in self._watches.get(probe, _Watch()).waiters:
                if waiter.seen != value:
                    waiter.wake()


async def wait_for_change(request: Request, probe: Probe, seen: object, seconds: float) -> bool:
    """Until the probe may no longer read `seen`. False if the client has gone, or the server is stopping."""
    watcher: Watcher = request.app.state.watcher
    loop, woken, gone = asyncio.get_running_loop(), asyncio.Event(), False
    waiter = _Waiter(seen, lambda: loop.call_soon_threadsafe(woken.set))

    async def notice_leaving() -> None:
        nonlocal gone
        while (await request.receive())["type"] != "http.disconnect":
            pass
        gone = True
        woken.set()

    async with turn_paused(request), anyio.create_task_group() as tasks:
        tasks.start_soon(notice_leaving)
        watcher.add(probe, waiter)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), seconds)
        finally:
            watcher.remove(probe, waiter)
            tasks.cancel_scope.cancel()
    return not gone and not request.app.state.runtime.stopping.is_set()
