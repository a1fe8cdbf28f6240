"""LaTeX tables that fit the page of an `article`, or of a narrower class such as LNCS.

Widths are estimated from above for Computer Modern at 8 pt. Text that is too wide is wrapped, and columns
that do not fit go on in another table.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from cipherbed.export.report import Report, board_of, plain, remarks, run_list
from cipherbed.export.tables import Block, Table, table_of

# In points.
_PAGE_WIDTH, _GAP, _MIN_NAMES_WIDTH, _MAX_WORD, _MAX_FIELD = 340.0, 6.0, 125.0, 48.0, 62.0
_MAX_LINES_ON_A_PAGE = 46
_WIDTHS = {
    " .,:;!'il": 2.9,
    "()[]fjtrs-I": 3.5,
    "0123456789/cez": 4.3,
    "abdghknopquvxy_": 4.8,
    "w": 6.2,
    "m": 7.1,
}
_CHARACTER_WIDTHS = {character: width for group, width in _WIDTHS.items() for character in group}
_CAPITAL_WIDTH, _WIDEST = 6.7, 8.8

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    # After the end of a row, these two would be read as its arguments.
    "[": "{[}",
    "*": "{*}",
    "µ": r"$\mu$",
    "±": r"$\pm$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{ALMOST EQUAL TO}": r"$\approx$",
    "\N{EN DASH}": "--",
}
_LAST_LATIN_1 = "\xff"


def _escaped(text: str) -> str:
    """pdfLaTeX stops at most characters beyond Latin-1, so those are given by their numbers."""
    # TeX would join hyphens into a dash. `plain` leaves no NUL, so that can mark where to part them.
    marked = re.sub("-(?=-)", "-\0", _printable(text))
    return "".join(_ESCAPES.get(character, character) for character in marked).replace("\0", "{}")


def _printable(text: str) -> str:
    return "".join(c if c <= _LAST_LATIN_1 or c in _ESCAPES else f"U+{ord(c):04X} " for c in plain(text))


def _width(text: str) -> float:
    def of(character: str) -> float:
        is_wide = character in "MW%" or not character.isascii()
        return _CHARACTER_WIDTHS.get(character, _WIDEST if is_wide else _CAPITAL_WIDTH)

    return sum(map(of, _printable(text)))


def _wrapped(text: str, width: float) -> list[str]:
    """At spaces if that is enough, then after hyphens, and else anywhere."""
    lines = [""]
    for word in re.findall(r"\S+\s*", plain(text)):
        parts = [word] if _width(word.rstrip()) <= width else re.findall(r"[^-=/]*[-=/]|[^-=/]+", word)
        for piece in (
            piece for part in parts for piece in ([part] if _width(part.rstrip()) <= width else part)
        ):
            if lines[-1] and _width((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def _field(text: str, width: float, side: str, anchor: str = "t") -> str:
    lines = [_escaped(line) for line in _wrapped(text, width)]
    stacked = r" \\ ".join(lines)
    return (
        rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}" if lines[1:] else stacked
    )


@dataclass(frozen=True)
class _Sized:
    block: Block
    widths: list[float]

    @property
    def width(self) -> float:
        """With the gap before it."""
        return sum(self.widths) + _GAP * len(self.widths)


def _sized(block: Block) -> _Sized:
    """A heading is wrapped to its figures, as far as its words allow."""
    widths = []
    for at, heading in enumerate(block.headings):
        words = min(max(map(_width, heading.split()), default=0), _MAX_FIELD)
        figures = (
            _width(row[at])
            for row in block.rows
            if len(row) == len(block.headings) > 1 or row[0][:1].isdigit()
        )
        widths.append(max(words, min(max(figures, default=0), _MAX_FIELD), 20))
    # A gap's words and the board's name span the fields.
    spanning = [word for row in block.rows if len(row) == 1 for word in row[0].split()]
    spanning += [] if block.column.setting else block.board.split()
    needed = min(max(map(_width, spanning), default=0), _MAX_WORD)
    widths[0] += max(0, needed - (sum(widths) + _GAP * (len(widths) - 1)))
    return _Sized(block, widths)


def _parts(blocks: Sequence[_Sized], room: float) -> Iterator[list[_Sized]]:
    """A board's columns stay together, unless they fill more than a table."""
    part: list[_Sized] = []
    for _, group in groupby(blocks, lambda sized: board_of(sized.block.column)):
        own = list(group)
        for some in [own] if sum(one.width for one in own) <= room else [[one] for one in own]:
            starts_board = some[0] is own[0] and len(some) < len(own)
            if part and (starts_board or sum(one.width for one in (*part, *some)) > room):
                yield part
                part = []
            part += some
    yield part


def _name_widths(table: Table, room: float) -> list[float]:
    """Those that need less than an equal share leave the rest to the others."""
    natural = [max(map(_width, texts)) for texts in zip(table.headings, *table.names, strict=True)]
    widths, left = list(natural), room - _GAP * (len(natural) - 1)
    for done, at in enumerate(sorted(range(len(natural)), key=natural.__getitem__)):
        widths[at] = min(natural[at], left / (len(natural) - done))
        left -= widths[at]
    return widths


