"""The interface of a kind."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from cipherbed.bench.request import RunSpec, Selection, Task
from cipherbed.bench.script import PAINTED, Script
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import REFERENCE, Case
from cipherbed.catalog.variant import Variant
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.contract import Outcome

# A middling symmetric algorithm's cycles for a setup, and for a byte.
_TYPICAL_CYCLES = {"avr": (15_000, 600), "arm": (3_000, 80), "host": (1_000, 20)}


class ReferenceFailed(Exception):
    """There is nothing to check a run against."""

    def __init__(self, problem: str, outcome: Outcome, own: bool = False) -> None:
        reference = "its own build for the host" if own else f"the reference, `{REFERENCE}` on the host,"
        super().__init__(f"{reference} {problem}")
        self.outcome = outcome


class Kind(ABC):
    """A kind's knowledge, applied to one variant."""

    check: str
    """The name of the check that a passed run has passed."""

    fair_stack_bytes = 0
    """What sound code may take on an AVR. An image that has less left, and overflows it, does not fit."""

    def __init__(self, algorithm: Algorithm, variant: Variant) -> None:
        self.algorithm = algorithm
        self.variant = variant
        self.implementation = algorithm.manifest.implementations[variant.implementation]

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

    def apart(self, tasks: list[Task], board: BoardType) -> list[list[Task]]:
        """The tasks, in as many runs as they need."""
        return [tasks]

    def message_room(self, tasks: Collection[Task]) -> int:
        """The longest message that an image must hold whole, if any."""
        return 0

    def case_room(self, cases: Collection[Case], board: BoardType) -> int:
        """The same, for test vectors."""
        return 0

    def too_long(self, case: Case, board: BoardType) -> str | None:
        """Why this board cannot run a test vector that the variant could, if it cannot."""
        return None

    def table_bytes(self) -> int:
        """The RAM of a table whose size follows from the variant alone."""
        return 0

    def cycles(self, task: Task, board: BoardType) -> float:
        """A guess at one sample, made without building."""
        setup, per_byte = _TYPICAL_CYCLES[board.architecture]
        return setup + per_byte * task.length

    def run_cycles(self, spec: RunSpec, board: BoardType) -> float:
        """A guess at all the calls of a run."""
        return (spec.samples + len(PAINTED)) * sum(self.cycles(task, board) for task in spec.tasks)

    @abstractmethod
    def write_benchmark(self, script: Script, spec: RunSpec) -> None:
        """Raises `ReferenceFailed`."""

    @abstractmethod
    def unsupported_reason(self, case: Case) -> str | None:
        """Why the variant cannot run this test vector, if it cannot."""

    @abstractmethod
    def write_cases(self, script: Script, cases: dict[int, Case], noun: str) -> None:
        """Check test vectors, which are numbered from 1 and called `noun` in reasons."""
