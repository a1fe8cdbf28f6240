"""What the kinds on big numbers have in common: sweeping workloads, sampling, and checking vectors."""

import itertools
import random
from abc import abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import ClassVar

from cipherbed.bench.expected import MeasurementPlan
from cipherbed.bench.inspection.replay import RecordingScript
from cipherbed.bench.inspection.watch import WatchedTrial, WatchPlan
from cipherbed.bench.numeric.calls import Calls
from cipherbed.bench.numeric.costs import product_cycles
from cipherbed.bench.planner import Planner
from cipherbed.bench.request import RunSpec, Selection, Task, Workload
from cipherbed.bench.script import PAINTED, PLAIN, TIMED, Script
from cipherbed.catalog.cases import Case, NumberCase
from cipherbed.catalog.manifest import OptionValue
from cipherbed.catalog.names import listed, swept
from cipherbed.catalog.operations import operations_of
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType, board_types

Places = dict[str, list[int]]
"""For each operation that a trial measures, the calls that add up to it."""

_BRIEF_TRIALS = 0.3
"""What the painted trials cost together where they are brief, in whole trials."""


@dataclass(frozen=True)
class Trial:
    """One go at a task, with its setups."""

    task: Task
    number: int
    """From 0, among the timed trials or among the painted ones."""
    painted: bool
    board: BoardType
    draw: random.Random
    """It depends on the seed alone, so that implementations and boards meet the same inputs."""
    watched: bool = False
    """It is for the inspector, which follows a secret whatever its value is."""

    @property
    def brief(self) -> bool:
        """A short exponent will do: it takes the same stack, and saves minutes."""
        return self.watched or (self.painted and self.board.family.costs.short_exponent_for_stack)


