"""The runs that would fill a comparison's gaps, or could change what it calls best."""

from collections.abc import Collection, Iterator, Sequence

from cipherbed.bench.request import AAD, Selection, Task
from cipherbed.bench.result import NO_VERDICT
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import load_catalog
from cipherbed.compare.arrange import Arrangement
from cipherbed.compare.cell import Cell, catalogued
from cipherbed.compare.coverage import Coverage, MissingRun, Place, rival_selections, selection_like
from cipherbed.compare.grid import Line, grouped, position
from cipherbed.compare.view import LENGTHS, ON_ONE_BOARD, OPERATION, View
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis


def missing_runs(arranged: Arrangement) -> list[MissingRun]:
    """The gaps in the rows, and the variants of the algorithms that the filters name.

    Where the view names a best, also the rows that are cut off, and every variant that could beat it.
    """
    view, merged = arranged.view, arranged.sheet.grid.merged
    lines = arranged.all_lines if arranged.names_best else arranged.sheet.grid.lines
    series = grouped(lines, lambda line: line.series).values()
    library = [cell for cell in arranged.cells if cell.source is None and cell.run_id]
    wanted = [c for c in library if view.shows(c.kind, c.operation)]
    wanted = list(filter(view.takes_settings, wanted))
    cells_of = grouped(wanted, lambda cell: cell.algorithm)
    algorithms = _algorithms(arranged, lines)
    key_sizes = {bits for algorithm, _ in algorithms for bits in algorithm.default_key_bits}
    key_sizes.update(cell.key_bits or 0 for cell in arranged.cells)

    places = _places(arranged)
    # They are the same on every board, and slow to make.
    rivals = {
        algorithm.slug: list(rival_selections(cells_of.get(algorithm.slug, []), algorithm, board))
        for board, _ in places[:1]
        for algorithm, _ in algorithms
    }
    coverage = Coverage(library, lambda algorithm, task: _is_shown(view, algorithm, task))
    for board, basis in places:
        for own in series:
            for selection in _for_series(arranged, own, (board, basis)):
                if narrowed := _filtered(view, selection) if merged else selection:
                    # With the filter `leaks`, a gap may be a result that it hides.
                    coverage.require(narrowed, basis, again=not view.leaks and not view.across)
        for selection in _for_slowdown(arranged, wanted, board):
            coverage.require(selection, basis)
        for algorithm, every_key_size in algorithms:
            cells = cells_of.get(algorithm.slug, [])
            selections = [one.model_copy(update={"boards": [board]}) for one in rivals[algorithm.slug]]
            if every_key_size:
                selections += _other_key_sizes(view, algorithm, cells, board)
            if arranged.sheet.grid.along:
                # Whole curves first, so that one run serves all of a curve's points.
                selections[:0] = [_over_the_curve(arranged, one, algorithm, key_sizes) for one in selections]
            for selection in selections:
                if narrowed := _filtered(view, selection):
                    coverage.require(narrowed, basis)
    return coverage.missing


def _algorithms(arranged: Arrangement, lines: Sequence[Line]) -> list[tuple[Algorithm, bool]]:
    """Those whose every implementation is wanted, and whether key sizes with no result are wanted too."""
    view, catalog = arranged.view, load_catalog()
    ours = [
        line.cell for line in lines if line.cell.source is None and line.cell.algorithm in catalog.algorithms
    ]
    shown = dict.fromkeys(cell.algorithm for cell in ours)
    cut_off = {line.cell.algorithm for line in arranged.all_lines} - {line.cell.algorithm for line in lines}
    named = named_algorithms(view)
    # A sweep of an option picks a value for each algorithm, so no other algorithm could change it.
    across_algorithms = arranged.sheet.picks_winners and arranged.sheet.grid.along in (
        None,
        "bytes",
        "key_bits",
    )
    if across_algorithms and not view.algorithm and not view.kind:
        kinds = {cell.kind for cell in ours}
        named = [algorithm for algorithm in catalog.featured if algorithm.kind.name in kinds]
    wanted = dict.fromkeys(shown if arranged.names_best else (), False)
    wanted |= {algorithm.slug: True for algorithm in named if algorithm.slug not in cut_off}
    return [(catalog.algorithms[slug], every_key_size) for slug, every_key_size in wanted.items()]


