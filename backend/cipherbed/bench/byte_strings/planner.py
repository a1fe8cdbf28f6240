"""What key exchanges, KEMs and signatures have in common. docs/checks.md says what is checked."""

import random
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from cipherbed.bench.byte_strings.calls import MESSAGE, RANDOM_BYTES, Prototype, Values, noun_of, size_of
from cipherbed.bench.byte_strings.cases import checked_by, size_problem, values_of
from cipherbed.bench.byte_strings.checker import MESSAGE_BYTES, Checker, SourceChecker
from cipherbed.bench.byte_strings.dialect import NIST_SEED, Dialect
from cipherbed.bench.byte_strings.parties import HostParty
from cipherbed.bench.expected import MeasurementPlan
from cipherbed.bench.findings import Assessment, Findings
from cipherbed.bench.host_build import reference_variant
from cipherbed.bench.inspection.promises import PromiseRunner, Scenario
from cipherbed.bench.inspection.reasons import TITLES, Promise, broken, with_advice
from cipherbed.bench.inspection.watch import WatchedTrial, WatchPlan
from cipherbed.bench.planner import Planner, ReferenceFailed
from cipherbed.bench.request import MAX_MESSAGE_BYTES, RunSpec, Selection, Task
from cipherbed.bench.script import PAINTED, PLAIN, TIMED, Script
from cipherbed.catalog.cases import Case
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.catalog.names import listed
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import Implementation, implementation_of
from cipherbed.toolchain.binding import Room
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType, board_types, host_board_type
from cipherbed_agent.contract import Outcome

_SAMPLES, _RETRY_SAMPLES, _MIN_RETRY_SAMPLES = 8, 100, 16
_CHECKED: dict[Promise, str] = {"lengths": "an empty message", "long-call": "a message of over 255 bytes"}


@dataclass(frozen=True)
class Variation:
    """A use that a benchmark does not make. The checker supplies the outputs that `values` lacks."""

    promise: Promise
    occasion: str
    operations: Sequence[str]
    values: Values
    accepted: bool = True
    unlike: Values = field(default_factory=dict)
    """Outputs that it must not give. That is all that can be said where no standard gives the right ones."""


