"""Hold new runs against an artifact's: which figures are the same, and why the others are not."""

from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from pydantic import Field

from cipherbed import units
from cipherbed.bench.result import NO_VERDICT
from cipherbed.compare.grid import grouped
from cipherbed.export.report import Report
from cipherbed.studies.artifact.figures import (
    OUTCOME,
    RunFigure,
    SourceNames,
    figures_of_report,
    figures_of_run,
    run_label,
    task_label,
)
from cipherbed.studies.artifact.format import Artifact, ShownFigure
from cipherbed.studies.artifact.tools import tool_versions
from cipherbed.studies.comparisons import reports_of
from cipherbed.studies.report import StudyReport
from cipherbed.studies.results import StudyRun
from cipherbed_agent.contract import Model

Verdict = Literal["same", "wall-clock", "differs", "not-repeated"]

_WALL_CLOCK = "timed by a wall clock, which never repeats exactly"


class RepeatedFigure(Model):
    name: str
    unit: str
    artifact: float | int | str | None
    here: float | int | str | None
    verdict: Verdict


class RepeatedRun(Model):
    name: str
    verdict: Verdict
    reasons: list[str] = Field(description="Why it is not the same")
    figures: list[RepeatedFigure]


class RepeatedPart(Model):
    """A comparison or a conclusion."""

    name: str
    verdict: Verdict
    reason: str | None = None


class Repetition(Model):
    verdict: Verdict
    runs: list[RepeatedRun]
    new_runs: list[str] = Field(description="Made here, but with no result in the artifact")
    comparisons: list[RepeatedPart]
    conclusions: list[RepeatedPart]
    changed_files: list[str] = Field(description="Edited or removed after the export")
    other_tools: dict[str, tuple[str, str]] = Field(description="The artifact's version, and the one here")

    @property
    def exit_status(self) -> int:
        return {"differs": 1, "not-repeated": 3}.get(self.verdict, 0)


def repetition(
    artifact: Artifact,
    runs: Sequence[StudyRun],
    report: StudyReport,
    boards: Collection[str],
    on_server: bool,
) -> Repetition:
    """`boards` are those that were to be repeated. The artifact's other runs are not judged."""
    index, study = artifact.index, artifact.study
    names = {digest: name for name, digest in index.sources.items()}
    names |= {named.source.digest: named.name for named in study.sources}
    ours = tool_versions(runs, on_server)
    other_tools = {name: (old, ours[name]) for name, old in index.tools.items() if ours.get(name, old) != old}

    saved = [run for run in artifact.results.runs if run.spec.board in boards and _has_result(run)]
    before, after = (grouped(some, lambda run: _identity(run, names)) for some in (saved, runs))
    pairs = [pair for key in before | after for pair in zip_longest(before.get(key, []), after.get(key, []))]
    repeated = [_repeated(old, new, names, other_tools) for old, new in pairs if old]

    partial = {run.spec.board for run in runs if not _has_result(run)} | set(index.boards).difference(boards)
    reports = reports_of(study, runs, index.made_at)
    comparisons = [
        _comparison(name, figures, reports.get(name), names, partial)
        for name, figures in index.comparisons.items()
    ]
    conclusions = list(_conclusions(artifact.results.report, report, bool(partial)))
    changed = artifact.changed_files()
    changed += [
        f"sources/{one.name}" for one in study.sources if index.sources.get(one.name) != one.source.digest
    ]

    verdicts = [run.verdict for run in repeated] or ["not-repeated"]
    differs = changed or any(part.verdict == "differs" for part in (*comparisons, *conclusions))
    return Repetition(
        verdict="differs" if differs else _worst(verdicts),
        runs=repeated,
        new_runs=[run_label(new.spec.variant, new.spec.board, names) for old, new in pairs if not old],
        comparisons=comparisons,
        conclusions=conclusions,
        changed_files=changed,
        other_tools=other_tools,
    )


def _has_result(run: StudyRun) -> bool:
    return run.record.outcome not in (None, *NO_VERDICT)


def _identity(run: StudyRun, names: SourceNames) -> tuple[str, frozenset[str]]:
    tasks = frozenset(task_label(task.operation, task.workload) for task in run.spec.tasks)
    return run_label(run.spec.variant, run.spec.board, names), tasks


def _worst(verdicts: Collection[Verdict]) -> Verdict:
    order: tuple[Verdict, ...] = ("differs", "not-repeated", "wall-clock")
    return next((verdict for verdict in order if verdict in verdicts), "same")


