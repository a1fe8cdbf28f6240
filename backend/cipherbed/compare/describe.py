"""Put an arranged sheet into words, as the page and the exports show it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from cipherbed import units
from cipherbed.bench.findings import leak_summary
from cipherbed.bench.result import Measurement
from cipherbed.compare.arrange import Arrangement
from cipherbed.compare.axes import axis_of, scale_for
from cipherbed.compare.bins import bins_of
from cipherbed.compare.cell import Cell, catalogued_implementation
from cipherbed.compare.comparison import Column, Comparison, Entry, Figure, Measure, Row
from cipherbed.compare.displays import DESIGNS
from cipherbed.compare.grid import Line, Spot, grouped
from cipherbed.compare.labels import board_order, build_of, marks_of, natural_key
from cipherbed.compare.metrics import METRICS, Metric
from cipherbed.compare.missing import missing_runs
from cipherbed.compare.pivot import settings_of
from cipherbed.compare.provisional import Provisional
from cipherbed.compare.view import MESSAGE, OPERATION, View
from cipherbed.compare.warnings import caveats
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis
from cipherbed_agent.family import families

SamplesOf = Callable[[Sequence[Cell]], Mapping[str, Measurement]]
"""Gives the measurements behind cells, by their keys."""


def _unsuited(cell: Cell, board: str) -> str | None:
    """Why the cell's implementation cannot be built for another board type."""
    known, board_type = catalogued_implementation(cell), board_types().get(board)
    if cell.source or not known or not board_type or board_type.architecture in known.architectures:
        return None
    return " and ".join(families()[name].title for name in known.architectures) + " only"


def _absent(line: Line, column: Column, merged: bool, filtered: bool) -> Entry:
    if column.basis is Basis.PUBLISHED:
        return Entry(figures=[], gap="not in the paper")
    if column.setting and any(spot.cell.board == column.board for spot in line.spots.values()):
        return Entry(figures=[], gap="no result")
    unsuited = None if merged else _unsuited(line.cell, column.board)
    return Entry(figures=[], gap=unsuited or ("not run, or filtered out" if filtered else "not run"))


def _shade(value: float | None, extent: tuple[float, float] | None, metric: Metric) -> float | None:
    if value is None or extent is None:
        return None
    low, high = extent
    share = math.log(max(value, low) / low) / math.log(high / low) if high > low else 0
    return round(1 - share if metric.more_is_better and high > low else share, 3)


def _text(value: float, metric: Metric, cell: Cell) -> str:
    return f"\N{ALMOST EQUAL TO}{metric.text(value)}" if cell.scaled and metric.timed else metric.text(value)


def _timing_facts(cell: Cell) -> Iterator[str]:
    if cell.mean_seconds and cell.max_seconds:
        mean, worst = units.seconds(cell.mean_seconds), units.seconds(cell.max_seconds)
        yield f"It tries until it succeeds: mean {mean}, worst of {cell.samples} samples {worst}"
    elif cell.timing == "varies":
        yield "Timing varies with the data"
    if cell.leak_kinds is not None:
        yield units.sentence(leak_summary(cell.leak_kinds))
    elif cell.timing == "no-variation":
        yield f"No variation in {cell.samples} inputs; not assessed for leaks"


def _entry(spot: Spot, column: Column, arranged: Arrangement, provisional: Provisional) -> Entry:
    cell, sheet = spot.cell, arranged.sheet
    facts = [
        *_timing_facts(cell),
        units.sentence(units.sizes(cell.wire_bytes)),
        cell.compiler,
        cell.citation,
        *cell.remarks,
    ]
    label = ", ".join(build_of(cell)) if sheet.grid.merged else None
    if not_run := provisional.rivals_of(cell):
        facts.append(f"Not run yet: {', '.join(not_run)}")
        label = label and f"{label} (so far)"
    if "key_bits" in sheet.grid.across and cell.security.status != "sound":
        label = ", ".join(filter(None, [label, cell.security.status]))
    measures = [METRICS[column.memory], *sheet.measures[1:]] if column.memory else sheet.measures
    return Entry(
        figures=[
            None if value is None else Figure(value=value, text=_text(value, metric, cell))
            for value, metric in zip(spot.figures, measures, strict=False)
        ],
        gap=spot.gap,
        reason=cell.reason,
        outcome=cell.outcome,
        cell=cell.key,
        run_id=cell.run_id,
        label=label,
        facts=[fact for fact in facts if fact],
        marks=marks_of(cell),
        shade=_shade(spot.value, arranged.shades.get(column.id), sheet.measures[0]),
        front=spot.front,
        bins=spot.bins,
        not_run=not_run,
    )


