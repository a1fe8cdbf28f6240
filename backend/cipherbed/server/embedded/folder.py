"""The data folder of `cipherbed up`. docs/service.md lists what is in it."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cipherbed.errors import InputError, SetupError
from cipherbed_agent.files import write_atomically

FORMAT = 1

_MARKER = "cipherbed-format"
_OURS = ("env", "lock", "logs", "postgres", "postgres.new", "run")
_LOCK_SECONDS = 30


def default_path() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "cipherbed"


@dataclass(frozen=True)
class DataFolder:
    path: Path
    lock: int
    """Children inherit this descriptor, so the folder stays locked until the last of them has ended."""

    @property
    def env(self) -> Path:
        return self.path / "env"

    @property
    def run(self) -> Path:
        return self.path / "run"

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"


@contextmanager
def open_folder(path: Path) -> Iterator[DataFolder]:
    path = path.absolute()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        _check_format(path)
        for name in ("logs", "run"):
            (path / name).mkdir(mode=0o700, exist_ok=True)
        lock = os.open(path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        problem = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(
            f"Cannot keep data in {path}: {problem}. Choose another folder with --data."
        ) from None
    try:
        _take(lock, path)
        folder = DataFolder(path, lock)
        folder.env.unlink(missing_ok=True)
        yield folder
    finally:
        os.close(lock)


def _check_format(path: Path) -> None:
    marker = path / _MARKER
    if not marker.exists():
        if taken := [name for name in _OURS if os.path.lexists(path / name)]:
            raise InputError(
                f"{path} is not Cipherbed's, and already holds `{taken[0]}`. Choose another with --data."
            )
        write_atomically(marker, f"{FORMAT}\n".encode())
    found = marker.read_text(errors="replace").strip()
    if found != str(FORMAT):
        raise SetupError(
            f"{path} is in format {found[:20]!r}, and this Cipherbed reads format {FORMAT}. Update it."
        )


def _take(lock: int, path: Path) -> None:
    """If the last `up` was killed, waits for its children to finish dying."""
    end = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            holder = os.pread(lock, 32, 0).decode(errors="replace").strip()
            # Unlike its folder in /proc, a dead process's `exe` is gone at once.
            if Path(f"/proc/{holder}/exe").exists() or time.monotonic() > end:
                raise InputError(
                    f"Another `cipherbed up` (process {holder}) is using {path}. "
                    "Stop it, or choose another folder with --data."
                ) from None
            time.sleep(0.1)
    os.ftruncate(lock, 0)
    os.pwrite(lock, f"{os.getpid()}\n".encode(), 0)
