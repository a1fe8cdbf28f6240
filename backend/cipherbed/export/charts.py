"""For slides and papers: SVG and PNG, on white."""

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Callable
from typing import Any, Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from cipherbed.compare.comparison import Axis, Comparison, Entry, Row
from cipherbed.compare.grid import grouped
from cipherbed.compare.labels import PALETTE
from cipherbed.export.report import Report, name_of, plain, remarks, require_drawable, run_list
from cipherbed_agent.contract import Basis

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "cipherbed",
    "hatch.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#adb5bd",
    "axes.axisbelow": True,
    "grid.color": "#e9ecef",
}
_QUIET = "#5c636a"
_HATCHES = {Basis.SIMULATED: "////", Basis.MODELLED: "...."}
_MARKERS = {Basis.MEASURED: "s", Basis.SIMULATED: "o", Basis.MODELLED: "D", Basis.PUBLISHED: "^"}
_DASHES = {Basis.MEASURED: "-", Basis.SIMULATED: "-", Basis.MODELLED: "--", Basis.PUBLISHED: ":"}

# In inches.
_MARGIN, _HEAD, _ROW, _NOTE, _CHARACTER, _PANEL = 0.2, 0.95, 0.2, 0.125, 0.062, 2.3
_LONGEST_LABEL = 100
_MAX_KEY_LINES = 50

_drawing = threading.Lock()
"""Matplotlib's settings and fonts are shared by all threads."""


class _Sheet:
    """A figure with a title above and remarks below, and room of a given size between them."""

    def __init__(self, title: str, notes: list[str], width: float, height: float) -> None:
        self.width = max(width, 6) + 2 * _MARGIN
        lines = [line for note in notes for line in textwrap.wrap(plain(note), int(self.width * 18.5))]
        self.height = _HEAD + height + 0.2 + _NOTE * len(lines) + _MARGIN
        self.figure = Figure(figsize=(self.width, self.height))
        self.write(0, -_HEAD + 0.3, title, size=11, weight="bold")
        for at, line in enumerate(lines):
            self.write(0, height + 0.25 + at * _NOTE, line, size=6.5, color=_QUIET)

    def write(self, left: float, top: float, text: str, **style: Any) -> None:
        x, y = (_MARGIN + left) / self.width, 1 - (_HEAD + top) / self.height
        self.figure.text(x, y, plain(text), va="center", **style)

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        bottom = 1 - (_HEAD + top + height) / self.height
        return self.figure.add_axes(
            ((_MARGIN + left) / self.width, bottom, width / self.width, height / self.height)
        )


_NewSheet = Callable[[float, float], _Sheet]


def _label(row: Row) -> str:
    text = plain(f"{name_of(row)}, {row.detail}" if row.detail else name_of(row))
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "\N{HORIZONTAL ELLIPSIS}"


def _text(entry: Entry) -> str:
    figure = entry.figures[0] if entry.figures else None
    return plain(" ".join(filter(None, [figure.text, entry.label] if figure else [entry.gap])))


def _fill(basis: Basis, colour: str) -> dict[str, Any]:
    if basis is Basis.PUBLISHED:
        return {"facecolor": "none", "edgecolor": colour}
    return {"facecolor": colour, "edgecolor": "white", "hatch": _HATCHES.get(basis), "linewidth": 0}


def _set_axis(axes: Axes, which: Literal["x", "y"], axis: Axis) -> None:
    axes.set(**{f"{which}scale": axis.scale, f"{which}lim": (axis.low, axis.high)})
    line = axes.xaxis if which == "x" else axes.yaxis
    line.set_ticks([tick.value for tick in axis.ticks], [plain(tick.text) for tick in axis.ticks])
    line.set_ticks([], minor=True)
    line.grid(visible=True)