def _over_the_curve(
    arranged: Arrangement, selection: Selection, algorithm: Algorithm, key_sizes: Collection[int]
) -> Selection:
    """At every point of a plot against the length or the key size, since each point has its own best."""
    view, along = arranged.view, arranged.sheet.grid.along
    if along == "bytes" and selection.bytes:
        return selection.model_copy(update={"bytes": _lengths(view)})
    if along == "key_bits":
        sizes = [bits for bits in algorithm.manifest.key_bits if bits in (view.key_bits or key_sizes)]
        # Key sizes may differ in their usual IV, and each IV size is a curve of its own.
        ivs = {*selection.iv_bits, *map(algorithm.default_iv_bits, sizes)} - {0}
        return selection.model_copy(update={"key_bits": sizes or selection.key_bits, "iv_bits": sorted(ivs)})
    return selection


def _is_shown(view: View, algorithm: Algorithm, task: Task) -> bool:
    """Whether the view would show its result. If not, no run could fill the gap."""
    return (
        view.shows(algorithm.kind.name, task.operation)
        and (not view.bytes or "bytes" not in task.workload or task.length in view.bytes)
        and (view.view != "length" or task.length > 0)
        and (not view.option or view.takes_values(task.workload))
    )


def _places(arranged: Arrangement) -> list[Place]:
    view = arranged.view
    columns = [*arranged.sheet.grid.columns, arranged.sheet.reference]
    shown = [(column.board, column.basis) for column in columns if column]
    with_results = {cell.board for cell in arranged.cells if cell.run_id}
    named = [view.on] if view.view in ON_ONE_BOARD and view.on else view.board
    for board in (board_types()[slug] for slug in named if slug in board_types().keys() - with_results):
        possible = [board.default_basis, Basis.MEASURED]
        shown += [(board.slug, basis) for basis in possible if basis in (view.basis or possible)][:1]
    places = [place for place in dict.fromkeys(shown) if place[1] is not Basis.PUBLISHED]
    if view.view == "slowdown" and len(places) == 1 and not view.board:
        # It needs a second CPU: the largest that counts cycles, or else the smallest.
        counting = [one for one in board_types().values() if one.clock_hz]
        other = counting[0] if places[0][0] == counting[-1].slug else counting[-1]
        places.append((other.slug, other.default_basis))
    return places


def _for_slowdown(arranged: Arrangement, cells: Sequence[Cell], board: str) -> Iterator[Selection]:
    """A variant that has a figure only on the reference board has no row yet."""
    if not (reference := arranged.sheet.reference):
        return
    in_rows = {line.reference.cell.key for line in arranged.all_lines if line.reference}
    for cell in (cell for cell in cells if cell.key not in in_rows):
        if cell.board == reference.board and cell.passed and (algorithm := catalogued(cell)):
            yield selection_like(cell, algorithm, board, {}, any_build=arranged.sheet.grid.merged)


def named_algorithms(view: View) -> list[Algorithm]:
    catalog = load_catalog()
    if view.algorithm:
        named = [catalog.algorithms[slug] for slug in view.algorithm if slug in catalog.algorithms]
    else:
        named = catalog.featured if view.kind else []
    return [algorithm for algorithm in named if not view.kind or algorithm.kind.name in view.kind]


def _lengths(view: View) -> list[int]:
    return view.bytes or (LENGTHS if view.view == "length" else [])


def _other_key_sizes(view: View, algorithm: Algorithm, cells: Sequence[Cell], board: str) -> list[Selection]:
    """Those with no result, at the lengths at which the algorithm is shown."""
    sizes = [bits for bits in view.key_bits or algorithm.default_key_bits if algorithm.takes_key(bits)]
    lacking = [bits for bits in sizes if all(cell.key_bits != bits for cell in cells)]
    if not (lacking if algorithm.manifest.key_bits else not cells):
        return []
    lengths = _lengths(view) or sorted({cell.length for cell in cells if cell.length is not None})
    options = view.options
    return [
        Selection(
            algorithms=[algorithm.slug],
            boards=[board],
            workloads={n: list(values) for n, values in options.items() if n in algorithm.manifest.workloads},
            key_bits=lacking,
            iv_bits=[
                n
                for n in algorithm.iv_bits(next(iter(lacking), None))
                if str(n) in options.get("iv_bits", ())
            ],
            bytes=lengths if algorithm.takes_messages and not algorithm.is_block_cipher else [],
            aad_bytes=view.aad_lengths if algorithm.authenticates else [],
            operations=[view.operation] if view.operation in algorithm.kind.on_request else [],
        )
    ]


