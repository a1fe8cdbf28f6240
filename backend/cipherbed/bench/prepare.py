"""Build and plan: all of a run that happens before a board is needed."""

from cipherbed.bench.expected import Expected
from cipherbed.bench.kinds import kind_of
from cipherbed.bench.kinds.base import Kind, ReferenceFailed
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import DOES_NOT_FIT, Result
from cipherbed.bench.script import Script
from cipherbed.toolchain.build import build
from cipherbed.toolchain.machine import machine_faults
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.contract import Model, Outcome, Plan

# The least stack that an AVR harness needs to answer at all.
_HARNESS_STACK_BYTES = 48
_SOURCE_RAM_BYTES = 256 << 20
"""What a source may have on a board that states no size: half of what the sandbox allows."""


class Prepared(Model):
    """A plan with its expectations, or the result of a run that needs no board."""

    build: Build
    plan: Plan | None = None
    expected: Expected | None = None
    result: Result | None = None


@machine_faults()
def prepare(spec: RunSpec) -> Prepared:
    """Raises `SetupError` where a compiler is missing, or the machine fails."""
    board, kind = board_types()[spec.board], kind_of(spec.variant)
    built = build(spec.variant, board, kind.entries(), room=kind.message_room(spec.tasks))
    if result := build_failure(built, board, kind):
        return Prepared(build=built, result=result)
    assert built.image
    script = Script(built.image)
    try:
        kind.write_benchmark(script, spec)
    except ReferenceFailed as failure:
        return Prepared(build=built, result=Result(outcome=failure.outcome, reason=str(failure)))
    plan, expected = script.finish(kind.check, stack_shortfall_reason(built, board, kind))
    return Prepared(build=built, plan=plan, expected=expected)


def stack_shortfall_reason(built: Build, board: BoardType, kind: Kind) -> str | None:
    """The reason to give if the stack overflows, where that would be for want of RAM and no fault."""
    size = built.record.footprint
    assert size
    left = (board.ram_bytes or 2**63) - size.image_ram_bytes
    if left >= kind.fair_stack_bytes:
        return None
    own = size.fixed_ram_bytes
    return (
        f"{DOES_NOT_FIT}for want of stack: it needs {own:,} bytes of RAM and the harness "
        f"{size.image_ram_bytes - own:,}, which leaves {left:,} of {board.ram_bytes:,}"
    )


def build_failure(built: Build, board: BoardType, kind: Kind) -> Result | None:
    """Why a build must not go to a board, if it must not."""
    size = built.record.footprint
    if size is None:
        # A table can be so large that the compiler has no addresses for it.
        table, room = kind.table_bytes(), board.ram_bytes
        if room and table > room:
            lack = f"by over {table - room:,} bytes of RAM: its table alone needs {table:,}, of {room:,}"
            return Result(outcome=Outcome.DOES_NOT_FIT, reason=DOES_NOT_FIT + lack)
        return Result(outcome=Outcome.BUILD_FAILED, reason=built.error)
    ram = board.ram_bytes or (_SOURCE_RAM_BYTES if kind.variant.source else None)
    demands = [
        ("RAM", size.image_ram_bytes + _HARNESS_STACK_BYTES, size.fixed_ram_bytes, ram),
        ("flash", size.image_flash_bytes, size.flash_bytes, board.flash_bytes),
    ]
    lacks = [
        f"by {whole - room:,} bytes of {memory}: it needs {own:,}, the harness {whole - own:,}, of {room:,}"
        for memory, whole, own, room in demands
        if room and whole > room
    ]
    if not lacks:
        return None
    return Result(outcome=Outcome.DOES_NOT_FIT, reason=DOES_NOT_FIT + "; and ".join(lacks))
