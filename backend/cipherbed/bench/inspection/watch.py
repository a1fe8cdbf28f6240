"""Watch calls on the very image that a board runs: their stack depth, their interrupts and their leaks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from cipherbed.bench.findings import Assessment, Failure, Findings
from cipherbed.bench.inspection.invocation import Invocation
from cipherbed.bench.inspection.leaks import LeakCollector
from cipherbed.bench.inspection.reasons import TITLES, place_of, stopped
from cipherbed.bench.inspection.script import Buffers, InspectorScript, Made, Subject
from cipherbed.toolchain.records import ImageLayout, PointerImage
from cipherbed_agent.contract import Image, Outcome
from cipherbed_agent.emulators import inspector as steps

_BUFFER_ALIGNMENT = 256
_HARMLESS_MASK_CYCLES = 64
"""A compiler masks interrupts for a few cycles while it writes the stack pointer."""


@dataclass(frozen=True)
class WatchedTrial:
    """It starts with all buffers cleared."""

    occasion: str
    invocations: Sequence[Invocation]
    operations: Sequence[str]
    """For each invocation, the operation that its leaks belong to."""
    measures: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """For tasks by their places, the invocations whose deepest stack is the task's."""
    forgeries: Sequence[Invocation] = ()
    """Each is tried in place of the last invocation, which checks a right tag."""
    tracked: bool = True
    """False if it has no secret, which saves time."""


@dataclass(frozen=True)
class WatchPlan:
    trials: Sequence[WatchedTrial]
    complete: bool = True
    """Whether the trials follow every secret of every task."""


@dataclass(frozen=True)
class Memory:
    """Where the buffers are."""

    buffers: Buffers
    pointers: Sequence[bytes] = ()
    """The steps that tell a pointer image so."""

    @classmethod
    def of_image(cls, image: Image, layout: ImageLayout) -> Self:
        buffers = {one.name: (layout.symbols[f"cb_buffer_{one.name}"], one.size) for one in image.buffers}
        # An image that works in place has no output of its own.
        return cls(({"output": buffers["input"]} if "input" in buffers else {}) | buffers)

    @classmethod
    def of_pointer_image(cls, image: Image, pointer_image: PointerImage) -> Self:
        buffers, pointers, end = {}, [], pointer_image.arena[0]
        for buffer in image.buffers:
            start = end + -end % _BUFFER_ALIGNMENT
            buffers[buffer.name], end = (start, buffer.size), start + buffer.size
            if pointer := pointer_image.layout.symbols.get(f"cb_pointer_{buffer.name}"):
                pointers.append(steps.write(pointer, start.to_bytes(pointer_image.pointer_bytes, "little")))
        if "output" not in buffers and (pointer := pointer_image.layout.symbols.get("cb_pointer_output")):
            buffers["output"] = buffers["input"]
            pointers.append(
                steps.write(pointer, buffers["input"][0].to_bytes(pointer_image.pointer_bytes, "little"))
            )
        return cls(buffers, pointers)


def watch(subject: Subject, memory: Memory, plan: WatchPlan, tasks: int, stack_room: int | None) -> Findings:
    """The host has no emulator, and tells only the stack."""
    native = subject.board.family.native
    script = InspectorScript(subject)
    results = _run(script, memory, [trial for trial in plan.trials if trial.measures or not native])
    every_call = [(trial, made) for trial, runs in results for run in runs for made in run]
    for trial, made in every_call:
        if made.stop:
            return Findings(failure=stopped(subject.layout, made, None, trial.occasion))
    reports = [(trial, made, made.report) for trial, made in every_call if made.report]
    for trial, made, report in reports:
        if stack_room is not None and (report.stack_bytes or 0) > stack_room:
            place = place_of(subject.layout, made.invocation.entry, *report.deepest)
            reason = f"for {trial.occasion}, {place} takes the stack to {report.stack_bytes:,} bytes"
            reason += f", but the board has room for {stack_room:,}"
            return Findings(failure=Failure(outcome=Outcome.STACK_OVERFLOW, reason=reason))

    depths: list[int | None] = [None] * tasks
    collector = LeakCollector(subject)
    for trial, (run, *forged_runs) in results:
        for task, places in trial.measures.items():
            seen = [call.stack_bytes or 0 for place in places if (call := run[place].report)]
            depths[task] = max([depths[task] or 0, *seen])
        for made, operation in zip(run, trial.operations, strict=True):
            collector.add(operation, made, [other[-1] for other in forged_runs] if made is run[-1] else [])
    leaks, neutral = collector.leaks()
    return Findings(
        assessment=Assessment(
            checked={name: TITLES[name] for name in ("writes", "convention") if reports and not native},
            leaks=leaks if leaks or (plan.complete and not native) else None,
            timing_neutral=neutral,
        ),
        stack_bytes=depths,
        heap_bytes=script.heap_bytes,
        masks_interrupts=any(report.masked_cycles > _HARMLESS_MASK_CYCLES for *_, report in reports),
    )


def _run(
    script: InspectorScript, memory: Memory, trials: Sequence[WatchedTrial]
) -> list[tuple[WatchedTrial, list[list[Made]]]]:
    """Each trial as it is, and then with each of its forgeries."""
    buffers, bounds = memory.buffers, []
    script.add(*memory.pointers)
    for trial in trials:
        spans = []
        for last in (*trial.invocations[-1:], *trial.forgeries):
            begin = len(script)
            script.collect_heap()
            script.add(*(steps.fill(address, size, 0) for address, size in buffers.values()))
            for invocation in (*trial.invocations[:-1], last):
                script.call(invocation, buffers, watched=True, tracked=trial.tracked)
            spans.append(slice(begin, len(script)))
        bounds.append(spans)
    made = script.run()
    return [(trial, [made[span] for span in spans]) for trial, spans in zip(trials, bounds, strict=True)]
