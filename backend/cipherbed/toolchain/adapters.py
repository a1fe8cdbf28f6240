"""Bind a source to the harness, by way of the adapter for its interface."""

import math
from dataclasses import replace

from cipherbed.catalog.library import LIBRARY, load_catalog
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.catalog.variant import Variant
from cipherbed.sources.algorithms import Brought
from cipherbed.sources.program import Program
from cipherbed.toolchain.binding import Binding, LibraryBinding, base_defines, entries_for, shape_defines
from cipherbed.toolchain.targets import Target
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.paths import FIRMWARE

ADAPTERS = FIRMWARE / "adapters"
SOURCE_FOLDER = "source"
"""The folder of a build that holds the source's files."""
OLD_DIALECT = ("estream", "felics")
"""Code for these was written when gcc had other defaults."""
WHOLE_AAD_BYTES = 64
"""The most associated data that a call for a whole message is given."""


def bind_source(algorithm: Brought, variant: Variant, board: BoardType, room: int) -> Binding:
    """`room` is the least that the buffers for a message must hold."""
    program = algorithm.source.programs[variant.implementation]
    adapter = ADAPTERS / program.interface
    folders = [adapter] if adapter.is_dir() else []
    header = f"{SOURCE_FOLDER}/{program.header}"
    defines = _defines(program, board)
    if program.interface in ("estream", "felics"):
        defines.append(f'-DCB_SOURCE_HEADER="{header}"')
        header = f"cb_{program.interface}.h"
    elif program.header is None:
        library = next(a for a in load_catalog().algorithms.values() if a.identifier == program.algorithm)
        header = f"{library.identifier}.h"
        folders.append(library.folder)
    if program.key_macro:
        defines.append(f"-D{program.key_macro}={variant.key_bits}")

    entries = adapter / "entries.c" if adapter.is_dir() else entries_for(algorithm)
    prefix, sources = program.prefix, []
    if algorithm.base:
        template = load_catalog().templates[algorithm.folder.name]
        defines += base_defines(algorithm.base, prefix, header, program)
        prefix, header = f"cb_{template.identifier}", str(template.folder / f"{template.identifier}.h")
        entries = entries_for(algorithm)
        sources = [template.folder / name for name in template.manifest.implementations[REFERENCE].sources]

    unit = program.chunk_unit
    message_bytes = math.ceil(max(room, board.message_bytes) / unit) * unit
    entry_defines = [f"-DCB_PREFIX={prefix}", f'-DCB_HEADER="{header}"', f'-DCB_ENTRIES="{entries}"']
    entry_defines += shape_defines(algorithm, variant, MESSAGE=message_bytes, AAD=WHOLE_AAD_BYTES)
    entry_defines.append(f"-DCB_CHUNK_UNIT={unit}")
    if program.block_calls:
        entry_defines.append("-DCB_HAS_BLOCK_CALLS")
    if recycles(algorithm, program):
        entry_defines.append("-DCB_RECYCLES")
    return Binding(
        sources=sources,
        headers=[entries],
        include_folders=[*folders, LIBRARY],
        defines=defines,
        entries=ADAPTERS / "entries.c",
        entry_defines=entry_defines,
        library=LibraryBinding(),
    )


def lenient(target: Target) -> Target:
    """A user is shown warnings, and not held to them."""
    strict = ("-Werror", "-Wextra", "-std=gnu99")
    return replace(target, flags=tuple(flag for flag in target.flags if flag not in strict))


def dialect_flags(program: Program) -> list[str]:
    """Foreign code reads bytes as words, and SUPERCOP lets signed numbers wrap."""
    if program.interface == "cipherbed":
        return []
    return ["-fno-strict-aliasing", "-fcommon" if program.interface in OLD_DIALECT else "-fwrapv"]


def in_place(algorithm: Brought, program: Program) -> bool:
    """Whether its output is left in the buffer of its input."""
    return program.interface == "felics" and not algorithm.base


def recycles(algorithm: Brought, program: Program) -> bool:
    """Whether its images have the entry that round trips need."""
    return not algorithm.digests and not algorithm.catalogued and not in_place(algorithm, program)


def _defines(program: Program, board: BoardType) -> list[str]:
    """What each interface's own harness defines."""
    shape = program.shape
    if program.interface == "felics":
        # FELICS's ARM is a Cortex-M3, whose assembly a PXA255 cannot run.
        return ["-DAVR" if board.architecture == "avr" else "-DPC"]
    if program.interface == "estream":
        return ["-DECRYPT_API="]
    if program.interface == "supercop":
        stated = {"KEY": sum(shape.key_bits) // 8, "IV": sum(shape.iv_bits) // 8, "TAG": shape.tag_bytes or 0}
        return [
            *("-DSUPERCOP", "-DCRYPTO_NAMESPACE(name)=name", "-D_CRYPTO_NAMESPACE(name)=_##name"),
            "-DCRYPTO_ALIGN(n)=__attribute__((aligned(n)))",
            f"-DCB_SUPERCOP_{shape.kind.upper()}",
            *(f"-DCB_API_{name}_BYTES={size}" for name, size in stated.items()),
        ]
    return ["-DARDUINO=10819"]
