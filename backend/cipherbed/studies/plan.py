"""A study's runs, and which of them measure a given cell."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cipherbed.bench.estimate import estimate
from cipherbed.bench.matrix import expand, find_boards
from cipherbed.bench.request import AAD, SCALED, RunSpec, Task
from cipherbed.catalog.external_libraries import missing_library
from cipherbed.catalog.library import find_board, load_catalog
from cipherbed.catalog.manifest import REFERENCE, OptionValue
from cipherbed.catalog.names import fold, listed, pick, unknown
from cipherbed.catalog.variant import Variant
from cipherbed.errors import InputError
from cipherbed.studies.format import BEST, Job, Metric, Place, Size, StudyFile
from cipherbed.studies.sources import StudySources

MAX_MEASUREMENTS = 2_500
MEMORY: tuple[Metric, ...] = ("ram", "flash", "context")


@dataclass(frozen=True)
class Candidate:
    variant: Variant
    task: Task
    size: Size
    """Of the smaller job that measures it."""


@dataclass(frozen=True)
class Target:
    """Where our figure for a published one comes from."""

    board: str
    metric: Metric
    like: Sequence[Candidate]
    """Those that are like the paper's. There are several where a choice is left to `best`."""
    others: Sequence[Candidate]
    """Every implementation of the same work, if the best is to be shown too."""


def unscaled(task: Task) -> tuple[str, frozenset[tuple[str, OptionValue]]]:
    """A figure that was scaled up stands in for the whole one."""
    return task.operation, frozenset(item for item in task.workload.items() if item[0] != SCALED)


def _same(first: object, second: object) -> bool:
    return first == second or fold(str(first)) == fold(str(second))


class Plan:
    def __init__(self, file: StudyFile, sources: StudySources) -> None:
        self._sources = sources
        self._stand_ins = file.stand_ins
        self._stood_in: dict[tuple[str, str], str] = {}
        quick, full = self._expand("quick", file.quick), self._expand("full", file.full)
        self.runs: dict[Size, list[RunSpec]] = {"quick": quick, "full": _not_repeated(quick, full) + full}
        self._candidates: dict[tuple[str, str | None, str], dict[int | None, list[Candidate]]] = {}
        sizes: tuple[tuple[Size, list[RunSpec]], ...] = (("quick", quick), ("full", full))
        for size, specs in sizes:
            for spec in specs:
                by_key = self._candidates.setdefault(
                    (spec.variant.algorithm, spec.variant.source, spec.board), {}
                )
                by_key.setdefault(spec.variant.key_bits, []).extend(
                    Candidate(spec.variant, task, size) for task in spec.tasks
                )
        used = {sources.name_of(spec.variant) for spec in self.runs["full"] if spec.variant.source}
        if unused := next((one.name for one in sources if one.name not in used), None):
            raise InputError(f"No job runs the source {unused}. Add its name to a job's `algorithms`.")

    def runs_on(self, size: Size, boards: Collection[str]) -> list[RunSpec]:
        """On every board type, if none is named."""
        valid = {spec.board: spec.board for spec in self.runs[size]}
        chosen = {pick("board of this study:", board, valid) for board in boards}
        return [spec for spec in self.runs[size] if not chosen or spec.board in chosen]

    @cached_property
    def seconds(self) -> dict[Size, float]:
        """A rough guess, for emulators."""

        def seconds(spec: RunSpec) -> float:
            own = self._sources.of(spec.variant)
            return estimate(spec, real=False, source=own.source if own else None).seconds

        return {size: sum(map(seconds, specs)) for size, specs in self.runs.items()}

    @property
    def notices(self) -> list[str]:
        return [
            f"`{name}` is not installed for {board}, so `{other}` is used, which is less like the paper."
            for (name, board), other in self._stood_in.items()
        ]

    def _expand(self, size: Size, jobs: Sequence[Job]) -> list[RunSpec]:
        runs: dict[str, RunSpec] = {}
        measurements = 0
        for number, job in enumerate(jobs, 1):
            try:
                for specs in self._expand_job(job):
                    runs |= {spec.model_dump_json(): spec for spec in specs}
                    measurements += sum(len(spec.tasks) for spec in specs)
            except InputError as error:
                raise InputError(f"{size} #{number}: {error}") from error
            if measurements > MAX_MEASUREMENTS:
                raise InputError(f"The {size} jobs have more than {MAX_MEASUREMENTS:,} measurements.")
        return list(runs.values())

    def _expand_job(self, job: Job) -> Iterator[list[RunSpec]]:
        """The library's runs on each board, and then each source's."""
        own = [named for name in job.algorithms if (named := self._sources.find(name))]
        library = [name for name in job.algorithms if not self._sources.find(name)]
        of_sources = {fold(name) for named in own for name in named.source.programs}
        if library:
            if of_sources:
                algorithms = load_catalog().algorithms.values()
                of_sources -= {fold(name) for one in algorithms for name in one.manifest.implementations}
            wanted = [name for name in job.implementations if fold(name) not in of_sources]
            part = job.model_copy(update={"algorithms": library})
            for board in find_boards(job.boards):
                names = [self._available(name, part, board.slug) for name in wanted]
                yield expand(part.model_copy(update={"boards": [board.slug], "implementations": names}))
        for named in own:
            changes: dict[str, object] = {"algorithms": [named.algorithm.slug], "source": named.source.digest}
            if named.key_bits:
                changes["key_bits"] = [named.key_bits]
            if library:
                # The other implementations and the options are the library's, and were checked there.
                offered = set(map(fold, named.source.programs))
                names = [name for name in job.implementations if fold(name) in offered]
                changes |= {"implementations": names, "options": {}}
            for board in find_boards(job.boards):
                yield expand(job.model_copy(update=changes | {"boards": [board.slug]}), named.source)

    def _available(self, name: str, job: Job, board: str) -> str:
        if name not in self._stand_ins or not job.algorithms:
            return name
        implementation = load_catalog().find(job.algorithms[0])[0].manifest.implementations.get(name)
        if implementation is None or not missing_library(implementation, find_board(board).family):
            return name
        return self._stood_in.setdefault((name, board), self._stand_ins[name])

    def target(self, place: Place, board: str) -> Target:
        """Raises `InputError` unless the jobs measure just one such cell, but for choices left to `best`."""
        if not (place.algorithm and place.metric):
            raise InputError(f"it needs {'a `metric`' if place.algorithm else 'an `algorithm`'}.")
        if not place.operation and place.metric not in MEMORY:
            raise InputError("it needs an `operation`.")
        own = self._sources.find(place.algorithm)
        algorithm, named_bits = (own.algorithm, None) if own else load_catalog().find(place.algorithm)
        by_key = self._candidates.get((algorithm.slug, own.source.digest if own else None, board), {})
        key_bits = place.key_bits or named_bits
        if key_bits is None and len(by_key) > 1:
            raise InputError(f"it needs `key_bits`: {listed(by_key)}.")
        found = by_key.get(key_bits or next(iter(by_key), None))
        if not found:
            size = f" with {key_bits}-bit keys" if key_bits else ""
            what = own.name if own else algorithm.slug
            raise InputError(f"no job runs {what}{size} on {board}. Add one, or give `unmapped`.")
        found = _doing(place, found, {"bytes", "aad_bytes", "iv_bits", *algorithm.manifest.workloads})

        name = place.implementation or (BEST if own else REFERENCE)
        name = self._stood_in.get((name, board), name)
        named = [one for one in found if name == BEST or _same(one.variant.implementation, name)]
        if not named:
            raise _not_run("implementation", name, [one.variant.implementation for one in found])
        for option in place.options:
            if not any(option in one.variant.options for one in named):
                raise unknown("option", option, named[0].variant.options)

        def suits(variant: Variant) -> bool:
            offered = algorithm.manifest.implementations[variant.implementation].options
            for option, value in variant.options.items():
                wanted = place.options.get(option, BEST if name == BEST else offered[option].values[0])
                if wanted != BEST and not _same(value, wanted):
                    return False
            return True

        like = [one for one in named if suits(one.variant)]
        if not like:
            wanted = " ".join(f"{option}={value}" for option, value in place.options.items())
            raise InputError(f"no job runs {algorithm.slug} {name} with {wanted or 'its default options'}.")
        if place.metric not in MEMORY:
            _require_one_workload(like)
            found = [one for one in found if unscaled(one.task) == unscaled(like[0].task)]
        if place.metric.endswith("/byte") and not like[0].task.length:
            raise InputError(f"{place.operation} has no bytes to divide by.")
        return Target(board, place.metric, like, found if place.show_best else [])


