"""The compilers that a job can sweep: gcc, clang where it is installed, and those that an admin registers.

Another compiler takes only the implementation's C and C++. The harness and the link stay with gcc, so that
nothing else differs between two figures.
"""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Literal

from cipherbed.catalog.manifest import Strict
from cipherbed.catalog.variant import DEFAULT_COMPILER, Variant
from cipherbed.documents import parse_toml, read_bytes, validated
from cipherbed.errors import InputError, SetupError
from cipherbed.toolchain.targets import Target, default_optimisation
from cipherbed_agent.board_types import Architecture, BoardType, board_types
from cipherbed_agent.files import decoded

OPTIMISATIONS = ("0", "1", "2", "3", "s")

_MAX_FILE_BYTES = 1 << 20
_CLANG_TARGETS: dict[Architecture, tuple[str, ...]] = {
    # It would ignore avr-libc's PROGMEM, and leave in RAM what the code then reads from flash.
    "avr": ("--target=avr", "-Wno-avr-rtlib-linking-quirks", '-D__progmem__=__section__(".progmem.data")'),
    "arm": ("--target=armv5te-linux-gnueabi",),
    "host": (),
}


class Registered(Strict):
    """A table of the file that CIPHERBED_COMPILERS names: a program for each architecture that it serves."""

    family: Literal["gcc", "clang"] = "gcc"
    avr: str | None = None
    arm: str | None = None
    host: str | None = None


def compiler_names(architecture: Architecture | None = None) -> list[str]:
    others = _others().items()
    return [DEFAULT_COMPILER, *(n for n, one in others if not architecture or getattr(one, architecture))]


def is_usual_level(optimisation: str, board: str) -> bool:
    board_type = board_types().get(board)
    return board_type is not None and optimisation == default_optimisation(board_type)


def built_with(compiler: str, optimisation: str, board: str) -> str:
    """For a label: what of these is not the board's usual, each after a space."""
    label = "" if compiler == DEFAULT_COMPILER else f" {compiler}"
    return label if is_usual_level(optimisation, board) else f"{label} -O{optimisation}"


def label_on(board: str, variant: Variant) -> str:
    return variant.label + built_with(variant.compiler, variant.optimisation, board)


def with_compiler(target: Target, board: BoardType, name: str) -> Target:
    if name == DEFAULT_COMPILER:
        return target
    try:
        other = _others().get(name)
    except InputError as error:  # The builder's own settings are wrong, not the job.
        raise SetupError(str(error)) from error
    program = other and getattr(other, board.architecture)
    if not other or not program:
        raise SetupError(f"This computer has no compiler {name} for {board.slug}.")
    flags = [flag for flag in target.flags if flag != "-Werror"]
    if other.family == "clang":
        flags = [*_CLANG_TARGETS[board.architecture], *flags, "-fno-addrsig"]
    return replace(target, program=program, package=name, flags=tuple(flags))


def _others() -> dict[str, Registered]:
    found = {}
    if shutil.which("clang"):
        found["clang"] = Registered(family="clang", avr="clang", arm="clang", host="clang")
    if not (path := os.environ.get("CIPHERBED_COMPILERS")):
        return found
    name = f"CIPHERBED_COMPILERS ({path})"
    document = parse_toml(name, decoded(read_bytes(Path(path), _MAX_FILE_BYTES)))
    for compiler in document:
        if compiler == DEFAULT_COMPILER:
            raise InputError(f"{name}: {DEFAULT_COMPILER} is the system's; choose another name.")
        if not re.fullmatch(r"[a-z][a-z0-9.-]{0,39}", compiler):
            raise InputError(
                f"{name}: a name has up to 40 small letters, digits, dots and dashes: {compiler!r}."
            )
    return found | {key: validated(Registered, f"{name}, [{key}]", table) for key, table in document.items()}
