"""Our side of a study: among the results that there are, the figure for each cell."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cipherbed.bench.request import RunSpec, Task
from cipherbed.bench.result import NO_VERDICT, Measurement, RunRecord, find_measurement
from cipherbed.catalog.variant import Variant
from cipherbed.compare.cell import Cell, cell_of
from cipherbed.studies.format import Metric
from cipherbed.studies.plan import MEMORY, Candidate, Target, unscaled
from cipherbed.units import words
from cipherbed_agent.contract import Basis, Model, Outcome

PER_SECOND: dict[Metric, float] = {"s": 1, "ms": 1e3, "us": 1e6, "us/byte": 1e6}


class StudyRun(Model):
    """What was asked for, and what came of it."""

    spec: RunSpec
    record: RunRecord


@dataclass(frozen=True)
class Machine:
    board: str
    basis: Basis
    cpu: str | None = None
    clock_hz: int | None = None


@dataclass(frozen=True)
class Reading:
    """A cell, and the one counter that studies need besides."""

    cell: Cell
    multiplications: float | None

    @property
    def variant(self) -> Variant:
        return self.cell.variant

    @cached_property
    def machine(self) -> Machine:
        return Machine(self.cell.board, self.cell.basis, self.cell.cpu, self.cell.clock_hz)

    @cached_property
    def task(self) -> Task:
        return Task(operation=self.cell.operation, workload=self.cell.workload)

    @property
    def decided(self) -> bool:
        """A lab fault or a cancelled run says nothing about the code."""
        return self.cell.outcome not in NO_VERDICT

    def value(self, metric: Metric) -> float | None:
        cell = self.cell
        if metric in MEMORY:
            # What does not fit was still built, but its stack is unknown.
            built = cell.outcome is Outcome.DOES_NOT_FIT and metric != "ram"
            size: int | None = getattr(cell, f"{metric}_bytes")
            return size if cell.outcome is Outcome.PASSED or built else None
        if cell.outcome is not Outcome.PASSED:
            return None
        if metric == "multiplications":
            return self.multiplications
        whole = cell.seconds if metric in PER_SECOND else cell.cycles
        length = self.task.length if metric.endswith("/byte") else 1
        return None if whole is None else whole * PER_SECOND.get(metric, 1) / length


def of_cell(cell: Cell, measurement: Measurement | None) -> Reading:
    return Reading(cell, (measurement.mean_counters.get("multiplications") or None) if measurement else None)


def of_run(spec: RunSpec, record: RunRecord, run_id: int | None = None) -> Iterator[Reading]:
    for task in spec.tasks:
        measurement = find_measurement(record.measurements, task.operation, task.workload)
        yield of_cell(cell_of(spec, record, task, run_id=run_id), measurement)


def of_runs(runs: Iterable[StudyRun]) -> Iterator[Reading]:
    return (reading for run in runs for reading in of_run(run.spec, run.record))


@dataclass(frozen=True)
class Found:
    value: float | None
    reading: Reading | None
    gap: str | None = None
    """Why there is no value."""
    missing: tuple[Candidate, ...] = ()
    """The variants that have not been run. With any, the value is only an upper bound on the least."""


def _program(variant: Variant) -> Hashable:
    """All of a variant but which operations are linked, on which no time depends."""
    options = frozenset(variant.options.items())
    return variant.source, variant.implementation, options, variant.compiler, variant.optimisation


def _work(variant: Variant, board: str, task: Task) -> object:
    return variant.algorithm, variant.key_bits, board, unscaled(task)


def _not_run(pairs: Sequence[tuple[Candidate, Sequence[Reading]]], metric: Metric) -> tuple[Candidate, ...]:
    """One candidate for each variant with no result, the quick job's where both jobs have it."""
    firsts: dict[Hashable, Candidate] = {}
    done = set()
    for candidate, readings in pairs:
        linked = candidate.variant.operations if metric in MEMORY else []
        variant = _program(candidate.variant), *linked
        firsts.setdefault(variant, candidate)
        if any(one.decided for one in readings):
            done.add(variant)
    return tuple(candidate for variant, candidate in firsts.items() if variant not in done)


def why_missing(missing: Iterable[Candidate]) -> str:
    return "not run yet" if any(candidate.size == "quick" for candidate in missing) else "needs the full job"


class Results:
    """Each board type is read from one machine alone, so that no ratio spans two bases or CPUs."""

    def __init__(self, readings: Iterable[Reading], runs: Sequence[RunSpec]) -> None:
        """The readings come oldest first. Those of a source that is not in `runs` replace the library's."""
        wanted: dict[object, set[Hashable]] = defaultdict(set)
        for spec in runs:
            for task in spec.tasks:
                wanted[_work(spec.variant, spec.board, task)].add(_program(spec.variant))
        found: dict[Machine, dict[object, list[Reading]]] = defaultdict(lambda: defaultdict(list))
        for reading in readings:
            if (work := _work(reading.variant, reading.machine.board, reading.task)) in wanted:
                found[reading.machine][work].append(reading)

        def done(machine: Machine) -> int:
            return len(
                {
                    (work, _program(one.variant))
                    for work, some in found[machine].items()
                    for one in some
                    if one.decided and (one.variant.source or _program(one.variant) in wanted[work])
                }
            )

        # The machine that has done the most of the study wins, and of equals real hardware.
        ranked = sorted(found, key=lambda machine: (done(machine), machine.basis is Basis.MEASURED))
        self.machines = {machine.board: machine for machine in ranked}
        self._readings = {work: some for m in self.machines.values() for work, some in found[m].items()}
        own = {None, *(spec.variant.source for spec in runs)}
        variants = (one.variant for some in self._readings.values() for one in some)
        self.swapped = {variant.algorithm for variant in variants if variant.source not in own}

    def like(self, target: Target) -> Found:
        return self._least(target, target.like, swap=True)

    def best(self, target: Target) -> Found:
        return self._least(target, target.others, swap=False)

    def _least(self, target: Target, candidates: Sequence[Candidate], swap: bool) -> Found:
        pairs = [(candidate, list(self._for(target, candidate, swap))) for candidate in candidates]
        readings = [one for _, own in pairs for one in own]
        missing = _not_run(pairs, target.metric)
        valued = [(value, one) for one in readings if (value := one.value(target.metric)) is not None]
        if valued:
            return Found(*min(valued, key=lambda pair: pair[0]), missing=missing)
        # One variant's failure is not the outcome of those that have yet to run.
        telling = [one for one in readings if not (missing and one.decided)]
        if not telling:
            return Found(None, None, why_missing(missing), missing)
        cell = telling[0].cell
        if cell.outcome is Outcome.PASSED:
            return Found(None, telling[0], f"this board or implementation gives no {target.metric}")
        gap = ": ".join(filter(None, [words(cell.outcome), cell.reason]))
        return Found(None, telling[0], gap, missing)

    def _for(self, target: Target, candidate: Candidate, swap: bool) -> Iterable[Reading]:
        """One reading for each program that answers to the candidate."""
        wanted = candidate.variant
        readings = self._readings.get(_work(wanted, target.board, candidate.task), [])
        if swap and wanted.algorithm in self.swapped:
            readings = [one for one in readings if one.variant.source]
        else:
            program = _program(wanted)
            readings = [one for one in readings if _program(one.variant) == program]
            if target.metric in MEMORY:
                readings = [one for one in readings if one.variant.operations == wanted.operations]
        # Of several the last stays: a result before a lab fault, whole before scaled, newer before older.
        ordered = sorted(readings, key=lambda one: (one.decided, not one.task.scaled))
        return {_program(one.variant): one for one in ordered}.values()