def _repeated(
    old: StudyRun, new: StudyRun | None, names: SourceNames, other_tools: Collection[str]
) -> RepeatedRun:
    name, theirs = run_label(old.spec.variant, old.spec.board, names), figures_of_run(old)
    if new is None or not _has_result(new):
        reason = "the study has no such run here: the library, an installed library or the file differs"
        if new:
            reason = ": ".join(
                filter(None, [units.words(new.record.outcome or "not run"), new.record.reason])
            )
        figures = [_figure(key, one, None, "not-repeated") for key, one in theirs.items()]
        return RepeatedRun(name=name, verdict="not-repeated", reasons=[reason], figures=figures)

    ours = figures_of_run(new)
    figures = [_figure(key, one, ours.get(key), _verdict(one, ours.get(key))) for key, one in theirs.items()]
    verdict = _worst([figure.verdict for figure in figures])
    reasons = [_WALL_CLOCK] if verdict == "wall-clock" else []
    if verdict == "differs":
        reasons = list(_causes(old, new)) or [_unexplained(other_tools)]
        if theirs[OUTCOME] != ours[OUTCOME] and new.record.reason:
            reasons.append(f"here: {new.record.reason}")
    return RepeatedRun(name=name, verdict=verdict, reasons=reasons, figures=figures)


def _verdict(old: RunFigure, new: RunFigure | None) -> Verdict:
    if new is None:
        return "differs"
    if old.wall_clock and new.wall_clock:
        return "wall-clock"
    return "same" if (old.value, old.unit) == (new.value, new.unit) else "differs"


def _figure(name: str, old: RunFigure, new: RunFigure | None, verdict: Verdict) -> RepeatedFigure:
    here = new.value if new and new.unit == old.unit else None
    return RepeatedFigure(name=name, unit=old.unit, artifact=old.value, here=here, verdict=verdict)


def _causes(old: StudyRun, new: StudyRun) -> Iterator[str]:
    """What differs between the two runs, and is known to change figures."""
    first, second = old.record.build, new.record.build
    if first and second:
        if first.compiler != second.compiler:
            yield f"another compiler: {second.compiler} here, {first.compiler} in the artifact"
        if first.flags != second.flags:
            yield f"other compiler flags: {' '.join(sorted(set(first.flags) ^ set(second.flags)))}"
        if first.source_digest != second.source_digest:
            yield (
                "the source was changed" if new.spec.variant.source else "another library: this code differs"
            )
    theirs, ours = (f"{run.record.basis} {run.record.cpu}" for run in (old, new))
    if (theirs, old.record.clock_hz) != (ours, new.record.clock_hz):
        yield f"another board or clock: {ours} here, {theirs} in the artifact"
    if (old.spec.seed, old.spec.samples) != (new.spec.seed, new.spec.samples):
        yield "other inputs: the seed or the number of samples differs"


def _unexplained(other_tools: Collection[str]) -> str:
    suspects = f"These tools differ: {', '.join(other_tools)}" if other_tools else "No recorded tool differs"
    return f"unknown: the code, compiler, board and inputs are the same. {suspects}"


def _comparison(
    name: str,
    theirs: Sequence[ShownFigure],
    report: Report | None,
    names: SourceNames,
    partial: Collection[str],
) -> RepeatedPart:
    """`partial` are the boards that lack some of their runs."""
    if lacking := sorted({figure.board for figure in theirs if figure.board in partial}):
        return RepeatedPart(
            name=name, verdict="not-repeated", reason=f"it needs every run on {', '.join(lacking)}"
        )
    before, after = _exact(theirs), _exact(list(figures_of_report(report, names)) if report else [])
    cells = before | after
    if other := [cell for cell in cells if before.get(cell) != after.get(cell)]:
        reason = f"{len(other):,} of {units.counted(len(cells), 'cell')}, such as {other[0]}"
        return RepeatedPart(name=name, verdict="differs", reason=reason)
    if any(figure.values is None for figure in theirs):
        return RepeatedPart(
            name=name, verdict="wall-clock", reason="its cells from a wall clock are not judged"
        )
    return RepeatedPart(name=name, verdict="same")


def _exact(figures: Sequence[ShownFigure]) -> dict[str, object]:
    by_cell = grouped((figure for figure in figures if figure.values is not None), lambda figure: figure.cell)
    return {cell: [figure.values for figure in own] for cell, own in by_cell.items()}


def _conclusions(old: StudyReport, new: StudyReport, partial: bool) -> Iterator[RepeatedPart]:
    standings = grouped(new.conclusions, lambda conclusion: conclusion.claim)
    for claim, own in grouped(old.conclusions, lambda conclusion: conclusion.claim).items():
        theirs, ours = (
            ", ".join(units.words(one.standing) for one in some) for some in (own, standings[claim])
        )
        if theirs == ours:
            yield RepeatedPart(name=claim, verdict="same", reason=ours)
        else:
            undecided = partial and any(one.standing == "no-data" for one in standings[claim])
            reason = f"{ours or 'not in the study'} here, {theirs} in the artifact"
            yield RepeatedPart(name=claim, verdict="not-repeated" if undecided else "differs", reason=reason)
