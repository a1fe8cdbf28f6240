"""Count, time and log each request."""

import logging
import time
from http import HTTPMethod

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_log = logging.getLogger(__name__)
_SECONDS = Histogram("cipherbed_request_seconds", "Requests to this process", ["method", "route", "status"])
# These come every few seconds, and say nothing new.
_CHATTER = ("send_heartbeat", "check_health")


class RequestMetrics:
    """Middleware. It names a route and never a path, so that callers cannot make up labels."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        finally:
            seconds = time.perf_counter() - start
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "OTHER"
            route = getattr(scope.get("route"), "name", "none")
            _SECONDS.labels(method, route, status).observe(seconds)
            facts = {"route": route, "status": status, "seconds": round(seconds, 4)}
            facts["client"] = (scope.get("client") or [None])[0]
            level = logging.DEBUG if route in _CHATTER and status < 400 else logging.INFO
            _log.log(level, "%s %r %d", method, scope["path"][:200], status, extra=facts)
