"""The white page on which a chart is drawn."""

import textwrap
from collections.abc import Callable
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cipherbed.compare.comparison import Axis, Row
from cipherbed.export.report import name_of, plain

QUIET = "#5c636a"

# In inches.
_MARGIN, _HEAD, _NOTE = 0.2, 0.95, 0.125
_LONGEST_LABEL = 100


class Page:
    """A figure with a title above and remarks below, and room of a given size between them."""

    def __init__(self, title: str, notes: list[str], width: float, height: float) -> None:
        self.width = max(width, 6) + 2 * _MARGIN
        lines = [line for note in notes for line in textwrap.wrap(plain(note), int(self.width * 18.5))]
        self.height = _HEAD + height + 0.2 + _NOTE * len(lines) + _MARGIN
        self.figure = Figure(figsize=(self.width, self.height))
        self.write(0, -_HEAD + 0.3, title, size=11, weight="bold")
        for at, line in enumerate(lines):
            self.write(0, height + 0.25 + at * _NOTE, line, size=6.5, color=QUIET)

    def write(self, left: float, top: float, text: str, **style: Any) -> None:
        self.figure.text(*self.place(left, top), plain(text), va="center", **style)

    def place(self, left: float, top: float) -> tuple[float, float]:
        """From inches within the room, to parts of the figure."""
        return (_MARGIN + left) / self.width, 1 - (_HEAD + top) / self.height

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        bottom = 1 - (_HEAD + top + height) / self.height
        return self.figure.add_axes(
            ((_MARGIN + left) / self.width, bottom, width / self.width, height / self.height)
        )


NewPage = Callable[[float, float], Page]


def row_label(row: Row) -> str:
    text = plain(f"{name_of(row)}, {row.detail}" if row.detail else name_of(row))
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "\N{HORIZONTAL ELLIPSIS}"


def set_axis(axes: Axes, which: Literal["x", "y"], axis: Axis) -> None:
    axes.set(**{f"{which}scale": axis.scale, f"{which}lim": (axis.low, axis.high)})
    line = axes.xaxis if which == "x" else axes.yaxis
    line.set_ticks([tick.value for tick in axis.ticks], [plain(tick.text) for tick in axis.ticks])
    line.set_ticks([], minor=True)
    line.grid(visible=True)
