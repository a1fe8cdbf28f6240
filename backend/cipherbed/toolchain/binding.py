"""From a variant to the sources and macros that make it."""

from dataclasses import dataclass
from pathlib import Path

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.external_libraries import ExternalLibrary, locate, not_installed
from cipherbed.catalog.library import LIBRARY, load_catalog
from cipherbed.catalog.manifest import NUMERIC_KINDS, REFERENCE, Implementation, Library, OptionValue
from cipherbed.catalog.variant import Variant
from cipherbed.errors import SetupError
from cipherbed.sources.program import Program
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.paths import FIRMWARE

HARNESS = FIRMWARE / "harness"


@dataclass(frozen=True)
class LibraryBinding:
    """Sources that depend on these macros alone, so that images can share their objects."""

    sources: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    counters: tuple[str, ...] = ()
    outside: ExternalLibrary | None = None


@dataclass(frozen=True)
class Binding:
    sources: list[Path]
    headers: list[Path]
    """Those that are included by way of a macro."""
    include_folders: list[Path]
    defines: list[str]
    """What a user would pass to build the same code into their own firmware."""
    entries: Path
    entry_defines: list[str]
    library: LibraryBinding


def bind(algorithm: Algorithm, variant: Variant, board: BoardType) -> Binding:
    inner = algorithm.base or algorithm
    implementation = inner.manifest.implementations[variant.implementation]
    sources = _sources(inner, implementation)
    headers = [_header(inner, implementation)]
    defines = [f"-D{define}" for define in implementation.library.defines] if implementation.library else []
    for option in variant.options.items():
        defines += _option_defines(inner, implementation, *option)
    if inner.manifest.key_bits and not inner.manifest.most_key_bits:
        macro = inner.manifest.key_macro or f"CB_{inner.identifier.upper()}_KEY_BITS"
        defines.append(f"-D{macro}={variant.key_bits}")

    if algorithm.base:
        template = load_catalog().templates[algorithm.folder.name]
        defines += base_defines(inner, f"cb_{inner.identifier}", headers[0].name, implementation)
        outer = template.manifest.implementations[REFERENCE]
        sources += _sources(template, outer)
        headers.insert(0, _header(template, outer))

    entry_defines = [f"-DCB_PREFIX=cb_{algorithm.identifier}", f'-DCB_HEADER="{headers[0].name}"']
    entry_defines += shape_defines(algorithm, variant, MESSAGE=board.message_bytes)
    if algorithm.kind in NUMERIC_KINDS:
        entry_defines += [f"-DCB_LINKS_{_as_macro(operation)}" for operation in variant.operations]
    return Binding(
        sources=sources,
        headers=headers,
        include_folders=[*dict.fromkeys(header.parent for header in headers), LIBRARY],
        defines=defines,
        entries=entries_for(algorithm),
        entry_defines=entry_defines,
        library=_bind_library(implementation.library, defines, board),
    )


def _bind_library(library: Library | None, defines: list[str], board: BoardType) -> LibraryBinding:
    if not library:
        return LibraryBinding()
    outside = locate(library.links, board.architecture) if library.links else None
    if library.links and not outside:
        raise SetupError(not_installed(library.links, board.slug))
    return LibraryBinding(
        sources=tuple((library.folder / source).resolve() for source in library.sources),
        defines=tuple(define for define in defines if define.startswith(f"-D{library.prefix}")),
        counters=tuple(library.counters),
        outside=outside,
    )


def _sources(algorithm: Algorithm, implementation: Implementation) -> list[Path]:
    return [(algorithm.folder / source).resolve() for source in implementation.sources]


def _header(algorithm: Algorithm, implementation: Implementation) -> Path:
    return (algorithm.folder / (implementation.header or f"{algorithm.identifier}.h")).resolve()


def _option_defines(
    algorithm: Algorithm, implementation: Implementation, name: str, value: OptionValue
) -> list[str]:
    option = implementation.options[name]
    if str(value) in option.defines:
        return [f"-D{define}" for define in option.defines[str(value)]]
    macro = option.macro or f"CB_{algorithm.identifier}_{name}"
    if isinstance(value, int):
        return [f"-D{_as_macro(macro)}={value}"]
    return [f"-D{_as_macro(f'{macro}_{value}')}=1"]


def _as_macro(name: str) -> str:
    return name.upper().replace("-", "_")


def entries_for(algorithm: Algorithm) -> Path:
    """The file that calls it from the harness."""
    if algorithm.kind in NUMERIC_KINDS:
        return HARNESS / "entries" / f"{algorithm.identifier}.c"
    return HARNESS / "entries" / f"{'stream' if algorithm.kind == 'mode' else algorithm.kind}.c"


def base_defines(base: Algorithm, prefix: str, header: str, code: Implementation | Program) -> list[str]:
    """What a template, such as CBC, is told of the algorithm under it."""
    return [
        f"-DCB_BASE={prefix}",
        f'-DCB_BASE_HEADER="{header}"',
        *_sizes("CB_BASE", BLOCK=base.manifest.block_bytes, DIGEST=base.manifest.tag_bytes),
        *_optional_calls("CB_BASE", code),
    ]


def shape_defines(algorithm: Algorithm, variant: Variant, **buffer_bytes: int) -> list[str]:
    """What the entries are told: which optional calls there are, and the sizes of their buffers."""
    manifest = algorithm.manifest
    return _optional_calls("CB", manifest.implementations[variant.implementation]) + _sizes(
        "CB",
        **buffer_bytes,
        KEY=(variant.key_bits or 0) // 8,
        IV=max(algorithm.iv_bits(variant.key_bits), default=0) // 8,
        BLOCK=manifest.block_bytes,
        TAG=manifest.tag_bytes,
    )


def _sizes(prefix: str, **lengths: int | None) -> list[str]:
    return [f"-D{prefix}_{name}_BYTES={size}" for name, size in lengths.items() if size]


def _optional_calls(prefix: str, code: Implementation | Program) -> list[str]:
    calls = {"TABLE_SETUP": code.table_setup, "DECRYPT_KEY_SETUP": code.decrypt_key_setup}
    return [f"-D{prefix}_HAS_{name}" for name, present in calls.items() if present]
