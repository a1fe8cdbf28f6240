"""The runs that a complete answer to "What fits?" needs, and which of them have no result."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import RunSpec, Selection, Task, Workload
from cipherbed.bench.result import NO_VERDICT
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import find_board, load_catalog
from cipherbed.catalog.security import security_of
from cipherbed.catalog.variant import Variant
from cipherbed.compare.cell import Cell
from cipherbed.compare.fits_budget import ROLES, Constraints, does_the_whole_work
from cipherbed.errors import InputError


def required_runs(budget: Constraints) -> list[RunSpec]:
    """Every implementation, with its default options, of each library variant that the filters admit."""
    board, runs = find_board(budget.board).slug, []
    for algorithm in load_catalog().algorithms.values():
        for operation in budget.operations.get(algorithm.kind.name, ()):
            for key_bits, workload in _sizes(algorithm, budget):
                selection = Selection(
                    algorithms=[algorithm.slug],
                    boards=[board],
                    key_bits=[key_bits] if key_bits else [],
                    workloads={name: [value] for name, value in workload.items()},
                    bytes=[budget.bytes] if algorithm.takes_messages else [],
                    aad_bytes=[budget.aad_bytes],
                    # A cipher is linked whole, as firmware needs both directions. A verifier need not sign.
                    operations=[] if algorithm.takes_messages else [operation],
                )
                # What the catalogue cannot run on this board is not missing.
                with suppress(InputError):
                    runs += [spec for spec in expand(selection) if tasks_for(budget, spec)]
    return runs


def missing_runs(budget: Constraints, cells: Iterable[Cell]) -> list[RunSpec]:
    """A run that failed is a result, and is not repeated. One that met a lab fault is.

    So is one that passed without the checks for promises and leaks, on a board that has them.
    """
    needs_inspection = not find_board(budget.board).family.native
    passed, failed = set(), set()
    for cell in cells:
        work = _work(cell.variant, Task(operation=cell.operation, workload=cell.workload))
        if cell.passed and (cell.inspected or not needs_inspection):
            passed.add(work)
        elif not cell.passed and cell.outcome not in NO_VERDICT:
            # An image with other operations linked may fit where this one did not.
            failed.add((work, *cell.variant.operations))

    def has_result(spec: RunSpec) -> bool:
        works = [_work(spec.variant, task) for task in tasks_for(budget, spec)]
        return all(work in passed or (work, *spec.variant.operations) in failed for work in works)

    return [spec for spec in required_runs(budget) if not has_result(spec)]


def covers(budget: Constraints, queued: RunSpec, wanted: RunSpec) -> bool:
    """Whether a run in the queue will give the result that is wanted."""
    same_image = (queued.variant, queued.board) == (wanted.variant, wanted.board)
    return same_image and all(task in queued.tasks for task in tasks_for(budget, wanted))


def run_name(budget: Constraints, spec: RunSpec) -> str:
    variant, (task, *_) = spec.variant, tasks_for(budget, spec)
    size = f"{variant.key_bits}-bit" if variant.key_bits else None
    name = load_catalog().algorithms[variant.algorithm].manifest.name
    return " ".join(filter(None, [name, size, variant.implementation, ROLES.get(task.operation)]))


def tasks_for(budget: Constraints, spec: RunSpec) -> list[Task]:
    operations = budget.operations[load_catalog().algorithms[spec.variant.algorithm].kind.name]
    return [task for task in spec.tasks if task.operation in operations]


def _work(variant: Variant, task: Task) -> Hashable:
    return variant.model_dump_json(exclude={"operations"}), task.operation, frozenset(task.workload.items())


def _sizes(algorithm: Algorithm, budget: Constraints) -> Iterator[tuple[int | None, Workload]]:
    """For public keys and AEADs, only the shortest of each status: a longer one costs more."""
    statuses = set()
    key_sizes: Sequence[int | None] = sorted(algorithm.manifest.key_bits) or [None]
    for key_bits in key_sizes:
        workload = _workload(algorithm, key_bits)
        security = security_of(algorithm, key_bits, workload)
        if budget.exclusion(key_bits, security) is None and security.status not in statuses:
            yield key_bits, workload
            if not algorithm.takes_messages or algorithm.authenticates:
                statuses.add(security.status)


def _workload(algorithm: Algorithm, key_bits: int | None) -> Workload:
    """The shortest subgroup or exponent that keeps the modulus's strength."""
    workload: Workload = {}
    for name, axis in algorithm.manifest.workloads.items():
        values = [value for value in axis.values if does_the_whole_work({name: value})]
        workload[name] = max(values, key=lambda v: security_of(algorithm, key_bits, {name: v}).bits or 0)
    return workload
