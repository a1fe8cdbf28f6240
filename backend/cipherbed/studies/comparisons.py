"""A study's own tables and figures: Compare's views, of this study's runs alone."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from urllib.parse import parse_qs

from cipherbed.bench.request import AAD, RunSpec
from cipherbed.bench.result import NO_VERDICT, Measurement, Processor, Result, RunRecord, find_measurement
from cipherbed.catalog.library import find_board, load_catalog
from cipherbed.catalog.names import listed, unknown
from cipherbed.compare.arrange import Arrangement, arrange
from cipherbed.compare.cell import Cell, Provenance, cell_of
from cipherbed.compare.describe import describe
from cipherbed.compare.grid import grouped
from cipherbed.compare.labels import board_order
from cipherbed.compare.lengths import lengths_to_show
from cipherbed.compare.view import (
    MAIN_OPERATIONS,
    MAX_ROWS,
    MESSAGE,
    ON_ONE_BOARD,
    OPERATION,
    SETUPS,
    View,
    operation_of,
)
from cipherbed.documents import validated
from cipherbed.errors import InputError
from cipherbed.export.report import Report
from cipherbed.studies.format import ComparisonEntry
from cipherbed.studies.results import StudyRun
from cipherbed.studies.study import Study
from cipherbed_agent.contract import Outcome

_NEED_A_SERVER = {"published", "fits", "source", "versions", "one_per_cpu"}


@dataclass(frozen=True)
class StudyView:
    """A comparison's query, with the study's names for its algorithms."""

    name: str
    title: str | None
    view: View


def views_of(study: Study) -> list[StudyView]:
    """Raises `InputError` for a query that is wrong, or that none of the study's jobs would answer."""
    planned = _cells(study, [_planned(spec) for spec in study.plan.runs["full"]])
    views = []
    for entry in study.file.comparisons or _default_entries(planned):
        try:
            view = _parsed(study, entry.query, planned)
            _check(study, view, planned)
        except InputError as error:
            raise InputError(f"{study.name}: comparison {entry.name}: {error}") from error
        views.append(StudyView(entry.name, entry.title, view))
    return views


def reports_of(study: Study, runs: Sequence[StudyRun], made_at: datetime) -> dict[str, Report]:
    """By name, for the comparisons that have any result. Runs are numbered from 1, in their order."""
    cells, reports = _cells(study, runs), {}

    def samples_of(some: Sequence[Cell]) -> dict[str, Measurement]:
        found = {
            cell.key: find_measurement(
                runs[cell.run_id - 1].record.measurements, cell.operation, cell.workload
            )
            for cell in some
            if cell.run_id
        }
        return {key: measurement for key, measurement in found.items() if measurement}

    for one in views_of(study):
        arranged = _arranged(study, one.view, cells)
        comparison = describe(arranged, list({cell.board for cell in cells}), samples_of)
        if not comparison.rows:
            continue
        keys = {entry.cell for row in comparison.rows for entry in row.entries}
        keys.update(line.reference.cell.key for line in arranged.sheet.grid.lines if line.reference)
        shown = [cell for cell in arranged.cells if cell.key in keys]
        reports[one.name] = Report(
            comparison=comparison.model_copy(update={"title": one.title or comparison.title}),
            cells={cell.key: cell for cell in shown},
            runs={cell.run_id: _provenance(runs[cell.run_id - 1].record) for cell in shown if cell.run_id},
            made_at=made_at,
            version=version("cipherbed"),
        )
    return reports


def _default_entries(cells: Sequence[Cell]) -> list[ComparisonEntry]:
    queries = {"operations": "view=table&columns=operation", "speed": "view=bars"}
    main = _default_operation(View(), cells)
    timed = grouped((cell for cell in cells if cell.operation == main), lambda cell: cell.algorithm).values()
    settings = [
        name for name in ("bytes", AAD) if any(len({c.workload.get(name) for c in own}) > 1 for own in timed)
    ]
    if settings:
        queries["lengths"] = f"view=table&columns={','.join(settings)}"
    return [ComparisonEntry(name=name, query=query) for name, query in queries.items()]


def _planned(spec: RunSpec) -> StudyRun:
    """A run with no figures, so that a query can be checked before anything is measured."""
    board = find_board(spec.board)
    processor = Processor(basis=board.default_basis, cpu=board.cpu, clock_hz=board.clock_hz)
    return StudyRun(spec=spec, record=RunRecord.of(spec, processor, None, Result(outcome=Outcome.CANCELLED)))


def _cells(study: Study, runs: Sequence[StudyRun]) -> list[Cell]:
    """Where two runs measured one cell, the later result counts."""
    cells: list[Cell] = []
    for number, run in enumerate(runs, 1):
        if run.record.basis and run.record.cpu:
            own = study.sources.of(run.spec.variant)
            more = {"kind": own.algorithm.kind.name} if own else {}
            cells += [cell_of(run.spec, run.record, task, run_id=number, **more) for task in run.spec.tasks]
    ordered = sorted(cells, key=lambda cell: cell.outcome not in NO_VERDICT)
    return list({cell.key: cell for cell in ordered}.values())


def _provenance(record: RunRecord) -> Provenance:
    build = record.build
    return Provenance(
        flags=build.flags if build else [],
        source_digest=build.source_digest if build else None,
        image_digest=build.image_digest if build else None,
        seed=record.seed,
        lab=None,
        unit=None,
    )


