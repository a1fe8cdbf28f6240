"""Compile and link one image, and the implementation alone for its footprint."""

from dataclasses import dataclass
from pathlib import Path

from cipherbed.toolchain import symbols
from cipherbed.toolchain.binding import HARNESS
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver
from cipherbed.toolchain.elf import Elf
from cipherbed.toolchain.files import SANITIZERS, BuildSpec, Files, LibraryFiles
from cipherbed.toolchain.harness import ENTRY_FLAGS, HARNESS_INCLUDES, entry_symbol, harness_tables, image_of
from cipherbed.toolchain.records import Footprint, SymbolSize
from cipherbed.toolchain.uploaded_files import UploadedFiles
from cipherbed_agent.contract import Function, Image

_CONTEXT_BUFFERS = ("context", "workspace")


@dataclass(frozen=True)
class Artifacts:
    image: Image
    footprint: Footprint
    symbols: list[SymbolSize]
    functions: list[Function]


def compile_and_link(driver: CompilerDriver, spec: BuildSpec, build_id: str) -> Artifacts:
    binding, folders = spec.binding, spec.binding.include_folders
    files = (UploadedFiles if spec.implementation.source else LibraryFiles)(driver, spec)
    flags = [*spec.harness_flags, *ENTRY_FLAGS, *files.entry_flags, *binding.defines, *binding.entry_defines]
    entries = driver.compile(HARNESS / "entries.c", flags, [*folders, HARNESS])
    support_flags = [*spec.flags, *files.support_flags]
    support = [
        driver.compile(source, support_flags, folders, implementation=True) for source in binding.support
    ]
    implementation = files.compile(entries, support)
    try:
        return _link(driver, spec, files, entries, implementation, build_id)
    except BuildFailed as failure:
        raise files.explained(failure) from None


def _link(
    driver: CompilerDriver,
    spec: BuildSpec,
    files: Files,
    entries_object: Path,
    implementation: list[Path],
    build_id: str,
) -> Artifacts:
    target, family = spec.target, spec.board.family
    entries = Elf(entries_object, family)
    buffers = entries.defined("cb_buffer_")
    tables = driver.folder / "tables.c"
    tables.write_text(
        harness_tables(spec.entries, buffers, build_id, files.changed_buffers), encoding="utf-8"
    )
    shared_flags = [*spec.harness_flags, *target.platform_defines]
    runtime = [driver.compile_shared(s, shared_flags, HARNESS_INCLUDES) for s in target.runtime]
    harness = [
        driver.compile(tables, spec.harness_flags, HARNESS_INCLUDES),
        *(
            driver.compile_shared(s, shared_flags, HARNESS_INCLUDES)
            for s in (HARNESS / "harness.c", *target.platform)
        ),
    ]

    # What is timed comes first and together, so that its layout doesn't depend on the harness.
    timed: list[Path | str] = [*implementation, *runtime, "-lgcc"]
    link_flags = [*target.link_flags, *(SANITIZERS if spec.sanitize else ())]
    linked = driver.link(
        "image.elf", [entries_object, *timed, *harness, *files.startup(), "-lgcc"], link_flags
    )

    functions = [entry_symbol(name) for name in spec.entries if name != "recycle"]
    roots = sorted(entries.needed_by(functions) - {"cb_current", "cb_status"})
    if not roots:
        raise BuildFailed(
            "all of the code is in a header. Move it to a .c file, so that its flash is counted"
        )
    root_flags = [f"-Wl,-e,{roots[0]}", *(f"-Wl,-u,{root}" for root in roots)]
    whole = Elf(linked, family)
    alone = Elf(driver.link("alone.elf", timed, [*target.alone_flags, *root_flags]), family)

    image = image_of(driver.image_data(linked), spec.board, build_id, spec.entries, buffers).model_copy(
        update={
            "counters": list(spec.binding.library.counters) if "counters" in buffers else [],
            "uploaded": spec.implementation.source is not None,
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
