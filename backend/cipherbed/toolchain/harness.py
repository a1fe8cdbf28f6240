"""What makes an image of any entries: the harness's tables, and the description that goes with its bytes."""

from collections.abc import Collection, Sequence

from cipherbed.catalog.library import LIBRARY
from cipherbed.toolchain.binding import HARNESS
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.contract import Buffer, Image
from cipherbed_agent.paths import FIRMWARE

RUNTIME = FIRMWARE / "runtime"
INSPECTOR = FIRMWARE / "inspector"
HARNESS_INCLUDES = (HARNESS, LIBRARY)
ENTRY_FLAGS = ("-fno-optimize-sibling-calls", "-fno-ipa-icf")
"""Each entry must make a real call, and entries that look alike must not be merged into one."""

LIBRARY_HELPERS = {
    r"cb_sponge_\w+": LIBRARY / "keccak" / "sponge.c",
    r"cb_keccak_permute": LIBRARY / "keccak" / "portable.c",
    r"cb_sha_256_(init|update|final)": LIBRARY / "hash" / "sha-256" / "message.c",
    r"cb_sha_256_\w+": LIBRARY / "hash" / "sha-256" / "portable.c",
    r"cb_sha_512_compress": LIBRARY / "hash" / "sha-512" / "portable.c",
    r"cb_sha_512_\w+": LIBRARY / "hash" / "sha-512" / "message.c",
    r"cb_aes_\w*sbox": LIBRARY / "block" / "aes" / "tables.c",
    r"cb_sha2_\w+": RUNTIME / "helpers" / "sha2.c",
}
"""What the headers in runtime/helpers call, and the file that has it."""

COLLECT, HEAP_PEAK = "collect", "heap-peak"
"""The entries that runtime/heap.c adds, with the buffer `heap`."""
COLLECT_CYCLES = 500_000_000

_RESTORED_BUFFERS = ("context", "counters", "random")


def entry_symbol(name: str) -> str:
    return "cb_entry_" + name.replace("-", "_")


def harness_tables(
    entries: Collection[str],
    buffers: dict[str, int],
    build_id: str,
    changed_buffers: Collection[str] = (),
    repeatable: bool = True,
) -> str:
    def braces(items: Sequence[object]) -> str:
        return "{" + ", ".join(map(str, items)) + "}"

    functions = [entry_symbol(name) for name in entries]
    rows = [
        braces([f"cb_buffer_{name}", size, int(name in (*_RESTORED_BUFFERS, *changed_buffers))])
        for name, size in buffers.items()
    ]
    return "\n".join(
        [
            '#include "harness.h"',
            *(f"void {function}(void);" for function in functions),
            *(f"extern uint8_t cb_buffer_{name}[];" for name in buffers),
            f"const cb_entry cb_entries[] CB_ROM = {braces(functions)};",
            f"const cb_buffer cb_buffers[] CB_ROM = {braces(rows)};",
            f"const uint8_t cb_entry_count CB_ROM = {len(functions)};",
            f"const uint8_t cb_buffer_count CB_ROM = {len(rows)};",
            f"const bool cb_repeatable CB_ROM = {int(repeatable)};",
            f"const uint8_t cb_build_id[8] CB_ROM = {braces(list(bytes.fromhex(build_id)))};\n",
        ]
    )


def image_of(
    data: bytes, board: BoardType, build_id: str, entries: Collection[str], buffers: dict[str, int]
) -> Image:
    return Image(
        board_type=board.slug,
        format=board.family.image_format,
        data=data,
        build_id=build_id,
        entries=list(entries),
        buffers=[Buffer(name=name, size=size) for name, size in buffers.items()],
    )
