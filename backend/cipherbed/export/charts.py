"""For slides and papers: SVG, PNG and PDF, on white."""

import io
import math
import threading
import warnings
from typing import Any, Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from cipherbed.compare.comparison import Comparison, Entry
from cipherbed.compare.labels import PALETTE
from cipherbed.export.page import QUIET, NewPage, Page, row_label, set_axis
from cipherbed.export.plots import plot
from cipherbed.export.report import Report, plain, remarks, require_drawable, run_list
from cipherbed_agent.contract import Basis

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "cipherbed",
    "hatch.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#adb5bd",
    "axes.axisbelow": True,
    "grid.color": "#e9ecef",
}
_HATCHES = {Basis.SIMULATED: "////", Basis.MODELLED: "...."}

# In inches.
_ROW, _CHARACTER, _PANEL = 0.2, 0.062, 2.3

_drawing = threading.Lock()
"""Matplotlib's settings and fonts are shared by all threads."""


def _text(entry: Entry) -> str:
    figure = entry.figures[0] if entry.figures else None
    return plain(" ".join(filter(None, [figure.text, entry.label] if figure else [entry.gap])))


def _fill(basis: Basis, colour: str) -> dict[str, Any]:
    if basis is Basis.PUBLISHED:
        return {"facecolor": "none", "edgecolor": colour}
    return {"facecolor": colour, "edgecolor": "white", "hatch": _HATCHES.get(basis), "linewidth": 0}


def _matrix(comparison: Comparison, new_sheet: NewPage) -> Page:
    rows, heat = comparison.rows, comparison.view.view == "heat"
    left = _CHARACTER * max(len(row_label(row)) for row in rows) + 0.15
    room = _CHARACTER * max(len(_text(entry)) for row in rows for entry in row.entries) + 0.15
    panel = max(1.7, room) if heat else max(_PANEL, room + 1.4, (8 - left) / len(comparison.columns))
    height = _ROW * len(rows)
    sheet = new_sheet(left + panel * len(comparison.columns), height + 0.25)
    for at, row in enumerate(rows):
        sheet.write(0, (at + 0.5) * _ROW, row_label(row))
    for place, column in enumerate(comparison.columns):
        start = left + place * panel
        sheet.write(start, -0.28, f"{column.title} ({column.basis_text or column.basis})", weight="bold")
        sheet.write(start, -0.13, (column.setting or column.detail)[: int(panel * 19)], size=6.5, color=QUIET)
        axes = sheet.axes(start, 0, panel - (0.05 if heat else room), height)
        axes.set(ylim=(len(rows) - 0.5, -0.5), yticks=[])
        (_heat if heat else _bars)(axes, comparison, place)
    if parts := [Patch(color=m.colour, label=plain(m.title)) for m in comparison.measures if m.colour]:
        sheet.figure.legend(handles=parts, loc="upper right", ncols=len(parts), frameon=False)
    return sheet


def _bars(axes: Axes, comparison: Comparison, place: int) -> None:
    low, basis = comparison.axis.low, comparison.columns[place].basis
    set_axis(axes, "x", comparison.axis)
    axes.tick_params(labelsize=6.5, colors=QUIET)
    for at, row in enumerate(comparison.rows):
        entry, end = row.entries[place], low
        figures = zip(entry.figures, comparison.measures, strict=False)
        parts = [(figure.value, measure.colour) for figure, measure in figures if figure and measure.colour]
        if not parts and entry.figures and entry.figures[0]:
            parts = [(max(0, entry.figures[0].value - low), row.colour)]
        for length, colour in parts:
            axes.add_artist(Rectangle((end, at - 0.35), length, 0.7, **_fill(basis, colour)))
            end += length
        style: dict[str, Any] = {} if parts else {"color": QUIET, "style": "italic"}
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
        style: dict[str, Any] = {} if entry.figures else {"color": QUIET, "style": "italic"}
        axes.text(0.96, at, _text(entry), ha="right", va="center", **style)


def _histograms(comparison: Comparison, new_sheet: NewPage) -> Page:
    panels = [
        (row, column, entry.bins)
        for row in comparison.rows
        for column, entry in zip(comparison.columns, row.entries, strict=True)
        if entry.bins
    ]
    sheet = new_sheet(10.2, 1.5 * math.ceil(len(panels) / 3))
    for at, (row, column, bins) in enumerate(panels):
        left, top = 3.4 * (at % 3), 1.5 * (at // 3)
        sheet.write(left, top - 0.12, row_label(row)[:72], size=6.5)
        axes = sheet.axes(left + 0.3, top, 2.7, 1)
        axes.bar(range(len(bins)), [one.count for one in bins], 0.9, **_fill(column.basis, row.colour))
        ends = sorted({0, len(bins) - 1})
        axes.set_xticks(ends, [bins[end].text for end in ends])
        axes.set(yticks=[0, max(one.count for one in bins)], xlim=(-2, len(bins) + 1))
        axes.tick_params(labelsize=6.5, colors=QUIET)
    return sheet


def _without_memory_columns(comparison: Comparison) -> Comparison:
    """They would not share the scale of the others."""
    kept = [at for at, column in enumerate(comparison.columns) if not column.memory]
    rows = [row.model_copy(update={"entries": [row.entries[at] for at in kept]}) for row in comparison.rows]
    return comparison.model_copy(update={"rows": rows, "columns": [comparison.columns[at] for at in kept]})


def draw(report: Report, url: str, extension: Literal["svg", "png", "pdf"]) -> bytes:
    """The table is drawn as bars."""
    comparison = _without_memory_columns(report.comparison)
    require_drawable(report)
    notes = list(remarks(report, url))
    if comparison.view.view == "heat":
        notes.insert(1, "The shade goes from each board's best, light, to its worst, on a log scale.")
    make = plot if comparison.x_axis else _histograms if comparison.view.view == "histogram" else _matrix
    metadata = {
        "Title": plain(comparison.title),
        "Subject" if extension == "pdf" else "Description": "\n".join(map(plain, [*notes, run_list(report)])),
    }
    file = io.BytesIO()
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        sheet = make(comparison, lambda width, height: Page(comparison.title, notes, width, height))
        dates: dict[str, Any] = {
            "svg": {"Date": report.made_at.isoformat()},
            "pdf": {"CreationDate": report.made_at},
        }
        # A tall picture gets fewer dots, to stay within some 20 megapixels.
        dots = min(200, math.sqrt(20e6 / (sheet.width * sheet.height)))
        sheet.figure.savefig(file, format=extension, dpi=dots, metadata=metadata | dates.get(extension, {}))
    return file.getvalue()
