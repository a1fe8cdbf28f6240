"""Link the image with which a board tests itself."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cipherbed.toolchain.binding import HARNESS
from cipherbed.toolchain.compiler_driver import CompilerDriver
from cipherbed.toolchain.digests import digest_sources, digest_words
from cipherbed.toolchain.harness import ENTRY_FLAGS, HARNESS_INCLUDES, harness_tables, image_of
from cipherbed.toolchain.targets import default_optimisation, target_for
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.contract import Image
from cipherbed_agent.paths import cache_dir

if TYPE_CHECKING:
    from cipherbed.toolchain.elf import Sizes

BUFFER_BYTES = 128


def link_entries(
    board: BoardType, entries: Sequence[str], more_sources: Sequence[Path] = ()
) -> "tuple[Image, Sizes]":
    """The harness and the platform as the builder makes them, around the self-test's entries and others."""
    from cipherbed.toolchain.elf import Elf  # Slow to import.

    target = target_for(board)
    buffers = {"data": BUFFER_BYTES}
    own = [HARNESS / "selftest.c", board.family.folder / board.family.self_test.source, *more_sources]
    around = [HARNESS / "harness.c", *target.platform, *target.runtime]
    content = digest_sources([*own, *around, *target.linker_scripts], HARNESS_INCLUDES)
    build_id = digest_words([board.slug, content, target.compiler.identity, *entries])[:16]
    flags = [f"-O{default_optimisation(board)}", *target.platform_defines]
    entry_flags = [*flags, *ENTRY_FLAGS]
    with tempfile.TemporaryDirectory(dir=cache_dir("builds")) as folder:
        driver = CompilerDriver(target, Path(folder))
        tables = Path(folder) / "tables.c"
        tables.write_text(harness_tables(entries, buffers, build_id), encoding="utf-8")
        objects = [driver.compile_shared(source, entry_flags, HARNESS_INCLUDES) for source in own]
        objects += [driver.compile_shared(source, flags, HARNESS_INCLUDES) for source in (tables, *around)]
        linked = driver.link("image.elf", [*objects, "-lgcc"], target.link_flags)
        return image_of(driver.image_data(linked), board, build_id, entries, buffers), Elf(
            linked, board.family
        ).sizes()
