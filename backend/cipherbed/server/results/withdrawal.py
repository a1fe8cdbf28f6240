"""Take the results of private sources out of a frozen report, with all that was worked out from them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from cipherbed import units
from cipherbed.compare.axes import axis_of
from cipherbed.compare.cell import Cell
from cipherbed.compare.comparison import Comparison, Entry, Row
from cipherbed.compare.labels import DIGEST_SHOWN, source_tag
from cipherbed.compare.metrics import METRICS, Metric
from cipherbed.compare.pivot import RELATIVE
from cipherbed.compare.warnings import caveats
from cipherbed.export.report import Report

TAG = re.compile(f"(?:upload |\\()([0-9a-f]{{{DIGEST_SHOWN}}})")
"""It finds the start of the digest in a `source_tag`."""


def without_runs(report: Report, run_ids: Collection[int]) -> Report:
    """The other figures stay exactly as they were."""
    gone = [cell for cell in report.cells.values() if cell.run_id in run_ids]
    if not gone:
        return report
    cells = {key: cell for key, cell in report.cells.items() if cell.run_id not in run_ids}
    old = _without_ratios(report.comparison)
    tags = {source_tag(cell.source, cell.credit) for cell in gone if cell.source}

    rows, withdrawn = [], 0
    for row in old.rows:
        entries = [
            Entry(figures=[], gap="withdrawn") if entry.cell and entry.cell not in cells else entry
            for entry in row.entries
        ]
        # Two users' uploads of the same files share a row, and one of them may still be published.
        stays = any(entry.cell for entry in entries) or not any(tag in row.detail for tag in tags)
        withdrawn += not stays or entries != row.entries
        if stays:
            rows.append(row.model_copy(update={"entries": entries}))

    used = [at for at in range(len(old.columns)) if any(row.entries[at].cell for row in rows)]
    metric = _metric(old)
    by_column = [_ranked([row.entries[at] for row in rows], metric) for at in used]
    rows = [
        row.model_copy(update={"entries": [entries[number] for entries in by_column]})
        for number, row in enumerate(rows)
    ]
    fewer = min(old.shown, _series(old.rows) - _series(rows))
    names = {cell.name for cell in gone} - {cell.name for cell in cells.values()}
    notice = (
        f"{units.counted(withdrawn, 'row')} withdrawn, because a source was made private or deleted. "
        "The other figures are unchanged. Conclusions drawn from all rows are left out."
    )
    comparison = old.model_copy(
        update={
            "rows": rows,
            "columns": [old.columns[at] for at in used],
            "shown": old.shown - fewer,
            "total": old.total - fewer,
            "findings": [notice],
            "notes": [note for note in old.notes if not any(name in note for name in names)],
            **_derived(old, rows, list(cells.values()), metric),
        }
    )
    runs = {run_id: run for run_id, run in report.runs.items() if run_id not in run_ids}
    return report.model_copy(update={"comparison": comparison, "cells": cells, "runs": runs})


def _without_ratios(comparison: Comparison) -> Comparison:
    """They could be ratios to a row that is gone, and so give its figures away."""
    at = next((at for at, measure in enumerate(comparison.measures) if measure.name == RELATIVE), None)
    if at is None:
        return comparison
    copy = comparison.model_copy(
        deep=True, update={"view": comparison.view.model_copy(update={"relative_to": None})}
    )
    del copy.measures[at]
    for entry in (entry for row in copy.rows for entry in row.entries if entry.figures):
        del entry.figures[at]
    copy.notes[:] = [note for note in copy.notes if not note.startswith("Relative figures")]
    return copy


def _metric(comparison: Comparison) -> Metric:
    metric = METRICS[comparison.view.metric or "cycles"]
    if comparison.view.view == "slowdown":
        return replace(metric, title="Slow-down", unit="ratio", text=units.times, tick=units.times)
    return metric


def _series(rows: Sequence[Row]) -> int:
    """In a plot, the rows with one title and detail are one line."""
    return len({(row.title, row.detail) if row.x else number for number, row in enumerate(rows)})


def _value(entry: Entry, at: int = 0) -> float:
    figure = entry.figures[at]
    return figure.value if figure else 0


def _ranked(column: Sequence[Entry], metric: Metric) -> list[Entry]:
    """With the shades and the Pareto front of these entries alone."""
    shades = [entry.shade for entry in column if entry.shade is not None]
    low, high = min(shades, default=0), max(shades, default=0)
    points = {(_value(e, 1), metric.cost(_value(e))) for e in column if e.front is not None}

    def ranked(entry: Entry) -> Entry:
        changes: dict[str, object] = {}
        if entry.shade is not None:
            changes["shade"] = round((entry.shade - low) / (high - low), 3) if high > low else 0
        if entry.front is not None:
            memory, cost = own = _value(entry, 1), metric.cost(_value(entry))
            changes["front"] = not any(m <= memory and c <= cost for m, c in points - {own})
        return entry.model_copy(update=changes)

    return [ranked(entry) for entry in column]


def _derived(
    old: Comparison, rows: Sequence[Row], cells: Sequence[Cell], metric: Metric
) -> dict[str, object]:
    """The axes and the warnings, which would give away the size and the names of what is gone."""
    view = old.view
    entries = [entry for row in rows for entry in row.entries if entry.figures]
    values = [_value(entry) for entry in entries]
    along = {"length": "bytes", "sweep": view.x}.get(view.view)
    compared = [cell for cell in cells if cell.passed]
    derived: dict[str, object] = {
        "axis": axis_of(metric, values, old.axis.scale, bars=old.x_axis is None),
        "warnings": [
            *(warning for warning in old.warnings if warning.code == "missing-runs"),
            *caveats(compared, view, metric, along),
        ],
    }
    if view.view == "pareto":
        memory = replace(METRICS["flash" if view.x == "flash" else "ram"], tick=units.size)
        derived["x_axis"] = axis_of(memory, [_value(entry, 1) for entry in entries], "log", bars=False)
    return derived
