"""A Celery worker that only listens for wake-ups. Work is claimed from the server, under a lease."""

import contextlib
import logging
import os
import select
import ssl
import threading
import time
from typing import Any

from celery import Celery
from kombu import Queue

WAKEUP_TASK = "cipherbed.ring"

_log = logging.getLogger(__name__)
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 10.0


def wakeup_queue(name: str) -> Queue:
    # Undeclared, so that a lab's Redis user needs no command but PING, SELECT and BRPOP.
    return Queue(name, no_declare=True)


def celery_app(broker_url: str, **transport_options: Any) -> Celery:
    app = Celery("cipherbed", broker=broker_url, set_as_current=False, fixups=[])
    app.conf.update(
        # Without ack emulation there are no keys that all workers share, and no message is delivered twice.
        broker_transport_options={"ack_emulation": False, "priority_steps": [0], **transport_options},
        # The listener tries again itself, since Redis may come back at another address.
        broker_connection_retry=False,
        broker_connection_retry_on_startup=False,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
    )
    return app


class WakeupListener:
    """Celery gets a thread of its own, so its owner keeps the signals, and works on while Redis is away."""

    def __init__(
        self, broker_url: str | None, queue: str | list[str], ca_file: str | None = None, pinned: bool = False
    ) -> None:
        """Without a broker only `wake` ends a wait early. A `pinned` one does not `follow` the server."""
        # Not a threading.Event, which a signal handler cannot safely set.
        self._read_end, self._write_end = os.pipe()
        os.set_blocking(self._write_end, False)
        self._broker_url = broker_url
        self._pinned = pinned
        self._moved = threading.Event()
        queues = [queue] if isinstance(queue, str) else queue
        threading.Thread(target=self._keep_listening, args=(queues, ca_file), daemon=True).start()

    def follow(self, broker_url: str | None) -> None:
        """Use this address once the present one fails."""
        if broker_url and broker_url != self._broker_url and not self._pinned:
            self._broker_url = broker_url
            self._moved.set()

    def wake(self) -> None:
        with contextlib.suppress(BlockingIOError):
            os.write(self._write_end, b"\0")

    def wait(self, seconds: float) -> bool:
        """Whether a wake-up came since the last call, or comes in time."""
        poll = select.poll()
        poll.register(self._read_end, select.POLLIN)
        return bool(poll.poll(seconds * 1000) and os.read(self._read_end, 1 << 16))

    def _keep_listening(self, queues: list[str], ca_file: str | None) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            began = time.monotonic()
            if not self._broker_url:
                self._moved.wait()
            self._moved.clear()
            try:
                self._listen(self._broker_url or "", queues, ca_file)
            except (Exception, SystemExit) as error:
                if time.monotonic() - began > _LONGEST_PAUSE_SECONDS:
                    pause = _FIRST_PAUSE_SECONDS
                if pause == _FIRST_PAUSE_SECONDS:
                    _log.warning("The Redis listener failed; polling the server until it works: %s", error)
            self.wake()  # Work may be waiting, and the reply to a claim has Redis's address.
            moved = self._moved.wait(pause)
            pause = _FIRST_PAUSE_SECONDS if moved else min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _listen(self, broker_url: str, queues: list[str], ca_file: str | None) -> None:
        # The timeouts and the health check notice a connection that a router has silently dropped.
        app = celery_app(broker_url, socket_timeout=5, socket_connect_timeout=5, health_check_interval=5)
        if broker_url.startswith("rediss://") and "ssl_" not in broker_url.partition("?")[2]:
            # Left to itself, kombu accepts any certificate.
            checks = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
            app.conf.broker_use_ssl = checks | {"ssl_ca_certs": ca_file}
        app.conf.task_queues = [wakeup_queue(queue) for queue in queues]
        app.set_current()

        @app.task(name=WAKEUP_TASK, shared=False)
        def wake() -> None:
            self.wake()

        with app:
            app.WorkController(
                pool_cls="solo",
                concurrency=1,
                without_mingle=True,
                without_gossip=True,
                without_heartbeat=True,
            ).start()
