"""A study on a terminal."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from cipherbed.bench.result import NON_FAILURES, RunRecord
from cipherbed.catalog.basis import basis_text
from cipherbed.cli.reporting import outcome_style
from cipherbed.cli.terminal import console, table
from cipherbed.compare.comparison import Comparison
from cipherbed.compare.grid import grouped
from cipherbed.export.tables import table_of
from cipherbed.studies.report import FigurePair, OurFigure, StudyEvidence, StudyReport, StudyTable
from cipherbed.units import words

_ABOUT = "\N{ALMOST EQUAL TO}"
_AT_MOST = "\N{LESS-THAN OR EQUAL TO}"
_MAX_NAMES = 6
_STYLES = {"holds": "green", "does-not-hold": "red", "no-data": "yellow"}


def print_studies(reports: Sequence[StudyReport]) -> None:
    listing = table("name", "title", "paper", "boards", right=("figures", "quick runs", "full runs"))
    for one in reports:
        boards = ", ".join(board.board for board in one.boards)
        counts = [one.published_figures, *(job.runs for job in one.jobs.values())]
        listing.add_row(one.name, one.title, one.cited_as, boards, *(f"{count:,}" for count in counts))
    console().print(listing)


def print_study(
    report: StudyReport, runs: Sequence[RunRecord], comparisons: Sequence[Comparison] = ()
) -> None:
    """The conclusions go last, where a terminal leaves them in view."""
    output = console()
    output.print(report.title, style="bold")
    for text in filter(None, [report.citation, report.summary]):
        output.print(text)
    for note in report.notes:
        output.print(f"- {note}")
    for one in report.tables:
        _print_table(output, one, everything=not (runs or report.our_figures))
    for comparison in comparisons:
        _print_comparison(output, comparison)
    for conclusion in report.conclusions:
        standing = Text(words(conclusion.standing).upper(), _STYLES[conclusion.standing])
        output.print("", Text.assemble(standing, ": ", (conclusion.claim, "bold")), sep="\n")
        if conclusion.note:
            output.print(conclusion.note)
        if conclusion.missing:
            output.print(f"It waits for: {_some(conclusion.missing)}.", style="yellow")
        checks = table("check", "needs", "ours", "with the best", "the paper")
        for check in conclusion.checks:
            checks.add_row(
                check.label, check.needs, *map(_evidence, (check.ours, check.best, check.published))
            )
        output.print(checks)
    output.print()
    for notice in report.notices:
        output.print(notice, style="yellow")
    for run in runs:
        if run.outcome not in NON_FAILURES:
            failure = f"{run.algorithm} {run.implementation} on {run.board}: {run.outcome}: {run.reason}"
            output.print(failure, style=outcome_style(run.outcome))
    if outcomes := Counter(run.outcome for run in runs):
        output.print(f"Runs: {', '.join(f'{count} {outcome}' for outcome, count in outcomes.items())}.")
    facts = [f"{one.board} is {basis_text(one.basis, one.board)}" for one in report.boards if one.basis]
    if report.published_figures:
        beside = f"{report.our_figures:,} of {report.published_figures:,} figures have our result beside them"
        facts.insert(0, beside)
    output.print(f"{'; '.join(facts)}." if facts else "The study has no results yet.")


def _print_comparison(output: Console, comparison: Comparison) -> None:
    """One table for each board, since a terminal is narrow."""
    whole = table_of(comparison)
    for board, blocks in grouped(whole.blocks, lambda block: block.board).items():
        output.print(f"\n{comparison.title}. {board}", style="bold")
        grid = table(*whole.headings)
        for heading in (heading for block in blocks for heading in block.headings):
            grid.add_column(heading, justify="right", overflow="fold")
        for at, names in enumerate(whole.names):
            padded = (zip_longest(block.rows[at], block.headings, fillvalue="") for block in blocks)
            fields = [field for pairs in padded for field, _ in pairs]
            # An implementation for another CPU has no cell on this board.
            if any(
                comparison.rows[at].entries[comparison.columns.index(block.column)].cell for block in blocks
            ):
                grid.add_row(*names, *fields)
        output.print(grid)
    for note in (*comparison.notes, *(f"{one.title}. {one.text}" for one in comparison.warnings)):
        output.print(note, style="dim")


def _some(names: Sequence[str]) -> str:
    more = f", and {len(names) - _MAX_NAMES:,} more" if len(names) > _MAX_NAMES else ""
    return ", ".join(names[:_MAX_NAMES]) + more


def _evidence(evidence: StudyEvidence | None) -> Text:
    if evidence is None:
        return Text()
    working = f" ({evidence.working})" if evidence.working else ""
    failing = ", fails" if evidence.standing == "does-not-hold" else ""
    return Text.assemble((evidence.text + failing, _STYLES[evidence.standing]), working)


def _marked(label: str, marks: Sequence[int]) -> str:
    return label + "".join(f" [{mark}]" for mark in marks)


def _ours(figure: OurFigure) -> str:
    text = (_AT_MOST if figure.partial else "") + (_ABOUT if figure.scaled else "") + figure.text
    return f"{text} ({figure.ratio_text})" if figure.ratio_text else text


def _lines(pair: FigurePair | None) -> list[str]:
    if pair is None:
        return ["", "", ""]
    ours = _ours(pair.ours) if pair.ours else (pair.gap or "").partition(":")[0]
    return [_marked(pair.published_text, pair.marks), ours, _ours(pair.best) if pair.best else ""]


def _print_table(output: Console, one: StudyTable, everything: bool) -> None:
    """Rows that were not run are left out, unless nothing was."""
    rows = [row for row in one.rows if everything or any(pair and not pair.pending for pair in row.figures)]
    output.print(f"\n{one.name}: {one.title}", style="bold")
    grid = table("", "")
    for column in one.columns:
        grid.add_column(
            _marked(f"{column.label}, {column.unit}", column.marks), justify="right", overflow="fold"
        )
    for row in rows:
        lines = zip(*map(_lines, row.figures), strict=True)
        for whose, cells in zip(("paper", "ours", "best"), lines, strict=True):
            if whose == "paper":
                grid.add_row(_marked(row.label, row.marks), whose, *cells)
            elif any(cells) and not everything:
                grid.add_row("", whose, *cells)
    if rows:
        output.print(grid)
        notes = [*one.notes, *(f"[{number}] {text}" for number, text in enumerate(one.footnotes, 1))]
        if any(pair and pair.ours and pair.ours.scaled for row in rows for pair in row.figures):
            notes.append(f"{_ABOUT} Scaled up from a part of the work.")
        shown = [pair for row in rows for pair in row.figures if pair and (pair.ours or pair.best)]
        if missing := list(dict.fromkeys(name for pair in shown for name in pair.missing)):
            notes.append(
                f"Not run, so a best figure, or one with {_AT_MOST}, may still improve: {_some(missing)}."
            )
        for note in notes:
            output.print(note, style="dim")
    if hidden := len(one.rows) - len(rows):
        output.print(f"Rows that were not run: {hidden}.", style="dim")
