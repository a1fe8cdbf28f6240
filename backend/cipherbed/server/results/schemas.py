from datetime import datetime

from pydantic import Field

from cipherbed.bench.request import Digest, Name
from cipherbed.catalog.kind import KindName
from cipherbed.compare.comparison import Comparison
from cipherbed.compare.view import Size, Versions
from cipherbed.server.kit.schemas import Output, Paging
from cipherbed_agent.contract import Basis, Outcome


class CellFilter(Paging):
    """A filter that is repeated lets any of its values through."""

    limit: int = Field(default=1_000, ge=1, le=10_000)
    kind: list[KindName] = Field(default=[], max_length=20)
    algorithm: list[Name] = Field(default=[], max_length=500)
    implementation: list[Name] = Field(default=[], max_length=50)
    key_bits: list[Size] = Field(default=[], max_length=50)
    board: list[Name] = Field(default=[], max_length=50)
    basis: list[Basis] = Field(default=[], max_length=10)
    operation: list[Name] = Field(default=[], max_length=50)
    bytes: list[Size] = Field(default=[], max_length=50, description="Cells with no length always pass")
    outcome: list[Outcome] = Field(default=[], max_length=20)
    versions: Versions = Field(default="all", description="Of each uploaded source")
    source: list[Digest] = Field(default=[], max_length=50, description="Only these versions, and no library")


class AlgorithmChoice(Output):
    slug: str
    name: str
    kind: KindName | None


class Choices(Output):
    """The values that stored results have, for a comparison's filters."""

    algorithms: list[AlgorithmChoice] = Field(description="Of every kind")
    operation: list[str]
    implementation: list[str]
    key_bits: list[int]
    bytes: list[int]
    basis: list[Basis]


class Missing(Output):
    runs: int = Field(description="That would fill the gaps, and are not yet queued")
    queued: int = Field(description="That would, and are")
    jobs: list[int] = Field(description="Those that this request submitted")


class PermalinkInfo(Output):
    id: str
    made_at: datetime
    comparison: Comparison
    may_delete: bool = Field(description="The caller made it, or is an admin")


class PermalinkSummary(Output):
    id: str
    path: str = Field(description="Of its page")
    owner: str
    title: str
    made_at: datetime


class NewPermalink(Output):
    id: str
    path: str = Field(description="Of its page")
    withheld: int = Field(description="Results that you see but that it leaves out, since not everyone may")
