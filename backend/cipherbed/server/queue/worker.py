"""`cipherbed server builder`: a Celery worker whose wake-ups start builds and drawings."""

import logging
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy.exc import OperationalError

from cipherbed.server.exports.drawing import draw_next
from cipherbed.server.queue.builder import Builder
from cipherbed.server.queue.notify import BUILD_QUEUE
from cipherbed.server.queue.task_process import TaskProcess
from cipherbed.server.runtime import Runtime
from cipherbed_agent.paths import cache_root
from cipherbed_agent.worker.wakeup_listener import WakeupListener

_log = logging.getLogger(__name__)

_OVERTAKE_SECONDS = 3.0
"""A build that takes longer no longer holds up other users and CI jobs."""
_IDLE_SECONDS = 20.0
"""After so long without work, a child process is ended to free its memory."""
_MIN_FREE_BYTES = 32 << 20


class _Lane(threading.Thread):
    """Repeats `step` until it finds no work, and then waits for a wake-up or `poll_seconds`."""

    def __init__(
        self, runtime: Runtime, process: TaskProcess, step: Callable[[], bool], poll_seconds: float
    ) -> None:
        super().__init__()
        self.woken = threading.Event()
        self._runtime = runtime
        self._process = process
        self._step = step
        self._poll_seconds = min(poll_seconds, _IDLE_SECONDS)

    def run(self) -> None:
        worked_at = time.monotonic()
        with closing(self._process):
            while not self._runtime.stopping.is_set():
                if self._try_step():
                    worked_at = time.monotonic()
                    continue
                if time.monotonic() - worked_at >= _IDLE_SECONDS:
                    self._process.close()
                self.woken.wait(self._poll_seconds)
                self.woken.clear()

    def _try_step(self) -> bool:
        try:
            return self._step()
        except OperationalError as error:
            _log.warning("the database did not answer: %s", error.orig)
        except Exception:
            _log.exception("the builder failed")
        return False


def _has_room() -> bool:
    """Without it, the builder would use up every waiting run's tries within seconds."""
    for folder in (cache_root(), Path(tempfile.gettempdir())):
        if folder.exists() and shutil.disk_usage(folder).free < _MIN_FREE_BYTES:
            _log.error("the disk of %s is full; this builder takes no runs until it has room", folder)
            return False
    return True


def run_builder(runtime: Runtime) -> None:
    """Until SIGTERM or SIGINT. Runs under way then go back to the queue."""
    listener = WakeupListener(runtime.settings.broker_url, BUILD_QUEUE)
    building, overtaking, drawing = TaskProcess(), TaskProcess(), TaskProcess()
    first, second = Builder(runtime, building), Builder(runtime, overtaking)

    def overtake() -> bool:
        slow = first.slow_run(_OVERTAKE_SECONDS)
        return slow is not None and _has_room() and second.build_next(overtaking=slow)

    lanes = [
        _Lane(runtime, building, lambda: _has_room() and first.build_next(), runtime.settings.claim_seconds),
        _Lane(runtime, overtaking, overtake, 1),
        _Lane(runtime, drawing, lambda: draw_next(runtime, drawing), runtime.settings.claim_seconds),
    ]
    stopping = False

    def stop(*_: object) -> None:
        nonlocal stopping
        stopping = True
        listener.wake()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    for lane in lanes:
        lane.start()
    while not runtime.stopping.is_set():
        listener.wait(runtime.settings.claim_seconds)
        if stopping:
            runtime.stopping.set()
        for lane in lanes:
            lane.woken.set()
    for lane in lanes:
        lane.join()
