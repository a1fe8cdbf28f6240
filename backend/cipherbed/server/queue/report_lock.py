"""One report is judged at a time. Side by side they end no sooner, and take the interpreter from claims."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_TIMEOUT_SECONDS = 1.0
_turn = threading.Lock()


@contextmanager
def report_lock() -> Iterator[None]:
    """Goes ahead anyway after a while, so that one report that is stuck on a row does not stop every lab."""
    taken = _turn.acquire(timeout=_TIMEOUT_SECONDS)
    try:
        yield
    finally:
        if taken:
            _turn.release()
