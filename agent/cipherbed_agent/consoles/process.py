"""A console on the standard input and output of a child process: a host image or an emulator."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent.consoles import ConsoleClosed, ProgramEnded
from cipherbed_agent.processes import descendants, kill_process_tree

_LOG_BYTES = 16_384
_WRITE_SECONDS = 30


def working_seconds(pid: int) -> float:
    """Wall time less the time that a process waited for a core, so that a busy machine times nothing out."""
    try:
        waited = int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
    except (OSError, IndexError, ValueError):
        waited = 0.0
    return time.monotonic() - waited


class ProcessConsole:
    greeting_delay = 2.0

    def __init__(
        self, command: Sequence[str | Path], sandboxed: bool = False, pass_fds: Sequence[int] = ()
    ) -> None:
        self._sandboxed = sandboxed
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - lives until close()
        self._log = ""
        # In a session of its own, so that Ctrl-C reaches us alone and doesn't read as a crash.
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            bufsize=0,
            pass_fds=pass_fds,
            start_new_session=True,
        )
        assert self.process.stdin
        assert self.process.stdout
        self._pipes = (self.process.stdin, self.process.stdout)
        self._input, self._output = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._input, False)

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest and _ready(self._input, select.POLLOUT, _WRITE_SECONDS):
            try:
                rest = rest[os.write(self._input, rest) :]
            except BrokenPipeError:
                return  # The next read delivers the program's last words, and then says how it ended.

    def read(self, timeout: float) -> bytes:
        if not _ready(self._output, select.POLLIN, timeout):
            return b""
        return os.read(self._output, 1 << 16) or self._ended()

    def clock(self) -> float:
        return working_seconds(self._program())

    def send_signal(self, number: int) -> None:
        if self.process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._program(), number)

    def log(self) -> str:
        """The end of what the process wrote to standard error."""
        if not self._errors.closed:
            size = os.fstat(self._errors.fileno()).st_size
            tail = os.pread(self._errors.fileno(), _LOG_BYTES, max(0, size - _LOG_BYTES))
            self._log = tail.decode(errors="replace")
        return self._log

    def clear_log(self) -> None:
        os.ftruncate(self._errors.fileno(), 0)
        os.lseek(self._errors.fileno(), 0, os.SEEK_SET)

    def close(self) -> None:
        kill_process_tree(self.process)
        self.log()
        for file in (*self._pipes, self._errors):
            file.close()

    def _program(self) -> int:
        """In the sandbox, it lies below the timer, bubblewrap and bubblewrap's init."""
        below = descendants(self.process.pid)[:3] if self._sandboxed else []
        return below[-1] if below else self.process.pid

    def _ended(self) -> bytes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=2)
        status = self.process.returncode
        if status is None:
            raise ProgramEnded("the program closed its output")
        if self._sandboxed and 128 < status < 128 + signal.NSIG:
            status = 128 - status
        if -status in (signal.SIGKILL, signal.SIGTERM):  # No crash sends these: the machine did it.
            raise ConsoleClosed("the program was killed on the lab's computer, which may be out of memory")
        if status < 0:
            raise ProgramEnded(f"the program was ended by a signal: {signal.strsignal(-status)}")
        raise ProgramEnded(f"the program exited with status {status}")


def _ready(descriptor: int, event: int, timeout: float) -> bool:
    poll = select.poll()
    poll.register(descriptor, event)
    return bool(poll.poll(timeout * 1000))
