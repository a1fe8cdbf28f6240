"""A stored report keeps its figures, but its security statuses are today's."""

from cipherbed import units
from cipherbed.compare.comparison import Row
from cipherbed.compare.labels import security_fields
from cipherbed.export.report import Report


def reassessed(report: Report) -> Report:
    comparison = report.comparison

    def today(row: Row) -> Row:
        cells = (report.cells[entry.cell] for entry in row.entries if entry.cell in report.cells)
        cell = next(cells, None)
        return row.model_copy(update=security_fields(cell)) if cell else row

    rows = [today(row) for row in comparison.rows]
    changes = {
        f"{_name(new)} is {new.status}": None
        for old, new in zip(comparison.rows, rows, strict=True)
        if old.status != new.status
    }
    # A headline is stored as text, with the statuses of its day.
    findings = comparison.findings
    if findings and changes:
        findings = [
            *findings,
            f"Since this was frozen, statuses changed: {units.some([*changes], len(changes))}.",
        ]
    return report.model_copy(
        update={"comparison": comparison.model_copy(update={"rows": rows, "findings": findings})}
    )


def _name(row: Row) -> str:
    return f"{row.title} ({', '.join(filter(None, [row.detail, row.x.text if row.x else None]))})"
