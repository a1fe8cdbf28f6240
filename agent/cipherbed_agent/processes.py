"""Find and end child processes, so that none outlives its use."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path


def descendants(pid: int) -> list[int]:
    """Parents come before their children."""
    found = [pid]
    for parent in found:
        with contextlib.suppress(OSError):
            for task in Path(f"/proc/{parent}/task").iterdir():
                found += map(int, (task / "children").read_text().split())
    return found[1:]


def with_parent_death_signal(command: Sequence[str], number: signal.Signals = signal.SIGKILL) -> list[str]:
    """A command line that gets this signal when the thread that starts it ends, however that happens."""
    return ["setpriv", "--pdeathsig", number.name.removeprefix("SIG"), *command]


def kill_process_tree(process: subprocess.Popen[bytes]) -> None:
    """End a process that has a session of its own, and all that it has started, unless it has ended.

    Its group is not enough: bubblewrap leaves that some milliseconds before it ties itself to its parent.
    """
    if process.poll() is not None:
        return
    # Stopped, the group starts nothing while it is listed.
    os.killpg(process.pid, signal.SIGSTOP)
    for pid in descendants(process.pid):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
