"""What a plan should yield, and how its observations become measurements. It stays with the judge."""

from typing import Literal

from pydantic import Field

from cipherbed.bench.findings import Findings
from cipherbed.bench.request import Task
from cipherbed.toolchain.records import CodeLine
from cipherbed_agent.contract import Blob, Model

KeyKind = Literal["rsa", "dh"]


class Check(Model):
    """One claim about some observations. Their outputs are joined before they are compared."""

    subject: str = Field(description="For the reason: `the ciphertext of known answer 2`")
    case: int | None = Field(default=None, description="The test vector that it belongs to")
    observations: list[int]
    output: Blob | None = None
    other_than: Blob | None = Field(default=None, description="A forged tag, which the output must not be")
    sha256: Blob | None = None
    checksum: int | None = None
    folded: Blob | None = Field(default=None, description="The XOR of the output's pieces of this length")
    twice: bool = Field(default=False, description="The output is that of two runs, which must agree")
    accepted: bool | None = Field(default=None, description="Whether the call's status is 0")
    key: tuple[KeyKind, int] | None = Field(
        default=None, description="The output is a sound key of these bits"
    )


class MeasurementPlan(Model):
    task: Task
    samples: list[list[int]] = Field(description="Each is the sum of these timed calls")
    painted: list[int] = Field(description="The stack is the deepest of these")
    scale: float = Field(default=1, description="What each sample is multiplied by, if its task is scaled")
    chunk_bytes: int | None = None
    note: str | None = None
    retries: bool = False


class Expected(Model):
    check: str
    clock_hz: int | None
    activities: list[str] = Field(description="For each observation, what the board is doing")
    checks: list[Check]
    recipes: list[MeasurementPlan]
    heap_peaks: list[int] = Field(default=[], description="The observations of them, if the image has a heap")
    stack_shortfall_reason: str | None = Field(
        default=None, description="If a stack overflow means `does-not-fit`: why"
    )
    findings: Findings = Findings()
    lines: list[CodeLine] = Field(default=[], description="To say where a crash was")
