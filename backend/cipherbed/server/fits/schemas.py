from pydantic import Field

from cipherbed.documents import Label
from cipherbed.server.kit.schemas import Input, Output


class FitsRunRequest(Input):
    idempotency_key: Label | None = Field(default=None, description="The same key never makes a second job")


class FitsJobs(Output):
    runs: int = Field(description="That this request queued")
    jobs: list[int] = Field(description="Those that hold a missing run, whoever queued it")