def _matrix(comparison: Comparison, new_sheet: _NewSheet) -> _Sheet:
    rows, heat = comparison.rows, comparison.view.view == "heat"
    left = _CHARACTER * max(len(_label(row)) for row in rows) + 0.15
    room = _CHARACTER * max(len(_text(entry)) for row in rows for entry in row.entries) + 0.15
    panel = max(1.7, room) if heat else max(_PANEL, room + 1.4, (8 - left) / len(comparison.columns))
    height = _ROW * len(rows)
    sheet = new_sheet(left + panel * len(comparison.columns), height + 0.25)
    for at, row in enumerate(rows):
        sheet.write(0, (at + 0.5) * _ROW, _label(row))
    for place, column in enumerate(comparison.columns):
        start = left + place * panel
        sheet.write(start, -0.28, f"{column.title} ({column.basis_text or column.basis})", weight="bold")
        sheet.write(start, -0.13, column.detail[: int(panel * 19)], size=6.5, color=_QUIET)
        axes = sheet.axes(start, 0, panel - (0.05 if heat else room), height)
        axes.set(ylim=(len(rows) - 0.5, -0.5), yticks=[])
        (_heat if heat else _bars)(axes, comparison, place)
    if parts := [Patch(color=m.colour, label=plain(m.title)) for m in comparison.measures if m.colour]:
        sheet.figure.legend(handles=parts, loc="upper right", ncols=len(parts), frameon=False)
    return sheet


def _bars(axes: Axes, comparison: Comparison, place: int) -> None:
    low, basis = comparison.axis.low, comparison.columns[place].basis
    _set_axis(axes, "x", comparison.axis)
    axes.tick_params(labelsize=6.5, colors=_QUIET)
    for at, row in enumerate(comparison.rows):
        entry, end = row.entries[place], low
        figures = zip(entry.figures, comparison.measures, strict=False)
        parts = [(figure.value, measure.colour) for figure, measure in figures if figure and measure.colour]
        if not parts and entry.figures and entry.figures[0]:
            parts = [(max(0, entry.figures[0].value - low), row.colour)]
        for length, colour in parts:
            axes.add_artist(Rectangle((end, at - 0.35), length, 0.7, **_fill(basis, colour)))
            end += length
        style: dict[str, Any] = {} if parts else {"color": _QUIET, "style": "italic"}
        axes.annotate(
            _text(entry),
            (end, at),
            (3, 0),
            textcoords="offset points",
            va="center",
            annotation_clip=False,
            **style,
        )


def _heat(axes: Axes, comparison: Comparison, place: int) -> None:
    axes.set_axis_off()
    for at, row in enumerate(comparison.rows):
        entry = row.entries[place]
        if entry.shade is not None:
            axes.add_artist(
                Rectangle((0, at - 0.47), 1, 0.94, fc=PALETTE[0], alpha=0.05 + 0.55 * entry.shade)
            )
        style: dict[str, Any] = {} if entry.figures else {"color": _QUIET, "style": "italic"}
        axes.text(0.96, at, _text(entry), ha="right", va="center", **style)


def _plot(comparison: Comparison, new_sheet: _NewSheet) -> _Sheet:
    assert comparison.x_axis
    curves = _pareto if comparison.view.view == "pareto" else _curves
    sheet = new_sheet(10, 4.9)
    axes = sheet.axes(0.8, -0.3, 5.7, 4.8)
    _set_axis(axes, "x", comparison.x_axis)
    _set_axis(axes, "y", comparison.axis)
    axes.set(xlabel=plain(comparison.x_axis.title), ylabel=comparison.axis.title)
    # Colours repeat, so each named point or curve has a number too.
    key = curves(axes, comparison)
    lines = [
        ("" if part else str(at + 1), colour, line)
        for at, (colour, text) in enumerate(key)
        for part, line in enumerate(textwrap.wrap(text, 68))
    ]
    step = min(0.145, 4.95 / min(max(len(lines), 1), _MAX_KEY_LINES))
    for at, (number, colour, line) in enumerate(lines[:_MAX_KEY_LINES]):
        sheet.write(6.75, -0.25 + at * step, number, size=6.5, weight="bold", color=colour, ha="right")
        sheet.write(6.82, -0.25 + at * step, line, size=6.5)
    return sheet


def _mark(axes: Axes, points: list[tuple[float, float]], basis: Basis, row: Row, **style: Any) -> None:
    hollow = basis is Basis.PUBLISHED or bool(row.marks)
    face = "white" if hollow else row.colour
    axes.plot(*zip(*points, strict=True), marker=_MARKERS[basis], ms=4, color=row.colour, mfc=face, **style)


def _number(axes: Axes, points: list[tuple[float, float]]) -> None:
    """From 1 on. A number that would cover a lower one is moved up."""
    places = [axes.transData.transform(point) * 72 / axes.figure.dpi for point in points]
    taken: list[tuple[float, float]] = []
    for at in sorted(range(len(points)), key=lambda at: places[at][1]):
        x, y = places[at]
        clear = max([y, *(its_y + 7 for its_x, its_y in taken if abs(its_x - x) < 9)])
        taken.append((x, clear))
        shift = (5, clear - y - 2)
        axes.annotate(str(at + 1), points[at], shift, textcoords="offset points", size=6.5, weight="bold")


