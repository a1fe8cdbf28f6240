"""From a selection to its runs.

A choice narrows the algorithms that it applies to and leaves the others alone: a hash ignores --key-bits. But
no choice may go unused, and no algorithm that was named may come to nothing, without an error that says why.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cipherbed.bench.choices import check_choices, levels_of
from cipherbed.bench.estimate import cycles_per_second
from cipherbed.bench.planner import Planner, planner_for
from cipherbed.bench.request import MAX_RUNS, RunSpec, Selection, Task
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.external_libraries import missing_library, not_installed
from cipherbed.catalog.library import find_board, load_catalog
from cipherbed.catalog.names import ALL, chosen, fold, listed, swept, unknown
from cipherbed.catalog.operations import operations_of
from cipherbed.catalog.variant import DEFAULT_COMPILER, Variant
from cipherbed.errors import InputError
from cipherbed.sources.algorithms import implementing, new_algorithm, new_slug
from cipherbed.sources.implementation import implementation_of, loaded
from cipherbed.sources.source import Source
from cipherbed.toolchain.compilers import OPTIMISATIONS, compiler_names
from cipherbed.toolchain.targets import default_optimisation
from cipherbed_agent.board_types import BoardType, board_types

_SAMPLING_SECONDS = 10
"""By default a run has fewer samples where they would take an emulator longer than this."""


@dataclass(frozen=True)
class _Wanted:
    algorithm: Algorithm
    key_bits: int | None
    """From its name."""
    named: bool
    source: Source | None = None


class _NoRuns(InputError):
    """An error for an algorithm that was named; one that came with `all` is just left out."""


def expand(selection: Selection, source: Source | None = None) -> list[RunSpec]:
    """`source` is the one that the selection names. Raises `InputError`."""
    if selection.source:
        wanted = list(_uploaded(selection.algorithms, loaded(selection.source, source)))
    else:
        wanted = list(_algorithms(selection.algorithms))
    boards = find_boards(selection.boards)
    if selection.profile and (native := [board.slug for board in boards if board.family.native]):
        raise InputError(f"A profile needs an emulator, and {native[0]} has none. Choose other boards.")
    check_choices(selection, [item.algorithm for item in wanted], {item.key_bits for item in wanted})

    runs: dict[str, RunSpec] = {}
    for item in wanted:
        try:
            for run in _runs(item, boards, selection):
                run.require_work_within_limits()
                runs[run.model_dump_json()] = run
                if len(runs) > MAX_RUNS:
                    raise InputError(f"That is more than {MAX_RUNS:,} runs. Split it into smaller jobs.")
        except _NoRuns:
            if item.named:
                raise
    if not runs:
        raise InputError("No algorithm suits all of these choices at once.")
    return list(runs.values())


def unsuited(selection: Selection) -> dict[str, str]:
    """The library's algorithms that the selection names but has no run for, each with the reason.

    `expand` refuses a selection that has one. A form that offers whole groups leaves them out instead.
    """
    if selection.source:
        return {}
    boards, reasons, room = find_boards(selection.boards), {}, MAX_RUNS
    for name in selection.algorithms:
        for item in (item for item in _algorithms([name]) if item.named):
            try:
                room -= sum(1 for _ in itertools.islice(_runs(item, boards, selection), room))
            except _NoRuns as error:
                reasons[name] = str(error)
    return reasons


def find_boards(names: Sequence[str]) -> list[BoardType]:
    found = [
        board
        for name in names
        for board in (board_types().values() if fold(name) == ALL else [find_board(name)])
    ]
    return list({board.slug: board for board in found}.values())


def _algorithms(names: Sequence[str]) -> Iterator[_Wanted]:
    catalog = load_catalog()
    for name in names:
        if fold(name) == ALL:
            yield from (_Wanted(algorithm, None, named=False) for algorithm in catalog.featured)
            continue
        algorithm, key_bits = catalog.find(name)
        if key_bits is not None and not algorithm.takes_key(key_bits):
            raise unknown(f"key size for {algorithm.slug}:", key_bits, algorithm.manifest.key_bits)
        yield _Wanted(algorithm, key_bits, named=True)


def _uploaded(names: Sequence[str], source: Source) -> Iterator[_Wanted]:
    for name in names or [source.implements or new_slug(source)]:
        if fold(name) == ALL:
            raise InputError("Name the algorithm that the source implements, or none if it is a new one.")
        if name == new_slug(source):
            yield _Wanted(new_algorithm(source), None, named=True, source=source)
            continue
        (item,) = _algorithms([name])
        algorithm = implementing(source, item.algorithm)
        if item.key_bits and not algorithm.takes_key(item.key_bits):
            raise unknown("key size for the source:", item.key_bits, algorithm.manifest.key_bits)
        yield replace(item, algorithm=algorithm, source=source)


def _runs(item: _Wanted, boards: Sequence[BoardType], selection: Selection) -> Iterator[RunSpec]:
    algorithm, manifest = item.algorithm, item.algorithm.manifest
    names = chosen(manifest.implementations, selection.implementations)
    if not names:
        raise _NoRuns(
            f"{algorithm.slug} has no such implementation. Valid: {listed(manifest.implementations)}."
        )
    if not item.named:
        selection = _lightened(selection, algorithm)

    # If nothing comes of it, the last obstacle that was met is the one to name.
    problem = (
        f"No chosen implementation of {algorithm.slug} runs on {listed(board.slug for board in boards)}."
    )
    found = False
    for key_bits, name, board in itertools.product(_key_sizes(item, selection), names, boards):
        if board.architecture not in manifest.implementations[name].architectures:
            continue
        if obstacle := _obstacle(algorithm, name, key_bits, board, selection):
            problem = obstacle
            continue
        problem = f"{algorithm.slug} has no such option value."
        implementation = implementation_of(algorithm, name, item.source)
        for variant in _variants(algorithm, name, key_bits, board, selection):
            planner = planner_for(implementation, variant)
            operations = _operations(algorithm, variant.operations, selection)
            try:
                tasks = planner.tasks(operations, selection)
            except InputError as error:
                raise _NoRuns(str(error)) from error
            if not tasks:
                problem = _no_tasks(algorithm, key_bits, operations, variant.operations)
                continue
            found = True
            linked = variant.model_copy(update={"operations": planner.linked_for(operations)})
            for some in planner.split_into_runs(tasks, board):
                samples = selection.samples or _affordable_samples(
                    planner, some, board, planner.min_samples(some) if item.named else 1
                )
                yield RunSpec(
                    variant=linked,
                    board=board.slug,
                    tasks=some,
                    samples=samples,
                    seed=selection.seed,
                    profile=selection.profile,
                    max_cycles=selection.max_cycles,
                    credit=item.source.credit if item.source else None,
                )
    if not found:
        raise _NoRuns(problem)


def _obstacle(
    algorithm: Algorithm, name: str, key_bits: int | None, board: BoardType, selection: Selection
) -> str | None:
    """Why an implementation for the board's architecture cannot be built all the same."""
    implementation = algorithm.manifest.implementations[name]
    if not implementation.serves(key_bits):
        return f"{algorithm.slug} {name} serves only keys of {listed(implementation.key_bits or [])} bits."
    if library := missing_library(implementation, board.family):
        if fold(name) in map(fold, selection.implementations):
            raise InputError(not_installed(library, board.slug))
        return not_installed(library, board.slug)
    if not _compilers(board, selection):
        return f"{listed(selection.compilers)} does not compile for {board.slug}."
    return None


