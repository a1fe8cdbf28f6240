"""What each view reads off the cells, and what it finds in them."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from cipherbed import units
from cipherbed.bench.request import SCALED
from cipherbed.compare.axes import axis_of, axis_through
from cipherbed.compare.cell import Cell, kind_of
from cipherbed.compare.comparison import Axis, Column, Tick
from cipherbed.compare.grid import Grid, Line, Spot, grouped, keep_best, lay_out, place_of, position
from cipherbed.compare.labels import PALETTE, board_name, board_order, natural_key
from cipherbed.compare.metrics import METRICS, Metric, MetricName
from cipherbed.compare.pivot import pivot
from cipherbed.compare.view import LENGTHS, SETUPS, Display, View
from cipherbed_agent.contract import Basis


@dataclass
class Sheet:
    """A view's figures for every row, before they are ranked and cut short."""

    grid: Grid
    measures: list[Metric]
    title: str
    about: str
    x: str | None = None
    xs: list[str] = field(default_factory=list)
    x_axis: Axis | None = None
    on: str | None = None
    colours: dict[str, str] = field(default_factory=dict)
    """Of the measures that are parts of the first."""
    findings: list[str] = field(default_factory=list)
    winners: tuple[str, str] | None = None
    """Its headline: what is sought, as in "Best window", and what was found."""
    notes: list[str] = field(default_factory=list)
    reference: Column | None = None
    """The column that the others are ratios to."""
    has_front: bool = False

    @property
    def picks_winners(self) -> bool:
        return self.winners is not None or self.has_front


@dataclass(frozen=True)
class Design:
    make: Callable[[View, Sequence[Cell], Metric], Sheet]
    metrics: Sequence[MetricName]
    limit: int
    merges: bool = False
    """Whether implementations that would pass the limit are merged, unless the view says."""


def _grid(view: View, cells: Sequence[Cell], measures: list[Metric], along: str | None = None) -> Grid:
    grid = lay_out(cells, measures, along)
    if view.best:
        keep_best(grid, measures[0])
    return grid


def _about(metric: Metric) -> str:
    return f"{metric.about}. {'More' if metric.more_is_better else 'Less'} is better."


def _matrix(view: View, cells: Sequence[Cell], metric: Metric) -> Sheet:
    if view.across:
        grid = pivot(cells, view.across, lambda alike: _grid(view, alike, [metric]))
        return Sheet(grid, [metric], metric.title, _about(metric))
    memory = [METRICS["ram"], METRICS["flash"]] if view.view == "table" else []
    measures = [metric, *(other for other in memory if other is not metric)]
    return Sheet(_grid(view, cells, measures), measures, metric.title, _about(metric))


def _setups_before(cell: Cell) -> tuple[str | None, str | None]:
    """The key setup and the IV setup that are not part of this cell's operation."""
    linked = cell.variant.operations
    if cell.operation in (*SETUPS, "table-setup", "packet", "mac", "keygen"):
        return None, None
    key = (
        "decrypt-key-setup" if cell.operation == "decrypt" and "decrypt-key-setup" in linked else "key-setup"
    )
    return key if key in linked else None, "iv-setup" if "iv-setup" in linked else None


def _setup(view: View, cells: Sequence[Cell], metric: Metric) -> Sheet:
    def image_of(cell: Cell) -> Hashable:
        return cell.variant.model_dump_json(), place_of(cell)

    setups = grouped((cell for cell in cells if cell.operation in SETUPS and cell.passed), image_of)
    grid = lay_out([c for c in cells if c.operation not in SETUPS or c.operation == view.operation], [metric])
    for spot in grid.all_spots():
        workload = spot.cell.workload.items()
        own = {c.operation: c for c in setups.get(image_of(spot.cell), []) if c.workload.items() <= workload}
        needed = _setups_before(spot.cell)
        readings = [metric.read(own[name]) if name in own else None for name in needed]
        parts = [None if isinstance(reading, str) else reading for reading in readings]
        if lacking := [name for name, part in zip(needed, parts, strict=True) if name and part is None]:
            spot.blank(f"{units.words(lacking[0])} not {'given' if spot.cell.citation else 'run'}")
        else:
            spot.figures = [sum(filter(None, [*parts, spot.value])), *parts, spot.value]
    if view.best:
        keep_best(grid, metric)
    titles = {"key-setup": "key-setup", "iv-setup": "iv-setup", "work": view.operation or "encrypt"}
    phases = [
        replace(metric, name=name, title=units.sentence(units.words(slug))) for name, slug in titles.items()
    ]
    return Sheet(
        grid,
        [metric, *phases],
        f"{metric.title} with setup",
        "One message under a new key, phase by phase. An AEAD's one call includes its setup.",
        colours={"key-setup": PALETTE[1], "iv-setup": PALETTE[3], "work": PALETTE[0]},
    )


