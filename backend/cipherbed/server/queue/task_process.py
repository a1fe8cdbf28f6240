"""Call functions in a child process, which can be ended at any moment and has a time and a memory limit."""

import mmap
import os
import socket
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Protocol, TypeVar, cast

from cipherbed.errors import InputError, SetupError
from cipherbed_agent.processes import kill_process_tree, with_parent_death_signal

Answer = TypeVar("Answer")

_POLL_SECONDS = 0.2
_NICENESS = 10
"""An API on the same computer goes first."""


class Unwanted(Exception):
    pass


class OverLimit(Exception):
    """The message is what was passed, as in `600 s`."""


class TaskRunner(Protocol):
    def call(
        self, task: Callable[[], Answer], wanted: Callable[[], bool], seconds: float, megabytes: int
    ) -> Answer: ...


class TaskProcess:
    """For one thread, which the child does not outlive. The child is kept between calls, with its caches."""

    def __init__(self) -> None:
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def call(
        self, task: Callable[[], Answer], wanted: Callable[[], bool], seconds: float, megabytes: int
    ) -> Answer:
        """`task` and its answer are pickled. `wanted` is asked several times a second."""
        process, connection = self._start()
        end = time.monotonic() + seconds
        try:
            connection.send(task)
            while not connection.poll(_POLL_SECONDS):
                if not wanted():
                    raise Unwanted
                if time.monotonic() > end:
                    raise OverLimit(f"{seconds:g} s")
                if _resident_bytes(process.pid) > megabytes << 20:
                    raise OverLimit(f"{megabytes:,} MB of memory")
            answer, error = connection.recv()
        except (EOFError, OSError):
            self.close()
            raise SetupError(f"the builder's child process ended with status {process.returncode}") from None
        except BaseException:
            self.close()
            raise
        if error:
            raise error
        return cast(Answer, answer)

    def close(self) -> None:
        """The next call starts another child."""
        if self._child:
            (process, connection), self._child = self._child, None
            connection.close()
            kill_process_tree(process)

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        if self._child is None or self._child[0].poll() is not None:
            self.close()
            ours, theirs = socket.socketpair()
            with theirs:
                process = subprocess.Popen(
                    with_parent_death_signal([sys.executable, "-P", "-m", __name__, str(theirs.fileno())]),
                    stdin=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            self._child = process, Connection(ours.detach())
        return self._child


def _resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * mmap.PAGESIZE


def _serve(connection: Connection) -> None:
    os.nice(_NICENESS)
    while True:
        try:
            task = connection.recv()
        except EOFError:
            return
        try:
            connection.send((task(), None))
        except (InputError, SetupError) as error:
            connection.send((None, error))
        except Exception:
            connection.send((None, RuntimeError(traceback.format_exc())))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
