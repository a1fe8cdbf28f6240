"""Tell this agent from others, so that two never serve boards of the same name in one lab."""

import contextlib
import hashlib
import os
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from cipherbed_agent.paths import state_dir

_LOCK_SECONDS = 5
"""The worker that this one replaces may still be saying goodbye."""


class NameInUse(Exception):
    pass


def agent_identity() -> str:
    """Many computers are called `raspberrypi`, so the name is not enough. The machine's id is never sent."""
    machine = Path("/etc/machine-id")
    facts = (machine.read_bytes() if machine.exists() else b"") + os.fsencode(state_dir())
    return f"{quote(socket.gethostname())[:100]}/{hashlib.sha256(facts).hexdigest()[:16]}"


@contextlib.contextmanager
def only_worker(token: str, unit: str) -> Iterator[None]:
    """For workers that the server cannot tell apart, as they have the same identity and token."""
    name = hashlib.sha256(f"{token} {unit.lower()} {state_dir()}".encode()).hexdigest()
    with socket.socket(socket.AF_UNIX) as lock:
        end = time.monotonic() + _LOCK_SECONDS
        while not _binds(lock, f"\0cipherbed-unit-{name}"):
            if time.monotonic() > end:
                raise NameInUse(
                    f"another agent on this computer already serves a board {unit} in this lab; "
                    "give this one another name in its lab file"
                )
            time.sleep(0.1)
        yield


def _binds(lock: socket.socket, name: str) -> bool:
    try:
        lock.bind(name)
    except OSError:
        return False
    return True
