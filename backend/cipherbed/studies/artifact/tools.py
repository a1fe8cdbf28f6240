"""The versions of the tools that decide a study's figures."""

import hashlib
import platform
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import cipherbed_agent
from cipherbed.studies.results import StudyRun
from cipherbed_agent.board_types import board_types
from cipherbed_agent.paths import FIRMWARE

_CODE_SUFFIXES = (".c", ".cpp", ".h", ".S", ".inc", ".ld", ".toml")
_DIGEST_SHOWN = 12


def tool_versions(runs: Sequence[StudyRun], on_server: bool) -> dict[str, str]:
    """Of a server's tools, only the compilers are known."""
    builds = [run.record.build for run in runs if run.record.build]
    compilers: dict[str, set[str]] = {}
    for build in builds:
        compilers.setdefault(f"compiler for {build.target}", set()).add(build.compiler)
    tools = {"cipherbed": version("cipherbed")}
    tools |= {name: "; ".join(sorted(versions)) for name, versions in sorted(compilers.items())}
    if on_server:
        return tools

    # Many commits have one version number, so these tell them apart.
    library = FIRMWARE / "lib"
    tools["cipherbed's library"] = _digest([library])
    tools["cipherbed's harness"] = _digest(one for one in sorted(FIRMWARE.iterdir()) if one != library)
    tools["cipherbed's emulators"] = _digest([Path(cipherbed_agent.__file__).parent])
    families = [board_types()[run.spec.board].family for run in runs]
    tools |= _debian_versions(sorted({package.name for family in families for package in family.packages}))
    return tools | {"python": platform.python_version(), "system": _system()}


def _digest(folders: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(path for path in folder.rglob("*") if path.suffix in _CODE_SUFFIXES):
            digest.update(path.relative_to(folder).as_posix().encode() + b"\0" + path.read_bytes())
    return f"sha256 {digest.hexdigest()[:_DIGEST_SHOWN]}"


def _debian_versions(packages: Sequence[str]) -> dict[str, str]:
    """None on another kind of Linux."""
    command = ["dpkg-query", "--show", "--showformat=${Package} ${Version}\n", *packages]
    try:
        listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    except OSError:
        return {}
    rows = (line.split() for line in listing.splitlines())
    return {row[0]: row[1] for row in rows if row[1:]}


def _system() -> str:
    name = platform.system()
    with suppress(OSError):
        name = platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{name}, {platform.machine()}"
