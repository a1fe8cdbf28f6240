"""Run one of the lab's own programs, such as avrdude, so that it can be broken off."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from cipherbed_agent.processes import kill_process_tree

_POLL_SECONDS = 0.01
_MAX_OUTPUT = 1 << 16


def run_tool(
    command: Sequence[str], seconds: float, cancelled: Callable[[], bool], folder: Path | None = None
) -> tuple[int | None, bytes]:
    """Its status, or None if it was cancelled or ran out of time, and all that it printed."""
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryFile() as output:
        # In a session of its own, so that Ctrl-C reaches us alone, and all that it starts can be ended.
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            while process.poll() is None and time.monotonic() < deadline and not cancelled():
                time.sleep(_POLL_SECONDS)
            status = process.poll()
        finally:
            kill_process_tree(process)
        return status, os.pread(output.fileno(), _MAX_OUTPUT, 0)
