"""How each architecture is compiled and linked."""

import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cipherbed.errors import MachineFault, SetupError
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.paths import FIRMWARE

PLATFORMS = FIRMWARE / "platforms"

_COMMON = (
    "-std=gnu99",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-ffunction-sections",
    "-fdata-sections",
    "-fno-common",
)
_NO_FRILLS = ("-fno-pie", "-fno-stack-protector", "-fno-unwind-tables", "-fno-asynchronous-unwind-tables")


@dataclass(frozen=True)
class Compiler:
    path: str
    version: str
    target: str
    identity: str
    """Changes whenever the program does, as between two builds of one version."""


@dataclass(frozen=True)
class Target:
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
    system_includes: tuple[Path, ...] = ()
    platform_defines: tuple[str, ...] = ()

    @property
    def compiler(self) -> Compiler:
        return _identify(self.program, self.package, os.environ.get("PATH", ""))


def default_optimisation(board: BoardType) -> str:
    """What each board's users build with: the Arduino and TinyOS makefiles choose -Os."""
    return "s" if board.architecture == "avr" else "2"


def target_for(board: BoardType) -> Target:
    if board.architecture == "avr":
        assert board.avr
        # Room for any image to link, so that we can say by how much it doesn't fit.
        roomy = "-Wl,--defsym=__TEXT_REGION_LENGTH__=0x400000,--defsym=__DATA_REGION_LENGTH__=0xfe00"
        return Target(
            program="avr-gcc",
            package="gcc-avr avr-libc",
            flags=(f"-mmcu={board.cpu}", *_COMMON),
            link_flags=(roomy,),
            alone_flags=(roomy, "-nostartfiles"),
            platform=_sources(PLATFORMS / "avr"),
            platform_defines=(f"-DF_CPU={board.clock_hz}UL", f"-DCB_BAUD={board.avr.baud}UL"),
        )
    if board.architecture == "arm":
        static = (
            "-static",
            "-no-pie",
            "-nostdlib",
            "-Wl,--build-id=none,-z,noexecstack,-z,max-page-size=4096",
        )
        return Target(
            program="arm-linux-gnueabi-gcc",
            package="gcc-arm-linux-gnueabi",
            flags=(
                f"-mcpu={board.cpu}",
                "-marm",
                "-mfloat-abi=soft",
                "-ffreestanding",
                *_NO_FRILLS,
                *_COMMON,
            ),
            link_flags=static,
            alone_flags=static,
            platform=(*_sources(PLATFORMS / "arm"), PLATFORMS / "linux" / "batch.c"),
            runtime=_sources(PLATFORMS / "arm" / "runtime"),
            system_includes=(PLATFORMS / "arm" / "include",),
        )
    return Target(
        program="gcc",
        package="gcc",
        flags=(*_NO_FRILLS, "-U_FORTIFY_SOURCE", *_COMMON),
        # Bound at start, or the first call of each libc function would pay for the dynamic linker.
        link_flags=("-no-pie", "-Wl,--build-id=none,-z,now,-z,noexecstack"),
        # The host's C library is shared, and no part of a footprint.
        alone_flags=(
            *("-static", "-no-pie", "-nostdlib"),
            "-Wl,--build-id=none,-z,noexecstack,--unresolved-symbols=ignore-all",
        ),
        platform=(*_sources(PLATFORMS / "host"), PLATFORMS / "linux" / "batch.c"),
    )


def _sources(folder: Path) -> tuple[Path, ...]:
    return tuple(sorted(folder.glob("*.[cS]")))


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
