"""One worker process for each board, started again whenever it ends."""

import contextlib
import hashlib
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.lab.file import BadLab, Lab
from cipherbed_agent.lab.server import address
from cipherbed_agent.logs import LogFormat
from cipherbed_agent.processes import with_parent_death_signal

_log = logging.getLogger(__name__)
_BAD_SETTINGS = 2
_WATCH_SECONDS = 0.1
_STOP_SECONDS = 20
_LONGEST_PAUSE_SECONDS = 60.0
# Longer than any board needs to boot.
_REVIVE_SECONDS = 600.0


class InUse(Exception):
    """Another command has this lab's boards."""


@contextlib.contextmanager
def exclusive_lock(path: Path) -> Iterator[None]:
    """An abstract socket is a lock that holds across users, and that no crash or editor can leave stale."""
    with socket.socket(socket.AF_UNIX) as lock:
        try:
            lock.bind(f"\0cipherbed-lab-{hashlib.sha256(os.fsencode(path.resolve())).hexdigest()}")
        except OSError:
            raise InUse from None
        yield


@dataclass
class _Worker:
    unit: str
    config: BoardConfig
    environment: dict[str, str]
    process: subprocess.Popen[bytes] | None = None
    given_up: bool = False
    start_at: float = 0.0
    pause: float = 0.5
    revive_at: float | None = None

    def tend(self) -> None:
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            status, self.process = self.process.returncode, None
            lasted = now - self.start_at > _LONGEST_PAUSE_SECONDS
            self.pause = 1.0 if lasted else min(2 * self.pause, _LONGEST_PAUSE_SECONDS)
            self.start_at, self.given_up = now + self.pause, status == _BAD_SETTINGS
            sequel = (
                "its settings must be corrected"
                if self.given_up
                else f"it starts again in {self.pause:.0f} s"
            )
            facts = {"unit": self.unit, "status": status}
            _log.warning("the worker of %s ended with status %d; %s", self.unit, status, sequel, extra=facts)
        if not self.process and not self.given_up and now >= self.start_at:
            self._start(now)

    def _start(self, now: float) -> None:
        # A board that is missing at the first start may only be booting.
        revive = self.revive_at is not None and now >= self.revive_at
        if revive:
            self.revive_at = now + _REVIVE_SECONDS
        elif self.revive_at is None:
            self.revive_at = now
        self.start_at = now
        # Its settings may hold a password, so they are no argument.
        command = [sys.executable, "-P", "-m", "cipherbed_agent.worker", self.unit, "-"]
        self.process = subprocess.Popen(
            with_parent_death_signal([*command, "--revive"] if revive else command, signal.SIGTERM),
            stdin=subprocess.PIPE,
            env=self.environment,
            start_new_session=True,
        )
        assert self.process.stdin
        with contextlib.suppress(BrokenPipeError), self.process.stdin as pipe:
            pipe.write(self.config.model_dump_json().encode())


def serve(lab: Lab, log_format: LogFormat) -> None:
    """Until SIGTERM or SIGINT. Runs under way then go back to the queue."""
    url, token = address(lab)
    if not lab.boards:
        raise BadLab("the lab's file has no boards; `cipherbed agent detect` drafts their tables")
    settings = {"URL": url, "LAB_TOKEN": token, "BROKER_URL": lab.redis, "CA_FILE": lab.ca_file}
    environment = os.environ | {f"CIPHERBED_{name}": value or "" for name, value in settings.items()}
    environment["CIPHERBED_LOG_FORMAT"] = log_format
    workers = [_Worker(unit, config, environment) for unit, config in lab.boards.items()]

    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda received, _: signals.append(received))
    _log.info("serving %s to %s", ", ".join(lab.boards), url)
    try:
        while not signals:
            for worker in workers:
                worker.tend()
            if all(worker.given_up for worker in workers):
                raise BadLab("no board has settings that work; `cipherbed agent doctor` explains")
            time.sleep(_WATCH_SECONDS)
    finally:
        _stop([worker.process for worker in workers if worker.process])


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        process.kill()
        process.wait()
