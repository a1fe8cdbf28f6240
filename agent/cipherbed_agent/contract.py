"""What the backend and a lab agent exchange.

A plan knows no cipher, and the agent never sees what is expected. Fields may be added to these models;
readers ignore those they don't know. A new step, or a new meaning for one, needs a new `PLAN_VERSION`.
"""

import base64
import hashlib
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, WithJsonSchema

PLAN_VERSION = 2
"""The newest that this agent plays."""
PROFILE_PLAN_VERSION = 2
"""The first with a `profile`."""


def _from_base64(value: object) -> object:
    return base64.b64decode(value, validate=True) if isinstance(value, str) else value


Blob = Annotated[
    bytes,
    BeforeValidator(_from_base64),
    PlainSerializer(lambda data: base64.b64encode(data).decode(), when_used="json"),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]
U32 = Annotated[int, Field(ge=0, lt=2**32)]
Count = Annotated[int, Field(ge=0, lt=2**63)]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Basis(StrEnum):
    """What gave a number. Bases never overwrite or average with each other."""

    MEASURED = "measured"
    SIMULATED = "simulated"
    MODELLED = "modelled"
    PUBLISHED = "published"


class Outcome(StrEnum):
    PASSED = "passed"
    WRONG_OUTPUT = "wrong-output"
    DOES_NOT_FIT = "does-not-fit"
    BUILD_FAILED = "build-failed"
    STACK_OVERFLOW = "stack-overflow"
    CRASHED = "crashed"
    TIMED_OUT = "timed-out"
    LAB_FAULT = "lab-fault"
    CANCELLED = "cancelled"


class Buffer(Model):
    name: str
    size: int


class Image(Model):
    """One variant, linked with the harness for one board type."""

    board_type: str
    format: Literal["ihex", "elf"]
    data: Blob
    build_id: str = Field(description="16 hex digits, which the harness reports when it starts")
    entries: list[str] = Field(description="A plan names an entry by its place in this list")
    buffers: list[Buffer] = Field(description="A plan names a buffer by its place in this list")
    counters: list[str] = Field(
        default=[], description="Names for the 32-bit words of the buffer `counters`, reported with each call"
    )
    uploaded: bool = Field(default=False, description="It holds a user's code, and so needs the sandbox")

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


class Write(Model):
    step: Literal["write"] = "write"
    buffer: int
    data: Blob
    offset: U32 = 0


class Fill(Model):
    """Fill a buffer from xorshift32. In a `Repeat` the generator runs on. Seed 0 gives zeros."""

    step: Literal["fill"] = "fill"
    buffer: int
    length: U32
    seed: U32


class Call(Model):
    """Call an entry: plainly, under the clock, or on a stack painted with the byte `paint`."""

    step: Literal["call"] = "call"
    entry: int
    arguments: Annotated[list[U32], Field(max_length=3)] = []
    cycle_limit: Count
    mode: Literal["plain", "timed", "painted"] = "plain"
    paint: Annotated[int, Field(ge=0, le=255)] = 0


class Read(Model):
    step: Literal["read"] = "read"
    buffer: int
    length: U32
    offset: U32 = 0


class Checksum(Model):
    """The CRC-32 of a buffer's first bytes."""

    step: Literal["checksum"] = "checksum"
    buffer: int
    length: U32


SimpleStep = Write | Fill | Call | Read | Checksum


class Repeat(Model):
    """Each step inside still yields one observation: costs add up, reads join, and checksums chain."""

    step: Literal["repeat"] = "repeat"
    times: Annotated[int, Field(ge=1)]
    steps: list[Annotated[SimpleStep, Field(discriminator="step")]]


Step = SimpleStep | Repeat
OBSERVED_STEPS = (Call, Read, Checksum)


Function = tuple[U32, str]
"""Its address in an image, and its name, or "" to leave it out of a profile."""


class Plan(Model):
    version: int = Field(default=1, description="The oldest that can play it")
    steps: list[Annotated[Step, Field(discriminator="step")]]
    profile: list[Function] = Field(default=[], description="By address. If given, calls are profiled")

    def with_profile(self, functions: list[Function]) -> "Plan":
        return self.model_copy(
            update={"version": max(self.version, PROFILE_PLAN_VERSION), "profile": functions}
        )


