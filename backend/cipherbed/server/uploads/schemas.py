from datetime import datetime

from pydantic import Field

from cipherbed.catalog.kind import KindName
from cipherbed.documents import Label
from cipherbed.server.kit.schemas import Id, Input, Output, Paging
from cipherbed.sources.summary import SourceSummary
from cipherbed_agent.contract import Outcome

MAX_JOBS_LISTED = 10


class SourceInfo(SourceSummary):
    """One version of a source."""

    id: int
    source_name: str = Field(description="An owner's uploads with one name are the versions of one source")
    owner: str
    published: bool = Field(description="Whether all may read and run it, and see its jobs and results")
    shared: bool = Field(description="Whether the members of a project may")
    created_at: datetime
    uploaded_at: datetime = Field(description="The last time; it orders the versions")
    versions: int = Field(description="Of its source, as far as you may see them")
    jobs: list[int] = Field(description=f"The newest {MAX_JOBS_LISTED} that ran this version")
    outcomes: dict[Outcome, int] = Field(description="Of all its runs")


class SourceChange(Input):
    published: bool | None = None
    source_name: Label | None = Field(default=None, description="For all the versions of its source")


class SourceFilter(Paging):
    mine: bool = False
    newest: bool = Field(default=False, description="Only the newest version of each source")
    versions_of: Id | None = Field(default=None, description="Only this one, and its source's other versions")


class DraftRequest(Input):
    algorithm: Label | None = Field(default=None, description="One of the catalogue's, or a new one's name")
    kind: KindName | None = Field(default=None, description="Of a new one")


class Draft(Output):
    manifest: str


class Quota(Output):
    used_bytes: int
    max_bytes: int


class CompilerChoices(Output):
    compilers: list[str]
    optimisations: list[str]
