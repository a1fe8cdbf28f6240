"""build(implementation, variant, board type) -> Build: cross-compiled, and cached by content."""

import contextlib
import tempfile
from collections.abc import Collection
from pathlib import Path

from pydantic import ValidationError

from cipherbed.catalog.library import LIBRARY
from cipherbed.catalog.variant import Variant
from cipherbed.catalog.wire import wire_bytes
from cipherbed.errors import MachineFault
from cipherbed.sources.implementation import Implementation
from cipherbed.sources.interface import ADAPTERS
from cipherbed.toolchain.binding import HARNESS, USUAL_ROOM, Room, bind
from cipherbed.toolchain.cache import read_cached, write_cached
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver, NoCxxCompiler
from cipherbed.toolchain.compilers import with_compiler
from cipherbed.toolchain.digests import digest_sources, digest_words
from cipherbed.toolchain.files import SANITIZERS, BuildSpec
from cipherbed.toolchain.harness import HARNESS_INCLUDES, INSPECTOR, LIBRARY_HELPERS, RUNTIME
from cipherbed.toolchain.machine import machine_faults
from cipherbed.toolchain.records import Build, BuildRecord
from cipherbed.toolchain.targets import default_optimisation, target_for
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.paths import cache_dir


@machine_faults()
def build(
    implementation: Implementation,
    variant: Variant,
    board: BoardType,
    entries: Collection[str],
    sanitize: bool = False,
    room: Room = USUAL_ROOM,
    inspectable: bool = False,
) -> Build:
    """Link `entries` with the harness. A failed build is a `Build` too, with no image.

    Raises `MachineFault` if the machine failed, and not the code.

    With `sanitize`, a host image has AddressSanitizer and UBSan; its costs then mean nothing. An
    `inspectable` build also has a layout and, unless it works on big numbers, a pointer image.
    """
    target = target_for(board, strict=implementation.trust == "library")
    binding = bind(implementation, variant, board, room)
    chosen, checks = with_compiler(target, board, variant.compiler), SANITIZERS if sanitize else ()
    spec = BuildSpec(
        implementation=implementation,
        board=board,
        target=target,
        chosen=chosen,
        binding=binding,
        entries=sorted({*entries, *["monte-carlo"] * room.monte_carlo}),
        flags=[f"-O{variant.optimisation}", *checks, *implementation.interface.flags, *binding.defines],
        library_flags=[f"-O{variant.optimisation}", *checks, *binding.library.defines],
        harness_flags=[f"-O{default_optimisation(board)}", *checks],
        room=room,
        sanitize=sanitize,
        inspectable=inspectable,
    )
    external = binding.library.external
    sources = [*binding.sources, *binding.support, *binding.headers, *binding.library.sources]
    digest = digest_sources([*sources, external.archive] if external else sources, binding.include_folders)
    record = BuildRecord(
        compiler=chosen.compiler.version,
        target=target.compiler.target,
        flags=[*chosen.flags, *spec.flags],
        language=implementation.manifest.language,
        source_digest=variant.source or digest,
        wire_bytes={} if implementation.reference else wire_bytes(implementation.algorithm, variant.key_bits),
    )

    key = _key(spec, record, digest)
    name = f"{key}{'-inspectable' if inspectable else ''}.json"
    with contextlib.suppress(ValidationError):
        return Build.model_validate_json(read_cached("builds", name))

    from cipherbed.toolchain.link import compile_and_link  # Slow to import, and a cached build has no need.

    with tempfile.TemporaryDirectory(dir=cache_dir("builds")) as folder:
        driver = CompilerDriver(target, Path(folder), chosen, implementation.trust)
        try:
            made = compile_and_link(driver, spec, build_id=key[:16])
        except NoCxxCompiler as failure:
            raise MachineFault(str(failure)) from None
        except BuildFailed as failure:
            return Build(record=record, log=driver.log, image=None, error=str(failure))
        found = {"image_digest": made.image.digest, "footprint": made.footprint}
        record = record.model_copy(update=found | {"language": made.language or record.language})
        built = Build(
            record=record,
            log=driver.log,
            image=made.image,
            symbols=made.symbols,
            functions=made.functions,
            layout=made.layout,
            pointer_image=made.pointer_image,
        )
    write_cached("builds", name, built.model_dump_json().encode())
    return built


def _key(spec: BuildSpec, record: BuildRecord, our_sources: str) -> str:
    target, implementation = spec.target, spec.implementation
    around = [
        HARNESS / "harness.c",
        HARNESS / "entries.c",
        spec.binding.entries,
        *target.platform,
        *target.runtime,
        *target.linker_scripts,
        *target.family.paths(target.family.inspector.sources),
    ]
    if implementation.source:  # It may include any of these.
        around += [*ADAPTERS.rglob("*"), *RUNTIME.rglob("*"), *LIBRARY.glob("common/*")]
        around += [*implementation.program.library_units, *LIBRARY_HELPERS.values()]
        around += [header for folder in spec.binding.include_folders for header in folder.glob("*.h")]
    return digest_words(
        [
            record.model_dump_json(),
            our_sources,
            digest_sources(around, [*HARNESS_INCLUDES, INSPECTOR, *target.system_includes]),
            digest_sources(Path(__file__).parent.glob("*.py"), []),
            target.compiler.identity,
            spec.chosen.compiler.identity,
            target.family.compiler.model_dump_json(),
            target.family.inspector.model_dump_json(),
            implementation.program,
            implementation.interface.c_flags,
            implementation.algorithm.slug,
            # A build without the sandbox may have read other files, so it must not stand for one within.
            implementation.trust,
            spec.board.slug,
            *target.platform_defines,
            *(flag for flag in target.link_flags if not flag.startswith("-T")),
            *spec.binding.entry_defines,
            *spec.entries,
            spec.room.heap,
            target.family.uploads.model_dump_json(),
        ]
    )