def _row(line: Line, arranged: Arrangement, provisional: Provisional) -> Row:
    grid = arranged.sheet.grid
    entries = [
        _entry(spot, column, arranged, provisional)
        if (spot := line.spots.get(column.id))
        else _absent(line, column, grid.merged, filtered=bool(arranged.view.leaks))
        for column in grid.columns
    ]
    marks = sorted({mark for entry in entries for mark in entry.marks})
    limits = list(dict.fromkeys(limit for spot in line.spots.values() for limit in spot.cell.limits))
    label = vars(grid.label(line)) | {"marks": marks, "limits": limits}
    return Row(**label, id=grid.id_of(line), x=line.x, entries=entries)


def _notes(view: View, columns: Sequence[Column], cells: Sequence[Cell], merged: bool) -> Iterator[str]:
    if merged:
        yield (
            "Of each algorithm's implementations, only the best on each board is shown. "
            "Options other than the defaults count only where they were run."
        )
    published = (cell for cell in cells if cell.citation)
    for citation, own in grouped(published, lambda cell: cell.citation).items():
        remarks = dict.fromkeys(remark for cell in own for remark in cell.remarks)
        yield " ".join([f"Published: {citation}.", *remarks])
    if view.metric == "energy":
        for slug in dict.fromkeys(column.board for column in columns):
            if (board := board_types().get(slug)) and (power := board.power):
                yield f"{board.name}: {power.volts:g} V, {power.milliamps:g} mA ({power.source})."


def describe(arranged: Arrangement, boards: Sequence[str], samples_of: SamplesOf) -> Comparison:
    view, sheet = arranged.view, arranged.sheet
    grid, metric = sheet.grid, sheet.measures[0]
    spots = grid.all_spots()
    if view.view == "histogram":
        measurements = samples_of([spot.cell for spot in spots])
        for spot in spots:
            spot.bins = bins_of(measurements[spot.cell.key])

    values = [spot.value or 0 for spot in spots]
    plot = sheet.x_axis is not None
    # The parts of a stacked bar add up only on a linear scale.
    scale = "linear" if sheet.colours else view.scale or scale_for(values, plot)
    settings = {f"{name}={value}" for cell in arranged.cells for name, value in cell.settings.items()}
    operation = "whole message" if view.operation == MESSAGE else units.words(view.operation or "")
    references = [line.reference for line in grid.lines if line.reference and line.reference.figures]
    compared = [spot.cell for spot in (*spots, *references)]
    provisional = Provisional(missing_runs(arranged) if arranged.names_best else [])
    return Comparison(
        view=view.model_copy(update={"scale": scale}),
        title=sheet.title if OPERATION in view.across else f"{sheet.title}: {operation}",
        about=sheet.about,
        measures=[
            Measure(name=m.name, title=m.title, unit=m.unit, colour=sheet.colours.get(m.name))
            for m in sheet.measures
        ],
        axis=axis_of(metric, values, scale, bars=not plot),
        x_axis=sheet.x_axis,
        columns=grid.columns,
        rows=[_row(line, arranged, provisional) for line in grid.lines],
        shown=len({line.series for line in grid.lines}),
        total=arranged.total,
        findings=[*provisional.headline(sheet.winners), *sheet.findings],
        notes=[*sheet.notes, *_notes(view, grid.columns, compared, grid.merged)],
        warnings=[*provisional.caveats(), *caveats(compared, view, metric, grid.along)],
        missing=provisional.names,
        metrics=list(DESIGNS[view.view].metrics),
        xs=sheet.xs,
        boards=sorted(boards, key=board_order),
        options=sorted(settings, key=natural_key),
        settings=settings_of(arranged.cells) if view.view == "table" else [],
    )
