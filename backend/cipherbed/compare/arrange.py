"""From a view and its cells to a sheet: rank the rows, and keep the first."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cipherbed.bench.request import AAD
from cipherbed.compare.cell import Cell
from cipherbed.compare.displays import DESIGNS, Sheet, varies
from cipherbed.compare.grid import Grid, Line, grouped
from cipherbed.compare.metrics import METRICS, metric_for
from cipherbed.compare.pivot import add_ratios
from cipherbed.compare.view import OPERATION, View


@dataclass(frozen=True)
class Arrangement:
    """Its sheet has only the lines that are shown."""

    view: View
    sheet: Sheet
    total: int
    cells: Sequence[Cell]
    """Before the view's `option` and `leaks` were applied."""
    shades: dict[str, tuple[float, float]]
    all_lines: Sequence[Line]
    """Before the limit was applied."""

    @property
    def names_best(self) -> bool:
        return self.sheet.grid.merged or self.sheet.picks_winners


def arrange(view: View, cells: Sequence[Cell]) -> Arrangement:
    """The cells are those that pass the view's other filters than `option` and `leaks`."""
    design = DESIGNS[view.view]
    chosen = [cell for cell in cells if view.takes_settings(cell) and view.takes_leaks(cell)]
    metric = view.metric if view.metric in design.metrics else None
    if metric is None:
        # A figure per byte would leave out the setups and the associated data.
        in_total = not {OPERATION, AAD}.isdisjoint(view.across)
        usual = [name for name in design.metrics if name != "cycles-per-byte" or not in_total]
        metric = metric_for(chosen, usual) if len(design.metrics) > 1 else design.metrics[0]
    if view.best is None:
        view = view.model_copy(update={"best": design.merges and _crowded(view, chosen, design.limit)})
    sheet = design.make(view, chosen, METRICS[metric])
    grid = sheet.grid
    sheet.notes += _drop_blank_columns(grid)

    values = {c.id: [spot.value for spot in grid.spots(c.id) if spot.value] for c in grid.columns}
    shades = {column: (min(own), max(own)) for column, own in values.items() if own}
    sort = _rank(view, sheet)
    if view.view == "table" and view.relative_to:
        sheet.notes.append(add_ratios(grid, sheet.measures, view.relative_to))
    all_lines = grid.lines
    series = list(grouped(grid.lines, lambda line: line.series).values())
    grid.lines = [
        line
        for own in series[: view.limit or design.limit]
        for line in sorted(own, key=lambda line: line.x.value if line.x else 0)
    ]
    filled = {"metric": metric, "x": sheet.x, "sort": sort, "on": sheet.on or view.on}
    return Arrangement(view.model_copy(update=filled), sheet, len(series), cells, shades, all_lines)


def _crowded(view: View, cells: Sequence[Cell], limit: int) -> bool:
    """Whoever names implementations, options or one algorithm wants to see them side by side."""
    if view.implementation or view.option or len({cell.algorithm for cell in cells}) < 2:
        return False
    rows = {(c.algorithm, c.source, c.implementation, c.key_bits, *c.options.values()) for c in cells}
    return len(rows) > limit


def _drop_blank_columns(grid: Grid) -> Iterator[str]:
    """Those whose runs all passed but cannot have the metric, as the host has no cycles."""
    for column in list(grid.columns):
        spots = [spot for line in grid.lines if (spot := line.spots.get(column.id))]
        gaps = {spot.gap for spot in spots}
        # A metric's gap begins with `no` if the board cannot give the figure, and `not` if this run did not.
        gap = gaps.pop() if len(gaps) == 1 else None
        if gap and gap.startswith("no ") and all(spot.cell.passed for spot in spots):
            grid.columns.remove(column)
            setting = f", {column.setting}," if column.setting else ""
            yield f"{column.title} ({column.basis}){setting} is left out: {gap}."
    grid.lines = [line for line in grid.lines if any(column.id in line.spots for column in grid.columns)]


def _rank(view: View, sheet: Sheet) -> str | None:
    """Sorts the lines, which come in order of name, and says by what."""
    grid, asked = sheet.grid, view.sort or ""
    backwards = asked.startswith("-")
    name, _, measure = asked.removeprefix("-").partition(":")
    leader = grid.leader()
    if name == "name" or leader is None:
        grid.lines = grid.lines[::-1] if backwards else grid.lines
        return view.sort
    column = name if any(column.id == name for column in grid.columns) else leader.id
    at = next((at for at, metric in enumerate(sheet.measures) if metric.name == measure), 0)
    metric = sheet.measures[at]

    def cost(line: Line) -> float:
        spot = line.spots.get(column)
        value = spot.figures[at] if spot and spot.figures else None
        return math.inf if value is None else metric.cost(value) * (-1 if backwards else 1)

    grid.lines.sort(key=cost)
    if grid.along:
        _rank_curves(grid)
    elif view.view == "pareto":
        grid.lines.sort(key=lambda line: not any(spot.front for spot in line.spots.values()))
    elif view.view == "histogram" and not view.sort:
        grid.lines.sort(key=lambda line: not varies(line))
    elif view.view == "table" and not view.sort:
        algorithms = grouped(grid.lines, lambda line: line.cell.algorithm)
        grid.lines = [line for own in algorithms.values() for line in own]
    by = f"{column}:{metric.name}" if at else column
    return f"-{by}" if backwards else by


def _rank_curves(grid: Grid) -> None:
    """By the best place that each takes anywhere, so that the leaders at both ends are shown."""
    with_figures = (line for line in grid.lines if any(spot.figures for spot in line.spots.values()))
    points = grouped(with_figures, lambda line: line.series)
    curves = [line for line in grid.lines if len(points.get(line.series, ())) > 1]
    places: dict[object, float] = {}
    for rivals in grouped(curves, lambda line: line.x).values():
        for place, line in enumerate(rivals):
            places[line.series] = min(place / len(rivals), places.get(line.series, 1))
    grid.lines.sort(key=lambda line: places.get(line.series, 1))
    if grid.along == "bytes":
        # One algorithm's key sizes would otherwise crowd the others out.
        turns = {
            series: turn
            for own in grouped(grid.lines, lambda line: line.cell.algorithm).values()
            for turn, series in enumerate(dict.fromkeys(line.series for line in own))
        }
        grid.lines.sort(key=lambda line: turns[line.series])