def _setting(task: Task, name: str) -> OptionValue | None:
    """A workload leaves out associated data of 0 bytes."""
    return task.aad_length if name == AAD and "bytes" in task.workload else task.workload.get(name)


def _doing(place: Place, found: list[Candidate], offered: Collection[str]) -> list[Candidate]:
    """Those with the place's operation and workload. Memory belongs to a run, and so needs neither."""
    if place.operation:
        operations = [one.task.operation for one in found]
        spelt = next((name for name in dict.fromkeys(operations) if _same(name, place.operation)), None)
        if spelt is None:
            raise _not_run("operation", place.operation, operations)
        found = [one for one in found if one.task.operation == spelt]
    for name, value in place.workload.items():
        values = [_setting(one.task, name) for one in found]
        if name in offered and not any(its is not None for its in values):
            continue  # A row may give what only some of its columns' operations have.
        found = [one for one, its in zip(found, values, strict=True) if _same(its, value)]
        if not found:
            raise _not_run(name, value, [its for its in values if its is not None])
    return found


def _require_one_workload(found: Sequence[Candidate]) -> None:
    for name in sorted({name for one in found for name in one.task.workload} - {SCALED}):
        if len(several := dict.fromkeys(_setting(one.task, name) for one in found)) > 1:
            raise InputError(f"it needs `workload.{name}`: {listed(several)}.")


def _not_run(what: str, value: object, choices: Sequence[object]) -> InputError:
    return InputError(f"no job has the {what} {value!r} for it, only: {listed(dict.fromkeys(choices))}.")


def _not_repeated(quick: Sequence[RunSpec], full: Sequence[RunSpec]) -> list[RunSpec]:
    covered: dict[tuple[str, str], set[object]] = defaultdict(set)
    for spec in full:
        covered[spec.variant.model_dump_json(), spec.board].update(map(unscaled, spec.tasks))
    return [
        spec
        for spec in quick
        if not covered[spec.variant.model_dump_json(), spec.board].issuperset(map(unscaled, spec.tasks))
    ]
