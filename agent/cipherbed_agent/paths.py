"""Where Cipherbed's own files are, in a checkout or a wheel, and where it caches what it builds."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = _PACKAGE.parent / "cipherbed" / "_data"

DATA = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1]
FIRMWARE = DATA / "firmware"
MIGRATIONS = DATA / "migrations"
FRONTEND = DATA / "frontend" / "dist"


def cache_root() -> Path:
    root = os.environ.get("CIPHERBED_CACHE") or (
        Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cipherbed"
    )
    return Path(root).absolute()


def cache_dir(name: str) -> Path:
    """A folder of the user's cache. Everything in it can be deleted at any quiet moment."""
    folder = cache_root() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def state_dir() -> Path:
    """For what must outlive the cache: boards' backups, and reports that the server has yet to get."""
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "cipherbed"
