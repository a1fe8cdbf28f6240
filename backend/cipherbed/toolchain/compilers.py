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
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.family import Architecture, families
from cipherbed_agent.text import decode_text

OPTIMISATIONS = ("0", "1", "2", "3", "s")

_MAX_FILE_BYTES = 1 << 20


class Registered(Strict):
    """A table of the file that CIPHERBED_COMPILERS names: a program for each architecture that it serves."""

    family: Literal["gcc", "clang"]
    programs: dict[Architecture, str]


def compiler_names(architecture: str | None = None) -> list[str]:
    others = _others().items()
    return [DEFAULT_COMPILER, *(n for n, one in others if not architecture or architecture in one.programs)]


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
    program = other and other.programs.get(board.architecture)
    if not other or not program:
        raise SetupError(f"This computer has no compiler {name} for {board.slug}.")
    flags = [flag for flag in target.flags if flag != "-Werror"]
    if other.family == "clang":
        flags = [*board.family.compiler.clang_flags, *flags, "-fno-addrsig"]
    return replace(target, program=program, package=name, flags=tuple(flags))


def _others() -> dict[str, Registered]:
    found = {}
    if shutil.which("clang"):
        found["clang"] = Registered(family="clang", programs=dict.fromkeys(families(), "clang"))
    if not (path := os.environ.get("CIPHERBED_COMPILERS")):
        return found
    name = f"CIPHERBED_COMPILERS ({path})"
    document = parse_toml(name, decode_text(read_bytes(Path(path), _MAX_FILE_BYTES)))
    for compiler in document:
        if compiler == DEFAULT_COMPILER:
            raise InputError(f"{name}: {DEFAULT_COMPILER} is the system's; choose another name.")
        if not re.fullmatch(r"[a-z][a-z0-9.-]{0,39}", compiler):
            raise InputError(
                f"{name}: a name has up to 40 small letters, digits, dots and dashes: {compiler!r}."
            )
    return found | {key: _registered(f"{name}, [{key}]", table) for key, table in document.items()}


def _registered(name: str, table: object) -> Registered:
    if not isinstance(table, dict):
        raise InputError(f"{name} must be a table.")
    programs = dict(table)
    return validated(Registered, name, {"family": programs.pop("family", "gcc"), "programs": programs})
