"""What can be read off a cell."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from cipherbed import units
from cipherbed.compare.cell import Cell
from cipherbed_agent.board_types import board_types

MetricName = Literal[
    "cycles-per-byte", "cycles", "time", "throughput", "ram", "stack", "flash", "air", "energy"
]

Reading = float | str
"""A figure, or why there is none."""

_NO_CYCLES = "no cycle count"
_NO_MESSAGE = "no message bytes"
_NOT_TIMED = "not timed"


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    unit: str
    about: str
    read: Callable[[Cell], Reading]
    text: Callable[[float], str]
    tick: Callable[[float], str] = units.compact
    more_is_better: bool = False
    timed: bool = True

    def cost(self, value: float) -> float:
        """Less is better."""
        return -value if self.more_is_better else value


def _given(figure: float | None, otherwise: str) -> Reading:
    return otherwise if figure is None else figure


def _per_byte(cell: Cell) -> Reading:
    if cell.cycles is None:
        return _NO_CYCLES
    return cell.cycles / length if (length := cell.length) else _NO_MESSAGE


def _throughput(cell: Cell) -> Reading:
    if not cell.seconds:
        return _NOT_TIMED
    return length / cell.seconds if (length := cell.length) else _NO_MESSAGE


def _energy(cell: Cell) -> Reading:
    board = board_types().get(cell.board)
    if not (board and board.power and board.clock_hz) or cell.cpu != board.cpu:
        return "no datasheet current"
    if cell.seconds is None:
        return _NOT_TIMED
    # The current grows with the clock, so a board that is clocked otherwise spends as much on each cycle.
    milliamps = board.power.milliamps * (cell.clock_hz or board.clock_hz) / board.clock_hz
    return board.power.volts * milliamps / 1e3 * cell.seconds


def _memory(name: str, title: str, about: str, read: Callable[[Cell], int | None]) -> Metric:
    gap = f"no {title if title.isupper() else name} figure"
    return Metric(name, title, "bytes", about, lambda cell: _given(read(cell), gap), units.size, timed=False)


METRICS: dict[MetricName, Metric] = {
    "cycles-per-byte": Metric(
        "cycles-per-byte",
        "Cycles per byte",
        "cycles/byte",
        "Median cycles of one call, over its message length",
        _per_byte,
        units.decimal,
    ),
    "cycles": Metric(
        "cycles",
        "Cycles",
        "cycles",
        "Median of one call",
        lambda cell: _given(cell.cycles, _NO_CYCLES),
        units.count,
    ),
    "time": Metric(
        "time",
        "Time",
        "seconds",
        "Median of one call, at each board's clock",
        lambda cell: _given(cell.seconds, _NOT_TIMED),
        units.seconds,
        units.seconds,
    ),
    "throughput": Metric(
        "throughput",
        "Throughput",
        "bytes/second",
        "Message length over the median time of one call",
        _throughput,
        units.rate,
        units.rate,
        more_is_better=True,
    ),
    "ram": _memory(
        "ram", "RAM", "Static data + context + the deepest stack of any operation", lambda c: c.ram_bytes
    ),
    "stack": _memory("stack", "Stack", "The deepest that this operation goes", lambda c: c.stack_bytes),
    "flash": _memory(
        "flash", "Flash", "Code and tables of the implementation linked alone", lambda c: c.flash_bytes
    ),
    "air": Metric(
        "air",
        "Bytes on the air",
        "bytes",
        "One whole key exchange in both directions, one signature, or the tag that a message gains",
        lambda cell: _given(cell.air_bytes, "sends nothing of its own"),
        units.size,
        timed=False,
    ),
    "energy": Metric(
        "energy",
        "Energy (estimate)",
        "joules",
        "Not measured: the time of one call, times the processor's datasheet voltage and current",
        _energy,
        units.joules,
        units.joules,
    ),
}


def metric_for(cells: Iterable[Cell], allowed: Iterable[MetricName]) -> MetricName:
    """The first that most of the cells have figures for. Per byte is fair to every block size."""
    passed = [cell for cell in cells if cell.passed]
    counted = [cell for cell in passed if cell.cycles is not None]
    if passed and not counted:
        return "time"
    with_length = sum(bool(cell.length) for cell in counted)
    return "cycles-per-byte" if "cycles-per-byte" in allowed and 2 * with_length > len(counted) else "cycles"