class NumericPlanner(Planner):
    fair_stack_bytes = 400

    case_fields: ClassVar[tuple[str, ...]] = ()
    """What a test vector must have."""

    @property
    def bits(self) -> int:
        return self.variant.key_bits or 0

    @property
    def size(self) -> int:
        return self.bits // 8

    @abstractmethod
    def workloads(self, operation: str, operations: Collection[str], selection: Selection) -> list[Workload]:
        """Of one among the operations to be measured."""

    @abstractmethod
    def products(self, task: Task, board: BoardType) -> float:
        """What one sample is expected to cost, in modular multiplications at the key size."""

    @abstractmethod
    def write_trial(self, calls: Calls, trial: Trial) -> Places: ...

    @abstractmethod
    def write_bad_inputs(self, calls: Calls) -> None:
        """Bad input, which must get an error code."""

    def host_task(self, task: Task, tasks: Collection[Task]) -> Task:
        """The task in whose trials this one is measured: a setup's is one that uses it."""
        return task

    def scaling(self, task: Task, board: BoardType) -> tuple[float, str | None]:
        """What a scaled task's samples are multiplied by, and a note that says so."""
        return 1, None

    def write_case(self, calls: Calls, case: NumberCase) -> None:
        raise AssertionError("no test vector is supported")

    def offered(self, operations: Collection[str]) -> list[str]:
        return [
            name for name in operations_of(self.algorithm, self.implementation.manifest) if name in operations
        ]

    def sweep(self, selection: Selection, *names: str) -> list[Workload]:
        axes = self.algorithm.manifest.workloads
        values = [swept(name, axes[name].values, axes[name].default, selection.workloads) for name in names]
        return [dict(zip(names, choice, strict=True)) for choice in itertools.product(*values)]

    def tasks(self, operations: Collection[str], selection: Selection) -> list[Task]:
        return [
            Task(operation=operation, workload=workload)
            for operation in self.offered(operations)
            for workload in self.workloads(operation, operations, selection)
        ]

    def default_samples(self, tasks: Collection[Task]) -> int:
        return 8

    def table_bytes(self) -> int:
        method, width = self.variant.options.get("method"), self.variant.options.get("window")
        if not isinstance(width, int) or method == "binary":
            return 0
        return self.size << (width if method == "fixed-window" else width - 1)

    def cycles(self, task: Task, board: BoardType) -> float:
        return self.products(task, board) * product_cycles(self.variant, board)

    def run_cycles(self, spec: RunSpec, board: BoardType) -> float:
        brief = board.family.costs.short_exponent_for_stack
        trials = spec.samples + (_BRIEF_TRIALS if brief else len(PAINTED))
        return sum(
            self.cycles(t, board) * (2 if t.operation == "table-setup" else trials) for t in spec.tasks
        )

    def write_benchmark(self, script: Script, spec: RunSpec) -> str:
        calls, board = self._calls(script), board_types()[spec.board]
        self.write_bad_inputs(calls)
        series: dict[str, list[tuple[Trial, Places]]] = {}
        for task in spec.tasks:
            host = self.host_task(task, spec.tasks)
            if (name := host.model_dump_json()) not in series:
                series[name] = list(self._write_series(calls, host, spec))
            found = [
                (t.painted, places[task.operation]) for t, places in series[name] if task.operation in places
            ]
            scale, note = self.scaling(task, board) if task.scaled else (1, None)
            samples = [places for painted, places in found if not painted]
            deepest = [place for painted, places in found if painted for place in places]
            script.recipes.append(
                MeasurementPlan(task=task, samples=samples, painted=deepest, scale=scale, note=note)
            )
        return "integers"

    def watch_plan(self, spec: RunSpec, built: Build) -> WatchPlan:
        """One brief trial of each task. A search for primes has no brief form, and is left out."""
        assert built.image
        trials: dict[str, WatchedTrial] = {}
        for number, task in enumerate(spec.tasks):
            host = self.host_task(task, spec.tasks)
            if host.operation == "keygen":
                continue
            script = RecordingScript(built.image)
            trial = Trial(host, 0, True, board_types()[spec.board], random.Random(0), watched=True)
            places = self.write_trial(self._calls(script), trial)
            order, invocations = list(script.invocations), list(script.invocations.values())
            operations = {place: operation for operation, calls in places.items() for place in calls}
            same = trials.get(repr(invocations))
            trials[repr(invocations)] = WatchedTrial(
                "a random input",
                invocations,
                [operations.get(place, host.operation) for place in order],
                {**(same.measures if same else {}), number: list(map(order.index, places[task.operation]))},
                tracked=any(one.secrets for one in invocations),
            )
        return WatchPlan(list(trials.values()), complete=all(t.operation != "keygen" for t in spec.tasks))

    def _write_series(self, calls: Calls, task: Task, spec: RunSpec) -> Iterator[tuple[Trial, Places]]:
        modes = [*enumerate([TIMED] * spec.samples), *enumerate(PAINTED)]
        for count, (number, mode) in enumerate(modes, 1):
            calls.mode, calls.script.occasion = mode, f"random input {count}"
            draw = random.Random(f"{spec.seed}/{count}")
            trial = Trial(task, number, mode != TIMED, board_types()[spec.board], draw)
            yield trial, self.write_trial(calls, trial)
        calls.mode = PLAIN

    def unsupported_reason(self, case: Case) -> str | None:
        if not self.case_fields:
            return f"{self.algorithm.slug} takes no test vectors; `bench` checks it against Python integers"
        if missing := [name for name in self.case_fields if getattr(case, name, None) is None]:
            return f"it lacks {listed(missing)}"
        numbers = [name for name in self.case_fields if name in NumberCase.number_fields()]
        if long := [name for name in numbers if number(getattr(case, name)).bit_length() > self.bits]:
            return f"its {long[0]} is longer than its modulus"
        return None

    def write_cases(self, script: Script, cases: dict[int, Case], noun: str) -> None:
        calls = self._calls(script)
        for place, case in cases.items():
            assert isinstance(case, NumberCase)
            calls.case, script.occasion = place, f"{noun} {place}"
            self.write_case(calls, case)

    def _calls(self, script: Script) -> Calls:
        return Calls(script, product_cycles(self.variant, board_types()[script.image.board_type]))


def joint_table_bytes(size: int, width: OptionValue | None) -> int:
    """Of the window over two exponents at once, for numbers of `size` bytes."""
    return 3 * size << 2 * (min(width, 4) - 1) if isinstance(width, int) else 0


def number(digits: bytes | None) -> int:
    return int.from_bytes(digits or b"")


def full_length(draw: random.Random, bits: int) -> int:
    return draw.getrandbits(bits) | 1 << (bits - 1)
