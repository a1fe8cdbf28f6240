"""For programs: CSV and JSON, with raw figures and all that is known of each run."""

import csv
import io
import json
import unicodedata

from cipherbed.catalog.basis import model_error
from cipherbed.compare.comparison import Column, Entry, Row
from cipherbed.export.report import Report, plain

_OF_CELL = (
    *("kind", "source", "implementation", "options", "key_bits", "operation", "workload", "cpu", "clock_hz"),
    *("check", "unverified", "scaled", "cycles", "seconds", "samples", "timing", "ram_bytes", "stack_bytes"),
    *("flash_bytes", "language", "compiler", "run_id", "finished_at", "citation"),
)
_OF_RUN = ("flags", "source_digest", "image_digest", "seed", "lab", "unit")
_OF_ROW = ("algorithm", "name", "detail", "status", "board", "basis", "outcome", "reason")
_AFTER = (
    "security_bits",
    "authenticated",
    "not_run",
    "missing_runs",
    "leaks",
    "limits",
    "wire_bytes",
    "mean_seconds",
    "max_seconds",
    "model_error",
)


def _field(value: object) -> object:
    if isinstance(value, dict):
        value = " ".join(f"{name}={setting}" for name, setting in value.items())
    elif isinstance(value, list):
        value = " ".join(map(str, value))
    elif isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = plain(value)
    # A spreadsheet would run it as a formula.
    risky = unicodedata.normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if risky else text


def _record(report: Report, row: Row, column: Column, entry: Entry) -> list[object]:
    cell = report.cells.get(entry.cell or "")
    run = report.runs.get(cell.run_id or 0) if cell else None
    blanks = [None for _ in report.comparison.measures]
    figures = [figure.value if figure else None for figure in entry.figures] or blanks
    bins = [f"{one.text}:{one.count}" for one in entry.bins or []]
    extra: dict[str, list[object]] = {"pareto": [entry.front], "histogram": [bins]}
    return [
        *(row.algorithm, row.title, f"{row.detail}, {row.x.text}" if row.x else row.detail, row.status),
        *(column.board, column.basis, entry.outcome, entry.reason or entry.gap),
        *figures,
        *extra.get(report.comparison.view.view, []),
        *(getattr(cell, name, None) for name in _OF_CELL),
        *(getattr(run, name, None) for name in _OF_RUN),
        *(row.security_bits, row.authenticated, entry.not_run, len(report.comparison.missing)),
        *((cell.leak_kinds or cell.leak_state, "; ".join(cell.limits)) if cell else (None, None)),
        *(getattr(cell, name, None) for name in _AFTER[-4:-1]),
        model_error(column.basis, column.board),
    ]


def as_csv(report: Report, url: str) -> bytes:
    """A line for each row on each board, gaps included."""
    comparison = report.comparison
    extra = {"pareto": ["on_front"], "histogram": ["bins"]}.get(comparison.view.view, [])
    measures = [f"{measure.title} [{measure.unit}]" for measure in comparison.measures]
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_MINIMAL)
    writer.writerow(map(_field, [*_OF_ROW, *measures, *extra, *_OF_CELL, *_OF_RUN, *_AFTER]))
    for row in comparison.rows:
        for column, entry in zip(comparison.columns, row.entries, strict=True):
            if not column.memory:  # Every line has the RAM and the flash already.
                writer.writerow(map(_field, _record(report, row, column, entry)))
    return file.getvalue().encode()


def as_json(report: Report, url: str) -> bytes:
    return json.dumps({"url": url} | report.model_dump(mode="json"), indent=1).encode()
