"""Each figure of a project over its commits, with the steps marked."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from cipherbed.bench.result import NO_VERDICT
from cipherbed.gate.change import compare
from cipherbed.gate.figures import Benchmark, Figure, Metric
from cipherbed.gate.matching import new_algorithm_names, renamed
from cipherbed.sources.source import UNNAMED
from cipherbed.units import counted, words
from cipherbed_agent.contract import Basis, Model, Outcome

Step = Literal["regressed", "improved", "compiler-changed", "unattributed"]


class Point(Model):
    commit: int = Field(description="Its place in `commits`")
    run: int
    value: int | float | None = Field(description="None if the run failed")
    outcome: Outcome
    step: Step | None = Field(
        description="From the figure before; noise is no step. `unattributed` if hidden commits lie between"
    )
    detail: str


class Series(Model):
    benchmark: str
    task: str
    metric: Metric
    basis: Basis | None
    cpu: str | None = Field(description="None for memory, which does not depend on it")
    clock_hz: int | None
    unverified: bool = Field(description="Its newest figure is")
    points: list[Point]


Commits = Sequence[Sequence[tuple[int, Benchmark]]]


def series_of(commits: Commits, hidden_before: Sequence[int] = ()) -> list[Series]:
    """From each commit's runs with their ids, both oldest first. A commit's newest figure counts.

    `hidden_before` has, for each commit, how many were left out just before it.
    """
    commits = _under_one_name(commits)
    split = _split_benchmarks(commits)
    lines: dict[tuple[object, ...], dict[int, tuple[int, Figure]]] = {}
    failures: dict[str, dict[int, tuple[int, Benchmark]]] = {}
    for place, runs in enumerate(commits):
        for run_id, run in runs:
            name = run.name
            if run.outcome not in (None, Outcome.PASSED, *NO_VERDICT):
                failures.setdefault(name, {})[place] = run_id, run
            for (task, metric), figure in run.figures().items():
                processor = (run.cpu, run.clock_hz) if figure.timed else None
                label = task or (run.lengths if name in split else "")
                lines.setdefault((name, label, metric, run.basis, processor), {})[place] = run_id, figure
    found = [
        _series(str(task), line, failures.get(str(name), {}), hidden_before)
        for (name, task, *_), line in lines.items()
    ]
    return sorted(found, key=lambda one: (one.benchmark, one.basis or "", one.metric in ("ram", "flash")))


def _under_one_name(commits: Commits) -> Commits:
    """Older jobs may have named an unnamed algorithm after the folder of their clone. Its lines go on."""
    runs = [[run for _, run in commit] for commit in commits]
    names = [new_algorithm_names(own) for own in runs]
    if {UNNAMED} not in names or any(len(own) > 1 for own in names):
        return commits
    first = names.index({UNNAMED})
    older = [
        list(zip((run_id for run_id, _ in commit), renamed(own, {UNNAMED}), strict=True))
        for commit, own in zip(commits[:first], runs, strict=False)
    ]
    return [*older, *commits[first:]]


def _split_benchmarks(commits: Commits) -> set[str]:
    """Those with several runs in a commit, each of other lengths and with memory of its own."""
    lengths = defaultdict(set)
    for place, runs in enumerate(commits):
        for _, run in runs:
            if run.passed:
                lengths[run.name, place].add(run.lengths)
    return {name for (name, _), found in lengths.items() if len(found) > 1}


def _series(
    task: str,
    line: dict[int, tuple[int, Figure]],
    failures: dict[int, tuple[int, Benchmark]],
    hidden_before: Sequence[int],
) -> Series:
    last, (_, first) = next(iter(line.items()))
    points, before = [], first
    for place, (run_id, figure) in line.items():
        change, detail = compare(before, figure)
        step: Step | None = None if change == "ok" or change == "noise" else change
        hidden, blank = sum(hidden_before[last + 1 : place + 1]), place - last - 1
        if step and (hidden or blank):
            gaps = [f"{counted(hidden, 'commit')} hidden from you"] if hidden else []
            gaps += [f"{counted(blank, 'commit')} without this figure"] if blank else []
            where = f"{words(step)} here, or in the {' and '.join(gaps)} before it"
            step, detail = "unattributed" if hidden else step, "; ".join(filter(None, [where, detail]))
        points.append(
            Point(
                commit=place, run=run_id, value=figure.value, outcome=Outcome.PASSED, step=step, detail=detail
            )
        )
        before, last = figure, place
    points += [
        Point(commit=place, run=run_id, value=None, outcome=run.outcome, step=None, detail=run.reason or "")
        for place, (run_id, run) in failures.items()
        if place not in line and run.outcome and run.basis in (None, first.run.basis)
    ]
    return Series(
        benchmark=first.run.name,
        task=task,
        metric=first.metric,
        basis=first.run.basis,
        cpu=first.run.cpu if first.timed else None,
        clock_hz=first.run.clock_hz if first.timed else None,
        unverified=before.run.unverified,
        points=sorted(points, key=lambda point: point.commit),
    )
