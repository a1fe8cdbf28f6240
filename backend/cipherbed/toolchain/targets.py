"""How a board type's code is compiled and linked, from its family's manifest."""

import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cipherbed.errors import MachineFault, SetupError
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.family import Family

_COMMON = (
    "-std=gnu99",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-ffunction-sections",
    "-fdata-sections",
    "-fno-common",
)
_STRICT = ("-Werror", "-Wextra", "-std=gnu99")


@dataclass(frozen=True)
class Compiler:
    path: str
    version: str
    target: str
    identity: str
    """Changes whenever the program does, as between two builds of one version."""


@dataclass(frozen=True)
class Target:
    family: Family
    program: str
    package: str
    flags: tuple[str, ...]
    """For compiling and linking alike. They go into a result's provenance."""
    link_flags: tuple[str, ...]
    """For an image."""
    alone_flags: tuple[str, ...]
    """For the implementation linked alone."""
    platform: tuple[Path, ...]
    runtime: tuple[Path, ...] = ()
    """The C library, where the compiler brings none."""
    linker_scripts: tuple[Path, ...] = ()
    system_includes: tuple[Path, ...] = ()
    platform_defines: tuple[str, ...] = ()

    @property
    def compiler(self) -> Compiler:
        return _identify(self.program, self.package, os.environ.get("PATH", ""))


def default_optimisation(board: BoardType) -> str:
    return board.family.compiler.optimisation


def target_for(board: BoardType, strict: bool = True) -> Target:
    """Without `strict`, warnings are shown and fail nothing: that is for users' code."""
    family, settings = board.family, board.family.compiler

    def filled(flags: list[str]) -> tuple[str, ...]:
        return tuple(map(board.filled, flags))

    scripts = family.paths([settings.linker_script] if settings.linker_script else [])
    script_flags = tuple(f"-T{script}" for script in scripts)

    return Target(
        family=family,
        program=settings.program,
        package=settings.packages,
        flags=(*filled(settings.flags), *(flag for flag in _COMMON if strict or flag not in _STRICT)),
        link_flags=script_flags + filled(settings.link_flags),
        linker_scripts=scripts,
        alone_flags=script_flags + filled(settings.alone_flags),
        platform=family.paths(settings.platform),
        runtime=family.paths(settings.runtime),
        system_includes=family.paths(settings.includes),
        platform_defines=filled(settings.platform_defines),
    )


@cache
def _identify(program: str, package: str, search_path: str) -> Compiler:
    path = shutil.which(program, path=search_path)
    if not path:
        raise SetupError(f"{program} is not installed. On Debian or Ubuntu: apt install {package}")

    def ask(flag: str) -> str:
        done = subprocess.run([path, flag], capture_output=True, text=True, check=False)
        if done.returncode:
            raise MachineFault(f"{program} does not work: `{program} {flag}` exited with {done.returncode}")
        return done.stdout.partition("\n")[0]

    version = ask("--version")
    identity = hashlib.sha256(version.encode() + Path(path).read_bytes()).hexdigest()
    return Compiler(path, version, ask("-dumpmachine"), identity)
