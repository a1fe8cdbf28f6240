"""What every export is made from."""

import re
from collections.abc import Iterator
from datetime import datetime

from pydantic import Field

from cipherbed.catalog.basis import basis_meaning
from cipherbed.compare.cell import Cell, Provenance
from cipherbed.compare.comparison import Column, Comparison, Row
from cipherbed.compare.grid import grouped
from cipherbed.errors import InputError
from cipherbed_agent.contract import Model

MAX_ENTRIES = 1_500

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")


class Report(Model):
    comparison: Comparison
    cells: dict[str, Cell] = Field(description="Those behind the figures, by their keys")
    runs: dict[int, Provenance]
    made_at: datetime
    version: str = Field(description="Of Cipherbed")


def require_drawable(report: Report) -> None:
    entries = len(report.comparison.rows) * len(report.comparison.columns)
    if not 0 < entries <= MAX_ENTRIES:
        raise InputError(f"A picture shows 1 to {MAX_ENTRIES:,} figures, and this view has {entries:,}.")


def plain(text: str) -> str:
    """On one line, and with no character that XML refuses or that turns the text around."""
    return _CONTROLS.sub(" ", text)


def name_of(row: Row) -> str:
    return f"{row.title} ({', '.join(row.tags)})" if row.tags else row.title


def board_of(column: Column) -> tuple[str, ...]:
    """The same for all columns of one board."""
    return column.title, column.basis_text or column.basis, column.detail, column.id.split(".")[0]


def run_list(report: Report) -> str:
    return f"Runs: {', '.join(map(str, sorted(report.runs)))}"


def remarks(report: Report, url: str) -> Iterator[str]:
    """What must travel with the figures, as sentences."""
    comparison = report.comparison
    yield comparison.about
    yield from comparison.findings
    if comparison.shown < comparison.total:
        yield f"The first {comparison.shown:,} of {comparison.total:,} are shown."
    for places in grouped(
        range(len(comparison.columns)), lambda at: board_of(comparison.columns[at])
    ).values():
        column, keys = (
            comparison.columns[places[0]],
            {row.entries[at].cell for row in comparison.rows for at in places},
        )
        own = [report.cells[key] for key in keys if key in report.cells]
        compilers = sorted({cell.built_with for cell in own if cell.built_with})
        built = "".join(f"; {compiler}" for compiler in compilers)
        meaning = basis_meaning(column.basis, column.board)
        yield f"{column.title}: {column.detail}; {column.basis} ({meaning}){built}."
    yield from comparison.notes
    yield from (f"{warning.title}. {warning.text}" for warning in comparison.warnings)
    yield f"Cipherbed {report.version}, {report.made_at:%Y-%m-%d %H:%M} UTC, {url}"