def _named(rows: list[Row], comparison: Comparison, place: int) -> tuple[str, str]:
    """Of a point, or of a curve, along which the status can change with the key size."""
    first, by_status = rows[0], grouped(rows, lambda row: row.status)
    text = _label(first if len(by_status) == 1 else first.model_copy(update={"status": "sound"}))
    if len(comparison.columns) > 1:
        text += f", {comparison.columns[place].basis_text or comparison.columns[place].basis}"
    if len(by_status) > 1:
        spans = (
            f"{status} at {', '.join(row.x.text for row in own if row.x)}"
            for status, own in by_status.items()
            if status != "sound"
        )
        text += f": {'; '.join(spans)}"
    return first.colour, text


def _curves(axes: Axes, comparison: Comparison) -> list[tuple[str, str]]:
    key, ends = [], []
    for rows in grouped(comparison.rows, lambda row: (row.title, row.detail, *row.marks)).values():
        for place, column in enumerate(comparison.columns):
            figures = [(row.x, next(iter(row.entries[place].figures), None)) for row in rows]
            if points := [(x.value, figure.value) for x, figure in figures if x and figure]:
                _mark(axes, points, column.basis, rows[0], ls=_DASHES[column.basis], lw=1.2)
                key.append(_named(rows, comparison, place))
                ends.append(points[-1])
    _number(axes, ends)
    return key


def _pareto(axes: Axes, comparison: Comparison) -> list[tuple[str, str]]:
    key, named = [], []
    for place, column in enumerate(comparison.columns):
        front = []
        for row in comparison.rows:
            entry = row.entries[place]
            if entry.figures and (speed := entry.figures[0]) and (memory := entry.figures[1]):
                point = (memory.value, speed.value)
                _mark(axes, [point], column.basis, row, alpha=1 if entry.front else 0.45)
                if entry.front:
                    front.append(point)
                    key.append(_named([row], comparison, place))
        if front:
            axes.step(*zip(*sorted(front), strict=True), where="post", color=_QUIET, lw=0.8, zorder=1)
        named += front
    _number(axes, named)
    return key


def _histograms(comparison: Comparison, new_sheet: _NewSheet) -> _Sheet:
    panels = [
        (row, column, entry.bins)
        for row in comparison.rows
        for column, entry in zip(comparison.columns, row.entries, strict=True)
        if entry.bins
    ]
    sheet = new_sheet(10.2, 1.5 * math.ceil(len(panels) / 3))
    for at, (row, column, bins) in enumerate(panels):
        left, top = 3.4 * (at % 3), 1.5 * (at // 3)
        sheet.write(left, top - 0.12, _label(row)[:72], size=6.5)
        axes = sheet.axes(left + 0.3, top, 2.7, 1)
        axes.bar(range(len(bins)), [one.count for one in bins], 0.9, **_fill(column.basis, row.colour))
        ends = sorted({0, len(bins) - 1})
        axes.set_xticks(ends, [bins[end].text for end in ends])
        axes.set(yticks=[0, max(one.count for one in bins)], xlim=(-2, len(bins) + 1))
        axes.tick_params(labelsize=6.5, colors=_QUIET)
    return sheet


def draw(report: Report, url: str, extension: Literal["svg", "png"]) -> bytes:
    """The table is drawn as bars."""
    comparison = report.comparison
    require_drawable(report)
    notes = list(remarks(report, url))
    if comparison.view.view == "heat":
        notes.insert(1, "The shade goes from each board's best, light, to its worst, on a log scale.")
    make = _plot if comparison.x_axis else _histograms if comparison.view.view == "histogram" else _matrix
    metadata = {
        "Title": plain(comparison.title),
        "Description": "\n".join(map(plain, [*notes, run_list(report)])),
    }
    file = io.BytesIO()
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        sheet = make(comparison, lambda width, height: _Sheet(comparison.title, notes, width, height))
        dated = {"Date": report.made_at.isoformat()} if extension == "svg" else {}
        # A tall picture gets fewer dots, to stay within some 20 megapixels.
        dots = min(200, math.sqrt(20e6 / (sheet.width * sheet.height)))
        sheet.figure.savefig(file, format=extension, dpi=dots, metadata=metadata | dated)
    return file.getvalue()
