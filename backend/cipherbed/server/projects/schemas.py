from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from cipherbed.documents import Label
from cipherbed.gate.files import Saved
from cipherbed.gate.formats import FormatName
from cipherbed.gate.history import Series
from cipherbed.gate.result import GateResult
from cipherbed.gate.rules import Rules
from cipherbed.server.kit.schemas import Input, Output


class GateRequest(Rules):
    model_config = ConfigDict(defer_build=False)

    saved: Saved | None = Field(default=None, description="The content of the baseline's `file`")


class GateOptions(Input):
    format: Literal["json", FormatName] = "json"
    accept: bool = Field(default=False, description="Forgive what differs from the baseline")


class ProjectInfo(Output):
    owner: str
    name: str
    jobs: int
    last_job_at: datetime


class ProjectName(Input):
    project: Label
    owner: Label | None = Field(default=None, description="Default: the caller")


class Membership(ProjectName):
    user: Label


class Members(Output):
    members: list[str]


class HistoryFilter(ProjectName):
    branch: Label | None = Field(default=None, description="Default: main, master, or the one with most jobs")
    limit: int = Field(default=50, ge=1, le=500, description="The newest commits")


class CommitVerdict(GateResult):
    job: int


class CommitInfo(Output):
    commit: str | None = Field(description="None for a job that named none")
    job: int = Field(description="Its newest")
    created_at: datetime = Field(description="Of its first job")
    passed: bool | None = Field(description="By each gate's newest verdict; none if it has had no verdict")
    verdicts: list[CommitVerdict] = Field(description="Each gate's newest; undecided only if it has no other")
    hidden_before: int = Field(description="Commits just before this one that the caller may not see")


class History(Output):
    owner: str
    project: str
    branch: str | None = Field(description="None if no job of the project names one")
    branches: list[str] = Field(description="Those of its newest 1,000 jobs, with main, master and this one")
    commits: list[CommitInfo] = Field(description="Oldest first, by their first job")
    more: bool = Field(description="There are older commits")
    series: list[Series]
