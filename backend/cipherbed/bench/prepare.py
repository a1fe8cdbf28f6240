"""Build and plan: all of a run that happens before a board is needed."""

from cipherbed.bench.expected import Expected
from cipherbed.bench.findings import Findings
from cipherbed.bench.inspection.inspect import deepest_stack, inspect
from cipherbed.bench.planner import Planner, ReferenceFailed, planner_for
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import DOES_NOT_FIT, Result
from cipherbed.bench.script import Script
from cipherbed.sources.implementation import resolve
from cipherbed.sources.source import Source
from cipherbed.toolchain.build import build
from cipherbed.toolchain.machine import machine_faults
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.contract import Call, Image, Model, Outcome, Plan, Repeat, Step

# The minimum stack that a harness needs to answer at all.
_HARNESS_STACK_BYTES = 48
_CALLER_STACK_BYTES = 64
"""What a harness takes below and above a call: its own frames, a timer's interrupt and the stack's guard."""
_AMPLE_BYTES = 1 << 16
_WITHOUT_INTERRUPTS = 0x434C4921
_SOURCE_RAM_BYTES = 256 << 20
"""What a source may have on a board that states no size: half of what the sandbox allows."""


class Prepared(Model):
    """A plan with its expectations, or the result of a run that needs no board."""

    build: Build
    plan: Plan | None = None
    expected: Expected | None = None
    result: Result | None = None


@machine_faults()
def prepare(spec: RunSpec, source: Source | None = None) -> Prepared:
    """Raises `SetupError` where a compiler is missing, or the machine fails."""
    board, planner = board_types()[spec.board], planner_for(resolve(spec.variant, source), spec.variant)
    room = planner.message_room(spec.tasks)
    built = build(planner.implementation, spec.variant, board, planner.entries(), room=room, inspectable=True)
    if result := stack_misfit(built, spec, planner) or build_failure(built, board, planner):
        return Prepared(build=built, result=result)
    assert built.image
    assert built.layout
    script = Script(built.image)
    try:
        check = planner.write_benchmark(script, spec)
        findings = inspect(planner, spec, board, built)
    except ReferenceFailed as failure:
        return Prepared(build=built, result=Result(outcome=failure.outcome, reason=str(failure)))
    plan, expected = script.finish(check, stack_shortfall_reason(built, board, planner))
    expected = expected.model_copy(update={"findings": findings, "lines": built.layout.lines})
    if _may_mask_interrupts(findings, built.image) and (limit := board.family.inspector.masked_call_cycles):
        plan = timed_without_interrupts(plan, limit)
    if spec.profile:
        plan = plan.with_profile(built.functions)
    return Prepared(build=built, plan=plan, expected=expected)


def _may_mask_interrupts(findings: Findings, image: Image) -> bool:
    """Where a secret chooses the path, the inspector has not seen all that a user's code does."""
    return findings.masks_interrupts or (image.uploaded and bool(findings.assessment.leaks))


def timed_without_interrupts(plan: Plan, cycle_limit: int) -> Plan:
    """The third argument of a timed call asks the platform for that."""

    def changed(step: Step) -> Step:
        if isinstance(step, Repeat):
            return step.model_copy(update={"steps": list(map(changed, step.steps))})
        if not isinstance(step, Call) or step.mode != "timed":
            return step
        arguments = [*[*step.arguments, 0, 0][:2], _WITHOUT_INTERRUPTS]
        return step.model_copy(
            update={"arguments": arguments, "cycle_limit": min(step.cycle_limit, cycle_limit)}
        )

    return plan.model_copy(update={"steps": list(map(changed, plan.steps))})


def stack_shortfall_reason(built: Build, board: BoardType, planner: Planner) -> str | None:
    """The reason to give if the stack overflows, where that would be a lack of RAM and not a fault."""
    size = built.record.footprint
    assert size
    left = (board.ram_bytes or 2**63) - size.image_ram_bytes
    if left >= planner.fair_stack_bytes:
        return None
    own = size.fixed_ram_bytes
    return (
        f"{DOES_NOT_FIT}too little RAM is left for the stack: it needs {own:,} bytes of RAM and the harness "
        f"{size.image_ram_bytes - own:,}, which leaves {left:,} of {board.ram_bytes:,}"
    )


def stack_misfit(built: Build, spec: RunSpec, planner: Planner) -> Result | None:
    """For a kind whose stack is large: by how much its keys and stack together are over a small RAM."""
    board, size = board_types()[spec.board], built.record.footprint
    if not (
        planner.has_large_stack and board.family.bare_metal and board.ram_bytes and size and built.layout
    ):
        return None
    if (
        size.image_flash_bytes > (board.flash_bytes or 0)
        or board.ram_bytes - size.image_ram_bytes > _AMPLE_BYTES
    ):
        return None
    try:
        stack = deepest_stack(planner, spec, board, built)
    except ReferenceFailed as failure:
        return Result(outcome=failure.outcome, reason=str(failure))
    whole = size.image_ram_bytes + (stack or 0) + _CALLER_STACK_BYTES
    if stack is None or whole <= board.ram_bytes:
        return None
    own = size.fixed_ram_bytes + stack
    reason = (
        f"{DOES_NOT_FIT}by {whole - board.ram_bytes:,} bytes of RAM: it needs {own:,} "
        f"({size.fixed_ram_bytes:,} for keys and data, {stack:,} of stack) and the harness {whole - own:,}, "
        f"but the board has {board.ram_bytes:,}"
    )
    if len(planner.variant.operations) > 1:
        reason += ". One operation alone may need less"
    return Result(outcome=Outcome.DOES_NOT_FIT, reason=reason, stack_bytes=stack)


def build_failure(built: Build, board: BoardType, planner: Planner) -> Result | None:
    """Why a build must not go to a board, if it must not."""
    size = built.record.footprint
    if size is None:
        # A table can be so large that the compiler has no addresses for it.
        table, room = planner.table_bytes(), board.ram_bytes
        if room and table > room:
            lack = f"by over {table - room:,} bytes of RAM: its table alone needs {table:,}"
            lack += f", but the board has {room:,}"
            return Result(outcome=Outcome.DOES_NOT_FIT, reason=DOES_NOT_FIT + lack)
        return Result(outcome=Outcome.BUILD_FAILED, reason=built.error)
    ram = board.ram_bytes or (_SOURCE_RAM_BYTES if planner.variant.source else None)
    demands = [
        ("RAM", size.image_ram_bytes + _HARNESS_STACK_BYTES, size.fixed_ram_bytes, ram),
        ("flash", size.image_flash_bytes, size.flash_bytes, board.flash_bytes),
    ]
    lacks = [
        f"by {whole - room:,} bytes of {memory}: it needs {own:,} and the harness {whole - own:,}, "
        f"but the board has {room:,}"
        for memory, whole, own, room in demands
        if room and whole > room
    ]
    if not lacks:
        return None
    return Result(outcome=Outcome.DOES_NOT_FIT, reason=DOES_NOT_FIT + "; and ".join(lacks))
