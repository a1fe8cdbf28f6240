"""For papers and pull requests: Markdown and LaTeX."""

import re
from dataclasses import dataclass

from cipherbed.compare.comparison import Entry
from cipherbed.export.report import Report, name_of, plain, remarks, run_list

_MAX_ROWS_ON_A_PAGE = 40
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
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
    "µ": r"\textmu{}",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{ALMOST EQUAL TO}": r"$\approx$",
    "\N{EN DASH}": "--",
}


@dataclass(frozen=True)
class _Table:
    left: list[str]
    boards: list[str]
    each: list[str]
    """The headings under each board."""
    rows: list[list[str]]


def _table(report: Report) -> _Table:
    comparison = report.comparison
    view, axis = comparison.view.view, comparison.x_axis
    along = [axis.title] if axis and view != "pareto" else []
    each = [measure.title for measure in comparison.measures]
    each += {"pareto": ["On the front"], "histogram": ["Samples"]}.get(view, [])
    if any(entry.label for row in comparison.rows for entry in row.entries):
        each.append("Implementation")

    def texts(entry: Entry) -> list[str]:
        if not entry.figures:
            return [entry.gap or "", *[""] * (len(each) - 1)]
        found = [figure.text if figure else "\N{EN DASH}" for figure in entry.figures]
        if entry.front is not None:
            found.append("yes" if entry.front else "no")
        if entry.bins:
            found.append("; ".join(f"{one.text}: {one.count}" for one in entry.bins if one.count))
        return [*found, entry.label] if entry.label else found

    rows = [
        [
            name_of(row),
            row.detail,
            *([row.x.text] if row.x else []),
            *(t for e in row.entries for t in texts(e)),
        ]
        for row in comparison.rows
    ]
    boards = [f"{column.title} ({column.basis_text or column.basis})" for column in comparison.columns]
    return _Table(["Algorithm", "Variant", *along], boards, each, rows)


def _markdown(text: str) -> str:
    # An underscore within a word, as in key_bits, marks nothing up.
    return re.sub(r"[\\`*\[\]<>|&~$@#]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])", r"\\\g<0>", plain(text))


def as_markdown(report: Report, url: str) -> bytes:
    table = _table(report)
    several = len(table.each) > 1
    headings = [f"{board}: {each}" if several else board for board in table.boards for each in table.each]
    lines = [
        f"**{_markdown(report.comparison.title)}**",
        "",
        f"| {' | '.join(map(_markdown, table.left + headings))} |",
        "|" + "---|" * len(table.left) + "--:|" * len(headings),
        *(f"| {' | '.join(map(_markdown, row))} |" for row in table.rows),
        "",
        *(f"- {_markdown(remark)}" for remark in remarks(report, url)),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _latex(text: str) -> str:
    # TeX would join hyphens into a dash. `plain` leaves no NUL, so that can mark where to part them.
    marked = re.sub("-(?=-)", "-\0", plain(text))
    return "".join(_LATEX.get(character, character) for character in marked).replace("\0", "{}")


def as_latex(report: Report, url: str) -> bytes:
    """It needs booktabs, and longtable if it is longer than a page."""
    table = _table(report)
    left, width = len(table.left), len(table.each)
    long = len(table.rows) > _MAX_ROWS_ON_A_PAGE

    def row(fields: list[str]) -> str:
        return " & ".join(fields) + r" \\"

    head = [row([*map(_latex, table.left), *map(_latex, table.boards)])]
    if width > 1:
        starts = range(left + 1, left + 1 + width * len(table.boards), width)
        head = [
            row([""] * left + [rf"\multicolumn{{{width}}}{{c}}{{{_latex(b)}}}" for b in table.boards]),
            " ".join(rf"\cmidrule(lr){{{start}-{start + width - 1}}}" for start in starts),
            row([_latex(heading) for heading in table.left + table.each * len(table.boards)]),
        ]
    head = [r"\toprule", *head, r"\midrule"]
    body = [*(row([_latex(field) for field in fields]) for fields in table.rows), r"\bottomrule"]
    shape = "l" * left + "r" * width * len(table.boards)
    caption = rf"\caption{{{_latex(report.comparison.title)}}}"
    *notes, origin = remarks(report, url)
    below = rf"\par\smallskip{{\footnotesize\raggedright {' '.join(map(_latex, notes))}\par}}"
    if long:
        lines = [rf"{{\small\begin{{longtable}}{{{shape}}}", caption + r" \\", *head, r"\endfirsthead", *head]
        lines += [r"\endhead", *body, r"\end{longtable}}", below]
    else:
        lines = [r"\begin{table}", r"\centering\small", caption, rf"\begin{{tabular}}{{{shape}}}", *head]
        lines += [*body, r"\end{tabular}", below, r"\end{table}"]
    comments = [
        plain(origin).replace("^", " "),
        r"Needs \usepackage{booktabs,longtable}" if long else r"Needs \usepackage{booktabs}",
        run_list(report),
    ]
    return "".join(f"{line}\n" for line in [*(f"% {comment}" for comment in comments), *lines]).encode()
