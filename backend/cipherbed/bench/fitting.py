"""Build an image that fits its board, or say by how much and why there is none."""

from cipherbed.bench.inspection.inspect import memory_needs
from cipherbed.bench.planner import Planner, ReferenceFailed
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import DOES_NOT_FIT, Result
from cipherbed.toolchain.binding import Room
from cipherbed.toolchain.build import build
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.contract import Outcome

# The minimum stack that a harness needs to answer at all.
_HARNESS_STACK_BYTES = 48
_CALLER_STACK_BYTES = 64
"""What a harness takes below and above a call: its own frames, a timer's interrupt and the stack's guard."""
_AMPLE_BYTES = 1 << 16
_SOURCE_RAM_BYTES = 256 << 20
"""What a source may have on a board that states no size: half of what the sandbox allows."""
_SPARE_BYTES = 512
"""With less left for the stack, a whole message is worked on in place."""
_MESSAGE_BUFFERS = ("input", "output", "aad")


def fitted_build(
    planner: Planner, spec: RunSpec, room: Room, inspectable: bool = True
) -> tuple[Build, Result | None]:
    """With why it must not go to a board, if it must not."""
    board = board_types()[spec.board]
    is_small = board.family.bare_metal and board.ram_bytes is not None

    def built_with(room: Room, inspectable: bool) -> Build:
        return build(
            planner.implementation, spec.variant, board, planner.entries(), room=room, inspectable=inspectable
        )

    inspectable = inspectable or (is_small and planner.has_large_stack)
    built = built_with(room, inspectable)
    if is_small and _free_ram(built, board) < _SPARE_BYTES and planner.may_work_in_place(room, board):
        room = room._replace(in_place=True)
        built = built_with(room, inspectable)
    size = built.record.footprint
    if not (is_small and size and (planner.has_large_stack or size.heap_room_bytes is not None)):
        return built, build_failure(built, board, planner)
    if size.image_flash_bytes > (board.flash_bytes or 0) or size.static_ram_bytes > (board.ram_bytes or 0):
        return built, build_failure(built, board, planner)
    if size.heap_room_bytes is None and _free_ram(built, board) > _AMPLE_BYTES:
        return built, None

    built = built if inspectable else built_with(room, True)
    needs = _memory_needs(planner, spec, built)
    if isinstance(needs, Result):
        return built, needs
    stack, heap = needs or (0, 0)  # If a call has failed, the checks that follow can say better why.
    spare = _free_ram(built, board) - stack - heap - _CALLER_STACK_BYTES
    if needs and spare < 0:
        return built, _misfit(built, board, planner, stack, heap)
    if size.heap_room_bytes is not None:
        built = built_with(room._replace(heap=heap + max(spare, 0) // 2), inspectable)
    return built, build_failure(built, board, planner)


def _free_ram(built: Build, board: BoardType) -> int:
    size = built.record.footprint
    return (board.ram_bytes or 2**63) - (size.image_ram_bytes if size else 0)


def _memory_needs(planner: Planner, spec: RunSpec, built: Build) -> tuple[int, int] | Result | None:
    """Its deepest stack and its heap. None if they cannot be found."""
    assert built.image
    assert built.pointer_image
    if 2 * sum(buffer.size for buffer in built.image.buffers) > built.pointer_image.arena[1]:
        return None
    try:
        found = memory_needs(planner, spec, board_types()[spec.board], built)
    except ReferenceFailed as failure:
        outcome, reason = failure.outcome, str(failure)
    else:
        if not found.failure:
            return max(filter(None, found.stack_bytes), default=0), found.heap_bytes
        outcome, reason = found.failure.outcome, found.failure.reason
        if outcome not in (Outcome.STACK_OVERFLOW, Outcome.DOES_NOT_FIT):
            return None
    if outcome == Outcome.STACK_OVERFLOW and planner.has_large_stack:
        return Result(outcome=Outcome.DOES_NOT_FIT, reason=f"{DOES_NOT_FIT}by its stack alone: {reason}")
    return Result(outcome=outcome, reason=reason)


def _misfit(built: Build, board: BoardType, planner: Planner, stack: int, heap: int) -> Result:
    size, ram = built.record.footprint, board.ram_bytes or 0
    assert size
    whole, own = (
        size.image_ram_bytes + stack + heap + _CALLER_STACK_BYTES,
        size.fixed_ram_bytes + stack + heap,
    )
    parts = (
        f"{size.fixed_ram_bytes:,} for keys and data, {stack:,} of stack{f', {heap:,} of heap' * bool(heap)}"
    )
    reason = (
        f"{DOES_NOT_FIT}by {whole - ram:,} bytes of RAM: it needs {own:,} ({parts})"
        f"{_others(built, board, planner, whole - own)}, but the board has {ram:,}"
    )
    if len(planner.variant.operations) > 1 and planner.has_large_stack:
        reason += ". One operation alone may need less"
    return Result(outcome=Outcome.DOES_NOT_FIT, reason=reason, stack_bytes=stack, heap_bytes=heap or None)


def _long_buffers(built: Build, board: BoardType, planner: Planner) -> dict[str, int]:
    """Those for a message, if they were made longer than usual to hold all of it."""
    buffers = {one.name: one.size for one in built.image.buffers} if built.image else {}
    usual = board.message_bytes + (planner.algorithm.manifest.tag_bytes or 0)
    sizes = {name: buffers[name] for name in _MESSAGE_BUFFERS if name in buffers}
    return sizes if planner.algorithm.takes_messages and max(sizes.values(), default=0) > usual else {}


def _others(built: Build, board: BoardType, planner: Planner, ram: int) -> str:
    """Who takes the RAM that is not the code's."""
    if not (buffers := _long_buffers(built, board, planner)):
        return f" and the harness {ram:,}"
    why = "one call takes the whole message"
    if "output" in buffers:
        why += ", and its output cannot lie over its input"
    return (
        f", the buffers for the message {sum(buffers.values()):,} ({why}) and "
        f"the harness {ram - sum(buffers.values()):,}"
    )


def stack_shortfall_reason(built: Build, board: BoardType, planner: Planner) -> str | None:
    """The reason to give if the stack overflows, where that would be a lack of RAM and not a fault."""
    size, left = built.record.footprint, _free_ram(built, board)
    assert size
    if left >= planner.fair_stack_bytes and not (
        board.family.bare_metal and _long_buffers(built, board, planner)
    ):
        return None
    own = size.fixed_ram_bytes
    return (
        f"{DOES_NOT_FIT}too little RAM is left for the stack: it needs {own:,} bytes of RAM"
        f"{_others(built, board, planner, size.image_ram_bytes - own)}, "
        f"which leaves {left:,} of {board.ram_bytes:,}"
    )


def build_failure(built: Build, board: BoardType, planner: Planner) -> Result | None:
    """Why a build must not go to a board, if it must not."""
    size = built.record.footprint
    if size is None:
        # A table can be so large that the compiler has no addresses for it.
        table, room = planner.table_bytes(), board.ram_bytes
        if room and table > room:
            lack = f"by over {table - room:,} bytes of RAM: its {planner.table_noun} alone needs {table:,}"
            lack += f", but the board has {room:,}"
            return Result(outcome=Outcome.DOES_NOT_FIT, reason=DOES_NOT_FIT + lack)
        return Result(outcome=Outcome.BUILD_FAILED, reason=built.error)
    ram = board.ram_bytes or (_SOURCE_RAM_BYTES if planner.variant.source else None)
    demands = [
        ("RAM", size.image_ram_bytes + _HARNESS_STACK_BYTES, size.fixed_ram_bytes, ram),
        ("flash", size.image_flash_bytes, size.flash_bytes, board.flash_bytes),
    ]
    others = {
        "RAM": _others(built, board, planner, demands[0][1] - size.fixed_ram_bytes),
        "flash": f" and the harness {size.image_flash_bytes - size.flash_bytes:,}",
    }
    lacks = [
        f"by {whole - room:,} bytes of {memory}: it needs {own:,}{others[memory]}, but the board has {room:,}"
        for memory, whole, own, room in demands
        if room and whole > room
    ]
    if not lacks:
        return None
    return Result(outcome=Outcome.DOES_NOT_FIT, reason=DOES_NOT_FIT + "; and ".join(lacks))
