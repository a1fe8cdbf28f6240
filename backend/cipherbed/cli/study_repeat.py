"""An artifact's repetition on a terminal."""

from collections import Counter

from rich.text import Text

from cipherbed import units
from cipherbed.cli.terminal import console
from cipherbed.gate.formats import one_line
from cipherbed.studies.artifact.figures import OUTCOME
from cipherbed.studies.artifact.repeat import RepeatedFigure, Repetition, Verdict

_STYLES: dict[Verdict, str] = {
    "same": "green",
    "wall-clock": "cyan",
    "differs": "red",
    "not-repeated": "yellow",
}
_ENDINGS: dict[Verdict, str] = {
    "same": "Every figure is the same.",
    "wall-clock": "Every figure is the same, apart from times from a wall clock.",
    "differs": "The repetition differs from the artifact.",
    "not-repeated": "Some figures were not repeated.",
}
_WIDTH = max(map(len, _STYLES)) + 2


def print_repetition(repetition: Repetition, boards_left_out: list[str]) -> None:
    """The artifact's text is a stranger's, so control characters are taken out of it."""
    output = console()

    def line(verdict: Verdict | None, text: str) -> None:
        mark = (verdict or "").replace("-", " ").ljust(_WIDTH)
        output.print(
            Text.assemble((mark, _STYLES[verdict] if verdict else ""), one_line(text)), soft_wrap=True
        )

    for run in repetition.runs:
        outcome = next(figure.here for figure in run.figures if figure.name == OUTCOME)
        line(
            run.verdict, f"{run.name}: {outcome or 'no result'}, {units.counted(len(run.figures), 'figure')}"
        )
        for figure in run.figures:
            if figure.verdict in ("differs", "wall-clock"):
                line(None, _change(figure))
        for reason in run.reasons:
            line(None, f"Why: {reason}")
    for kind, parts in (("Comparison", repetition.comparisons), ("Conclusion", repetition.conclusions)):
        for part in parts:
            line(part.verdict, f"{kind}: {part.name}" + (f" ({part.reason})" if part.reason else ""))
    for name in repetition.changed_files:
        line("differs", f"{name} was changed or removed after the export")

    notes = [
        f"{name} is {ours} here, and {theirs} in the artifact."
        for name, (theirs, ours) in repetition.other_tools.items()
    ]
    if repetition.new_runs:
        notes.append(f"The artifact has no result for: {units.some(repetition.new_runs)}.")
    if boards_left_out:
        notes.append(f"The runs on {', '.join(boards_left_out)} were left out, and are not judged.")
    counts = Counter(figure.verdict for run in repetition.runs for figure in run.figures)
    words = {"differs": "different", "wall-clock": "from a wall clock", "not-repeated": "not repeated"}
    totals = ", ".join(f"{counts[one]:,} {words.get(one, one)}" for one in _STYLES if counts[one])
    output.print()
    for note in (*notes, f"Figures: {totals or 'none'}."):
        output.print(one_line(note), soft_wrap=True)
    output.print(_ENDINGS[repetition.verdict], style=f"bold {_STYLES[repetition.verdict]}")


def _change(figure: RepeatedFigure) -> str:
    def text(value: float | str | None) -> str:
        if value is None or isinstance(value, str):
            return value or "none"
        return units.seconds(value) if figure.unit == "s" else f"{value:,.0f} {figure.unit}"

    old, new = figure.artifact, figure.here
    known = isinstance(old, int | float) and isinstance(new, int | float)
    share = f" ({float(new or 0) / float(old) - 1:+.1%})" if known and old else ""
    return f"{figure.name}: {text(new)} here{share}, {text(old)} in the artifact"
