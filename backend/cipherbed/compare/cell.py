"""One result, as charts, exports and gates read it."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field, computed_field

from cipherbed.bench.request import SCALED, RunSpec, Task, Workload
from cipherbed.bench.result import Measurement, RunRecord, Timing, find_measurement, is_unverified
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.kind import Kind, KindName, kinds
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.manifest import ImplementationManifest, Language, LeakKind, OptionValue
from cipherbed.catalog.security import VariantSecurity, security_of, uncatalogued_security
from cipherbed.catalog.variant import Variant
from cipherbed.catalog.wire import air_bytes, wire_bytes
from cipherbed.sources.manifest import Credit
from cipherbed_agent.contract import Basis, Model, Outcome

LeakState = Literal["none", "found", "not-assessed"]


class Cell(Model):
    """The latest result for a variant, board type (with CPU and clock), basis, operation and workload."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    key: str = Field(description="Names the cell, whichever run fills it")
    algorithm: str
    name: str = Field(description="The algorithm's")
    kind: KindName | None
    source: str | None = Field(description="An upload's digest; none for the library")
    credit: Credit | None = Field(default=None, description="The name and version in its source's manifest")
    implementation: str
    options: dict[str, OptionValue]
    key_bits: int | None
    variant: Variant
    board: str
    cpu: str
    clock_hz: int | None
    basis: Basis
    operation: str
    workload: Workload

    outcome: Outcome
    reason: str | None = None
    check: str | None = None
    cycles: int | None = None
    seconds: float | None = None
    mean_seconds: float | None = Field(default=None, description="Only if it tries until it succeeds")
    max_seconds: float | None = Field(default=None, description="The same: the slowest of its samples")
    stack_bytes: int | None = Field(default=None, description="Of this operation")
    samples: int | None = None
    timing: Timing | None = None
    leak_kinds: list[LeakKind] | None = Field(default=None, description="None if it was not assessed")
    limits: list[str] = Field(default=[], description="What the code does not promise")
    inspected: bool = Field(default=False, description="Whether the promises of its interface were checked")
    flash_bytes: int | None = None
    ram_bytes: int | None = None
    static_ram_bytes: int | None = None
    context_bytes: int | None = None
    heap_bytes: int | None = None
    wire_bytes: dict[str, int] = Field(default={}, description="The sizes of what travels")
    compiler: str | None = None
    language: Language | None = None

    run_id: int | None = Field(default=None, description="None for a published figure")
    job_id: int | None = None
    finished_at: datetime | None = None
    citation: str | None = Field(default=None, description="The paper, for a published figure")
    remarks: list[str] = Field(default=[], description="Where in the paper, and how it is unlike our runs")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def security(self) -> VariantSecurity:
        return cell_security(self)

    @property
    def passed(self) -> bool:
        return self.outcome is Outcome.PASSED

    @property
    def length(self) -> int | None:
        length = self.workload.get("bytes")
        return length if isinstance(length, int) else None

    @property
    def scaled(self) -> bool:
        return SCALED in self.workload

    @property
    def unverified(self) -> bool:
        return self.basis is not Basis.PUBLISHED and is_unverified(self.outcome, self.check)

    @property
    def air_bytes(self) -> int | None:
        algorithm = catalogued(self)
        if algorithm:
            return air_bytes(algorithm.scheme, self.wire_bytes) if algorithm.kind.purposes else None
        return sum(self.wire_bytes.values()) if self.wire_bytes else None

    @property
    def leak_state(self) -> LeakState:
        return "not-assessed" if self.leak_kinds is None else "found" if self.leak_kinds else "none"

    @property
    def built_with(self) -> str | None:
        """The compiler's version and its level."""
        return self.compiler and f"{self.compiler} -O{self.variant.optimisation}"

    @property
    def settings(self) -> dict[str, OptionValue]:
        """Its options and the rest of its workload, which filters and sweeps treat alike."""
        return self.options | {name: value for name, value in self.workload.items() if name != "bytes"}


class Provenance(Model):
    """What it takes to repeat a run, beyond what its cells say."""

    flags: list[str]
    source_digest: str | None
    image_digest: str | None
    seed: int
    lab: str | None
    unit: str | None


def cell_of(spec: RunSpec, record: RunRecord, task: Task, **more: object) -> Cell:
    """Of a run that has ended. `more` is what a server knows besides, such as the `run_id`."""
    algorithm = load_catalog().algorithms.get(record.algorithm)
    measured = find_measurement(record.measurements, task.operation, task.workload)
    figures = ("cycles", "seconds", "stack_bytes", "samples", "timing")
    return Cell.model_validate(
        dict(record)
        | dict(task)
        | {name: getattr(measured, name, None) for name in figures}
        | _retry_figures(measured)
        | {
            "key": f"{spec.variant.model_dump_json()} {spec.board} {task.model_dump_json()}",
            "name": algorithm.manifest.name if algorithm else record.algorithm,
            "kind": algorithm.kind.name if algorithm else None,
            "variant": spec.variant,
            "leak_kinds": _leak_kinds(record, task, algorithm),
            "wire_bytes": wire_bytes(algorithm, record.key_bits, task.workload)
            if algorithm
            else record.wire_bytes,
            "inspected": bool(record.checked),
            "compiler": record.build.compiler if record.build else None,
            "language": record.build.language if record.build else None,
        }
        | more
    )


def _retry_figures(measured: Measurement | None) -> dict[str, float]:
    if not measured or not measured.retries:
        return {}
    spread = measured.spread
    return {
        "mean_seconds": measured.in_seconds(spread.mean),
        "max_seconds": measured.in_seconds(spread.maximum),
    }


def _leak_kinds(record: RunRecord, task: Task, algorithm: Algorithm | None) -> list[LeakKind] | None:
    """A cipher needs all of its operations, but a verifier does not sign."""
    if record.leaks is None or (algorithm and task.operation in algorithm.kind.on_request):
        return None
    whole = algorithm is None or algorithm.takes_messages
    return sorted({leak.kind for leak in record.leaks if whole or leak.operation == task.operation})


def kind_of(cell: Cell) -> Kind | None:
    return kinds().get(cell.kind or "")


def catalogued(cell: Cell) -> Algorithm | None:
    """An upload may bring an algorithm that the catalogue does not know."""
    return load_catalog().algorithms.get(cell.algorithm)


def catalogued_implementation(cell: Cell) -> ImplementationManifest | None:
    algorithm = catalogued(cell)
    return algorithm.manifest.implementations.get(cell.implementation) if algorithm else None


def cell_security(cell: Cell) -> VariantSecurity:
    """From today's catalogue and never read from storage, so that old results get new findings too."""
    if algorithm := catalogued(cell):
        return security_of(algorithm, cell.key_bits, cell.workload)
    return uncatalogued_security(kind_of(cell), cell.key_bits)
