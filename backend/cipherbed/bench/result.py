"""What a run comes to. `RunRecord` is the JSON that `bench --json` and `submit --wait --json` print."""

from collections.abc import Iterable
from typing import Literal

from pydantic import ConfigDict, Field

from cipherbed.bench.findings import Assessment
from cipherbed.bench.request import RunSpec, Workload
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.manifest import OptionValue
from cipherbed.catalog.security import VariantSecurity, security_of, weakest
from cipherbed.catalog.wire import wire_bytes
from cipherbed.sources.manifest import Credit
from cipherbed.toolchain.records import BuildRecord
from cipherbed_agent.contract import Basis, Model, Outcome

Timing = Literal["varies", "no-variation", "not-assessed"]

NON_FAILURES = (Outcome.PASSED, Outcome.DOES_NOT_FIT)
"""Not to fit is a result, and no failure."""
NO_VERDICT = (Outcome.LAB_FAULT, Outcome.CANCELLED)
"""These say nothing about the code."""

DOES_NOT_FIT = "does not fit, "
"""How the reason for that outcome begins."""

INDEPENDENT_CHECKS = ("reference", "vectors", "integers")
"""Those whose right answers do not come from the code that is being checked."""
SELF_CHECKS = {
    "round-trip": "it only agrees with itself: it has no test vectors, and no host build that works",
    "own-host-build": "it agrees with its own host build, but no test vector says that this is right",
}
"""The others, from the weakest, each with why it proves little."""


def is_unverified(outcome: Outcome | None, check: str | None) -> bool:
    return outcome is Outcome.PASSED and check not in INDEPENDENT_CHECKS


def check_strength(check: str | None) -> int:
    """Only for comparing two. An unknown check is the weakest."""
    ranks = dict.fromkeys(INDEPENDENT_CHECKS, len(SELF_CHECKS)) | {
        name: n for n, name in enumerate(SELF_CHECKS)
    }
    return ranks.get(check or "", -1)


class Spread(Model):
    """Of a measurement's samples, in cycles where the board counts them and else in seconds."""

    unit: Literal["cycles", "seconds"]
    minimum: float
    maximum: float
    mean: float
    mode: float | None = Field(description="None if no value came twice")
    standard_deviation: float


class Measurement(Model):
    operation: str
    workload: Workload
    cycles: int | None = Field(description="The median; the lower one of an even number")
    seconds: float
    stack_bytes: int | None
    samples: int
    values: list[int] | list[float] = Field(description="Every sample, in the unit of `spread`")
    spread: Spread
    counters: dict[str, int] = Field(default={}, description="Medians, such as `instructions`")
    mean_counters: dict[str, float] = Field(default={})
    scaled: bool = Field(default=False, description="A part of the work was timed, and the figures scaled up")
    timing: Timing = Field(description="Whether exact counts differed between random keys and inputs")
    chunk_bytes: int | None = Field(default=None, description="If the message went in chunks")
    note: str | None = None
    retries: bool = Field(
        default=False, description="It tries until it succeeds: see the spread's mean and maximum"
    )
    profile: dict[str, int] = Field(default={}, description="If asked for: the median's cycles by function")

    def in_seconds(self, value: float) -> float:
        """Of a figure of its spread."""
        return value * self.seconds / self.cycles if self.cycles else value

    @property
    def timing_text(self) -> str:
        return {
            "varies": "timing varies with the data",
            "no-variation": f"no variation in {self.samples} inputs",
            "not-assessed": "not assessed",
        }[self.timing]


def find_measurement(among: Iterable[Measurement], operation: str, workload: Workload) -> Measurement | None:
    return next((one for one in among if (one.operation, one.workload) == (operation, workload)), None)


class Result(Assessment):
    outcome: Outcome
    reason: str | None = None
    check: str | None = Field(default=None, description="The check that the outputs passed")
    measurements: list[Measurement] = Field(default=[])
    stack_bytes: int | None = Field(default=None, description="What it would need, if it does not fit")
    heap_bytes: int | None = Field(default=None, description="The peak of its heap, if it has one")


def run_security(spec: RunSpec) -> VariantSecurity:
    algorithm = load_catalog().algorithms.get(spec.variant.algorithm)
    workloads = [task.workload for task in spec.tasks] or [{}]
    return weakest(security_of(algorithm, spec.variant.key_bits, workload) for workload in workloads)


def run_wire_bytes(spec: RunSpec, build: BuildRecord | None) -> dict[str, int]:
    """Where a size depends on the workload, the largest."""
    algorithm = load_catalog().algorithms.get(spec.variant.algorithm)
    if not algorithm:
        return build.wire_bytes if build else {}
    each = [wire_bytes(algorithm, spec.variant.key_bits, task.workload) for task in spec.tasks]
    return {name: max(other.get(name, 0) for other in each) for sizes in each for name in sizes}


class Processor(Model):
    """What gave a run's figures."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    basis: Basis | None = Field(description="None until a board takes the run")
    cpu: str | None = None
    clock_hz: int | None = None


class RunRecord(Assessment, Processor):
    """The command line prints it. Cells, gates and studies are made from it."""

    algorithm: str
    implementation: str
    options: dict[str, OptionValue]
    key_bits: int | None
    security: VariantSecurity = Field(description="With its weakest workload")
    source: str | None = Field(description="A source's digest; none for the library")
    credit: Credit | None = Field(default=None, description="The name and version in its source's manifest")
    compiler: str
    optimisation: str
    board: str
    outcome: Outcome | None = Field(description="None until the run ends")
    reason: str | None
    check: str | None
    unverified: bool = Field(description="It passed, but only against answers from its own code")
    flash_bytes: int | None
    ram_bytes: int | None = Field(
        description="Static RAM + context + the deepest stack + the peak of the heap"
    )
    static_ram_bytes: int | None
    context_bytes: int | None
    stack_bytes: int | None
    heap_bytes: int | None = Field(default=None, description="Null if it uses no heap")
    wire_bytes: dict[str, int] = Field(
        default={}, description="What travels: its `public_key`, `ciphertext`, `signature`, `tag` or `digest`"
    )
    measurements: list[Measurement]
    seed: int
    build: BuildRecord | None

    @classmethod
    def of(
        cls, spec: RunSpec, processor: Processor, build: BuildRecord | None, result: Result | None
    ) -> "RunRecord":
        measurements = result.measurements if result else []
        stack = max(
            (m.stack_bytes for m in (*measurements, result) if m and m.stack_bytes is not None), default=None
        )
        size, heap = build.footprint if build else None, result.heap_bytes if result else None
        return cls(
            algorithm=spec.variant.algorithm,
            implementation=spec.variant.implementation,
            options=spec.variant.options,
            key_bits=spec.variant.key_bits,
            security=run_security(spec),
            source=spec.variant.source,
            credit=spec.credit,
            compiler=spec.variant.compiler,
            optimisation=spec.variant.optimisation,
            board=spec.board,
            **dict(processor),
            **{name: getattr(result, name) for name in Assessment.model_fields if result},
            outcome=result.outcome if result else None,
            reason=result.reason if result else None,
            check=result.check if result else None,
            unverified=result is not None and is_unverified(result.outcome, result.check),
            flash_bytes=size.flash_bytes if size else None,
            ram_bytes=size.fixed_ram_bytes + (stack or 0) + (heap or 0) if size else None,
            static_ram_bytes=size.static_ram_bytes if size else None,
            context_bytes=size.context_bytes if size else None,
            stack_bytes=stack,
            heap_bytes=heap,
            wire_bytes=run_wire_bytes(spec, build),
            measurements=measurements,
            seed=spec.seed,
            build=build,
        )
