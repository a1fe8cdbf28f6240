"""What commands ask of a runner."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from cipherbed.bench.result import RunRecord
from cipherbed.cli.origin import Origin
from cipherbed.compare.fits import FitsResult
from cipherbed.compare.fits_budget import Constraints
from cipherbed.gate.files import Saved, Work
from cipherbed.gate.rules import Rules
from cipherbed.gate.verdict import Verdict
from cipherbed.sources.source import Source
from cipherbed.studies.format import Size
from cipherbed.studies.report import StudyReport
from cipherbed.studies.results import StudyRun
from cipherbed.studies.study import Study


@dataclass(frozen=True)
class GateCriteria:
    rules: Rules
    saved: Saved | None
    accept: bool


@dataclass(frozen=True)
class GateJob:
    work: Work
    source: Source | None
    origin: Callable[[], Origin]
    """Only a server needs it."""
    idempotency_key: str | None


@dataclass(frozen=True)
class StudyJob:
    study: Study
    text: str | None
    """Of a user's own file."""
    size: Size | None
    """None to run nothing."""
    boards: list[str]
    source: Source | None
    replaces: str | None
    basis: str | None
    lab: str | None


class Runner(ABC):
    """Each method also returns the runs that it made."""

    keeps_results: bool
    """Whether it answers from earlier runs too."""

    @abstractmethod
    def gate(self, job: GateJob, criteria: GateCriteria) -> tuple[Verdict, list[RunRecord]]: ...

    @abstractmethod
    def study(self, job: StudyJob) -> tuple[StudyReport, list[StudyRun]]: ...

    @abstractmethod
    def fits(self, budget: Constraints, measure: bool) -> tuple[FitsResult, list[RunRecord]]:
        """With `measure`, what has no result yet is run first."""
