from datetime import datetime
from typing import Literal

from pydantic import Field

from cipherbed.documents import Label
from cipherbed.server.jobs.schemas import RunStatus
from cipherbed.server.kit.schemas import Input, Output, Paging, Slug
from cipherbed.server.labs.tables import Mode
from cipherbed_agent.contract import Basis


class NewLab(Input):
    name: Slug


class LabChange(Input):
    name: Slug | None = None
    retired: Literal[False] | None = Field(default=None, description="Brings it back, with its boards")


class Listing(Paging):
    retired: bool = Field(default=False, description="Retired ones too")


class LabInfo(Output):
    id: int
    name: str
    retired: bool
    created_at: datetime


class BoardInfo(Output):
    id: int
    name: str = Field(description="What a job gives as `unit`")
    lab: str
    type: str
    basis: Basis
    cpu: str
    clock_hz: int | None
    machine: str
    state: Literal["idle", "running", "offline"]
    current_run: RunStatus | None
    last_seen_at: datetime
    takes_uploads: bool

    mode: Mode
    note: str | None = Field(description="Why it is out of service, in an admin's words")
    health: Literal["untested", "testing", "healthy", "quarantined"]
    problem: str | None = Field(description="Why its last self-test failed")
    tested_at: datetime | None
    clock_error: float | None = Field(description="Against its agent's clock: 0.01 is 1% fast")

    created_at: datetime
    runs: int
    faults: int = Field(description="How many of those runs were lab faults")
    flashes: int
    busy_seconds: float


class BoardDetail(BoardInfo):
    test_log: str = Field(description="What avrdude and the emulator said in its last self-test")
    last_runs: list[RunStatus]


class BoardChange(Input):
    mode: Literal[Mode.SERVICE, Mode.DRAIN, Mode.MAINTENANCE] | None = Field(
        default=None, description="Any of these brings a retired board back"
    )
    note: Label | None = Field(default=None, description="It goes with a `mode`")
    name: Slug | None = Field(default=None, description="Its agent's lab file need not change")
