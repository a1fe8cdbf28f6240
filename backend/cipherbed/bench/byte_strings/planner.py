"""What key exchanges, KEMs and signatures have in common. docs/checks.md says what is checked."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from cipherbed.bench.byte_strings.calls import MESSAGE, Call, Prototype, Values, size_of
from cipherbed.bench.byte_strings.cases import checked_by, is_valid, size_problem, values_of
from cipherbed.bench.byte_strings.reference import Reference
from cipherbed.bench.expected import MeasurementPlan
from cipherbed.bench.findings import Assessment, Findings
from cipherbed.bench.host_build import HostBuild, reference_variant
from cipherbed.bench.inspection.promises import PromiseRunner, Scenario
from cipherbed.bench.inspection.reasons import TITLES, Promise
from cipherbed.bench.inspection.watch import WatchedTrial, WatchPlan
from cipherbed.bench.planner import Planner
from cipherbed.bench.request import MAX_MESSAGE_BYTES, RunSpec, Selection, Task
from cipherbed.bench.script import PAINTED, PLAIN, TIMED, Script
from cipherbed.catalog.cases import Case
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.catalog.names import listed
from cipherbed.sources.implementation import implementation_of
from cipherbed.toolchain.binding import Room
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType, board_types

MESSAGE_BYTES = 32
"""What is signed in a run: the hash of a firmware image."""

_AVR_BYTE_CYCLES = 600
"""The `byte_cycles` of the family that `typical_cycles` are for."""
_USUAL_CYCLES = 50_000_000
_LIMIT_FACTOR = 50
_SAMPLES, _RETRY_SAMPLES, _MIN_RETRY_SAMPLES = 8, 100, 16
_CHECKED: dict[Promise, str] = {"lengths": "an empty message", "long-call": "a message of over 255 bytes"}


@dataclass(frozen=True)
class Variation:
    """A use that a benchmark does not make. The reference supplies the outputs that `values` lacks."""

    promise: Promise
    occasion: str
    operations: Sequence[str]
    values: Values
    accepted: bool = True


class ByteStringPlanner(Planner):
    has_large_stack = True

    prototypes: ClassVar[tuple[Prototype, ...]]
    """In an order in which each one's inputs are there."""
    random_inputs: ClassVar[tuple[str, ...]] = ()

    def draw(self, generators: Sequence[random.Random]) -> list[Values]:
        """From each generator, the inputs that no operation gives."""
        sizes = {MESSAGE: MESSAGE_BYTES, **self._sizes}
        return [
            {name: one.randbytes(size_of(name, sizes)) for name in self.random_inputs} for one in generators
        ]

    def variations(self, honest: Values) -> Iterator[Variation]:
        return iter(())

    @cached_property
    def reference(self) -> Reference:
        """It has passed its known answers."""
        algorithm = self.implementation.reference
        assert algorithm
        own = type(self)(implementation_of(algorithm, REFERENCE), reference_variant(algorithm, None))
        host = HostBuild(own.implementation, own.variant, own.entries(), Room(MAX_MESSAGE_BYTES))
        own.reference = Reference(
            host, self.prototypes, lambda one, values: own.call(one, values, host.board)
        )
        script = Script(host.image)
        own.write_cases(script, dict(enumerate(algorithm.known_answers(None), 1)), "known answer")
        host.play(script)
        return own.reference

    def linked_for(self, operations: Collection[str]) -> list[str]:
        return [one.operation for one in self.prototypes if one.operation in operations]

    def entries(self) -> set[str]:
        return set(self.variant.operations)

    def tasks(self, operations: Collection[str], selection: Selection) -> list[Task]:
        return [Task(operation=name) for name in self.linked_for(operations)]

    def default_samples(self, tasks: Collection[Task]) -> int:
        return _RETRY_SAMPLES if any(map(self._retries, tasks)) else _SAMPLES

    def min_samples(self, tasks: Collection[Task]) -> int:
        return _MIN_RETRY_SAMPLES if any(map(self._retries, tasks)) else super().min_samples(tasks)

    def message_room(self, tasks: Collection[Task]) -> Room:
        return Room(MESSAGE_BYTES)

    def case_room(self, cases: Collection[Case], board: BoardType) -> Room:
        return Room(max(MESSAGE_BYTES, *(case.length for case in cases)))

    def too_long(self, case: Case, board: BoardType) -> str | None:
        room = min(MAX_MESSAGE_BYTES, max(2 * board.message_bytes, (board.ram_bytes or 0) // 8))
        if case.length > room:
            return f"its message has {case.length:,} bytes, and this board has room for {room:,}"
        return None

    def cycles(self, task: Task, board: BoardType) -> float:
        typical = self.algorithm.manifest.typical_cycles.get(task.operation, _USUAL_CYCLES)
        return typical * board.family.costs.byte_cycles / _AVR_BYTE_CYCLES

    def write_benchmark(self, script: Script, spec: RunSpec) -> str:
        modes, board = [*[TIMED] * spec.samples, *PAINTED], board_types()[spec.board]
        trials = self._random_values([f"{spec.seed}/{number}" for number in range(1, len(modes) + 1)])
        for task in spec.tasks:
            (prototype,) = (one for one in self.prototypes if one.operation == task.operation)
            places = []
            for number, (mode, values) in enumerate(zip(modes, trials, strict=True), 1):
                script.occasion = f"random input {number}"
                places.append(self.call(prototype, values, board).write_checked(script, mode))
            script.recipes.append(
                MeasurementPlan(
                    task=task,
                    samples=[[place] for place in places[: spec.samples]],
                    painted=places[spec.samples :],
                    note=f"a message of {MESSAGE_BYTES} bytes" if prototype.takes_message else None,
                    retries=self._retries(task),
                )
            )
        return "reference"

    def watch_plan(self, spec: RunSpec, built: Build) -> WatchPlan:
        """The host's inspector would take these calls one instruction at a time, so there paint must do."""
        board = board_types()[spec.board]
        if board.family.native:
            return WatchPlan([])
        linked = {one.operation: one for one in self._linked}
        trials = []
        for number, task in enumerate(spec.tasks):
            call = self.call(linked[task.operation], self._honest, board).invocation()
            trials.append(
                WatchedTrial(
                    "a random input", [call], [task.operation], {number: [0]}, tracked=bool(call.secrets)
                )
            )
        return WatchPlan(trials)

    def promise_key(self, spec: RunSpec) -> str:
        answers = self.reference.host.image.digest, self.algorithm.known_answers(None)
        return f"{self.variant.operations} {answers}"

    def check_promises(self, spec: RunSpec, board: BoardType, built: Build) -> Findings:
        assert built.pointer_image
        sandboxed = self.implementation.trust == "sandboxed"
        runner = PromiseRunner(board, built.pointer_image, 0, sandboxed, movable=False)
        scenarios = list(self._scenarios(board))
        if failure := runner.first_failure([], scenarios):
            return Findings(failure=failure)
        kept = {scenario.promise for scenario in scenarios} | {"writes", "const-inputs"}
        checked = {name: text for name, text in (TITLES | _CHECKED).items() if name in kept}
        return Findings(assessment=Assessment(checked=checked))

    def unsupported_reason(self, case: Case) -> str | None:
        if problem := size_problem(values_of(case, self._sizes), self._sizes):
            return problem
        if not self._linked_checks(case):
            return f"it lacks the inputs or the results of {listed(self.variant.operations)}"
        return None

    def write_cases(self, script: Script, cases: dict[int, Case], noun: str) -> None:
        board = board_types()[script.image.board_type]
        for (number, case), values in zip(cases.items(), self._case_values(cases.values()), strict=True):
            script.occasion = f"{noun} {number}"
            for prototype in self._linked_checks(case):
                self.call(prototype, values, board, is_valid(case)).write_checked(script, PLAIN, number)

    def _scenarios(self, board: BoardType) -> Iterator[Scenario]:
        wanted = list(self.variations(self._honest))
        refused = [case for case in self.algorithm.known_answers(None) if not is_valid(case)]
        for case, values in zip(refused, self._case_values(refused), strict=True):
            operations = [one.operation for one in self._linked_checks(case)]
            wanted.append(Variation("bad-input", case.source, operations, values, accepted=False))
        if board.family.inspector.alignment > 1:
            wanted.append(
                Variation("alignment", "arguments at odd addresses", self.variant.operations, self._honest)
            )
        for one, values in zip(wanted, self.reference.complete([one.values for one in wanted]), strict=True):
            offsets = {"workspace": 1, "input": 1} if one.promise == "alignment" else {}
            for prototype in (p for p in self._linked if p.operation in one.operations):
                call = self.call(prototype, values, board, one.accepted).invocation()
                yield Scenario(
                    one.promise, one.occasion, [call], offsets=offsets, watched=False, right_input="it"
                )

    def _case_values(self, cases: Collection[Case]) -> list[Values]:
        """With the keys of their seeds, but no other output that they do not state."""
        given = [values_of(case, self._sizes) for case in cases]
        keys = self.reference.complete([{"seed": one["seed"]} if "seed" in one else {} for one in given])
        return [{**own_keys, **values} for own_keys, values in zip(keys, given, strict=True)]

    def _linked_checks(self, case: Case) -> list[Prototype]:
        return [one for one in checked_by(case, self._sizes, self.prototypes) if one in self._linked]

    def _random_values(self, seeds: Sequence[str]) -> list[Values]:
        """They depend on the seeds alone, so that implementations and boards meet the same ones."""
        return self.reference.complete(self.draw([random.Random(seed) for seed in seeds]))

    def call(self, prototype: Prototype, values: Values, board: BoardType, accepted: bool = True) -> Call:
        cycles = self.cycles(Task(operation=prototype.operation), board)
        cycles += board.family.costs.byte_cycles * len(values.get(MESSAGE, b""))
        return Call(prototype, self._sizes, values, round(_USUAL_CYCLES + _LIMIT_FACTOR * cycles), accepted)

    def _retries(self, task: Task) -> bool:
        return task.operation in self.algorithm.manifest.retries

    @cached_property
    def _honest(self) -> Values:
        return self._random_values(["inspected"])[0]

    @property
    def _linked(self) -> list[Prototype]:
        return [one for one in self.prototypes if one.operation in self.variant.operations]

    @property
    def _sizes(self) -> dict[str, int]:
        return self.algorithm.manifest.sizes
