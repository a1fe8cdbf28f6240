"""Run scenarios on a pointer image, and name the first promise that one of them shows to be broken."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from cipherbed.bench.findings import Failure
from cipherbed.bench.inspection.invocation import Invocation
from cipherbed.bench.inspection.reasons import Promise, broken, function_of, stopped
from cipherbed.bench.inspection.script import Buffers, InspectorScript, Made, Subject, regions_of
from cipherbed.bench.judge import difference
from cipherbed.sources.implementation import Implementation
from cipherbed.toolchain.records import PointerImage
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.emulators import inspector as steps

PAGE_BYTES = 256
LEAD_BYTES = 64
"""Each buffer but the context starts this far below a multiple of `PAGE_BYTES`."""

_OF_EACH_CONTEXT = ("context", "key", "iv")
_SHARED_SIZE = ("input", "output", "tag")
"""They may be given one address."""
_UNUSED, _UNWRITTEN = 0xC7, 0x5E
_MAX_WATCHED_BYTES = 1024
"""A longer scenario runs at full speed. Its writes to the buffers are still checked."""


@dataclass(frozen=True)
class Scenario:
    """One use of the interface, from a new context on."""

    promise: Promise
    occasion: str
    """For the reason, such as `a message of 20 bytes`."""
    invocations: Sequence[Invocation]
    shared: int = 0
    """The first invocations, which the next scenario may have too."""
    offsets: Mapping[str, int] = field(default_factory=dict)
    overlap: tuple[str, str] | None = None
    """The first buffer is given the second's address."""
    rubbish: bytes | None = None
    """What is repeated through the context before it is set up. Else zeros."""
    ordinary: bool = False
    """A benchmark uses the code in this way too."""
    watched: bool | None = None
    """Whether it is followed instruction by instruction. By default, if it is short."""
    right_input: str = "the right tag"
    """What a call that should succeed is said to reject."""


