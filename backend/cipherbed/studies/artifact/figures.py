"""Name a study's figures in a way that is the same on every computer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cipherbed import units
from cipherbed.bench.request import Workload
from cipherbed.catalog.variant import Variant, variant_label
from cipherbed.compare.metrics import METRICS
from cipherbed.export.report import Report
from cipherbed.studies.artifact.format import ShownFigure
from cipherbed.studies.results import StudyRun
from cipherbed.toolchain.compilers import built_with
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis

OUTCOME = "outcome"

SourceNames = Mapping[str, str]
"""The study file's names for its sources, by their digests."""


@dataclass(frozen=True)
class RunFigure:
    value: float | str
    unit: str = ""
    wall_clock: bool = False


def run_label(variant: Variant, board: str, names: SourceNames) -> str:
    name = names.get(variant.source or "", variant.algorithm)
    label = variant_label(
        name, variant.key_bits, variant.implementation, dict(sorted(variant.options.items()))
    )
    return f"{label}{built_with(variant.compiler, variant.optimisation, board)} on {board}"


def task_label(operation: str, workload: Workload) -> str:
    return " ".join([operation, *(f"{name}={value}" for name, value in sorted(workload.items()))])


def is_wall_clock(board: str, basis: Basis | None, cycles: int | None) -> bool:
    """Emulators repeat exactly, and so do real boards that count exact cycles."""
    known = board_types().get(board)
    exact = basis is not Basis.MEASURED or (known is not None and known.family.exact_cycles)
    return cycles is None or not exact


def figures_of_run(run: StudyRun) -> dict[str, RunFigure]:
    record = run.record
    sizes = {"flash": record.flash_bytes, "RAM": record.ram_bytes, "context": record.context_bytes}
    figures = {OUTCOME: RunFigure(units.words(record.outcome or "not run"))}
    figures |= {name: RunFigure(size, "B") for name, size in sizes.items() if size is not None}
    if record.leaks is not None:
        figures["leaks"] = RunFigure(len(record.leaks))
    for one in record.measurements:
        task, wall_clock = (
            task_label(one.operation, one.workload),
            is_wall_clock(record.board, record.basis, one.cycles),
        )
        value, unit = (one.seconds, "s") if one.cycles is None else (one.cycles, "cycles")
        figures[task] = RunFigure(value, unit, wall_clock)
        if one.stack_bytes is not None:
            figures[f"stack of {task}"] = RunFigure(one.stack_bytes, "B")
    return figures


def figures_of_report(report: Report, names: SourceNames) -> Iterator[ShownFigure]:
    comparison = report.comparison
    timed = any(one.name not in METRICS or METRICS[one.name].timed for one in comparison.measures)
    for row in comparison.rows:
        for column, entry in zip(comparison.columns, row.entries, strict=True):
            if cell := report.cells.get(entry.cell or ""):
                what = column.memory or task_label(cell.operation, cell.workload)
                wall_clock = timed and cell.passed and is_wall_clock(cell.board, cell.basis, cell.cycles)
                yield ShownFigure(
                    cell=f"{run_label(cell.variant, cell.board, names)}: {what}",
                    board=cell.board,
                    values=None if wall_clock else [one.value if one else None for one in entry.figures],
                )
