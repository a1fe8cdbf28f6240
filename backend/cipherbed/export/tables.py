"""A comparison as a table of text, and that in Markdown."""

import re
from dataclasses import dataclass

from cipherbed.compare.comparison import Column, Comparison, Entry
from cipherbed.export.report import Report, board_of, name_of, plain, remarks

_NO_FIGURE = "\N{EN DASH}"


@dataclass(frozen=True)
class Block:
    """The fields of one column of a comparison."""

    column: Column
    headings: list[str]
    rows: list[list[str]]
    """A gap has one field, which stands for all."""

    @property
    def board(self) -> str:
        return f"{self.column.title} ({board_of(self.column)[1]})"


@dataclass(frozen=True)
class Table:
    headings: list[str]
    names: list[list[str]]
    """The fields at the start of each row."""
    blocks: list[Block]


def table_of(comparison: Comparison) -> Table:
    axis = comparison.x_axis
    along = [axis.title] if axis and comparison.view.view != "pareto" else []
    names = [[name_of(row), row.detail, *([row.x.text] if row.x else [])] for row in comparison.rows]
    blocks = [_block(comparison, at) for at in range(len(comparison.columns))]
    return Table(["Algorithm", "Variant", *along], names, blocks)


def _block(comparison: Comparison, at: int) -> Block:
    column, entries = comparison.columns[at], [row.entries[at] for row in comparison.rows]
    headings = [measure.title for measure in comparison.measures]
    headings[0] = column.setting or headings[0]
    headings += {"pareto": ["On the front"], "histogram": ["Samples"]}.get(comparison.view.view, [])
    labels = _labels(comparison, at)
    has_labels = any(labels)

    def texts(entry: Entry, label: str) -> list[str]:
        if not entry.figures:
            return [entry.gap or ""]
        found = [figure.text if figure else _NO_FIGURE for figure in entry.figures]
        if entry.front is not None:
            found.append("yes" if entry.front else "no")
        if entry.bins:
            found.append("; ".join(f"{one.text}: {one.count}" for one in entry.bins if one.count))
        return [*found, label] if has_labels else found

    rows = [texts(entry, label) for entry, label in zip(entries, labels, strict=True)]
    return Block(column, [*headings, *["Implementation"] * has_labels], rows)


def _labels(comparison: Comparison, at: int) -> list[str]:
    """If each row has one implementation in all of a board's columns, only the last column names it."""
    column = comparison.columns[at]
    own = [n for n, other in enumerate(comparison.columns) if board_of(other) == board_of(column)]
    found = [{row.entries[n].label or "" for n in own if row.entries[n].figures} for row in comparison.rows]
    if all(len(labels) <= 1 for labels in found):
        return ["".join(labels) if at == own[-1] else "" for labels in found]
    return [
        entry.label or "" if entry.figures else "" for entry in (row.entries[at] for row in comparison.rows)
    ]


def escape_markdown(text: str) -> str:
    # An underscore within a word, as in key_bits, marks nothing up.
    return re.sub(r"[\\`*\[\]<>|&~$@#]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])", r"\\\g<0>", plain(text))


def as_markdown(report: Report, url: str) -> bytes:
    table = table_of(report.comparison)
    headings = [
        f"{block.board}: {heading}" if len(block.headings) > 1 or block.column.setting else block.board
        for block in table.blocks
        for heading in block.headings
    ]
    rows = [list(names) for names in table.names]
    for block in table.blocks:
        for row, fields in zip(rows, block.rows, strict=True):
            row += fields + [""] * (len(block.headings) - len(fields))
    lines = [
        f"**{escape_markdown(report.comparison.title)}**",
        "",
        f"| {' | '.join(map(escape_markdown, table.headings + headings))} |",
        "|" + "---|" * len(table.headings) + "--:|" * len(headings),
        *(f"| {' | '.join(map(escape_markdown, row))} |" for row in rows),
        "",
        *(f"- {escape_markdown(remark)}" for remark in remarks(report, url)),
    ]
    return "".join(f"{line}\n" for line in lines).encode()
