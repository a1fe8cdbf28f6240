"""Which runs of the library's variants have no result yet."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import AAD, SCALED, RunSpec, Selection, Task, Workload
from cipherbed.bench.result import NO_VERDICT
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.variant import Variant
from cipherbed.compare.cell import Cell
from cipherbed.compare.grid import grouped
from cipherbed.compare.view import SETUPS
from cipherbed.errors import InputError
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis

_MAX_LENGTHS = 40
"""Of one selection."""

Place = tuple[str, Basis]
"""A board type and a basis."""


@dataclass(frozen=True)
class MissingRun:
    spec: RunSpec
    basis: Basis
    tasks: list[Task]
    """Those of the run that have no result. It may have others, such as setups."""


def runs_of(selection: Selection) -> list[RunSpec]:
    """What the catalogue cannot run is not missing."""
    return _expanded(selection.model_dump_json(exclude_defaults=True), id(load_catalog()))


@lru_cache(maxsize=8192)
def _expanded(selection: str, catalog_id: int) -> list[RunSpec]:
    """Every comparison asks for the same ones again. Catalogues are never freed, so an id names one."""
    try:
        return expand(Selection.model_validate_json(selection))
    except InputError:
        return []


def _key(variant: Variant, place: Place, operation: str, workload: Workload) -> Hashable:
    """A result with any compiler, and with any operations linked, counts."""
    build = variant.algorithm, variant.key_bits, variant.implementation, frozenset(variant.options.items())
    return build, place, operation, frozenset(workload.items())


class Coverage:
    """Collects missing runs, each once. A run that failed is a result; one that met a lab fault is not."""

    def __init__(self, cells: Iterable[Cell], counts: Callable[[Algorithm, Task], bool]) -> None:
        """`counts` says whether a task's result is wanted."""
        self.missing: list[MissingRun] = []
        self._counts = counts
        self._covered = {
            _key(cell.variant, (cell.board, cell.basis), cell.operation, cell.workload)
            for cell in cells
            if cell.outcome not in NO_VERDICT
        }

    def require(self, selection: Selection, basis: Basis, *, again: bool = False) -> None:
        """With `again`, also if another build of the variant has a result."""
        algorithm = load_catalog().algorithms[selection.algorithms[0]]
        for spec in runs_of(selection):
            keys = [
                (task, _key(spec.variant, (spec.board, basis), task.operation, task.workload))
                for task in spec.tasks
                if self._counts(algorithm, task)
            ]
            if lacking := [task for task, key in keys if again or key not in self._covered]:
                self._covered.update(key for _, key in keys)
                run = MissingRun(_narrowed(spec, algorithm, lacking), basis, lacking)
                if not again or run not in self.missing:
                    self.missing.append(run)


def _narrowed(spec: RunSpec, algorithm: Algorithm, lacking: Sequence[Task]) -> RunSpec:
    """A symmetric run's other operations come cheap, and count for its stack; a public-key run's do not."""
    if not algorithm.kind.is_symmetric:
        tasks = [task for task in spec.tasks if task in lacking or task.operation in SETUPS]
    else:
        lengths = {task.length for task in lacking}
        tasks = [task for task in spec.tasks if lengths == {0} or task.length in (0, *lengths)]
    return spec.model_copy(update={"tasks": tasks})


def selection_like(
    cell: Cell, algorithm: Algorithm, board: str, swept: dict[str, list[Any]], any_build: bool
) -> Selection:
    """With the same operations linked, so that its footprint is comparable."""
    given = {"key_bits": cell.key_bits, **cell.options, **cell.workload}
    values: dict[str, Any] = {name: [value] for name, value in given.items() if value is not None} | swept
    on_request = algorithm.kind.on_request
    linked = [name for name in cell.variant.operations if name not in on_request or name == cell.operation]
    return Selection(
        algorithms=[cell.algorithm],
        boards=[board],
        implementations=[] if any_build else [cell.implementation],
        options={} if any_build else {name: values[name] for name in cell.options},
        workloads={name: values[name] for name in algorithm.manifest.workloads if name in values},
        operations=[] if any_build and cell.operation not in on_request else linked,
        quick=SCALED in values,
        **{name: values.get(name, []) for name in ("key_bits", "iv_bits", "bytes", AAD)},
    )


def rival_selections(cells: Iterable[Cell], algorithm: Algorithm, board: str) -> Iterator[Selection]:
    """Every implementation of the algorithm, at the key sizes and workloads of these cells of it."""

    def task_of(cell: Cell) -> Hashable:
        rest = frozenset(item for item in cell.workload.items() if item[0] != "bytes")
        return cell.key_bits, cell.operation in algorithm.kind.on_request, cell.length is None, rest

    # Those with a message first, since their runs bring the setups along.
    for alike in grouped(sorted(cells, key=lambda cell: cell.length is None), task_of).values():
        lengths = sorted({cell.length for cell in alike if cell.length is not None})
        for start in range(0, max(len(lengths), 1), _MAX_LENGTHS):
            some = lengths[start : start + _MAX_LENGTHS] if not algorithm.is_block_cipher else []
            yield selection_like(alike[0], algorithm, board, {"bytes": some}, any_build=True)


def missing_for_algorithm(
    algorithm: Algorithm, key_bits: int | None, cells: Sequence[Cell]
) -> list[MissingRun]:
    """For its page: every implementation on every board, for each task that some result has."""
    own = [cell for cell in cells if cell.source is None and cell.key_bits == key_bits]
    shown = {(cell.operation, frozenset(cell.workload.items())) for cell in own}
    operations = {operation for operation, _ in shown}
    coverage = Coverage(
        own,
        lambda _, task: (
            task.operation not in operations or (task.operation, frozenset(task.workload.items())) in shown
        ),
    )
    places = [(cell.board, cell.basis) for cell in own]
    measured = {board for board, _ in places}
    places += [(slug, board.default_basis) for slug, board in board_types().items() if slug not in measured]
    for board, basis in dict.fromkeys(places):
        usual = Selection(
            algorithms=[algorithm.slug], boards=[board], key_bits=[key_bits] if key_bits else []
        )
        for selection in (*rival_selections(own, algorithm, board), usual):
            coverage.require(selection, basis)
    return coverage.missing
