"""Cells laid out as variants by boards. Every cell has a place of its own: nothing is averaged."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from cipherbed import units
from cipherbed.bench.request import AAD
from cipherbed.catalog.basis import basis_text
from cipherbed.compare.cell import Cell
from cipherbed.compare.comparison import Bin, Column, Label, Tick
from cipherbed.compare.labels import DIGEST_SHOWN, board_name, board_order, build_of, label_of, natural_key
from cipherbed.compare.metrics import Metric
from cipherbed.compare.view import OPERATION
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_BUILD_TRAITS: tuple[Callable[[Cell], str], ...] = (
    lambda cell: cell.variant.compiler,
    lambda cell: f"-O{cell.variant.optimisation}",
    lambda cell: f"linked: {' + '.join(cell.variant.operations)}",
)
"""They differ between boards as a matter of course, so they split a row only where one board has several."""


@dataclass(slots=True)
class Spot:
    """A cell with what is read off it: a figure for each measure, or a gap."""

    cell: Cell
    figures: list[float | None]
    gap: str | None = None
    front: bool | None = None
    bins: list[Bin] | None = None

    @property
    def value(self) -> float | None:
        return self.figures[0] if self.figures else None

    def blank(self, gap: str) -> None:
        self.figures, self.gap = [], gap


@dataclass(slots=True)
class Line:
    """A row in the making. In a plot, those with one `series` are the points of a curve."""

    cell: Cell
    series: Hashable
    traits: tuple[str, ...]
    spots: dict[str, Spot] = field(default_factory=dict)
    x: Tick | None = None
    reference: Spot | None = None
    """What its figures are ratios to."""

    def value(self, column: str) -> float | None:
        spot = self.spots.get(column)
        return spot.value if spot else None


@dataclass
class Grid:
    columns: list[Column]
    lines: list[Line]
    telling: dict[str, set[str]]
    """For each algorithm, the settings in which its lines differ."""
    along: str | None
    merged: bool = False
    across: Sequence[str] = ()
    """The settings that have columns."""

    def label(self, line: Line) -> Label:
        telling = self.telling[line.cell.algorithm]
        build = [] if self.merged else [*build_of(line.cell, telling, self.along), *line.traits]
        return label_of(line.cell, build, telling, "key_bits" if "key_bits" in self.across else self.along)

    def id_of(self, line: Line) -> str:
        cell = line.cell
        size = "key_bits" not in self.across and cell.key_bits
        build = cell.source[:DIGEST_SHOWN] if cell.source else None, not self.merged and cell.implementation
        return "/".join(str(part) for part in (cell.algorithm, size, *build) if part)

    def spots(self, column: str) -> list[Spot]:
        """Those with a figure."""
        return [spot for line in self.lines if (spot := line.spots.get(column)) and spot.figures]

    def all_spots(self) -> list[Spot]:
        return [spot for column in self.columns if not column.memory for spot in self.spots(column.id)]

    def leader(self) -> Column | None:
        """The column that ranks the rows: the first with about as many figures as any, ours if possible."""
        ours = [column for column in self.columns if column.basis is not Basis.PUBLISHED] or self.columns
        figures = [len(self.spots(column.id)) for column in ours]
        return next((c for c, own in zip(ours, figures, strict=True) if 4 * own >= 3 * max(figures)), None)


def grouped(items: Iterable[Item], key_of: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: defaultdict[Key, list[Item]] = defaultdict(list)
    for item in items:
        groups[key_of(item)].append(item)
    return groups


def place_of(cell: Cell) -> Hashable:
    return cell.board, cell.basis, cell.cpu, cell.clock_hz, cell.citation


def position(cell: Cell, along: str) -> int | str | None:
    """Where a cell lies on a plot's horizontal axis, or among a table's columns."""
    if along == OPERATION:
        return cell.operation
    if along == "key_bits":
        return cell.key_bits
    if along == AAD and cell.length is not None and "tag" in cell.wire_bytes and cell.operation != "mac":
        return cell.workload.get(AAD, 0)
    return cell.options.get(along, cell.workload.get(along))


def board_columns(cells: Iterable[Cell]) -> dict[Hashable, Column]:
    firsts = sorted(
        {place_of(cell): cell for cell in cells}.values(),
        key=lambda c: (board_order(c.board), list(Basis).index(c.basis), str(place_of(c))),
    )
    seen: Counter[str] = Counter()
    columns = {}
    for cell in firsts:
        name = f"{cell.board}.{cell.basis}"
        seen[name] += 1
        # A paper's figures stand with the board of ours that is most like its own, which may be another CPU.
        board = board_types().get(cell.board)
        elsewhere = cell.citation and board and cell.cpu != board.cpu
        detail = [cell.citation, not elsewhere and cell.cpu, cell.clock_hz and units.hertz(cell.clock_hz)]
        columns[place_of(cell)] = Column(
            id=name if seen[name] == 1 else f"{name}.{seen[name]}",
            board=cell.board,
            title=cell.cpu if elsewhere else board_name(cell.board),
            detail=", ".join(str(part) for part in detail if part),
            basis=cell.basis,
            basis_text=basis_text(cell.basis, cell.board),
        )
    return columns


def _spot(cell: Cell, metrics: Sequence[Metric]) -> Spot:
    first = metrics[0].read(cell) if cell.passed else units.words(cell.outcome)
    if isinstance(first, str):
        return Spot(cell, [], first)
    others = (metric.read(cell) for metric in metrics[1:])
    return Spot(cell, [first, *(None if isinstance(other, str) else other for other in others)])


def lay_out(cells: Sequence[Cell], metrics: Sequence[Metric], along: str | None = None) -> Grid:
    """In order of name. With `along`, lines that differ only in that share a series."""

    def series_of(cell: Cell) -> Hashable:
        settings = (*cell.options.items(), *cell.workload.items())
        return (
            cell.algorithm,
            cell.source,
            cell.implementation,
            None if along == "key_bits" else cell.key_bits,
            frozenset(item for item in settings if item[0] != along) if along else frozenset(settings),
        )

    columns = board_columns(cells)
    lines: dict[Hashable, Line] = {}
    for series, alike in grouped(cells, series_of).items():
        places = [(columns[place_of(cell)].id, along and position(cell, along)) for cell in alike]
        traits = _telling_traits(alike, places)
        for cell, (column, x) in zip(alike, places, strict=True):
            own = tuple(trait(cell) for trait in traits)
            line = lines.get((series, own, x)) or Line(cell, (series, own), own)
            lines[series, own, x] = line
            line.spots[column] = _spot(cell, metrics)
    ordered = sorted(lines.values(), key=name_order)
    return Grid(list(columns.values()), ordered, telling_settings(ordered), along)


def _telling_traits(cells: Sequence[Cell], places: Sequence[Hashable]) -> list[Callable[[Cell], str]]:
    taken = len(set(places))
    if taken == len(places):
        return []
    return [t for t in _BUILD_TRAITS if len(set(zip(places, map(t, cells), strict=True))) > taken]


def name_order(line: Line) -> tuple[object, ...]:
    cell = line.cell
    rest = f"{cell.source or ''} {cell.implementation} {cell.options} {line.traits} {cell.workload}"
    return natural_key(cell.name), cell.key_bits or 0, natural_key(rest)


def telling_settings(lines: Iterable[Line]) -> dict[str, set[str]]:
    telling = {}
    for algorithm, own in grouped(lines, lambda line: line.cell.algorithm).items():
        # An implementation's name says as much as the options that only follow from it.
        found = {(line.cell.implementation, *item) for line in own for item in line.cell.settings.items()}
        values = Counter((implementation, name) for implementation, name, _ in found)
        telling[algorithm] = {name for (_, name), number in values.items() if number > 1}
        if len({line.cell.workload.get("iv_bits") for line in own}) > 1:
            telling[algorithm].add("iv_bits")
    return telling


def keep_best(grid: Grid, metric: Metric) -> None:
    """Merge an algorithm's implementations and options into one line, with the best on each board."""

    def cost(spot: Spot) -> tuple[bool, float]:
        return spot.value is None, metric.cost(spot.value or 0)

    def task_of(line: Line) -> Hashable:
        cell = line.cell
        return cell.algorithm, cell.source, cell.key_bits, frozenset(cell.workload.items())

    merged = []
    for rivals in grouped(grid.lines, task_of).values():
        cell = rivals[0].cell
        rest = frozenset(item for item in cell.workload.items() if item[0] != grid.along)
        line = Line(cell, (cell.algorithm, cell.source, cell.key_bits, rest), ())
        for column in grid.columns:
            if spots := [spot for rival in rivals if (spot := rival.spots.get(column.id))]:
                line.spots[column.id] = min(spots, key=cost)
        merged.append(line)
    grid.lines, grid.merged = merged, True