def _leaders(grid: Grid, metric: Metric) -> tuple[str, str] | None:
    """Which series is best where, for the column with most figures."""
    column = grid.leader()
    timed = [line for line in grid.lines if column and line.value(column.id) is not None]
    at = grouped(timed, lambda line: line.x)
    ticks = sorted((x for x in at if x and len(at[x]) > 1), key=lambda x: x.value)
    if not column or len(ticks) < 2:
        return None

    def best_at(x: Tick) -> str:
        label = grid.label(min(at[x], key=lambda line: metric.cost(line.value(column.id) or 0)))
        about = "; ".join(filter(None, [label.detail, ", ".join(label.tags)]))
        return f"{label.title} ({about})" if about else label.title

    spans = [f"{name} at {units.some([x.text for x in xs], 6)}" for name, xs in groupby(ticks, best_at)]
    return "Best", "; ".join(spans)


def _best_values(grid: Grid, metric: Metric, x: str) -> tuple[str, str] | None:
    """Which value of an option serves how many series best."""
    column = grid.leader()
    if column is None:
        return None
    timed = grouped((line for line in grid.lines if line.value(column.id) is not None), lambda p: p.series)
    bests = [
        min(own, key=lambda line: metric.cost(line.value(column.id) or 0)).x
        for own in timed.values()
        if len(own) > 1
    ]
    wins = [f"{tick.text} for {n:,} of {len(bests):,}" for tick, n in Counter(bests).most_common() if tick]
    return (f"Best {x}", units.some(wins)) if wins else None


def _length(view: View, cells: Sequence[Cell], metric: Metric) -> Sheet:
    grid = _grid(view, [cell for cell in cells if cell.length], [metric], "bytes")
    for line in grid.lines:
        line.x = Tick(value=line.cell.length or 0, text=units.size(line.cell.length or 0))
    axis = axis_through("Message length", {line.x for line in grid.lines if line.x}, "log")
    title = f"{metric.title} by message length"
    sheet = Sheet(grid, [metric], title, _about(metric), x_axis=axis, winners=_leaders(grid, metric))
    # The other lengths' gaps count as missing runs.
    curves, at = len({line.series for line in grid.lines}), Counter(line.x for line in grid.lines)
    partial = [x.text for x in axis.ticks if x.value not in (view.bytes or LENGTHS) and 1 < at[x] < curves]
    if sheet.winners and partial:
        sheet.findings.append(f"At {units.some(partial, 6)}, only some of the variants were measured.")
    return sheet


def _sweep(view: View, cells: Sequence[Cell], metric: Metric) -> Sheet:
    found_settings = {
        (name, cell.algorithm, value) for cell in cells for name, value in cell.settings.items()
    }
    values = Counter(name for name, _, _ in found_settings)
    owners = Counter(name for name, _ in {(name, algorithm) for name, algorithm, _ in found_settings})
    # A setting is swept where it has more values than algorithms. Of equals, the first by name is taken.
    swept = sorted((values - owners).items(), key=lambda item: (-item[1], item[0]))
    usual = next((name for name, _ in swept if name not in (SCALED, "iv_bits")), "key_bits")
    xs = ["key_bits", *sorted(values.keys() - {SCALED})]
    x = view.x if view.x in xs else usual

    grid = lay_out([cell for cell in cells if position(cell, x) is not None], [metric], x)
    found = _in_order([line.cell for line in grid.lines], x)
    sizes = x == "key_bits"
    ticks: dict[object, Tick] = {
        value: Tick(value=float(value) if sizes else at, text=str(value)) for at, value in enumerate(found)
    }
    for line in grid.lines:
        line.x = ticks[position(line.cell, x)]
    numeric = all((kind := kind_of(cell)) and kind.numeric for cell in cells)
    name = ("modulus bits" if numeric else "key bits") if sizes else x
    return Sheet(
        grid,
        [metric],
        f"{metric.title} by {name}",
        _about(metric),
        x,
        xs,
        axis_through(units.sentence(name), ticks.values(), "log" if sizes else "linear"),
        winners=_leaders(grid, metric) if sizes else _best_values(grid, metric, x),
    )


