"""What a kind of algorithm adds to a run: which calls to make, and what must come of them."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from importlib import import_module

from cipherbed.bench.findings import Findings
from cipherbed.bench.inspection.replay import RecordingScript
from cipherbed.bench.inspection.watch import WatchedTrial, WatchPlan
from cipherbed.bench.request import DEFAULT_SEED, RunSpec, Selection, Task
from cipherbed.bench.script import PAINTED, Script
from cipherbed.catalog.cases import Case
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import Implementation
from cipherbed.toolchain.binding import USUAL_ROOM, Room
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.contract import Outcome


class ReferenceFailed(Exception):
    """There is nothing to check a run against."""

    def __init__(self, reason: str, outcome: Outcome) -> None:
        super().__init__(reason)
        self.outcome = outcome


class Planner(ABC):
    """For one variant."""

    fair_stack_bytes = 0
    """What sound code may take. An image that has less RAM left, and overflows it, does not fit."""

    has_large_stack = False
    """Whether sound code may take any stack. Its depth is then found first, to see if it fits."""

    table_noun = "table"
    """For what `table_bytes` gives."""

    def __init__(self, implementation: Implementation, variant: Variant) -> None:
        self.implementation = implementation
        self.algorithm = implementation.algorithm
        self.variant = variant

    @abstractmethod
    def linked_for(self, operations: Collection[str]) -> list[str]:
        """These operations and those that running and checking them brings along, in the kind's order."""

    @abstractmethod
    def entries(self) -> set[str]:
        """Those that the variant's operations call."""

    @abstractmethod
    def tasks(self, operations: Collection[str], selection: Selection) -> list[Task]:
        """What to measure. Empty if the selection's workloads don't suit the variant."""

    @abstractmethod
    def default_samples(self, tasks: Collection[Task]) -> int: ...

    def min_samples(self, tasks: Collection[Task]) -> int:
        """By default, however long they take."""
        return 2

    def split_into_runs(self, tasks: list[Task], board: BoardType) -> list[list[Task]]:
        return [tasks]

    def message_room(self, tasks: Collection[Task]) -> Room:
        """The longest message and associated data that an image must hold whole, if any."""
        return USUAL_ROOM

    def case_room(self, cases: Collection[Case], board: BoardType) -> Room:
        """The same, for test vectors."""
        return USUAL_ROOM

    def may_work_in_place(self, room: Room, board: BoardType) -> bool:
        """Whether one buffer may be both input and output, to hold a message that is longer than usual."""
        return False

    def too_long(self, case: Case, board: BoardType) -> str | None:
        """Why this board cannot run a test vector that the variant could, if it cannot."""
        return None

    def table_bytes(self) -> int:
        """The RAM of a table whose size follows from the variant alone."""
        return 0

    def cycles(self, task: Task, board: BoardType) -> float:
        """A guess at one sample, made without building."""
        costs = board.family.costs
        return costs.setup_cycles + costs.byte_cycles * (task.length + task.aad_length)

    def run_cycles(self, spec: RunSpec, board: BoardType) -> float:
        """A guess at all the calls of a run."""
        return (spec.samples + len(PAINTED)) * sum(self.cycles(task, board) for task in spec.tasks)

    @abstractmethod
    def write_benchmark(self, script: Script, spec: RunSpec) -> str:
        """Returns the name of the check that the script makes. Raises `ReferenceFailed`."""

    def watch_plan(self, spec: RunSpec, built: Build) -> WatchPlan:
        """The calls whose stack and leaks the inspector follows. By default, a benchmark of one sample."""
        assert built.image
        script = RecordingScript(built.image)
        self.write_benchmark(script, spec.model_copy(update={"samples": 1, "seed": DEFAULT_SEED}))
        order = list(script.invocations)
        operations = {
            place: r.task.operation for r in script.recipes for place in (*r.painted, *r.samples[0])
        }
        by_entry = {script.invocations[place].entry: operation for place, operation in operations.items()}
        invocations = list(script.invocations.values())
        trial = WatchedTrial(
            "a random input",
            invocations,
            [by_entry.get(one.entry, one.entry) for one in invocations],
            {task: [order.index(place) for place in r.painted] for task, r in enumerate(script.recipes)},
        )
        return WatchPlan([trial], complete=any(one.secrets for one in invocations))

    def check_promises(self, spec: RunSpec, board: BoardType, built: Build) -> Findings:
        """On the pointer image, if the build has one. Raises `ReferenceFailed`."""
        return Findings()

    def promise_key(self, spec: RunSpec) -> str:
        """All that `check_promises` depends on, beside the pointer image."""
        return ""

    @abstractmethod
    def unsupported_reason(self, case: Case) -> str | None:
        """Why the variant cannot run this test vector, if it cannot."""

    @abstractmethod
    def write_cases(self, script: Script, cases: dict[int, Case], noun: str) -> None:
        """Check test vectors, which are numbered from 1 and called `noun` in reasons."""


def planner_for(implementation: Implementation, variant: Variant) -> Planner:
    folder = implementation.algorithm.kind.folder.name
    planner: Planner = import_module(f"cipherbed.kinds.{folder}.planner").planner(implementation, variant)
    return planner
