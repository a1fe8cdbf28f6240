"""What a user asks for, and the runs that it comes to."""

from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from cipherbed.catalog.manifest import OptionValue
from cipherbed.catalog.variant import Variant
from cipherbed.errors import InputError
from cipherbed.sources.manifest import Credit, credited
from cipherbed.toolchain.compilers import label_on
from cipherbed_agent.contract import Model

MAX_MESSAGE_BYTES = 65_536
MAX_SAMPLES = 1_000
MAX_CALL_CYCLES = 10**11
MAX_RUNS = 5_000
MAX_RUN_SAMPLES = 10_000
"""Of all a run's measurements together."""
MAX_RUN_BYTES = 16 << 20
"""A run's samples times the sum of its messages' lengths, with their associated data."""
DEFAULT_SEED = 1
DEFAULT_BYTES = 128

SCALED = "scaled"
"""A task whose workload has this key is scaled up from a part of the work, and so has a cell of its own."""

AAD = "aad_bytes"
"""A workload has this key only if there is associated data."""

Workload = dict[str, int | str]
Name = Annotated[str, Field(max_length=100)]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Selection(Model):
    """A matrix of runs. What is left empty takes each algorithm's defaults."""

    model_config = ConfigDict(extra="forbid")

    algorithms: list[Name] = Field(
        default=[],
        max_length=500,
        description="Slugs, or `all`. With a source and none, it is a new algorithm",
    )
    source: Digest | None = Field(default=None, description="A source's digest. Only that source is run")
    boards: list[Name] = Field(min_length=1, max_length=50, description="Board types, or `all`")
    implementations: list[Name] = Field(default=[], max_length=50)
    options: dict[Name, Annotated[list[OptionValue], Field(max_length=50)]] = Field(default={}, max_length=20)
    compilers: list[Name] = Field(default=[], max_length=10, description="gcc, if none")
    optimisations: list[Name] = Field(
        default=[], max_length=10, description="As after -O; the board's usual, if none"
    )
    key_bits: list[int] = Field(default=[], max_length=50)
    iv_bits: list[int] = Field(default=[], max_length=20)
    bytes: list[int] = Field(default=[], max_length=40, description="Message lengths")
    aad_bytes: list[int] = Field(
        default=[], max_length=40, description="Lengths of associated data; 0 if none"
    )
    workloads: dict[Name, Annotated[list[OptionValue], Field(max_length=50)]] = Field(
        default={}, max_length=20, description="Such as `exponent` and `q`: see each algorithm's `workloads`"
    )
    operations: list[Name] = Field(default=[], max_length=20)
    samples: int | None = Field(default=None, ge=1, le=MAX_SAMPLES)
    seed: int = Field(default=DEFAULT_SEED, ge=0, lt=2**53)
    quick: bool = Field(
        default=False, description="Time a part of key generations and RSA transfers, and scale"
    )
    profile: bool = Field(default=False, description="Also count cycles by function. Emulated boards only")
    max_cycles: int | None = Field(
        default=None,
        ge=1,
        le=MAX_CALL_CYCLES,
        description="Let each call take this long, if its limit is lower",
    )

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not self.algorithms and not self.source:
            raise ValueError("name at least one of the `algorithms`, or give a source")
        return self


class Task(Model):
    """One operation with its workload. With a run's variant, board type and basis, it names a cell."""

    operation: str
    workload: Workload = Field(default={})

    @property
    def length(self) -> int:
        """Of its message. 0 if it has none."""
        return int(self.workload.get("bytes", 0))

    @property
    def aad_length(self) -> int:
        return int(self.workload.get(AAD, 0))

    @property
    def scaled(self) -> bool:
        return SCALED in self.workload


class RunSpec(Model):
    """One variant on one board type: all that is needed to repeat a run."""

    variant: Variant
    board: str
    tasks: list[Task]
    samples: int
    seed: int
    profile: bool = False
    max_cycles: int | None = None
    credit: Credit | None = None

    @property
    def label(self) -> str:
        shown = self.variant.model_copy(
            update={"implementation": credited(self.variant.implementation, self.credit)}
        )
        return label_on(self.board, shown)

    def require_work_within_limits(self) -> None:
        """Planning takes time and memory in proportion to this work. Raises `InputError`."""
        messages = {frozenset(task.workload.items()): task.length + task.aad_length for task in self.tasks}
        limits = [
            (len(self.tasks), MAX_RUN_SAMPLES, "measurements", "samples"),
            (sum(messages.values()), MAX_RUN_BYTES, "bytes of messages", "bytes"),
        ]
        each, limit, noun, unit = max(limits, key=lambda row: row[0] / row[1])
        if self.samples * each > limit:
            raise InputError(
                f"{self.label} on {self.board} is too much work for one run: {self.samples:,} samples of "
                f"{each:,} {noun} are {self.samples * each:,} {unit}, and the limit is {limit:,}. "
                f"Choose at most {limit // each:,} samples, or fewer lengths."
            )