class Observation(Model):
    """What one `Call`, `Read` or `Checksum` gave. A timed call has cycles or seconds, as its board counts."""

    status: int | None = None
    cycles: Count | None = None
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    stack_bytes: U32 | None = None
    counters: dict[str, Count] = {}
    profile: dict[str, Count] = Field(default={}, description="Cycles by function, if they were asked for")
    output: Blob | None = None
    checksum: U32 | None = None
    elapsed: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = Field(
        default=None, description="Seconds by the agent's own clock, from sending a call to its answer"
    )


class CodePlace(Model):
    address: U32
    exact: bool = Field(description="If not, the straight-line code that holds the instruction begins there")


class Fault(Model):
    """Why a plan ended early."""

    outcome: Literal[
        Outcome.STACK_OVERFLOW, Outcome.CRASHED, Outcome.TIMED_OUT, Outcome.LAB_FAULT, Outcome.CANCELLED
    ]
    reason: str
    observation: U32 | None = Field(default=None, description="The observation that was being made")
    place: CodePlace | None = Field(
        default=None, description="Of the code that did it, if an emulator saw that"
    )


class Observations(Model):
    """Raw and uninterpreted, in the order of the plan."""

    steps: list[Observation] = []
    fault: Fault | None = None
    log: str = Field(default="", description="What the flasher and the emulator said")
    flashes: U32 = Field(default=0, description="How often the board's flash was written")


NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"
"""What a lab or a board may be called."""

AGENT_HEADER = "Cipherbed-Agent"
"""In each request of an agent: `COMPUTER/ID`, which stays the same when the agent is restarted."""

_Label = Annotated[str, Field(min_length=1, max_length=200)]


class _Request(Model):
    # FastAPI warns about a body whose model is built late.
    model_config = ConfigDict(defer_build=False)


class BoardOffer(_Request):
    """What an agent says of a board when it starts to serve it."""

    type: _Label
    basis: Literal[Basis.MEASURED, Basis.SIMULATED, Basis.MODELLED]
    cpu: _Label = Field(description="The CPU's model. With the clock, it keeps unlike boards' figures apart")
    clock_hz: Annotated[int, Field(ge=1, lt=2**53)] | None = None
    machine: _Label = Field(description="The architecture of the agent's computer, as `uname -m` gives it")
    plan_version: Annotated[int, Field(ge=1, lt=2**31)] = PLAN_VERSION
    takes_uploads: bool = Field(default=False, description="Whether it may be given users' own code")
    self_test_seconds: Annotated[float, Field(ge=1, le=1e8)] | None = Field(
        default=None, description="How often it should test itself. Without it, it never does"
    )
    real_time: bool = Field(default=False, description="Whether its clock can be compared with the agent's")
    power_cycle: bool = Field(default=False, description="Whether the agent can switch it off and on")


class OfferReply(Model):
    """The server's answer to a `BoardOffer`."""

    lab: str
    queue: str = Field(description="The Celery queue that wakes this board's worker")
    claim_seconds: float = Field(description="How often to claim without being woken")
    broker_url: str | None = Field(default=None, description="Redis, as this token's own user")


class Claim(_Request):
    token: _Label = Field(description="New for each claim, and the same when a request is sent again")


class Lease(Model):
    """The right to make one attempt at a run, for as long as heartbeats arrive."""

    run: int
    attempt: int
    image: Image
    plan: Plan
    heartbeat_seconds: float


class SelfTest(Model):
    """To be played and reported before the board is given any run."""

    number: int
    image: Image
    plan: Plan
    power_cycle: bool = Field(description="Whether to switch the board off and on first")


class SelfTestReport(_Request):
    number: U32
    observations: Observations


class Health(Model):
    problem: str | None = Field(description="Why the board's last self-test failed, if it did")
    quarantined: bool


class ClaimReply(Model):
    """With neither a lease nor a self-test, there is nothing to do."""

    lease: Lease | None
    self_test: SelfTest | None = None
    broker_url: str | None = Field(default=None, description="As in `OfferReply`; a restart may change it")


class Heartbeat(_Request):
    attempt: U32
    progress: Annotated[float, Field(ge=0, le=1)]


class HeartbeatReply(Model):
    stop: bool = Field(description="The run was cancelled, or has gone to another board")


class Report(_Request):
    attempt: U32
    observations: Observations


class Receipt(Model):
    recorded: bool = Field(description="False if this attempt was no longer wanted. Either way, it is done")