class PromiseRunner:
    def __init__(
        self, implementation: Implementation, board: BoardType, image: PointerImage, context_bytes: int = 0
    ) -> None:
        self.subject = Subject.of(implementation, board, image.data, image.layout)
        self._image, self._context_bytes = image, context_bytes
        self._movable = (
            bool(context_bytes) and not implementation.limits({}).one_context and not self.subject.has_heap
        )
        """Whether a context holds all of the state, so that a copy can stand for its setup."""
        self.saw_convention = False
        """Whether the last run checked the calling convention, which not every host can."""

    def first_failure(self, first: Sequence[Invocation], scenarios: Sequence[Scenario]) -> Failure | None:
        """`first` is made once, before the scenarios."""
        failure = self._judge(scenarios, self.run(first, scenarios, self._movable))
        # State outside the context would make any scenario fail that starts from a copy.
        return (
            self._judge(scenarios, self.run(first, scenarios, False))
            if failure and self._movable
            else failure
        )

    def run(self, first: Sequence[Invocation], scenarios: Sequence[Scenario], copy: bool) -> list[list[Made]]:
        """What each scenario did, as far as the script got."""
        script = InspectorScript(self.subject)
        slots, end = self._lay_out(scenarios)
        start = self._image.arena[0]
        script.add(*regions_of(self._image, end - start), steps.fill(start, end - start, _UNUSED))
        for invocation in first:
            script.call(invocation, {}, watched=not self.subject.board.family.native)
        bounds, copied, pointers = [0], None, dict[str, int]()
        for scenario in scenarios:
            shared = scenario.invocations[: scenario.shared] if copy and self._context_bytes else []
            skipped = len(shared) if shared and shared == copied else 0
            script.collect_heap()
            self._start(script, scenario, slots, skipped)
            for count, invocation in enumerate(scenario.invocations[skipped:], skipped + 1):
                self._call(script, scenario, invocation, slots, pointers)
                if count == len(shared):
                    script.add(steps.copy(slots["copy", 0][0], self._context_bytes, slots["context", 0][0]))
                    copied = shared
            bounds.append(len(script))
        made = script.run()
        self.saw_convention = any(one.report and one.report.convention for one in made)
        return [made[begin:end] for begin, end in pairwise(bounds) if begin < len(made)]

    def _lay_out(self, scenarios: Sequence[Scenario]) -> tuple[dict[tuple[str, int], tuple[int, int]], int]:
        """Each buffer's address and size, for each of two contexts, and where they end."""
        symbols = self._image.layout.symbols
        sizes = {name.removeprefix("cb_pointer_"): 0 for name in symbols if name.startswith("cb_pointer_")}
        for invocation in (one for scenario in scenarios for one in scenario.invocations):
            for name, length in (
                *invocation.writes.items(),
                *((n, len(d)) for n, d in invocation.inputs.items()),
            ):
                buffer, offset, _ = invocation.parts.get(name, (name, 0, 0))
                sizes[buffer] = max(sizes.get(buffer, 0), offset + length)
        sizes |= dict.fromkeys(sizes.keys() & _SHARED_SIZE, max(sizes.get(name, 0) for name in _SHARED_SIZE))
        if self._context_bytes:
            sizes |= dict.fromkeys(("context", "copy"), self._context_bytes)
        slots, end = {}, self._image.arena[0]
        for name, size in sizes.items():
            for context in (0, 1):
                if not context or name in _OF_EACH_CONTEXT:
                    page = end - end % PAGE_BYTES + 2 * PAGE_BYTES
                    address = page if name == "context" else page - LEAD_BYTES
                    end = address + size + LEAD_BYTES
                slots[name, context] = address, size
        end += PAGE_BYTES
        assert end <= sum(self._image.arena), "the buffers do not fit the arena"
        return slots, end

    def _start(
        self,
        script: InspectorScript,
        scenario: Scenario,
        slots: Mapping[tuple[str, int], tuple[int, int]],
        skipped: int,
    ) -> None:
        if not (size := self._context_bytes):
            return
        address = slots["context", 0][0]
        if skipped:
            script.add(steps.copy(address, size, slots["copy", 0][0]))
            for invocation in scenario.invocations[:skipped]:
                script.add(*(steps.write(slots[n, 0][0], data) for n, data in invocation.inputs.items()))
        elif scenario.rubbish:
            script.add(steps.write(address, (scenario.rubbish * (size // len(scenario.rubbish) + 1))[:size]))
        else:
            script.add(steps.fill(address, size, 0), steps.fill(slots["context", 1][0], size, 0))

    def _call(
        self,
        script: InspectorScript,
        scenario: Scenario,
        invocation: Invocation,
        slots: Mapping[tuple[str, int], tuple[int, int]],
        pointers: dict[str, int],
    ) -> None:
        buffers: dict[str, tuple[int, int]] = {
            name: (address + scenario.offsets.get(name, 0), size)
            for (name, context), (address, size) in slots.items()
            if context == invocation.context and name != "copy"
        }
        if scenario.overlap:
            buffers[scenario.overlap[0]] = buffers[scenario.overlap[1]]
        self._point_to(script, buffers, pointers)
        located = invocation.located(buffers)
        for output in invocation.outputs:  # An earlier right answer must not stand for this one.
            script.add(steps.fill(located[output.buffer][0] + output.offset, output.length, _UNWRITTEN))
        size = sum(len(data) for one in scenario.invocations for data in one.inputs.values())
        watched = size <= _MAX_WATCHED_BYTES if scenario.watched is None else scenario.watched
        watched = watched and not self.subject.board.family.native
        script.call(invocation, buffers, watched)

    def _point_to(self, script: InspectorScript, buffers: Buffers, pointers: dict[str, int]) -> None:
        for name, (address, _) in buffers.items():
            if pointers.get(name) != address and (at := self._image.layout.symbols.get(f"cb_pointer_{name}")):
                script.add(steps.write(at, address.to_bytes(self._image.pointer_bytes, "little")))
                pointers[name] = address

    def _judge(self, scenarios: Sequence[Scenario], results: Sequence[Sequence[Made]]) -> Failure | None:
        failures = [(s, self._failure(s, made)) for s, made in zip(scenarios, results, strict=False)]
        found = next((failure for _, failure in failures if failure), None)
        is_general = any(failure and scenario.ordinary for scenario, failure in failures)
        # A wrong answer may come from a stray write, which says more than a known answer does.
        if found and is_general and not any(one.stop for made in results for one in made):
            return found.model_copy(update={"general": True})
        return found

    def _failure(self, scenario: Scenario, results: Sequence[Made]) -> Failure | None:
        layout = self._image.layout
        for made in results:
            invocation = made.invocation
            if made.stop:
                return stopped(
                    layout, made, None if scenario.ordinary else scenario.promise, scenario.occasion
                )
            problem = next(
                (
                    f"gives a {output.name} that {difference(data, output.expected, output.position)}"
                    for output, data in zip(invocation.outputs, made.outputs, strict=True)
                    if output.expected is not None and data != output.expected
                ),
                None,
            )
            if invocation.accepted is not None and (made.status == 0) != invocation.accepted:
                problem = f"rejects {scenario.right_input}" if invocation.accepted else "accepts it"
            if problem:
                return broken(
                    scenario.promise, scenario.occasion, f"{function_of(layout, invocation.entry)} {problem}"
                )
        return None
