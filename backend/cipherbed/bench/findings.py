"""What the inspector finds out about an image, beyond what a board can tell. docs/checks.md explains it."""

from collections.abc import Callable, Collection
from typing import Self

from pydantic import ConfigDict, Field

from cipherbed import units
from cipherbed.catalog.manifest import LeakKind
from cipherbed_agent.contract import Model, Outcome


class LeakSite(Model):
    """A line of code at which a secret decides a branch, an address, or how long an instruction takes."""

    kind: LeakKind
    operation: str
    function: str
    file: str | None = Field(description="None if the code has no line table")
    line: int | None
    secret: str = Field(description="Such as `key`, `plaintext`, `tag` or `nonce`")
    via: str | None = Field(default=None, description="The function of the C library that the line calls")

    @property
    def place(self) -> str:
        return f"{self.function} ({self.file}:{self.line})" if self.file else self.function

    @property
    def text(self) -> str:
        what = {"branch": "a branch", "address": "an address", "duration": "an instruction's time"}
        via = f", by way of {self.via}," if self.via else ""
        return f"{what[self.kind]} in {self.place}{via} depends on the {self.secret}"


class Leak(LeakSite):
    code: str | None = Field(default=None, description="The line's text")


class Assessment(Model):
    """What holds for the code of a run that passed."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    checked: dict[str, str] = Field(default={}, description="The promises that it keeps, by name")
    limits: list[str] = Field(default=[], description="What it does not promise, and so was not checked for")
    leaks: list[Leak] | None = Field(
        default=None, description="Empty if none was found; null if not assessed"
    )
    timing_neutral: list[Leak] = Field(
        default=[],
        description="Secrets decide these too, but they take equal time on this board: "
        "branches whose paths have equal cycles, and addresses where there is no cache",
    )

    def with_leaks(self, change: Callable[[Leak], Leak]) -> Self:
        leaks = self.leaks and list(map(change, self.leaks))
        return self.model_copy(
            update={"leaks": leaks, "timing_neutral": list(map(change, self.timing_neutral))}
        )


def leak_summary(kinds: Collection[LeakKind]) -> str:
    nouns = {"branch": "branches", "address": "addresses", "duration": "instruction times"}
    found = [noun for kind, noun in nouns.items() if kind in kinds]
    return f"leaks through {units.some(found)}" if found else "no leak found"


class Failure(Model):
    outcome: Outcome
    reason: str
    general: bool = Field(default=False, description="Ordinary use fails too, so a known answer says more")


class Findings(Model):
    failure: Failure | None = None
    assessment: Assessment = Assessment()
    stack_bytes: list[int | None] = Field(default=[], description="For each task: the deepest stack pointer")
    heap_bytes: int = 0
    masks_interrupts: bool = False