def _filtered(view: View, selection: Selection) -> Selection | None:
    """Of a selection of any implementation, those that the view's filters let through."""
    if not (view.language or view.implementation or view.option):
        return selection
    implementations = load_catalog().algorithms[selection.algorithms[0]].manifest.implementations
    suited = {
        name: one
        for name, one in implementations.items()
        if one.language in (view.language or [one.language]) and name in (view.implementation or [name])
    }
    offered = {name for one in suited.values() for name in one.options}
    options = {name: values for name, values in view.options.items() if name in offered}
    return selection.model_copy(update={"implementations": [*suited], "options": options}) if suited else None


def _for_series(arranged: Arrangement, lines: Sequence[Line], place: Place) -> Iterator[Selection]:
    along, merged = arranged.sheet.grid.along, arranged.sheet.grid.merged
    spots = [spot for line in lines for spot in (*line.spots.values(), line.reference) if spot]
    settled = [
        spot.cell
        for spot in spots
        if (spot.cell.board, spot.cell.basis) == place
        and spot.cell.outcome not in NO_VERDICT
        and not (spot.gap or "").endswith("not run")
    ]
    ours = sorted((spot.cell for spot in spots if spot.cell.run_id), key=lambda cell: cell.length is None)
    model = next(iter(ours), lines[0].cell)
    algorithm = catalogued(model)
    if model.source or algorithm is None:
        return
    if arranged.sheet.grid.across:
        yield selection_like(model, algorithm, place[0], _over_columns(arranged, algorithm), any_build=merged)
        return
    if along is None:
        if not settled:
            yield selection_like(model, algorithm, place[0], {}, any_build=merged)
        return
    taken = {str(position(cell, along)) for cell in settled}
    if lacking := [value for value in _along(arranged, model, algorithm) if str(value) not in taken]:
        yield selection_like(model, algorithm, place[0], {along: lacking}, any_build=merged)


def _over_columns(arranged: Arrangement, algorithm: Algorithm) -> dict[str, list[int | str]]:
    """The values that a table's columns have or its filters ask for, if they suit the algorithm."""
    view = arranged.view
    asked: dict[str, Sequence[int | str]] = {
        "bytes": view.bytes,
        AAD: view.aad_lengths,
        "key_bits": view.key_bits,
    }
    values: dict[str, list[int | str]] = {}
    for name in view.across:
        found = (position(cell, name) for cell in arranged.cells if view.takes_settings(cell))
        values[name] = list(asked.get(name) or dict.fromkeys(value for value in found if value is not None))
    if "key_bits" in values:
        values["key_bits"] = [bits for bits in values["key_bits"] if bits in algorithm.manifest.key_bits]
    if algorithm.is_block_cipher or not algorithm.takes_messages:
        values.pop("bytes", None)
    if not algorithm.authenticates:
        values.pop(AAD, None)
    return {name: own for name, own in values.items() if own and name != OPERATION}


def _along(arranged: Arrangement, cell: Cell, algorithm: Algorithm) -> Sequence[int | str]:
    """The points that a curve could have."""
    view, along = arranged.view, arranged.sheet.grid.along or ""
    if along == "bytes":
        return [] if algorithm.is_block_cipher else _lengths(view)
    if along == "key_bits":
        plotted = {tick.value for tick in arranged.sheet.x_axis.ticks} if arranged.sheet.x_axis else set()
        sizes = [b for b in algorithm.manifest.key_bits if b in plotted or b in algorithm.default_key_bits]
        return [bits for bits in sizes if bits in (view.key_bits or [bits])]
    if along == AAD:
        plotted_aad = {int(position(one, AAD) or 0) for one in arranged.cells}
        return view.aad_lengths or sorted(plotted_aad)
    implementation = algorithm.manifest.implementations.get(cell.implementation)
    choice = (implementation and implementation.options.get(along)) or algorithm.manifest.workloads.get(along)
    offered = choice.values if choice else algorithm.iv_bits(cell.key_bits)
    return [value for value in offered if str(value) in view.options.get(along, [str(value)])]
