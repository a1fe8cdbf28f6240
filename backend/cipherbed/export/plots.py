"""Curves and Pareto fronts that can be told apart in print, without colour too."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cipherbed.compare.comparison import Comparison, Row
from cipherbed.compare.grid import grouped
from cipherbed.compare.labels import PALETTE
from cipherbed.export.page import QUIET, NewPage, Page, row_label, set_axis
from cipherbed.export.report import plain
from cipherbed_agent.contract import Basis

Point = tuple[float, float]

# The counts have no common factor, so no two of the first 55 curves share marker and dashes.
_MARKERS = "osD^vPX*<>p"
_DASHES = ((), (4, 1.5), (1, 1.5), (5, 1.5, 1, 1.5), (8, 2))
_MAX_CURVES = len(_MARKERS) * len(_DASHES)

# In inches.
_PLOT_WIDTH, _PLOT_HEIGHT, _KEY_LEFT, _KEY_LINE = 5.7, 4.8, 6.7, 0.14
_KEY_CHARACTERS = 62
# In points: the room that a number needs, and how far from its point it may stand.
_CLEARANCE, _DISTANCES = 10.0, (11, 20, 30, 42, 56, 72)


def plot(comparison: Comparison, new_page: NewPage) -> Page:
    assert comparison.x_axis
    is_pareto = comparison.view.view == "pareto"
    series = _front(comparison) if is_pareto else _curves(comparison)
    wrapped = [textwrap.wrap(name, _KEY_CHARACTERS) for _, _, name in series]
    page = new_page(10.2, max(_PLOT_HEIGHT + 0.1, _KEY_LINE * sum(map(len, wrapped))))
    axes = page.axes(0.8, -0.3, _PLOT_WIDTH, _PLOT_HEIGHT)
    set_axis(axes, "x", comparison.x_axis)
    set_axis(axes, "y", comparison.axis)
    axes.set(xlabel=plain(comparison.x_axis.title), ylabel=comparison.axis.title)
    for points, style, _ in series:
        axes.plot(*zip(*points, strict=True), **style)
    if is_pareto:
        _draw_the_rest(axes, comparison, [points[0] for points, _, _ in series])

    top = -0.25
    for number, ((_, style, _), lines) in enumerate(zip(series, wrapped, strict=True), 1):
        if is_pareto:
            page.write(_KEY_LEFT + 0.42, top, str(number), size=7, weight="bold", ha="right")
        else:
            (left, y), (right, _) = page.place(_KEY_LEFT, top), page.place(_KEY_LEFT + 0.42, top)
            page.figure.add_artist(Line2D([left, (left + right) / 2, right], [y] * 3, markevery=[1], **style))
        for line in lines:
            page.write(_KEY_LEFT + 0.5, top, line, size=6.5)
            top += _KEY_LINE
    return page


def curve_style(number: int, hollow: bool) -> dict[str, Any]:
    """Past the last pair of marker and dashes, the marker's size tells them apart."""
    colour, dashes = PALETTE[number % len(PALETTE)], _DASHES[number % len(_DASHES)]
    return {
        "color": colour,
        "marker": _MARKERS[number % len(_MARKERS)],
        "linestyle": (0, dashes) if dashes else "-",
        "linewidth": 1.2,
        "markersize": 5 + 2 * (number // _MAX_CURVES),
        "markerfacecolor": "white" if hollow else colour,
        "markeredgecolor": "black",
        "markeredgewidth": 0.4,
    }


def _is_hollow(row: Row, basis: Basis) -> bool:
    return basis is Basis.PUBLISHED or bool(row.marks)


def _named(rows: list[Row], comparison: Comparison, place: int) -> str:
    """Of a point, or of a curve, along which the status can change with the key size."""
    first, by_status = rows[0], grouped(rows, lambda row: row.status)
    text = row_label(first if len(by_status) == 1 else first.model_copy(update={"status": "sound"}))
    if len(comparison.columns) > 1:
        text += f", {comparison.columns[place].basis_text or comparison.columns[place].basis}"
    if len(by_status) > 1:
        spans = (
            f"{status} at {', '.join(row.x.text for row in own if row.x)}"
            for status, own in by_status.items()
            if status != "sound"
        )
        text += f": {'; '.join(spans)}"
    return text


def _curves(comparison: Comparison) -> list[tuple[list[Point], dict[str, Any], str]]:
    curves: list[tuple[list[Point], dict[str, Any], str]] = []
    for rows in grouped(comparison.rows, lambda row: (row.title, row.detail, *row.marks)).values():
        for place, column in enumerate(comparison.columns):
            figures = [(row.x, next(iter(row.entries[place].figures), None)) for row in rows]
            if points := [(x.value, figure.value) for x, figure in figures if x and figure]:
                style = curve_style(len(curves), _is_hollow(rows[0], column.basis))
                curves.append((points, style, _named(rows, comparison, place)))
    return curves


def _points(comparison: Comparison, on_front: bool) -> Iterator[tuple[Point, Row, int]]:
    """With each one's row and column."""
    for place in range(len(comparison.columns)):
        for row in comparison.rows:
            entry = row.entries[place]
            if (
                bool(entry.front) == on_front
                and entry.figures
                and (y := entry.figures[0])
                and (x := entry.figures[1])
            ):
                yield (x.value, y.value), row, place


def _front(comparison: Comparison) -> list[tuple[list[Point], dict[str, Any], str]]:
    """From left to right."""
    front = []
    for point, row, place in sorted(_points(comparison, on_front=True), key=lambda one: (one[2], one[0])):
        style = curve_style(0, _is_hollow(row, comparison.columns[place].basis)) | {"zorder": 3}
        front.append(
            ([point], style | {"marker": _MARKERS[place % len(_MARKERS)]}, _named([row], comparison, place))
        )
    return front


def _draw_the_rest(axes: Axes, comparison: Comparison, named: Sequence[Point]) -> None:
    """The points behind the front, the front's line, and the numbers of its points."""
    behind = [point for point, _, _ in _points(comparison, on_front=False)]
    if behind:
        axes.plot(*zip(*behind, strict=True), ls="", marker="o", ms=3, color="#adb5bd", mew=0)
    taken = [*behind, *named]
    for own in grouped(_points(comparison, on_front=True), lambda one: one[2]).values():
        corners = sorted(point for point, _, _ in own)
        axes.step(*zip(*corners, strict=True), where="post", color=QUIET, lw=0.8, zorder=1)

    def on_paper(point: Point) -> Point:
        x, y = axes.transData.transform(point) * 72 / axes.figure.dpi
        return float(x), float(y)

    # Nothing lies on the better side of a front, so the numbers go there.
    upwards = comparison.view.metric == "throughput"
    offsets = number_offsets(
        [on_paper(point) for point in named], [on_paper(point) for point in taken], upwards
    )
    leader = {"arrowstyle": "-", "lw": 0.4, "color": QUIET, "shrinkA": 0, "shrinkB": 2}
    for number, (point, offset) in enumerate(zip(named, offsets, strict=True), 1):
        style: dict[str, Any] = {"size": 7, "weight": "bold", "ha": "center", "va": "center"}
        axes.annotate(str(number), point, offset, textcoords="offset points", arrowprops=leader, **style)


def number_offsets(named: Sequence[Point], obstacles: Sequence[Point], upwards: bool) -> list[Point]:
    """For each point, the nearest place where its number covers no point and no other number."""
    taken, offsets = list(obstacles), []
    angles = [math.radians(degrees * (-1 if upwards else 1)) for degrees in (225, 205, 245, 190, 260)]
    tried = [
        (distance * math.cos(angle), distance * math.sin(angle))
        for distance in _DISTANCES
        for angle in angles
    ]
    for x, y in named:
        room = [min(math.dist((x + dx, y + dy), other) for other in taken) for dx, dy in tried]
        dx, dy = tried[max(range(len(tried)), key=lambda at: min(room[at], _CLEARANCE))]
        offsets.append((dx, dy))
        taken.append((x + dx, y + dy))
    return offsets