def _parsed(study: Study, query: str, planned: Sequence[Cell]) -> View:
    """The query may be the whole address of a page."""
    given = parse_qs(query.strip().partition("#")[0].rpartition("?")[2], keep_blank_values=True)
    if refused := sorted(_NEED_A_SERVER & given.keys()):
        raise InputError(f"a study shows only its own runs, so remove `{refused[0]}` from the query.")
    view = validated(View, "query", {key: some if len(some) > 1 else some[0] for key, some in given.items()})
    names = dict.fromkeys(study.sources.name_of(cell.variant) for cell in planned)
    boards = dict.fromkeys(cell.board for cell in planned)

    def algorithm(written: str) -> str:
        if own := study.sources.find(written):
            return own.name
        try:
            found, key_bits = load_catalog().find(written)
        except InputError:
            raise unknown("algorithm of this study:", written, names) from None
        if key_bits:
            raise InputError(f"write {written} as {found.slug}, and add key_bits={key_bits} to the query.")
        return _among("algorithm of this study:", found.slug, names)

    def board(written: str) -> str:
        return _among("board of this study:", find_board(written).slug, boards)

    base, slash, rest = (view.relative_to or "").partition("/")
    return view.model_copy(
        update={
            "algorithm": list(map(algorithm, view.algorithm)),
            "board": list(map(board, view.board)),
            "on": view.on and board(view.on),
            "relative_to": algorithm(base) + slash + rest if base else None,
        }
    )


def _among(what: str, name: str, valid: Collection[str]) -> str:
    if name not in valid:
        raise unknown(what, name, valid)
    return name


def _check(study: Study, view: View, planned: Sequence[Cell]) -> None:
    if view.view != "table" and (view.columns or view.relative_to):
        raise InputError("`columns` and `relative_to` need view=table.")
    settings = {name for cell in planned for name in cell.settings}
    for name in view.across:
        _among("column", name, sorted({"bytes", AAD, OPERATION, "key_bits", *settings}))
    for name in view.options:
        _among("option", name, sorted({AAD, *settings}))
    operations = dict.fromkeys(cell.operation for cell in planned)
    for name in filter(None, [view.operation, *view.operations]):
        _among("operation of this study:", name, [*operations, MESSAGE])
    # These filters ask about results, which planned runs do not have.
    _, cells = _selected(study, view.model_copy(update={"language": [], "basis": []}), planned)
    cells = [cell for cell in cells if view.takes_settings(cell)]
    if not cells:
        raise InputError("no job measures what its query selects.")
    shown = dict.fromkeys(study.sources.name_of(cell.variant) for cell in cells)
    if view.relative_to and view.relative_to.partition("/")[0] not in shown:
        raise InputError(f"`relative_to` must be one of the algorithms that it shows: {listed(shown)}.")


def _default_operation(view: View, cells: Iterable[Cell]) -> str:
    operations = {(cell.kind, cell.operation) for cell in cells}
    if view.view == "length" and any(name == operation_of(kind, MESSAGE) for kind, name in operations):
        return MESSAGE
    offered = {name for _, name in operations}
    return next(
        (name for name in (*MAIN_OPERATIONS, *sorted(offered)) if name in offered), MAIN_OPERATIONS[0]
    )


def _selected(study: Study, asked: View, cells: Sequence[Cell]) -> tuple[View, list[Cell]]:
    """The view with its open choices settled as Compare settles them, and its cells."""
    if asked.algorithm:
        cells = [cell for cell in cells if study.sources.name_of(cell.variant) in asked.algorithm]
    view = asked.model_copy(update={"algorithm": []})
    cells = [cell for cell in cells if view.takes_facets(cell)]
    view = view.model_copy(update={"operation": view.operation or _default_operation(view, cells)})
    setups = SETUPS if view.view == "setup" else ()
    cells = [cell for cell in cells if view.shows(cell.kind, cell.operation) or cell.operation in setups]
    if view.view in ON_ONE_BOARD:
        on = view.on or min((cell.board for cell in cells), key=board_order, default=None)
        view, cells = view.model_copy(update={"on": on}), [cell for cell in cells if cell.board == on]
    if not view.bytes and view.view != "length" and "bytes" not in view.across:
        with_length = grouped((c for c in cells if c.length is not None), lambda cell: cell.algorithm)
        usual = {algorithm: _usual_lengths(own) for algorithm, own in with_length.items()}
        cells = [cell for cell in cells if cell.length is None or cell.length in usual[cell.algorithm]]
    # With these filters, what the study does not measure is not counted as a missing run.
    narrowed = {
        "algorithm": sorted({cell.algorithm for cell in cells}),
        "key_bits": sorted({cell.key_bits for cell in cells if cell.key_bits}),
        "bytes": sorted({cell.length for cell in cells if cell.length is not None}),
        "limit": view.limit or (MAX_ROWS if view.view in ("table", "heat") else None),
    }
    return view.model_copy(update=narrowed), cells


def _usual_lengths(cells: Sequence[Cell]) -> set[int]:
    by_variant = grouped(cells, lambda cell: (cell.variant.model_dump_json(), cell.board))
    return lengths_to_show({cell.length or 0 for cell in own} for own in by_variant.values())


def _arranged(study: Study, asked: View, cells: Sequence[Cell]) -> Arrangement:
    view, cells = _selected(study, asked, cells)
    base, slash, rest = (view.relative_to or "").partition("/")
    if own := study.sources.find(base):
        view = view.model_copy(update={"relative_to": own.algorithm.slug + slash + rest})
    if base and not rest:
        # A source and the library may implement one algorithm, so the row is named by its id.
        ranked = arrange(view.model_copy(update={"relative_to": None}), cells)
        rows = [line for line in ranked.all_lines if study.sources.name_of(line.cell.variant) == base]
        view = view.model_copy(update={"relative_to": ranked.sheet.grid.id_of(rows[0]) if rows else None})
    return arrange(view, cells)
