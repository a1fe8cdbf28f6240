"""Runs as a gate reads them, and their figures under names that last from commit to commit."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from cipherbed import units
from cipherbed.bench.findings import LeakSite
from cipherbed.bench.request import Task
from cipherbed.bench.result import RunRecord
from cipherbed.catalog.manifest import OptionValue
from cipherbed.catalog.variant import DEFAULT_COMPILER
from cipherbed.toolchain.compilers import is_usual_level
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis, Count, Model, Outcome

Metric = Literal["cycles", "seconds", "ram", "flash"]
Amount = Annotated[float, Field(ge=0, lt=2**63)]


class _Read(Model):
    # With a limit, Pydantic also refuses text that UTF-8 cannot hold.
    model_config = ConfigDict(str_max_length=1 << 20)


class Extremes(Model):
    minimum: Amount
    maximum: Amount


class Timed(Task, _Read):
    cycles: Count | None = None
    seconds: Amount
    spread: Extremes | None = None

    @property
    def name(self) -> str:
        return "/".join([self.operation, *_settings(self.workload)])


class Provenance(_Read):
    compiler: str
    source_digest: str
    image_digest: str | None = None


class Benchmark(_Read):
    """A run as a saved baseline holds it: the part of a `RunRecord` that a gate needs."""

    algorithm: str
    implementation: str
    options: dict[str, OptionValue] = Field(default={})
    key_bits: int | None = None
    compiler: str = DEFAULT_COMPILER
    optimisation: str | None = None
    board: str
    basis: Basis | None
    cpu: str | None = None
    clock_hz: Count | None = None
    outcome: Outcome | None
    reason: str | None = None
    unverified: bool = False
    leaks: list[LeakSite] | None = Field(default=None, description="None if it was not assessed")
    limits: list[str] | None = Field(default=None, description="None if its promises were not checked")
    flash_bytes: Count | None
    ram_bytes: Count | None
    measurements: list[Timed]
    seed: int | None = None
    build: Provenance | None = None

    @classmethod
    def of(cls, record: RunRecord) -> "Benchmark":
        return cls.model_validate(record.model_dump() | {"limits": record.limits if record.checked else None})

    @property
    def name(self) -> str:
        """As `aes-128/portable/uno`. A source's digest is no part of it, since every commit has another."""
        usual_level = self.optimisation is None or is_usual_level(self.optimisation, self.board)
        size = f"-{self.key_bits}" if self.key_bits else ""
        return "/".join(
            [
                self.algorithm.removesuffix(size) + size,
                self.implementation,
                *_settings(self.options),
                *([] if self.compiler == DEFAULT_COMPILER else [self.compiler]),
                *([] if usual_level else [f"O{self.optimisation}"]),
                self.board,
            ]
        )

    @property
    def passed(self) -> bool:
        return self.outcome == Outcome.PASSED

    @property
    def tasks(self) -> set[str]:
        return {timed.name for timed in self.measurements} if self.passed else set()

    @property
    def lengths(self) -> str:
        """As `bytes=16,64`. It tells the runs of a benchmark apart, where it has several."""
        lengths = sorted({timed.length for timed in self.measurements if "bytes" in timed.workload})
        return f"bytes={','.join(map(str, lengths))}" if lengths else ""

    def figures(self) -> dict[tuple[str, Metric], "Figure"]:
        """By task and metric. Memory is the whole run's, so its task is empty. A failed run has none."""
        if not self.passed:
            return {}
        found = [
            Figure(self, timed, "seconds", timed.seconds)
            if timed.cycles is None
            else Figure(self, timed, "cycles", timed.cycles)
            for timed in self.measurements
        ]
        sizes: dict[Metric, int | None] = {"ram": self.ram_bytes, "flash": self.flash_bytes}
        found += [Figure(self, None, metric, size) for metric, size in sizes.items() if size is not None]
        return {(figure.task, figure.metric): figure for figure in found}


@dataclass(frozen=True)
class Figure:
    run: Benchmark
    timed: Timed | None
    metric: Metric
    value: float

    @property
    def task(self) -> str:
        return self.timed.name if self.timed else ""

    @property
    def extremes(self) -> Extremes:
        return (self.timed and self.timed.spread) or Extremes(minimum=self.value, maximum=self.value)

    @property
    def noisy(self) -> bool:
        """Some real boards count as exactly as their emulators. A board with caches and a kernel does not."""
        board = board_types().get(self.run.board)
        exact = board is not None and board.family.exact_cycles
        return self.timed is not None and self.run.basis == Basis.MEASURED and not exact


def _settings(values: dict[str, OptionValue]) -> list[str]:
    return [f"{name}={value}" for name, value in sorted(values.items())]


def amount(metric: Metric, value: float, sign: str = "") -> str:
    """In words, with its unit."""
    if metric == "seconds":
        return units.exact_seconds(value, sign)
    return units.exact_cycles(value, sign) if metric == "cycles" else units.exact_bytes(value, sign)
