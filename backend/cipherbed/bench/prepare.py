"""Build and plan: all of a run that happens before a board is needed."""

from dataclasses import replace

from cipherbed.bench.expected import Expected
from cipherbed.bench.findings import Findings
from cipherbed.bench.fitting import fitted_build, stack_shortfall_reason
from cipherbed.bench.inspection.inspect import inspect
from cipherbed.bench.planner import Planner, ReferenceFailed, planner_for
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import Result
from cipherbed.bench.script import Script
from cipherbed.sources.implementation import resolve
from cipherbed.sources.source import Source
from cipherbed.toolchain.machine import machine_faults
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Call, Model, Plan, Repeat, Step

_WITHOUT_INTERRUPTS = 0x434C4921


class Prepared(Model):
    """A plan with its expectations, or the result of a run that needs no board."""

    build: Build
    plan: Plan | None = None
    expected: Expected | None = None
    result: Result | None = None


@machine_faults()
def prepare(spec: RunSpec, source: Source | None = None) -> Prepared:
    """Raises `SetupError` where a compiler is missing, or the machine fails."""
    implementation = replace(resolve(spec.variant, source), max_cycles=spec.max_cycles or 0)
    board, planner = board_types()[spec.board], planner_for(implementation, spec.variant)
    built, result = fitted_build(planner, spec, planner.message_room(spec.tasks))
    if result:
        return Prepared(build=built, result=result)
    assert built.image
    assert built.layout
    script = Script(built.image, implementation.max_cycles)
    try:
        check = planner.write_benchmark(script, spec)
        script.read_heap_peak()
        findings = inspect(planner, spec, board, built)
    except ReferenceFailed as failure:
        return Prepared(build=built, result=Result(outcome=failure.outcome, reason=str(failure)))
    plan, expected = script.finish(check, stack_shortfall_reason(built, board, planner))
    expected = expected.model_copy(update={"findings": findings, "lines": built.layout.lines})
    if _may_mask_interrupts(findings, planner) and (limit := board.family.inspector.masked_call_cycles):
        plan = timed_without_interrupts(plan, limit)
    if spec.profile:
        plan = plan.with_profile(built.functions)
    return Prepared(build=built, plan=plan, expected=expected)


def _may_mask_interrupts(findings: Findings, planner: Planner) -> bool:
    """Where a secret chooses the path, the inspector has not seen all that a user's code does.

    But a call on public keys is too long to be timed without interrupts for that reason alone.
    """
    is_unseen = planner.implementation.source is not None and bool(findings.assessment.leaks)
    return findings.masks_interrupts or (is_unseen and planner.algorithm.kind.is_symmetric)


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
