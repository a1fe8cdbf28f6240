"""Building blocks of requests and replies."""

from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from cipherbed_agent.contract import NAME_PATTERN

Item = TypeVar("Item")

# The largest integer that JavaScript holds exactly.
Id = Annotated[int, Field(ge=1, lt=2**53)]
Slug = Annotated[str, Field(pattern=NAME_PATTERN)]


class Input(BaseModel):
    """A misspelt field is an error, not a request that quietly means something else."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Output(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)


class Paging(Input):
    limit: int = Field(default=100, ge=1, le=1_000)
    offset: int = Field(default=0, ge=0, lt=2**31)


class Page(Output, Generic[Item]):
    items: list[Item]
    total: int = Field(description="How many there are on all pages together")
    limit: int
    offset: int


class Consequences(Output):
    """Of deleting or retiring something, in sentences."""

    effects: list[str] = Field(description="What goes, and what stays")
    dependents: list[str] = Field(description="What else is harmed. If anything, the request needs `confirm`")
