"""The server's one connection to Redis. Nothing here raises, or waits for Redis longer than a moment."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from redis import Redis

from cipherbed_agent.worker.wakeup_listener import WAKEUP_TASK, celery_app, wakeup_queue

_log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 0.5


class Broker:
    def __init__(self, url: str) -> None:
        # With Celery's defaults, publishing to a frozen Redis never returns.
        self._app = celery_app(
            url, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS, max_retries=0
        )
        self._connection = self._app.connection_for_write()
        self._lock = threading.Lock()
        self._failed_at: float | None = None

    def attempt(self, action: Callable[[Redis], object]) -> bool:
        """Whether it was done."""
        asked_at = time.monotonic()
        with self._lock:
            if self._failed_at and self._failed_at > asked_at:
                return False
            try:
                try:
                    action(self._client())
                except Exception:
                    if time.monotonic() - asked_at >= _TIMEOUT_SECONDS:
                        raise
                    self._reconnect()  # The connection may only have been stale.
                    action(self._client())
            except Exception as error:
                if self._failed_at is None:
                    _log.warning("Redis failed; workers will find work by polling: %s", error)
                self._failed_at = time.monotonic()
                self._reconnect()
                return False
            self._failed_at = None
            return True

    def wake(self, queues: Sequence[str]) -> None:
        def publish(redis: Redis) -> None:
            for name in queues:
                # One unread message is enough, and an absent agent's queue must not grow.
                if not redis.llen(name):
                    route: dict[str, Any] = {"queue": wakeup_queue(name), "connection": self._connection}
                    self._app.send_task(WAKEUP_TASK, retry=False, **route)

        if queues:
            self.attempt(publish)

    def close(self) -> None:
        with self._lock:
            self._connection.collect()

    def _client(self) -> Redis:
        client: Redis = self._connection.default_channel.client  # type: ignore[attr-defined]
        return client

    def _reconnect(self) -> None:
        self._connection.collect()
        self._connection = self._app.connection_for_write()
