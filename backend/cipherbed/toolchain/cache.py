"""The build cache. Past its size, the files that were used longest ago are deleted."""

import contextlib
import os
import shutil
import stat
import time

from cipherbed.errors import SetupError
from cipherbed_agent.files import write_atomically
from cipherbed_agent.paths import cache_dir, cache_root

DEFAULT_MB = 1_024

_FOLDERS = ("builds", "objects", "findings")
_TRIM_SECONDS = 60
_ABANDONED_SECONDS = 86_400
"""A working folder of this age belonged to a process that was killed."""

_written_bytes = 0
"""By this process, since it last trimmed the cache."""


def read_cached(folder: str, name: str) -> bytes:
    """Empty if the cache does not have it."""
    path = cache_dir(folder) / name
    try:
        os.utime(path)
        return path.read_bytes()
    except OSError:
        return b""


def write_cached(folder: str, name: str, data: bytes) -> None:
    global _written_bytes
    max_bytes, stamp = _max_bytes(), cache_root() / "trimmed"
    write_atomically(cache_dir(folder) / name, data, durable=False)
    _written_bytes += len(data)
    trimmed_at = stamp.stat().st_mtime if stamp.exists() else 0
    if _written_bytes > max_bytes // 10 or time.time() - trimmed_at > _TRIM_SECONDS:
        _written_bytes = 0
        stamp.touch()
        _trim(max_bytes * 9 // 10)


def _max_bytes() -> int:
    text = os.environ.get("CIPHERBED_CACHE_MB") or str(DEFAULT_MB)
    if not text.isdecimal():
        raise SetupError(f"CIPHERBED_CACHE_MB should be a whole number of megabytes, not {text!r}.")
    return int(text) << 20


def _trim(room: int) -> None:
    files = []
    for path in (path for folder in (*_FOLDERS, "running") for path in cache_dir(folder).iterdir()):
        with contextlib.suppress(FileNotFoundError):  # Another process is at work too.
            facts = path.stat()
            if not stat.S_ISDIR(facts.st_mode) and not path.name.startswith("."):
                files.append((facts.st_mtime, facts.st_size, path))
            elif time.time() - facts.st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(path, ignore_errors=True)
    for _, size, path in sorted(files, reverse=True):
        room -= size
        if room < 0:
            path.unlink(missing_ok=True)
