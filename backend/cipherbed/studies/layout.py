"""The paper's own tables, with our figure beside each of theirs."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cipherbed import units
from cipherbed.studies import labels
from cipherbed.studies.conclusions import conclude
from cipherbed.studies.format import Table
from cipherbed.studies.report import (
    FigurePair,
    OurFigure,
    StudyBoard,
    StudyColumn,
    StudyJob,
    StudyReport,
    StudyRow,
    StudyTable,
)
from cipherbed.studies.results import Found, Reading, Results
from cipherbed.studies.study import Entry, Study


def lay_out(study: Study, readings: Iterable[Reading]) -> StudyReport:
    """The readings come oldest first."""
    file, results = study.file, Results(readings, study.plan.runs["full"])
    tables = [_table(table, grid, results) for table, grid in zip(file.tables, study.grids, strict=True)]
    pairs = [pair for table in tables for row in table.rows for pair in row.figures if pair]
    conclusions = conclude(study, results)
    machines = {board: results.machines.get(board) for board in study.boards}
    swaps = [
        f"A source of your own takes the place of the library's {name}." for name in sorted(results.swapped)
    ]
    return StudyReport(
        name=study.name,
        title=file.title,
        cited_as=file.cited_as,
        citation=file.citation,
        summary=file.summary,
        algorithms=study.algorithms,
        boards=[
            StudyBoard(board=board, basis=its.basis if its else None, cpu=its.cpu if its else None)
            for board, its in machines.items()
        ],
        jobs={
            size: StudyJob(runs=len(specs), seconds=study.plan.seconds[size])
            for size, specs in study.plan.runs.items()
        },
        published_figures=len(pairs),
        our_figures=sum(pair.ours is not None for pair in pairs),
        standings=Counter(conclusion.standing for conclusion in conclusions),
        notes=file.notes,
        notices=study.plan.notices + swaps,
        conclusions=conclusions,
        tables=tables,
    )


def _shared(entries: Iterable[Entry | None]) -> list[str]:
    """The caveats that all of them have."""
    each = [entry.spot.caveats for entry in entries if entry]
    return [caveat for caveat in each[0] if all(caveat in other for other in each)] if each else []


def _table(table: Table, grid: Sequence[Sequence[Entry | None]], results: Results) -> StudyTable:
    """A caveat is marked once, at the widest heading that it is true of."""
    notes = _shared(entry for row in grid for entry in row)
    footnotes: dict[str, int] = {}

    def marks(caveats: Iterable[str], told: Iterable[str]) -> list[int]:
        return [footnotes.setdefault(text, len(footnotes) + 1) for text in caveats if text not in told]

    by_column = list(zip(*grid, strict=True))
    of_columns = [_shared(entries) for entries in by_column]
    columns = []
    for column, entries, caveats in zip(table.columns, by_column, of_columns, strict=True):
        found = dict.fromkeys(labels.unit(entry.spot.place.metric) for entry in entries if entry)
        columns.append(StudyColumn(label=column.label, unit=" or ".join(found), marks=marks(caveats, notes)))
    rows = []
    for row, line in zip(table.rows, grid, strict=True):
        of_row = _shared(line)
        row_marks = marks(of_row, notes)
        figures = [
            _pair(entry, results, marks(entry.spot.caveats, of_row + of_column)) if entry else None
            for entry, of_column in zip(line, of_columns, strict=True)
        ]
        rows.append(StudyRow(label=row.label, marks=row_marks, figures=figures))
    return StudyTable(
        name=table.name, title=table.title, notes=notes, footnotes=list(footnotes), columns=columns, rows=rows
    )


def _pair(entry: Entry, results: Results, marks: list[int]) -> FigurePair:
    target = entry.spot.target
    found = results.like(target) if target else Found(None, None, "has no figure of ours to compare with")
    least = results.best(target) if target and target.others else Found(None, None)
    ours, best = _ours(entry, found), _ours(entry, least)
    return FigurePair(
        published=float(entry.figure.value),
        published_text=labels.printed(entry.figure),
        ours=ours,
        best=None if best and ours and best.value >= ours.value else best,
        gap=found.gap,
        pending=target is not None and found.reading is None,
        missing=labels.variants([*found.missing, *least.missing]),
        marks=marks,
    )


def _ours(entry: Entry, found: Found) -> OurFigure | None:
    if found.value is None or found.reading is None or entry.spot.target is None:
        return None
    comparable = entry.figure.meant and not entry.spot.place.no_ratio
    ratio = found.value / entry.figure.meant if comparable else None
    swapped = found.reading.variant.source != entry.spot.target.like[0].variant.source
    return OurFigure(
        value=found.value,
        text=labels.number(found.value, entry.spot.target.metric),
        ratio=ratio,
        ratio_text=None if ratio is None else units.times(ratio),
        variant=found.reading.variant.label,
        implementation=labels.implementation(found.reading.variant) + (" (swapped in)" if swapped else ""),
        scaled=found.reading.task.scaled,
        partial=bool(found.missing),
        run_id=found.reading.cell.run_id,
    )