class ByteStringPlanner(Planner):
    has_large_stack = True
    table_noun = "keys and data"

    prototypes: ClassVar[tuple[Prototype, ...]]
    """In an order in which each one's inputs are there."""
    random_inputs: ClassVar[tuple[str, ...]] = ()

    def __init__(self, implementation: Implementation, variant: Variant) -> None:
        super().__init__(implementation, variant)
        self._checkers: dict[str, Checker] = {}
        self._honest_values: dict[tuple[str, bool], Values] = {}

    def draw(self, generators: Sequence[random.Random], checker: Checker) -> list[Values]:
        """From each generator, the inputs that no operation gives."""
        sizes = {
            MESSAGE: MESSAGE_BYTES,
            "seed": RANDOM_BYTES,
            "coins": RANDOM_BYTES,
            **self.algorithm.manifest.sizes,
        }
        return [
            {name: one.randbytes(size_of(name, sizes)) for name in self.random_inputs} for one in generators
        ]

    def variations(self, honest: Values, dialect: Dialect) -> Iterator[Variation]:
        return iter(())

    def checker(self, board: BoardType) -> Checker:
        if board.slug not in self._checkers:
            self._checkers[board.slug] = (
                SourceChecker(self.prototypes, lambda: self.reference, self._dialect(board), self.variant)
                if self.implementation.source
                else Checker(self.prototypes, lambda: self.reference)
            )
        return self._checkers[board.slug]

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
        is_seeded = any(NIST_SEED in values_of(case, self._dialect(board)) for case in cases)
        return Room(max(MESSAGE_BYTES, *(case.length for case in cases)), nist_random=is_seeded)

    def too_long(self, case: Case, board: BoardType) -> str | None:
        room = min(MAX_MESSAGE_BYTES, max(2 * board.message_bytes, (board.ram_bytes or 0) // 8))
        if case.length > room:
            return f"its message has {case.length:,} bytes, and this board has room for {room:,}"
        with suppress(ReferenceFailed):  # The run will say why.
            if not self._linked_checks(case, board):
                return "the source has secret keys of another form, or draws its random bytes in another way"
        return None

    def table_bytes(self) -> int:
        sizes = self.implementation.string_sizes
        return max(sum(size_of(name, sizes) for name in one.fields) for one in self._linked)

    def cycles(self, task: Task, board: BoardType) -> float:
        return self._dialect(board).cycles(task.operation)

    def write_benchmark(self, script: Script, spec: RunSpec) -> str:
        modes, board = [*[TIMED] * spec.samples, *PAINTED], board_types()[spec.board]
        checker, dialect, trials = self.checker(board), self._dialect(board), dict[bool, list[Values]]()
        for task in spec.tasks:
            (prototype,) = (one for one in self.prototypes if one.operation == task.operation)
            if (side := checker.side_of(prototype)) not in trials:
                seeds = [f"{spec.seed}/{number}" for number in range(1, len(modes) + 1)]
                trials[side] = self._random_values(prototype, seeds, board)
            places = []
            for number, (mode, values) in enumerate(zip(modes, trials[side], strict=True), 1):
                script.occasion = f"random input {number}"
                places.append(dialect.call(prototype, values).write_checked(script, mode))
            script.recipes.append(
                MeasurementPlan(
                    task=task,
                    samples=[[place] for place in places[: spec.samples]],
                    painted=places[spec.samples :],
                    note=f"a message of {MESSAGE_BYTES} bytes" if prototype.takes_message else None,
                    retries=self._retries(task),
                )
            )
        return checker.name

    def watch_plan(self, spec: RunSpec, built: Build) -> WatchPlan:
        """The host's inspector would take these calls one instruction at a time, so there paint must do."""
        board = board_types()[spec.board]
        if board.family.native:
            return WatchPlan([])
        linked = {one.operation: one for one in self._linked}
        trials = []
        for number, task in enumerate(spec.tasks):
            prototype = linked[task.operation]
            call = self._dialect(board).call(prototype, self._honest(prototype, board)).invocation()
            trials.append(
                WatchedTrial(
                    "a random input", [call], [task.operation], {number: [0]}, tracked=bool(call.secrets)
                )
            )
        return WatchPlan(trials)

    def promise_key(self, spec: RunSpec) -> str:
        source = self.implementation.source
        answers = self.reference.host.image.digest if self.implementation.reference else None
        return (
            f"{self.variant.operations} {answers} {source and source.digest} "
            f"{self.algorithm.known_answers(None)}"
        )

    def check_promises(self, spec: RunSpec, board: BoardType, built: Build) -> Findings:
        assert built.pointer_image
        runner, checker = PromiseRunner(self.implementation, board, built.pointer_image), self.checker(board)
        kept: set[Promise] = {"writes", "const-inputs"}
        if isinstance(checker, SourceChecker):
            checker.require_own_vectors()
            kept |= {"interoperation"} if self.implementation.reference else set()
        scenarios, limits = list(self._scenarios(board, kept)), []
        if self.implementation.limits({}).unchecked_input:
            refusals = [one for one in scenarios if one.promise == "bad-input"]
            scenarios = [one for one in scenarios if one.promise != "bad-input"]
            if refusals and runner.first_failure([], refusals):
                limits.append("takes some keys or signatures that the standard forbids")
            elif refusals:
                kept.add("bad-input")
        if scenarios and (failure := runner.first_failure([], scenarios)):
            return Findings(failure=with_advice(failure, self.implementation))
        kept |= {scenario.promise for scenario in scenarios}
        checked = {name: text for name, text in (TITLES | _CHECKED).items() if name in kept}
        return Findings(assessment=Assessment(checked=checked, limits=limits))

    def unsupported_reason(self, case: Case) -> str | None:
        dialect = self._dialect(host_board_type())
        values = values_of(case, dialect)
        if problem := size_problem(values, dialect):
            return problem
        checks = [one for one in checked_by(values, case.valid, self.prototypes) if one in self._linked]
        if not checks and not (NIST_SEED in values and self.prototypes[0] in self._linked):
            return f"it lacks the inputs or the results of {listed(self.variant.operations)}"
        if not case.valid and checks[0].outputs and self.implementation.limits({}).unchecked_input:
            return "it must be refused, which the source does not promise"
        return None

    def write_cases(self, script: Script, cases: dict[int, Case], noun: str) -> None:
        board = board_types()[script.image.board_type]
        for (number, case), values in zip(
            cases.items(), self._case_values(cases.values(), board), strict=True
        ):
            script.occasion = f"{noun} {number}"
            for prototype in self._linked_checks(case, board):
                self._dialect(board).call(prototype, values, case.valid).write_checked(script, PLAIN, number)

    def _scenarios(self, board: BoardType, kept: set[Promise]) -> Iterator[Scenario]:
        """What is checked with no scenario is added to `kept`."""
        checker, dialect = self.checker(board), self._dialect(board)
        completed: dict[tuple[str, bool], Values] = {}
        for prototype in self._linked:
            for one in self._variations_of(prototype, board):
                if (key := (one.occasion, checker.side_of(prototype))) not in completed:
                    completed[key] = self._solved(one, prototype, checker) if one.accepted else one.values
                if not completed[key]:
                    kept.add(one.promise)
                    continue
                call = dialect.call(prototype, completed[key], one.accepted).invocation()
                offsets = {"workspace": 1, "input": 1} if one.promise == "alignment" else {}
                yield Scenario(
                    one.promise, one.occasion, [call], offsets=offsets, watched=False, right_input="it"
                )

    def _variations_of(self, prototype: Prototype, board: BoardType) -> list[Variation]:
        honest, dialect = self._honest(prototype, board), self._dialect(board)
        wanted = list(self.variations(honest, dialect))
        cases = self.algorithm.known_answers(None)
        refused = [
            case for case in cases if not case.valid and not size_problem(values_of(case, dialect), dialect)
        ]
        refused = [case for case in refused if prototype in self._linked_checks(case, board)]
        for case, values in zip(refused, self._case_values(refused, board), strict=True):
            wanted.append(Variation("bad-input", case.source, [prototype.operation], values, accepted=False))
        if board.family.inspector.alignment > 1 and not self.implementation.limits({}).aligned_pointers:
            wanted.append(Variation("alignment", "arguments at odd addresses", [prototype.operation], honest))
        return [one for one in wanted if prototype.operation in one.operations]

    def _solved(self, variation: Variation, prototype: Prototype, checker: Checker) -> Values:
        """Empty if it has been checked here, since its right outputs are not known."""
        if variation.values.keys() >= {*prototype.inputs, *prototype.outputs}:
            return variation.values
        if not variation.unlike or not isinstance(checker, SourceChecker):
            return checker.complete(prototype, [variation.values])[0]
        if self.implementation.reference and checker.is_standard(self.prototypes[0], "secret_key"):
            return {**variation.values, **checker.peer.ask([(prototype, variation.values)])[0].values}
        (reply,) = checker.own(prototype).ask([(prototype, variation.values)])
        for name in (
            name for name, data in variation.unlike.items() if reply.accepted and reply.values[name] == data
        ):
            problem = f"`{prototype.operation}` gives the same {noun_of(name)} as without the change"
            raise ReferenceFailed(
                broken(variation.promise, variation.occasion, problem).reason, Outcome.WRONG_OUTPUT
            )
        return {}

    def _case_values(self, cases: Collection[Case], board: BoardType) -> list[Values]:
        """With the keys of their seeds, but no other output that they do not state."""
        given = [values_of(case, self._dialect(board)) for case in cases]
        if self.prototypes[0] not in self._linked:
            given = [{name: data for name, data in values.items() if name != NIST_SEED} for values in given]
        keys = self.checker(board).keys_of([{"seed": one["seed"]} if "seed" in one else {} for one in given])
        return [{**own_keys, **values} for own_keys, values in zip(keys, given, strict=True)]

    def _linked_checks(self, case: Case, board: BoardType) -> list[Prototype]:
        return self.checker(board).exact_checks(
            values_of(case, self._dialect(board)), case.valid, self._linked
        )

    def _random_values(self, prototype: Prototype, seeds: Sequence[str], board: BoardType) -> list[Values]:
        """They depend on the seeds alone, so that implementations and boards meet the same ones."""
        checker = self.checker(board)
        return checker.complete(prototype, self.draw([random.Random(seed) for seed in seeds], checker))

    def _honest(self, prototype: Prototype, board: BoardType) -> Values:
        if (key := (board.slug, self.checker(board).side_of(prototype))) not in self._honest_values:
            (self._honest_values[key],) = self._random_values(prototype, ["inspected"], board)
        return self._honest_values[key]

    def _retries(self, task: Task) -> bool:
        return task.operation in self.algorithm.manifest.retries

    def _dialect(self, board: BoardType) -> Dialect:
        return Dialect(self.implementation, board)

    @cached_property
    def reference(self) -> HostParty:
        """It has passed its known answers."""
        algorithm = self.implementation.reference
        assert algorithm
        own = type(self)(implementation_of(algorithm, REFERENCE), reference_variant(algorithm, None))
        party = own.reference = HostParty(own.implementation, own.variant, Room(MAX_MESSAGE_BYTES))
        script = party.host.script()
        own.write_cases(script, dict(enumerate(algorithm.known_answers(None), 1)), "known answer")
        party.host.play(script)
        return party

    @property
    def _linked(self) -> list[Prototype]:
        return [one for one in self.prototypes if one.operation in self.variant.operations]
