"""Libraries from outside the project, which an implementation links where they are installed."""

import platform
from dataclasses import dataclass
from pathlib import Path

from cipherbed.catalog.manifest import Implementation
from cipherbed_agent.board_types import Architecture
from cipherbed_agent.paths import cache_dir


@dataclass(frozen=True)
class ExternalLibrary:
    header: Path
    archive: Path


def locate(name: str, architecture: Architecture) -> ExternalLibrary | None:
    """The host's is the system's. A cross build is a Debian package, unpacked in the user's cache."""
    if architecture == "host":
        prefixes, triple = [Path("/usr/local"), Path("/usr")], f"{platform.machine()}-linux-gnu"
    elif architecture == "arm":
        prefixes, triple = [cache_dir("outside") / "armel" / "usr"], "arm-linux-gnueabi"
    else:
        return None
    for prefix in prefixes:
        headers = [prefix / folder / f"{name}.h" for folder in (f"include/{triple}", "include")]
        archives = [prefix / folder / f"lib{name}.a" for folder in (f"lib/{triple}", "lib64", "lib")]
        header, archive = (next(filter(Path.is_file, paths), None) for paths in (headers, archives))
        if header and archive:
            return ExternalLibrary(header, archive)
    return None


def lacking(implementation: Implementation, architecture: Architecture) -> str | None:
    """The outside library that keeps it from being built here, if any."""
    name = implementation.library and implementation.library.links
    return name if name and not locate(name, architecture) else None


def not_installed(name: str, board: str) -> str:
    return f"lib{name} for {board} is not installed: run ./dev {name}"
