"""build(variant, board type) -> Build: cross-compiled, and cached by content."""

import contextlib
import tempfile
from collections.abc import Collection
from pathlib import Path

from pydantic import ValidationError

from cipherbed.catalog.library import LIBRARY
from cipherbed.catalog.variant import Variant
from cipherbed.errors import MachineFault
from cipherbed.sources.algorithms import Brought, algorithm_of
from cipherbed.sources.in_use import is_sandboxed
from cipherbed.toolchain.adapters import ADAPTERS, bind_source, dialect_flags, lenient
from cipherbed.toolchain.binding import HARNESS, bind
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver, NoCxxCompiler
from cipherbed.toolchain.compilers import with_compiler
from cipherbed.toolchain.digests import digest_sources, digest_words
from cipherbed.toolchain.harness import HARNESS_INCLUDES
from cipherbed.toolchain.link import SANITIZERS, BuildSpec, make
from cipherbed.toolchain.machine import machine_faults
from cipherbed.toolchain.records import Build, BuildRecord
from cipherbed.toolchain.targets import default_optimisation, target_for
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.paths import cache_dir


@machine_faults()
def build(
    variant: Variant, board: BoardType, entries: Collection[str], sanitize: bool = False, room: int = 0
) -> Build:
    """Link `entries` with the harness. A failed build is a `Build` too, with no image.

    Raises `MachineFault` if the machine failed, and not the code.

    With `sanitize`, a host image has AddressSanitizer and UBSan; its costs then mean nothing. A source's
    buffers hold a message of `room` bytes, where that is more than the board's usual.
    """
    algorithm, target, program = algorithm_of(variant), target_for(board), None
    if isinstance(algorithm, Brought):
        program = algorithm.source.programs[variant.implementation]
        target, binding = lenient(target), bind_source(algorithm, variant, board, room)
    else:
        binding = bind(algorithm, variant, board)
    chosen = with_compiler(target, board, variant.compiler)
    checks = SANITIZERS if sanitize else ()
    order = BuildSpec(
        algorithm=algorithm,
        program=program,
        board=board,
        target=target,
        chosen=chosen,
        binding=binding,
        entries=sorted(entries),
        flags=[
            f"-O{variant.optimisation}",
            *checks,
            *(dialect_flags(program) if program else []),
            *binding.defines,
        ],
        library_flags=[f"-O{variant.optimisation}", *checks, *binding.library.defines],
        harness_flags=[f"-O{default_optimisation(board)}", *checks],
        sanitize=sanitize,
    )
    outside = binding.library.outside
    sources = [*binding.sources, *binding.headers, *binding.library.sources]
    record = BuildRecord(
        compiler=chosen.compiler.version,
        target=target.compiler.target,
        flags=[*chosen.flags, *order.flags],
        language=algorithm.manifest.implementations[variant.implementation].language,
        source_digest=variant.source
        or digest_sources([*sources, outside.archive] if outside else sources, binding.include_folders),
    )

    key = _key(order, record)
    cached = cache_dir("builds") / f"{key}.json"
    with contextlib.suppress(OSError, ValidationError):
        return Build.model_validate_json(cached.read_bytes())
    with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
        driver = CompilerDriver(
            target, Path(folder), chosen, user_code=bool(program), sandboxed=bool(program) and is_sandboxed()
        )
        try:
            made = make(driver, order, build_id=key[:16])
        except NoCxxCompiler as failure:
            raise MachineFault(str(failure)) from None
        except BuildFailed as failure:
            return Build(record=record, log=driver.log, image=None, error=str(failure))
        record = record.model_copy(update={"image_digest": made.image.digest, "footprint": made.footprint})
        built = Build(
            record=record, log=driver.log, image=made.image, symbols=made.symbols, functions=made.functions
        )
        draft = Path(folder) / "build.json"
        draft.write_text(built.model_dump_json(), encoding="utf-8")
        draft.replace(cached)
    return built


def _key(order: BuildSpec, record: BuildRecord) -> str:
    target = order.target
    around = [HARNESS / "harness.c", order.binding.entries, *target.platform, *target.runtime]
    if order.program:
        binding = order.binding
        around += [*ADAPTERS.rglob("*"), *binding.headers, *binding.sources, *LIBRARY.glob("common/*")]
        around += [header for folder in binding.include_folders for header in folder.glob("*.h")]
    return digest_words(
        [
            record.model_dump_json(),
            digest_sources(around, [*HARNESS_INCLUDES, *target.system_includes]),
            digest_sources(Path(__file__).parent.glob("*.py"), []),
            target.compiler.identity,
            order.chosen.compiler.identity,
            # A build without the sandbox may have read other files, so it must not stand for one within.
            order.program and (order.program, order.algorithm.slug, is_sandboxed()),
            order.board.slug,
            *target.platform_defines,
            *order.binding.entry_defines,
            *order.entries,
        ]
    )