def _in_order(cells: Sequence[Cell], x: str) -> list[int | str]:
    found = {value for cell in cells if (value := position(cell, x)) is not None}
    return sorted(found, key=lambda value: natural_key(str(value)))


def _pareto(view: View, cells: Sequence[Cell], metric: Metric) -> Sheet:
    memory = METRICS["flash" if view.x == "flash" else "ram"]
    grid = lay_out(cells, [metric, memory])
    for column in grid.columns:
        for spot in grid.spots(column.id):
            if not spot.figures[1]:
                spot.blank(f"no {memory.title} figure")
        _mark_front(grid.spots(column.id), metric)
    spots = grid.all_spots()
    name = "RAM" if memory.name == "ram" else "flash"
    return Sheet(
        grid,
        [metric, memory],
        f"{metric.title} against {name}",
        f"The line is the Pareto front: nothing is both faster and smaller in {name} than a point on it.",
        memory.name,
        ["ram", "flash"],
        axis_of(
            replace(memory, tick=units.size), [spot.figures[1] or 0 for spot in spots], "log", bars=False
        ),
        has_front=bool(spots),
    )


def _mark_front(spots: Sequence[Spot], metric: Metric) -> None:
    def point(spot: Spot) -> tuple[float, float]:
        return spot.figures[1] or 0, metric.cost(spot.value or 0)

    best = (0.0, math.inf)
    for spot in sorted(spots, key=point):
        spot.front = point(spot)[1] < best[1] or point(spot) == best
        if spot.front:
            best = point(spot)


def _slowdown(view: View, cells: Sequence[Cell], metric: Metric) -> Sheet:
    grid = _grid(view, cells, [metric, METRICS["time"]])
    counted = [c for c in grid.columns if c.basis is not Basis.PUBLISHED and grid.spots(c.id)]
    on = view.on if any(column.board == view.on for column in counted) else None
    on = on or max((column.board for column in counted), key=board_order, default=None)
    reference = max((c for c in counted if c.board == on), key=lambda c: len(grid.spots(c.id)), default=None)
    name = board_name(on) if on else "another board"
    ratio = replace(
        metric, name="slowdown", title="Slow-down", unit="ratio", text=units.times, tick=units.times
    )
    sheet = Sheet(
        grid,
        [ratio, replace(ratio, name="time-ratio", title="With the clocks"), metric],
        f"Slow-down against {name}",
        f"Cycles on each board over cycles on {name}, so the ratio of their clocks is divided out.",
        on=on,
    )
    if reference is None:
        return sheet
    sheet.reference = reference
    grid.columns.remove(reference)
    for line in grid.lines:
        base = line.reference = line.spots.pop(reference.id, None)
        for spot in (spot for spot in line.spots.values() if spot.figures):
            if base and base.value:
                pairs = zip(spot.figures, base.figures, strict=True)
                spot.figures = [
                    *(own / its if own is not None and its else None for own, its in pairs),
                    spot.value,
                ]
            else:
                spot.blank(f"no figure on {name}")
    for column in grid.columns:
        if ratios := [spot.value for spot in grid.spots(column.id) if spot.value]:
            sheet.findings.append(
                f"{column.title} ({column.basis}) takes {units.times(statistics.geometric_mean(ratios))} the "
                f"cycles of {name} ({reference.basis}): the geometric mean of {len(ratios):,}."
            )
    return sheet


def _histogram(view: View, cells: Sequence[Cell], metric: Metric) -> Sheet:
    about = "How many random keys and inputs took how long. Those that vary come first."
    return Sheet(_grid(view, [cell for cell in cells if cell.run_id], [metric]), [metric], "Samples", about)


def varies(line: Line) -> bool:
    return any(spot.cell.timing == "varies" for spot in line.spots.values())


_ANY = tuple(METRICS)
_SPEEDS = tuple(name for name, metric in METRICS.items() if metric.timed)

DESIGNS: dict[Display, Design] = {
    "bars": Design(_matrix, _ANY, 40, merges=True),
    "heat": Design(_matrix, _ANY, 200),
    "table": Design(_matrix, _ANY, 100),
    "setup": Design(_setup, ("cycles", "time", "energy"), 25, merges=True),
    "length": Design(_length, _SPEEDS, 10, merges=True),
    "sweep": Design(_sweep, _ANY, 10),
    "pareto": Design(_pareto, _SPEEDS, 300),
    "slowdown": Design(_slowdown, ("cycles",), 40),
    "histogram": Design(_histogram, ("cycles", "time"), 12),
}
