"""A paper's table: settings as columns under each board, and figures relative to one row."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from cipherbed import units
from cipherbed.bench.request import AAD, SCALED
from cipherbed.compare.cell import Cell
from cipherbed.compare.comparison import Column
from cipherbed.compare.grid import (
    Grid,
    Line,
    Spot,
    board_columns,
    grouped,
    name_order,
    place_of,
    position,
    telling_settings,
)
from cipherbed.compare.labels import natural_key
from cipherbed.compare.metrics import METRICS, Metric
from cipherbed.compare.view import OPERATION, SETUPS

Values = tuple[int | str | None, ...]

RELATIVE = "relative"

_FIRST_OPERATIONS = ("table-setup", *SETUPS, "keygen", "encrypt", "encapsulate", "sign")


def settings_of(cells: Sequence[Cell]) -> list[str]:
    """Those that could have columns."""
    usual = ["bytes", AAD, OPERATION, "key_bits"]
    return [*usual, *sorted({name for cell in cells for name in cell.settings} - {*usual, SCALED})]


def pivot(cells: Sequence[Cell], across: Sequence[str], grid_of: Callable[[Sequence[Cell]], Grid]) -> Grid:
    """`grid_of` lays out the cells that share their columns. RAM and flash follow each board's columns."""
    boards, groups = (
        board_columns(cells),
        grouped(cells, lambda c: tuple(position(c, name) for name in across)),
    )
    columns: dict[Hashable, list[Column]] = {place: [] for place in boards}
    lines: dict[Hashable, Line] = {}
    merged = False
    for values in sorted(groups, key=_column_order):
        part = grid_of(groups[values])
        merged, own = part.merged, {}
        for place in dict.fromkeys(map(place_of, groups[values])):
            own[place] = _column(boards[place], ".".join(map(str, values)), _heading(across, values))
            columns[place].append(own[place])
        for line in part.lines:
            cell = _without(line.cell, across)
            key = _row_key(cell, line, across, merged)
            row = lines.setdefault(key, Line(cell, key, line.traits))
            row.cell = max(row.cell, cell, key=lambda one: one.key_bits or 0)
            row.spots |= {own[place_of(spot.cell)].id: spot for spot in line.spots.values()}

    rows = sorted(_with_setups(list(lines.values()), across, merged), key=name_order)
    for place, board in boards.items():
        timed = [column.id for column in columns[place]]
        columns[place] += [_memory_column(board, name, rows, timed) for name in ("ram", "flash")]
    in_order = [column for own_columns in columns.values() for column in own_columns]
    return Grid(in_order, rows, telling_settings(rows), None, merged, across)


def _column_order(values: Values) -> list[object]:
    def place(value: object) -> int:
        return _FIRST_OPERATIONS.index(value) if value in _FIRST_OPERATIONS else len(_FIRST_OPERATIONS)

    return [(place(value), natural_key("" if value is None else str(value))) for value in values]


def _column(board: Column, name: str, setting: str) -> Column:
    return board.model_copy(update={"id": f"{board.id}.{name}", "setting": setting})


def _heading(across: Sequence[str], values: Values) -> str:
    def text(name: str, value: int | str) -> str:
        if name in ("bytes", AAD):
            return f"{units.count(int(value))} B{' AAD' if name == AAD else ''}"
        return {OPERATION: units.words(str(value)), "key_bits": f"{value}-bit"}.get(name, f"{name}={value}")

    parts = [text(name, value) for name, value in zip(across, values, strict=True) if value is not None]
    return ", ".join(parts) or f"no {' or '.join(across)}"


def _without(cell: Cell, across: Sequence[str]) -> Cell:
    return cell.model_copy(
        update={
            part: {name: value for name, value in getattr(cell, part).items() if name not in across}
            for part in ("options", "workload")
        }
    )


def _code_of(cell: Cell, line: Line, across: Sequence[str], merged: bool) -> Hashable:
    build = None if merged else (cell.implementation, frozenset(cell.options.items()), line.traits)
    return cell.algorithm, cell.source, None if "key_bits" in across else cell.key_bits, build


def _row_key(cell: Cell, line: Line, across: Sequence[str], merged: bool) -> Hashable:
    return _code_of(cell, line, across, merged), frozenset(cell.workload.items())


def _with_setups(lines: Sequence[Line], across: Sequence[str], merged: bool) -> list[Line]:
    """A setup has no message, so it belongs in the row of each message length."""
    kept = []
    for alike in grouped(lines, lambda line: _code_of(line.cell, line, across, merged)).values():
        for line in sorted(alike, key=lambda line: len(line.cell.workload)):
            longer = [
                other
                for other in alike
                if line.cell.workload.items() < other.cell.workload.items()
                and all(spot.cell.length is None for spot in line.spots.values())
            ]
            for other in longer:
                other.spots = line.spots | other.spots
            kept += [] if longer else [line]
    return kept


def _memory_column(board: Column, name: str, lines: Sequence[Line], timed: Sequence[str]) -> Column:
    """The most that any of the row's runs on that board took."""
    metric = METRICS["ram" if name == "ram" else "flash"]
    column = _column(board, name, metric.title).model_copy(update={"memory": name})
    for line in lines:
        cells = [spot.cell for one in timed if (spot := line.spots.get(one)) and spot.cell.passed]
        sizes = [(size, cell) for cell in cells if not isinstance(size := metric.read(cell), str)]
        if sizes:
            size, cell = max(sizes, key=lambda pair: pair[0])
            line.spots[column.id] = Spot(cell, [size])
    return column


def add_ratios(grid: Grid, measures: list[Metric], wanted: str) -> str:
    """As a measure after the first. If several rows match, the library's first. Returns a note."""
    matching = [line for line in grid.lines if f"{grid.id_of(line)}/".startswith(f"{wanted}/")]
    base = min(matching, key=lambda line: line.cell.source is not None, default=None)
    if base is None:
        return "The row that the figures should be relative to has no results in this view."
    values = {column.id: base.value(column.id) for column in grid.columns}
    for line in grid.lines:
        for column, spot in line.spots.items():
            if spot.figures:
                divisor = values.get(column)
                spot.figures.insert(1, spot.value / divisor if divisor and spot.value is not None else None)
    measures.insert(1, replace(measures[0], name=RELATIVE, title="Relative", unit="ratio", text=_ratio))
    label = grid.label(base)
    detail = f" ({label.detail})" if label.detail else ""
    return f"Relative figures are ratios to those of {label.title}{detail}."


def _ratio(value: float) -> str:
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}\N{MULTIPLICATION SIGN}"
