from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import AwareDatetime, ConfigDict, Field

from cipherbed.bench.request import RunSpec, Selection
from cipherbed.bench.result import RunRecord
from cipherbed.documents import Label
from cipherbed.server.kit.schemas import Id, Input, Output, Paging
from cipherbed.toolchain.records import SymbolSize
from cipherbed_agent.contract import Outcome

MAX_CI_RUNS = 200

WantedBasis = Literal["real", "emulated", "measured", "simulated", "modelled"]
JobState = Literal["queued", "running", "finished", "cancelled"]


class RunState(StrEnum):
    """A pending run waits for a builder, and a queued one for a board."""

    PENDING = "pending"
    BUILDING = "building"
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"


class JobRequest(Selection):
    model_config = ConfigDict(defer_build=False)

    basis: WantedBasis | None = Field(
        default=None,
        description="`real` is `measured`. `emulated` is each type's own emulation; the host stays itself",
    )
    lab: Label | None = None
    unit: Label | None = Field(default=None, description="One board, by name")
    name: Label | None = None
    deadline: AwareDatetime | None = Field(default=None, description="Runs unfinished by then are lab faults")
    priority: Literal["normal", "ci"] = Field(
        default="normal", description=f"`ci` goes first, and is for jobs of up to {MAX_CI_RUNS} runs"
    )
    project: Label | None = Field(default=None, description="Each user's projects are their own")
    branch: Label | None = None
    commit: Label | None = None
    idempotency_key: Label | None = Field(
        default=None, description="The same request with the same key gives the same job, not a second one"
    )


class Rerun(Input):
    only_failed: bool = Field(default=False, description="Leave out what passed or does not fit")
    idempotency_key: Label | None = Field(
        default=None, description="The same request with the same key gives the same job, not a second one"
    )


class Wait(Output):
    """Why some of a job's runs have not started."""

    board: str | None = Field(description="The board type; none for runs that wait to be built")
    runs: int
    reason: str
    blocked: bool = Field(description="No board that could take them is online and in service")
    place: int | None = Field(description="Of the first of them, at worst as things stand; 1 is next")


class JobPreview(Output):
    runs: int
    runs_by_board: dict[str, int]
    error: str | None = Field(description="Why the job would be refused; it then has no runs")
    seconds: float = Field(description="A rough guess at the busiest board type's work, on one board")
    offline: list[Wait] = Field(description="Board types with no matching board online")


class JobSummary(Output):
    id: int
    name: str = Field(description="As given, or made from the request")
    owner: str
    state: JobState
    request: JobRequest
    rerun_of: int | None
    created_at: datetime
    finished_at: datetime | None
    total_runs: int
    finished_runs: int
    progress: float = Field(description="From 0 to 1")
    outcomes: dict[Outcome, int]
    background: bool = Field(default=False, description="It is the starter, which gives way to all others")
    gate_passed: bool | None = Field(description="By every gate that has passed or failed it; else none")


class RunStatus(Output):
    id: int
    job_id: int
    label: str = Field(description="The variant in words")
    board: str
    state: RunState
    progress: float
    lab: str | None
    unit: str | None


class JobProgress(JobSummary):
    active: list[RunStatus] = Field(description="The runs being built or played")
    waiting: list[Wait]
    version: str = Field(description="Changes when anything else here does")


class RunInfo(RunRecord):
    id: int
    job_id: int
    label: str
    state: RunState
    progress: float
    lab: str | None
    unit: str | None
    attempts: int
    started_at: datetime | None
    finished_at: datetime | None


class JobInfo(JobSummary):
    runs: list[RunInfo]
    waiting: list[Wait]


class FailedAttempt(Output):
    """A lab fault that a run met."""

    at: datetime
    lab: str | None = Field(description="None if it was the builder's")
    unit: str | None
    reason: str


class RunDetail(RunInfo):
    spec: RunSpec
    symbols: list[SymbolSize] = Field(description="They add up to the flash and the static RAM")
    build_log: str
    board_log: str = Field(description="What the flasher and the emulator said")
    setbacks: list[FailedAttempt]
    pruned: bool = Field(description="Its image and its logs were dropped because of its age")


class JobFilter(Paging):
    mine: bool = False
    source: Id | None = Field(default=None, description="The id of a source's version")


class RunFilter(Paging):
    job: Id | None = None
    state: RunState | None = None
    outcome: Outcome | None = None