def _variants(
    algorithm: Algorithm, name: str, key_bits: int | None, board: BoardType, selection: Selection
) -> Iterator[Variant]:
    """With every operation. One by one, since there may be far more than a job has room for."""
    implementation = algorithm.manifest.implementations[name]
    options = implementation.options
    choices = [
        swept(key, option.values, option.values[:1], selection.options) for key, option in options.items()
    ]
    compilers, offered = _compilers(board, selection), operations_of(algorithm, implementation)
    levels = chosen(OPTIMISATIONS, levels_of(selection) or [default_optimisation(board)])
    for values in itertools.product(*choices):
        for compiler, level in itertools.product(compilers, levels):
            yield Variant(
                algorithm=algorithm.slug,
                source=selection.source,
                implementation=name,
                options=dict(zip(options, values, strict=True)),
                key_bits=key_bits,
                operations=offered,
                compiler=compiler,
                optimisation=level,
            )


def _compilers(board: BoardType, selection: Selection) -> list[str]:
    return chosen(compiler_names(board.architecture), selection.compilers or [DEFAULT_COMPILER])


def _operations(algorithm: Algorithm, offered: Sequence[str], selection: Selection) -> list[str]:
    if selection.operations:
        return chosen(offered, selection.operations)
    return [operation for operation in offered if operation not in algorithm.kind.on_request]


def _lightened(selection: Selection, algorithm: Algorithm) -> Selection:
    """For an algorithm that came with `all`, where a full transfer would outlast all the rest together."""
    asked = set(map(fold, selection.workloads))
    axes = algorithm.manifest.workloads
    first = {name: axis.default[:1] for name, axis in axes.items() if fold(name) not in asked}
    return selection.model_copy(update={"quick": True, "workloads": selection.workloads | first})


def _affordable_samples(planner: Planner, tasks: list[Task], board: BoardType, minimum: int) -> int:
    seconds = sum(planner.cycles(task, board) for task in tasks) / cycles_per_second(board, real=False)
    return min(planner.default_samples(tasks), max(minimum, int(_SAMPLING_SECONDS / seconds)))


def _no_tasks(algorithm: Algorithm, key_bits: int | None, asked: list[str], offered: list[str]) -> str:
    if not asked:
        return f"{algorithm.slug} has no such operation. Valid: {listed(offered)}."
    if algorithm.kind.numeric:
        return (
            f"{algorithm.slug} has no such operation or workload with these options and {key_bits}-bit keys. "
            f"`cipherbed list {algorithm.slug}` shows the valid combinations."
        )
    valid = listed(algorithm.iv_bits(key_bits))
    return f"{algorithm.slug} has no such IV size for {key_bits}-bit keys. Valid: {valid}."


def _key_sizes(item: _Wanted, selection: Selection) -> Sequence[int | None]:
    algorithm = item.algorithm
    if item.key_bits or not algorithm.manifest.key_bits:
        return [item.key_bits]
    if not selection.key_bits:
        return algorithm.default_key_bits
    sizes = [bits for bits in sorted(set(selection.key_bits)) if algorithm.takes_key(bits)]
    if not sizes:
        raise _NoRuns(
            f"{algorithm.slug} has no key of {listed(selection.key_bits)} bits. "
            f"Valid: {listed(algorithm.manifest.key_bits)}."
        )
    return sizes