def _row(fields: Sequence[str]) -> str:
    return " & ".join(fields) + r" \\"


def _head(table: Table, part: Sequence[_Sized], name_widths: Sequence[float]) -> list[str]:
    boards, rules, start = [], [], len(table.headings) + 1
    for _, group in groupby(part, lambda sized: board_of(sized.block.column)):
        own = list(group)
        count, width = sum(len(one.widths) for one in own), sum(one.width for one in own) - _GAP
        boards.append(rf"\multicolumn{{{count}}}{{c}}{{{_field(own[0].block.board, width, 'c', 'b')}}}")
        rules.append(rf"\cmidrule(lr){{{start}-{start + count - 1}}}")
        start += count
    headings = [
        _field(text, width, "l", "b") for text, width in zip(table.headings, name_widths, strict=True)
    ]
    for one in part:
        headings += [
            _field(text, width, "r", "b") for text, width in zip(one.block.headings, one.widths, strict=True)
        ]
    return [
        r"\toprule",
        _row([""] * len(table.headings) + boards),
        " ".join(rules),
        _row(headings),
        r"\midrule",
    ]


def _body(table: Table, part: Sequence[_Sized], name_widths: Sequence[float]) -> Iterator[str]:
    """An algorithm is named once for its rows, with some space above it if any has several."""
    titles = [names[0] for names in table.names]
    has_groups = any(one == other for one, other in pairwise(titles))
    for at, names in enumerate(table.names):
        goes_on = at > 0 and titles[at] == titles[at - 1]
        if has_groups and at and not goes_on:
            yield r"\addlinespace[2pt]"
        fields = [_field(text, width, "l") for text, width in zip(names, name_widths, strict=True)]
        fields[0] = "" if goes_on else fields[0]
        for one in part:
            if len(texts := one.block.rows[at]) < len(one.widths):
                gap = _field(texts[0], one.width - _GAP, "r")
                fields.append(rf"\multicolumn{{{len(one.widths)}}}{{r}}{{{gap}}}")
            else:
                fields += [_field(text, width, "r") for text, width in zip(texts, one.widths, strict=True)]
        yield _row(fields)
    yield r"\bottomrule"


def _height(rows: Sequence[str]) -> int:
    """In lines."""
    return sum(1 + max(field.count(r" \\ ") for field in row.split(" & ")) for row in rows if " & " in row)


def _table(table: Table, part: Sequence[_Sized], title: str, notes: str) -> list[str]:
    name_widths = _name_widths(table, _PAGE_WIDTH - sum(one.width for one in part))
    head, body = _head(table, part, name_widths), list(_body(table, part, name_widths))
    shape = f"@{{}}{'l' * len(name_widths)}{'r' * sum(len(one.widths) for one in part)}@{{}}"
    style, caption = (
        rf"\footnotesize\setlength{{\tabcolsep}}{{{_GAP / 2:g}pt}}",
        rf"\caption{{{_escaped(title)}}}",
    )
    note_lines = _wrapped(notes, _PAGE_WIDTH) if notes else []
    # Each line may be broken again, but none has a word that is wider than the page.
    below = (
        [r"\par\smallskip{\footnotesize\raggedright", *map(_escaped, note_lines), r"\par}"] if notes else []
    )
    if (
        _height([*head, *body]) + len(note_lines) + body.count(r"\addlinespace[2pt]") / 4
        > _MAX_LINES_ON_A_PAGE
    ):
        lines = [
            rf"{{{style}\begin{{longtable}}{{{shape}}}",
            caption + r" \\",
            *head,
            r"\endfirsthead",
            *head,
        ]
        return [*lines, r"\endhead", *body, r"\end{longtable}}", *below]
    lines = [r"\begin{table}[htbp]", r"\centering", caption, style, rf"\begin{{tabular}}{{{shape}}}", *head]
    return [*lines, *body, r"\end{tabular}", *below, r"\end{table}"]


def as_latex(report: Report, url: str) -> bytes:
    """It needs booktabs, and longtable if it is longer than a page."""
    table, (*notes, origin) = table_of(report.comparison), remarks(report, url)
    names_width = min(sum(_name_widths(table, _PAGE_WIDTH)) + _GAP * len(table.headings), _MIN_NAMES_WIDTH)
    parts = list(_parts([_sized(block) for block in table.blocks], _PAGE_WIDTH - names_width))
    lines = []
    for number, part in enumerate(parts, 1):
        title = report.comparison.title + (f" (part {number} of {len(parts)})" if parts[1:] else "")
        lines += _table(table, part, title, " ".join(notes) if number == len(parts) else "")
    is_long = any(r"\begin{longtable}" in line for line in lines)
    comments = [
        plain(origin).replace("^", " "),
        r"Needs \usepackage{booktabs,longtable}" if is_long else r"Needs \usepackage{booktabs}",
        run_list(report),
    ]
    return "".join(f"{line}\n" for line in [*(f"% {comment}" for comment in comments), *lines]).encode()
