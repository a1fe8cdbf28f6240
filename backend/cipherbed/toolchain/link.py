"""Compile and link one image, and the implementation alone for its footprint."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import LIBRARY
from cipherbed.sources.algorithms import Brought
from cipherbed.sources.program import Program
from cipherbed.toolchain.adapters import ADAPTERS, in_place
from cipherbed.toolchain.binding import HARNESS, Binding
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver
from cipherbed.toolchain.harness import ENTRY_FLAGS, HARNESS_INCLUDES, entry_symbol, harness_tables, image_of
from cipherbed.toolchain.records import Footprint, SymbolSize
from cipherbed.toolchain.targets import Target
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.contract import Image

SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g")

_CONTEXT_BUFFERS = ("context", "workspace")


@dataclass(frozen=True)
class BuildSpec:
    """Everything that decides an image's bytes."""

    algorithm: Algorithm
    program: Program | None
    """Of a source."""
    board: BoardType
    target: Target
    chosen: Target
    """The implementation's compiler."""
    binding: Binding
    entries: Collection[str]
    flags: list[str]
    """For the implementation."""
    library_flags: list[str]
    harness_flags: list[str]
    sanitize: bool


@dataclass(frozen=True)
class Artifacts:
    image: Image
    footprint: Footprint
    symbols: list[SymbolSize]
    functions: list[tuple[int, str]]


def make(driver: CompilerDriver, order: BuildSpec, build_id: str) -> Artifacts:
    if isinstance(order.algorithm, Brought):
        return _make_source(driver, order, order.algorithm, build_id)
    binding = order.binding
    implementation = [
        driver.compile(s, order.flags, binding.include_folders, implementation=True) for s in binding.sources
    ]
    library, outside = binding.library, binding.library.outside
    # After the compiler's own folders, since the host's holds every header of the system.
    library_flags = [*order.library_flags, *([f"-idirafter{outside.header.parent}"] if outside else [])]
    implementation += [
        driver.compile_shared(s, library_flags, [LIBRARY], implementation=True) for s in library.sources
    ]
    if outside:
        implementation.append(driver.borrow(outside.archive))
    return _link(driver, order, _compile_entries(driver, order), implementation, build_id)


def _make_source(driver: CompilerDriver, order: BuildSpec, algorithm: Brought, build_id: str) -> Artifacts:
    from cipherbed.toolchain.elf import Elf
    from cipherbed.toolchain.uploaded_files import C_DIALECT, SourceBuild

    assert order.program
    binding = order.binding
    own = SourceBuild(driver, algorithm.source, order.program, order.board)
    # Our own headers first, and none of the source's code hidden in an entry.
    ours = [f"-iquote{HARNESS}", *own.search_flags(), *C_DIALECT]
    entries_object = _compile_entries(driver, order, [*ours, "-fno-inline"])
    entries = Elf(entries_object)
    if inlined := entries.local_functions():
        raise BuildFailed(
            f"a header defines {inlined[0]}. Move it to a .c file, so that its flash is counted"
        )
    around = [
        driver.compile(s, [*order.flags, *ours], binding.include_folders, implementation=True)
        for s in binding.sources
    ]
    roots = entries.needed_by(map(entry_symbol, order.entries))
    roots |= {symbol for template in around for symbol in Elf(template).needed_by(roots)}
    implementation = [*around, *own.compile_needed(roots, order.flags, binding.include_folders)]
    implementation.append(driver.compile_shared(ADAPTERS / "runtime" / "cxx.c", order.harness_flags, []))
    starter: list[Path | str] = []
    if order.board.architecture == "arm":
        constructors = driver.compile_shared(ADAPTERS / "runtime" / "constructors.c", order.harness_flags, [])
        starter = [constructors, "-Wl,--wrap=cb_serve"]
    # The interfaces of others do not promise to leave a key as it was.
    changed = ["key", "input"] if in_place(algorithm, order.program) else ["key"]
    try:
        return _link(driver, order, entries_object, implementation, build_id, starter, changed)
    except BuildFailed as failure:
        raise own.explained(failure) from None


def _compile_entries(driver: CompilerDriver, order: BuildSpec, more_flags: Sequence[str] = ()) -> Path:
    binding = order.binding
    flags = [*order.harness_flags, *ENTRY_FLAGS, *more_flags, *binding.defines, *binding.entry_defines]
    return driver.compile(binding.entries, flags, [*binding.include_folders, HARNESS])


def _link(
    driver: CompilerDriver,
    order: BuildSpec,
    entries_object: Path,
    implementation: Sequence[Path],
    build_id: str,
    starter: Sequence[Path | str] = (),
    changed_buffers: Collection[str] = (),
) -> Artifacts:
    # Slow to import, and a cached build has no need of them.
    from cipherbed.toolchain import symbols
    from cipherbed.toolchain.elf import Elf

    target, entries = order.target, Elf(entries_object)
    buffers = entries.defined("cb_buffer_")
    tables = driver.folder / "tables.c"
    tables.write_text(harness_tables(order.entries, buffers, build_id, changed_buffers), encoding="utf-8")
    shared_flags = [*order.harness_flags, *target.platform_defines]
    runtime = [driver.compile_shared(s, shared_flags, HARNESS_INCLUDES) for s in target.runtime]
    harness = [
        driver.compile(tables, order.harness_flags, HARNESS_INCLUDES),
        *(
            driver.compile_shared(s, shared_flags, HARNESS_INCLUDES)
            for s in (HARNESS / "harness.c", *target.platform)
        ),
    ]

    # What is timed comes first and together, so that its layout doesn't depend on the harness.
    timed: list[Path | str] = [*implementation, *runtime, "-lgcc"]
    link_flags = [*target.link_flags, *(SANITIZERS if order.sanitize else ())]
    whole = Elf(driver.link("image.elf", [entries_object, *timed, *harness, *starter, "-lgcc"], link_flags))

    functions = [entry_symbol(name) for name in order.entries if name != "recycle"]
    roots = sorted(entries.needed_by(functions) - {"cb_current", "cb_status"})
    if not roots:
        raise BuildFailed(
            "all of the code is in a header. Move it to a .c file, so that its flash is counted"
        )
    root_flags = [f"-Wl,-e,{roots[0]}", *(f"-Wl,-u,{root}" for root in roots)]
    alone = Elf(driver.link("alone.elf", timed, [*target.alone_flags, *root_flags]))

    image = image_of(whole, order.board, build_id, order.entries, buffers).model_copy(
        update={
            "counters": list(order.binding.library.counters) if "counters" in buffers else [],
            "uploaded": order.program is not None,
        }
    )
    footprint = Footprint(
        flash_bytes=alone.sizes().flash - alone.startup_bytes(),
        static_ram_bytes=alone.sizes().ram,
        context_bytes=sum(buffers.get(name, 0) for name in _CONTEXT_BUFFERS),
        image_flash_bytes=whole.sizes().flash,
        image_ram_bytes=whole.sizes().ram,
    )
    return Artifacts(
        image, footprint, symbols.symbol_sizes(alone, footprint), symbols.functions(whole, alone)
    )
