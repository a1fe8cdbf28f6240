"""From an implementation and a variant to the sources and macros that make its image."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cipherbed.catalog.external_libraries import ExternalLibrary, locate, not_installed
from cipherbed.catalog.library import LIBRARY, load_catalog
from cipherbed.catalog.manifest import REFERENCE, ImplementationManifest, Library, OptionValue
from cipherbed.catalog.variant import Variant
from cipherbed.errors import SetupError
from cipherbed.sources.implementation import Implementation, implementation_of
from cipherbed.sources.program import Program
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.paths import FIRMWARE

HARNESS = FIRMWARE / "harness"
SOURCE_FOLDER = "source"
"""The folder of a build that holds a user's files."""
WHOLE_AAD_BYTES = 64
"""The associated data that a call for a whole message always has room for."""


class Room(NamedTuple):
    """The least that an image's buffers must hold, and what else its plan needs of it."""

    message: int = 0
    aad: int = 0
    monte_carlo: bool = False
    """It has the entry for such test vectors."""
    nist_random: bool = False
    """Its randombytes can be the generator behind NIST's KAT files."""
    in_place: bool = False
    """One buffer is both the input and the output of a call for a whole message."""
    heap: int = 0
    """On bare metal. Elsewhere a heap has its family's size."""


USUAL_ROOM = Room()


@dataclass(frozen=True)
class LibraryBinding:
    """Sources that depend on these macros alone, so that images can share their objects."""

    sources: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    counters: tuple[str, ...] = ()
    external: ExternalLibrary | None = None


@dataclass(frozen=True)
class Binding:
    sources: list[Path]
    """The implementation's own, if they are in the library. A user's are chosen while they are compiled."""
    support: list[Path]
    """Ours that go with it: a template."""
    headers: list[Path]
    """The library's that are included by way of a macro."""
    include_folders: list[Path]
    defines: list[str]
    """What a user would pass to build the same code into their own firmware."""
    entries: Path
    entry_defines: list[str]
    library: LibraryBinding


def bind(
    implementation: Implementation, variant: Variant, board: BoardType, room: Room = USUAL_ROOM
) -> Binding:
    algorithm, program = implementation.algorithm, implementation.program
    headers = [program.library_header.resolve()] if program.library_header else []
    adapter = implementation.bound_as.adapter(
        program, headers[0].name if headers else f"{SOURCE_FOLDER}/{program.header}", board
    )
    folders = [*filter(None, [adapter.folder]), *(header.parent for header in headers), LIBRARY]
    defines = [*program.defines, *adapter.defines]
    for option in variant.options.items():
        defines += _option_defines(implementation, *option)
    if program.key_macro:
        defines.append(f"-D{program.key_macro}={variant.key_bits}")

    prefix, header, support = program.prefix, adapter.header, []
    entries = algorithm.kind.folder / algorithm.scheme.entries
    if base := algorithm.base:
        defines += [f"-DCB_BASE={prefix}", f'-DCB_BASE_HEADER="{header}"']
        defines += _sizes("CB_BASE", BLOCK=base.manifest.block_bytes, DIGEST=base.manifest.tag_bytes)
        defines += _optional_calls("CB_BASE", program)
        template = implementation_of(load_catalog().templates[algorithm.folder.name], REFERENCE).program
        assert template.library_header
        prefix, header, support = template.prefix, str(template.library_header), _library_sources(template)
        headers.append(template.library_header)
    elif adapter.folder and adapter.has_entries:
        entries = adapter.folder / "entries.c"

    entry_defines = [f"-DCB_PREFIX={prefix}", f'-DCB_HEADER="{header}"', f'-DCB_ENTRIES="{entries}"']
    return Binding(
        sources=[] if implementation.source else _library_sources(program),
        support=support,
        headers=headers,
        include_folders=folders,
        defines=defines,
        entries=entries,
        entry_defines=entry_defines + _shape_defines(implementation, variant, board, room),
        library=_bind_library(implementation.manifest.library, defines, board),
    )


def _library_sources(program: Program) -> list[Path]:
    return [Path(program.folder, name).resolve() for name in program.units or ()]


def _bind_library(library: Library | None, defines: list[str], board: BoardType) -> LibraryBinding:
    if not library:
        return LibraryBinding()
    external = locate(library.links, board.family) if library.links else None
    if library.links and not external:
        raise SetupError(not_installed(library.links, board.slug))
    return LibraryBinding(
        sources=tuple((library.folder / source).resolve() for source in library.sources),
        defines=tuple(define for define in defines if define.startswith(f"-D{library.prefix}")),
        counters=tuple(library.counters),
        external=external,
    )


def _option_defines(implementation: Implementation, name: str, value: OptionValue) -> list[str]:
    option = implementation.manifest.options[name]
    if str(value) in option.defines:
        return [f"-D{define}" for define in option.defines[str(value)]]
    macro = option.macro or f"{implementation.program.prefix}_{name}"
    if isinstance(value, int):
        return [f"-D{_as_macro(macro)}={value}"]
    return [f"-D{_as_macro(f'{macro}_{value}')}=1"]


def _as_macro(name: str) -> str:
    return name.upper().replace("-", "_")


def _shape_defines(
    implementation: Implementation, variant: Variant, board: BoardType, room: Room
) -> list[str]:
    """What the entries are told: which optional calls there are, and the sizes of their buffers."""
    algorithm, program = implementation.algorithm, implementation.program
    manifest, unit = (
        algorithm.manifest,
        math.lcm(program.chunk_unit, program.limits.split_at_blocks, program.limits.whole_blocks),
    )
    # Beside keys of several KB, every byte counts.
    message = room.message if algorithm.kind.vector_fields else max(room.message, board.message_bytes)
    sizes = _sizes(
        "CB",
        MESSAGE=math.ceil(message / unit) * unit,
        AAD=max(room.aad, WHOLE_AAD_BYTES),
        KEY=(variant.key_bits or 0) // 8,
        IV=max(algorithm.iv_bits(variant.key_bits), default=0) // 8,
        BLOCK=manifest.block_bytes,
        TAG=manifest.tag_bytes,
    )
    switches = {
        "HAS_LENGTHS": manifest.lengths_first,
        "HAS_BLOCK_CALLS": program.block_calls,
        "TAKES_SIZES": implementation.takes_sizes,
        "IN_PLACE": room.in_place,
        "SIGNS_IN_MESSAGE": program.signs_in_message,
        "HAS_RANDOM_BUFFER": implementation.has_random_buffer,
        "NIST_RANDOM": room.nist_random,
        "MONTE_CARLO": room.monte_carlo,
        f"FEEDBACK_{_as_macro(algorithm.feedback or '')}": room.monte_carlo,
        "RECYCLES": implementation.recycles,
        **{f"LINKS_{_as_macro(operation)}": True for operation in variant.operations},
    }
    return [
        *_optional_calls("CB", implementation.manifest),
        *sizes,
        *_sizes("CB", **{_as_macro(name): size for name, size in implementation.string_sizes.items()}),
        f"-DCB_CHUNK_UNIT={program.chunk_unit}",
        *(f"-DCB_{name}" for name, is_set in switches.items() if is_set),
    ]


def _sizes(prefix: str, **lengths: int | None) -> list[str]:
    return [f"-D{prefix}_{name}_BYTES={size}" for name, size in lengths.items() if size]


def _optional_calls(prefix: str, code: ImplementationManifest | Program) -> list[str]:
    calls = {"TABLE_SETUP": code.table_setup, "DECRYPT_KEY_SETUP": code.decrypt_key_setup}
    return [f"-D{prefix}_HAS_{name}" for name, present in calls.items() if present]
