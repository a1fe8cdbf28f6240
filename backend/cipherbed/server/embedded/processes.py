"""Child processes that come back if they die, and that never outlive us."""

import contextlib
import ctypes
import os
import pwd
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cipherbed.errors import SetupError

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl

_START_SECONDS = 120
_STOP_SECONDS = 20
_LONGEST_PAUSE_SECONDS = 60.0
_MAX_LOG_BYTES = 8 << 20


@dataclass
class Child:
    """Start it from a thread that lasts: it gets `stop_signal` when that thread ends, even by SIGKILL."""

    name: str
    command: Sequence[str | Path]
    log: Path
    stop_signal: signal.Signals = signal.SIGTERM
    environment: Mapping[str, str] | None = None
    descriptors: Sequence[int] = ()
    account: pwd.struct_passwd | None = None
    folder: Path = Path("/")

    process: subprocess.Popen[bytes] = field(init=False)
    _started_at: float = field(init=False, default=0.0)
    _pause: float = field(init=False, default=0.5)
    _restart_at: float | None = field(init=False, default=None)

    def start(self) -> None:
        parent = os.getpid()

        def die_with_parent() -> None:
            # Popen calls this after its change of user, which would clear the setting.
            _prctl(_PR_SET_PDEATHSIG, int(self.stop_signal), 0, 0, 0)
            if os.getppid() != parent:
                os._exit(1)

        if self.log.exists() and self.log.stat().st_size > _MAX_LOG_BYTES:
            self.log.replace(self.log.with_suffix(".old"))
        account = self.account
        with self.log.open("ab") as log:
            # In a session of its own, so that Ctrl-C reaches us alone and we can stop things in order.
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=self.environment,
                pass_fds=self.descriptors,
                user=account.pw_uid if account else None,
                group=account.pw_gid if account else None,
                extra_groups=[] if account else None,
                start_new_session=True,
                preexec_fn=die_with_parent,
            )
        self._started_at = time.monotonic()

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def complaint(self) -> str:
        lines = self.log.read_text(errors="replace").strip().splitlines()[-3:]
        said = "".join(f"\n  {line}" for line in lines)
        return f"{self.name} ended with status {self.process.returncode}. From {self.log}:{said}"

    def wait_until(self, ready: Callable[[], bool]) -> None:
        end = time.monotonic() + _START_SECONDS
        while not ready():
            if not self.alive:
                raise SetupError(self.complaint())
            if time.monotonic() > end:
                raise SetupError(f"{self.name} was not ready after {_START_SECONDS} s. See {self.log}.")
            time.sleep(0.05)

    def revive(self) -> str | None:
        """Call this regularly. It complains once per death, and restarts the child after a pause."""
        if self.alive:
            return None
        now = time.monotonic()
        if self._restart_at is None:
            lasted = now - self._started_at > _LONGEST_PAUSE_SECONDS
            self._pause = 1.0 if lasted else min(2 * self._pause, _LONGEST_PAUSE_SECONDS)
            self._restart_at = now + self._pause
            self.kill_group()
            return f"{self.complaint()}\nIt starts again in {self._pause:.0f} s."
        if now >= self._restart_at:
            self._restart_at = None
            self.start()
        return None

    def stop(self) -> None:
        stop_all([self])

    def kill_group(self) -> None:
        """Also whatever it left behind, such as a compiler."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)


def stop_all(children: Sequence[Child]) -> None:
    living = [child for child in children if child.alive]
    for child in living:
        child.process.send_signal(child.stop_signal)
    end = time.monotonic() + _STOP_SECONDS
    for child in living:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0, end - time.monotonic()))
        child.kill_group()
        child.process.wait()
