"""Libraries from outside the project, which an implementation links where they are installed."""

import platform
from dataclasses import dataclass
from pathlib import Path

from cipherbed.catalog.manifest import ImplementationManifest
from cipherbed_agent.family import Family
from cipherbed_agent.paths import cache_dir


@dataclass(frozen=True)
class ExternalLibrary:
    header: Path
    archive: Path


def locate(name: str, family: Family) -> ExternalLibrary | None:
    places = family.external_libraries
    triple = places.triple.format(machine=platform.machine())
    for prefix in (Path(prefix.format(cache=cache_dir("outside"))) for prefix in places.prefixes):
        headers = [prefix / folder / f"{name}.h" for folder in (f"include/{triple}", "include")]
        archives = [prefix / folder / f"lib{name}.a" for folder in (f"lib/{triple}", "lib64", "lib")]
        header, archive = (next(filter(Path.is_file, paths), None) for paths in (headers, archives))
        if header and archive:
            return ExternalLibrary(header, archive)
    return None


def missing_library(implementation: ImplementationManifest, family: Family) -> str | None:
    """The external library that keeps it from being built here, if any."""
    name = implementation.library and implementation.library.links
    return name if name and not locate(name, family) else None


def not_installed(name: str, board: str) -> str:
    return f"lib{name} for {board} is not installed: run ./dev {name}"
