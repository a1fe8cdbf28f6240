"""Find each run's counterpart in the baseline.

A benchmark may have several runs: code that takes its message in one call has a run for each long length.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from cipherbed.catalog.library import load_catalog
from cipherbed.gate.figures import Benchmark

Pair = tuple[Benchmark | None, Benchmark | None]
"""The baseline's run and the job's."""


def by_name(runs: Iterable[Benchmark]) -> dict[str, list[Benchmark]]:
    found = defaultdict(list)
    for run in runs:
        found[run.name].append(run)
    return dict(found)


def new_algorithm_names(runs: Iterable[Benchmark]) -> set[str]:
    """Of the algorithms that are not the catalogue's. A job has at most one."""
    return {run.algorithm for run in runs} - load_catalog().algorithms.keys()


def renamed(runs: Sequence[Benchmark], names: set[str]) -> Sequence[Benchmark]:
    """A new algorithm may be named after its folder or archive, and is the same one under any name."""
    old = new_algorithm_names(runs)
    if len(old) != 1 or len(names) != 1:
        return runs
    (name,) = names
    return [run.model_copy(update={"algorithm": name}) if run.algorithm in old else run for run in runs]


def overlap(runs: Sequence[Benchmark]) -> bool:
    """Whether two different runs of a benchmark measured the same thing."""
    return any(a != b and a.tasks & b.tasks for a, b in combinations(runs, 2))


def pair_runs(old: Sequence[Benchmark], new: Sequence[Benchmark]) -> list[Pair]:
    """For one benchmark: the job's runs in their order, and then those that only the baseline has."""
    left = [run for place, run in enumerate(old) if not run.passed or run not in old[:place]]
    found: dict[int, Benchmark] = {}
    # A run that gave no figures does not say which lengths it had, so it takes what the others leave.
    tests: list[Callable[[Benchmark, Benchmark], bool]] = [
        lambda before, now: bool(now.tasks) and before.tasks == now.tasks,
        lambda before, now: bool(before.tasks & now.tasks),
        lambda before, now: before.passed and not now.passed,
        lambda before, now: True,
    ]
    for matches in tests:
        for place, run in enumerate(new):
            match = next((before for before in left if matches(before, run)), None)
            if match and place not in found:
                found[place] = match
                left.remove(match)
    return [*((found.get(place), run) for place, run in enumerate(new)), *((run, None) for run in left)]
