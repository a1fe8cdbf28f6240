"""What a run comes to. `RunReport` is the JSON that `bench --json` and `submit --wait --json` print."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from cipherbed.bench.request import RunSpec, Workload
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.manifest import OptionValue
from cipherbed.catalog.security import VariantSecurity, security_of, weakest
from cipherbed.toolchain.records import BuildRecord
from cipherbed_agent.contract import Basis, Model, Outcome

Timing = Literal["varies", "no-variation", "not-assessed"]

NON_FAILURES = (Outcome.PASSED, Outcome.DOES_NOT_FIT)
"""Not to fit is a result, and no failure."""
NO_VERDICT = (Outcome.LAB_FAULT, Outcome.CANCELLED)
"""These say nothing about the code."""

DOES_NOT_FIT = "does not fit, "
"""How the reason for that outcome begins."""

UNVERIFIED_CHECKS = {
    "own-host-build": "it agrees with its own build for the host, but no test vector says that is right",
    "round-trip": "it only agrees with itself: it has no test vectors, and no build for the host that works",
}
"""Those whose answers come from the very code that is being checked."""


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
    profile: dict[str, int] = Field(default={}, description="If asked for: the median's cycles by function")

    @property
    def timing_text(self) -> str:
        return {
            "varies": "timing varies with the data",
            "no-variation": f"no variation in {self.samples} inputs",
            "not-assessed": "not assessed",
        }[self.timing]


def find_measurement(among: Iterable[Measurement], operation: str, workload: Workload) -> Measurement | None:
    return next((one for one in among if (one.operation, one.workload) == (operation, workload)), None)


class Result(Model):
    outcome: Outcome
    reason: str | None = None
    check: str | None = Field(default=None, description="The check that the outputs passed")
    measurements: list[Measurement] = Field(default=[])


def run_security(spec: RunSpec) -> VariantSecurity:
    algorithm = load_catalog().algorithms.get(spec.variant.algorithm)
    workloads = [task.workload for task in spec.tasks] or [{}]
    return weakest(security_of(algorithm, spec.variant.key_bits, workload) for workload in workloads)


class RunReport(Model):
    algorithm: str
    implementation: str
    options: dict[str, OptionValue]
    key_bits: int | None
    security: VariantSecurity = Field(description="With its weakest workload")
    source: str | None = Field(description="A source's digest; none for the library")
    compiler: str
    optimisation: str
    board: str
    basis: Basis | None = Field(description="None until a board takes the run")
    outcome: Outcome | None = Field(description="None until the run ends")
    reason: str | None
    check: str | None
    unverified: bool = Field(description="It passed, but only against answers of its own making")
    flash_bytes: int | None
    ram_bytes: int | None = Field(description="Static RAM + context + the deepest stack")
    static_ram_bytes: int | None
    context_bytes: int | None
    stack_bytes: int | None
    measurements: list[Measurement]
    seed: int
    build: BuildRecord | None

    @classmethod
    def of(
        cls, spec: RunSpec, basis: Basis | None, build: BuildRecord | None, result: Result | None
    ) -> "RunReport":
        measurements = result.measurements if result else []
        stack = max((m.stack_bytes for m in measurements if m.stack_bytes is not None), default=None)
        size = build.footprint if build else None
        return cls(
            algorithm=spec.variant.algorithm,
            implementation=spec.variant.implementation,
            options=spec.variant.options,
            key_bits=spec.variant.key_bits,
            security=run_security(spec),
            source=spec.variant.source,
            compiler=spec.variant.compiler,
            optimisation=spec.variant.optimisation,
            board=spec.board,
            basis=basis,
            outcome=result.outcome if result else None,
            reason=result.reason if result else None,
            check=result.check if result else None,
            unverified=result is not None and result.check in UNVERIFIED_CHECKS,
            flash_bytes=size.flash_bytes if size else None,
            ram_bytes=size.fixed_ram_bytes + (stack or 0) if size else None,
            static_ram_bytes=size.static_ram_bytes if size else None,
            context_bytes=size.context_bytes if size else None,
            stack_bytes=stack,
            measurements=measurements,
            seed=spec.seed,
            build=build,
        )
