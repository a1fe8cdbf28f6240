"""Find a view's cells, settling what it leaves open by what is stored."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import version

from sqlalchemy import Text, and_, column, false, func, or_, true
from sqlalchemy.orm import Session

from cipherbed import units
from cipherbed.bench.result import NO_VERDICT
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.operations import operations_of
from cipherbed.compare.arrange import Arrangement, arrange
from cipherbed.compare.cell import Cell
from cipherbed.compare.comparison import Comparison
from cipherbed.compare.describe import describe
from cipherbed.compare.fits import fit
from cipherbed.compare.fits_budget import Constraints
from cipherbed.compare.fits_filter import filter_notes, only_fitting
from cipherbed.compare.grid import grouped, place_of
from cipherbed.compare.labels import board_name, board_order
from cipherbed.compare.lengths import lengths_to_show
from cipherbed.compare.missing import named_algorithms
from cipherbed.compare.view import (
    MAIN_OPERATIONS,
    MESSAGE,
    ON_ONE_BOARD,
    OPERATION,
    SETUPS,
    WHOLE_MESSAGE,
    View,
)
from cipherbed.export.report import Report
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.fits.reading import candidate_cells
from cipherbed.server.kit.database import now
from cipherbed.server.results import reading
from cipherbed.server.results.published import published_cells
from cipherbed.server.results.reading import Condition, matching, read_cells, visible, visible_code
from cipherbed.server.results.tables import LatestResult
from cipherbed.server.uploads.versions import have_older
from cipherbed_agent.board_types import board_types


def _doing(operation: str) -> Condition:
    if operation != MESSAGE:
        return LatestResult.operation == operation
    return or_(
        *(
            and_(LatestResult.kind == kind, LatestResult.operation == own)
            for kind, own in WHOLE_MESSAGE.items()
        )
    )


def _at_lengths(lengths: dict[str, set[int]]) -> Condition:
    alike = [
        and_(LatestResult.message_bytes.in_(own), LatestResult.algorithm.in_(algorithms))
        for own, algorithms in grouped(lengths, lambda name: tuple(sorted(lengths[name]))).items()
    ]
    return or_(LatestResult.message_bytes.is_(None), *alike)


@dataclass(frozen=True)
class _Found:
    """All that a comparison takes from the database. Equal ones give equal comparisons."""

    view: View = field(compare=False)
    cells: Sequence[Cell] = field(compare=False)
    notes: tuple[str, ...]
    boards: tuple[str, ...]
    key: Hashable

    def arranged(self) -> Arrangement:
        arranged = arrange(self.view, self.cells)
        arranged.sheet.notes.extend(self.notes)
        return arranged


@lru_cache(maxsize=16)
def _without_samples(found: _Found) -> Comparison:
    """Open pages ask for the same view again and again, and laying it out takes longer than reading it."""
    return describe(found.arranged(), found.boards, lambda _: {})


class ComparisonReader:
    def __init__(self, db: Session, caller: Caller | None, view: View) -> None:
        self.db = db
        self._user = caller.user if caller else None
        self._asked = view
        self._code = visible_code(db, caller, view.versions, view.source)

    def arranged(self) -> Arrangement:
        return self._find().arranged()

    def _find(self) -> _Found:
        asked = self._asked
        operation = self._operation(asked)
        view, where = asked.model_copy(update={"operation": operation}), matching(asked)
        setups = SETUPS if view.view == "setup" else ()
        cells = [
            cell
            for cell in (published_cells() if view.published else ())
            if (view.shows(cell.kind, cell.operation) or cell.operation in setups) and view.takes_facets(cell)
        ]

        wanted = _doing(operation)
        if OPERATION in view.across:
            wanted = LatestResult.operation.in_(view.operations) if view.operations else true()
        if view.one_per_cpu and not view.board and view.view not in ON_ONE_BOARD:
            where.append(LatestResult.board.in_(self._one_board_per_core([*where, wanted])))
        boards = {cell.board for cell in cells}
        if view.view in ON_ONE_BOARD:
            boards.update(
                self.db.scalars(
                    visible(self._code, LatestResult.board).where(*where, _doing(operation)).distinct()
                )
            )
            on = view.on if view.on in (*boards, *view.board) else None
            on = on or min(boards or view.board, key=board_order, default=None)
            view, cells = view.model_copy(update={"on": on}), [cell for cell in cells if cell.board == on]
            where.append(LatestResult.board == on if on else false())

        several = False
        if not view.bytes and view.view != "length" and "bytes" not in view.across:
            usual, several = self._usual_lengths([*where, wanted], cells)
            cells = [cell for cell in cells if cell.length in (None, *usual.get(cell.algorithm, ()))]
            wanted = and_(wanted, _at_lengths(usual))
        if setups:
            wanted = or_(wanted, LatestResult.operation.in_(setups))
        cells += read_cells(self.db, self._code, *where, wanted)
        notes: list[str] = []
        if view.fits:
            budget = Constraints.from_terms(view.fits)
            judged = candidate_cells(self.db, self._code, budget)
            fitting = fit(budget, judged)
            cells, notes = only_fitting(view, cells, fitting, judged), filter_notes(view, fitting)

        if several:
            notes.append("Some algorithms have results at more lengths than are shown.")
        shown = {cell.source for cell in cells if cell.source}
        if shown and view.versions == "newest" and not view.source and have_older(self.db, self._user, shown):
            notes.append("Only the newest version of each source is shown.")
        if view.bytes:
            notes += self._boards_at_other_lengths(view, cells)
        boards.update(cell.board for cell in cells if cell.cycles or view.view != "slowdown")
        # A cell is parsed anew whenever its stored text changes, so its id stands for its content.
        key = view.model_dump_json(), id(load_catalog()), tuple(map(id, cells))
        return _Found(view, cells, tuple(notes), tuple(sorted(boards)), key)

    def comparison(self) -> Comparison:
        found = self._find()
        if found.view.view == "histogram":
            return self._described(found.arranged(), found.boards)
        return _without_samples(found)

    def report(self) -> Report:
        found = self._find()
        arranged = found.arranged()
        comparison = self._described(arranged, found.boards)
        shown = {entry.cell for row in comparison.rows for entry in row.entries}
        shown.update(line.reference.cell.key for line in arranged.sheet.grid.lines if line.reference)
        cells = [cell for cell in arranged.cells if cell.key in shown]
        return Report(
            comparison=comparison,
            cells={cell.key: cell for cell in cells},
            runs=reading.provenance_of(self.db, cells),
            made_at=now(self.db),
            version=version("cipherbed"),
        )

    def _described(self, arranged: Arrangement, boards: Sequence[str]) -> Comparison:
        return describe(arranged, boards, lambda cells: reading.measurements_behind(self.db, cells))

    def _operation(self, view: View) -> str:
        if view.view == "setup" and view.operation in (MESSAGE, "packet"):
            return "encrypt"
        if view.operation:
            return view.operation
        named = named_algorithms(view)
        if view.view == "length" and (not named or any(one.kind.whole_message for one in named)):
            return MESSAGE
        stored = visible(self._code, LatestResult.operation).where(*matching(view))
        if self.db.scalar(stored.where(_doing(MAIN_OPERATIONS[0])).limit(1)):
            return MAIN_OPERATIONS[0]
        offered = set(self.db.scalars(stored.distinct())) or {
            name
            for one in named
            for way in one.manifest.implementations.values()
            for name in operations_of(one, way)
        }
        return next(
            (name for name in (*MAIN_OPERATIONS, *sorted(offered)) if name in offered), MAIN_OPERATIONS[0]
        )

    def _one_board_per_core(self, where: list[Condition]) -> list[str]:
        """Of board types that would show the same cycles, the one with the most results."""
        query = (
            visible(self._code, LatestResult.board, func.count()).where(*where).group_by(LatestResult.board)
        )
        counts = sorted(self.db.execute(query), key=lambda row: (-row[1], board_order(row.board)))
        types = board_types()
        cores = grouped(counts, lambda row: types[row.board].core if row.board in types else row.board)
        return [rows[0].board for rows in cores.values()]

    def _usual_lengths(self, where: list[Condition], papers: list[Cell]) -> tuple[dict[str, set[int]], bool]:
        """For each algorithm; and whether any is left out."""
        stored = self._lengths_by_run(where)
        # If all runs have the same lengths, so have all variants, which are slow to tell apart.
        uneven = [algorithm for algorithm, own in stored.items() if len(own) > 1]
        measured = self._lengths_by_variant([*where, LatestResult.algorithm.in_(uneven)]) if uneven else {}
        published = grouped((cell for cell in papers if cell.length is not None), lambda cell: cell.algorithm)
        usual, left_out = {}, False
        for algorithm in {*stored, *published}:
            ours = {length for own in stored.get(algorithm, []) for length in own}
            columns = grouped(published.get(algorithm, []), lambda cell: (place_of(cell), cell.variant.label))
            theirs = [{cell.length or 0 for cell in cells} for cells in columns.values()]
            groups = [*(measured.get(algorithm) or filter(None, [ours])), *theirs]
            usual[algorithm] = lengths_to_show(groups, set().union(*theirs))
            left_out |= ours.union(*theirs) != usual[algorithm]
        return usual, left_out

    def _lengths_by_run(self, where: list[Condition]) -> dict[str, list[list[int]]]:
        """For each algorithm, the different sets of lengths that its runs have."""
        lengths = func.array_agg(LatestResult.message_bytes.distinct())
        query = visible(self._code, LatestResult.algorithm, lengths).distinct()
        rows = self.db.execute(
            query.where(*where, LatestResult.message_bytes.is_not(None)).group_by(
                LatestResult.algorithm, LatestResult.run_id
            )
        )
        return {name: [row[1] for row in own] for name, own in grouped(rows, lambda row: row[0]).items()}

    def _lengths_by_variant(self, where: list[Condition]) -> dict[str, list[set[int]]]:
        """For each algorithm, the lengths at which each of its variants has results on each board."""
        parts = (
            func.json_to_record(LatestResult.cell)
            .table_valued(column("variant", Text), column("cpu", Text), column("clock_hz", Text))
            .render_derived(with_types=True)
        )
        rows = self.db.execute(
            visible(self._code, LatestResult.algorithm, func.array_agg(LatestResult.message_bytes))
            .join(parts, true())
            .where(*where, LatestResult.message_bytes.is_not(None), LatestResult.outcome.not_in(NO_VERDICT))
            .group_by(
                LatestResult.algorithm,
                LatestResult.upload_id,
                LatestResult.board,
                LatestResult.basis,
                *parts.c,
            )
        )
        return {name: [set(row[1]) for row in own] for name, own in grouped(rows, lambda row: row[0]).items()}

    def _boards_at_other_lengths(self, view: View, cells: list[Cell]) -> Iterator[str]:
        """Notes on the boards that the `bytes` filter leaves with no result."""
        unfiltered = matching(view.model_copy(update={"bytes": []}))
        query = visible(self._code, LatestResult.board, LatestResult.basis, LatestResult.message_bytes).where(
            *unfiltered, _doing(view.operation or ""), LatestResult.message_bytes.is_not(None)
        )
        shown = {(cell.board, cell.basis) for cell in cells}
        places = grouped(self.db.execute(query.distinct()), lambda row: (row.board, row.basis))
        for board, basis in sorted(
            places.keys() - shown, key=lambda place: (board_order(place[0]), place[1])
        ):
            lengths = sorted(row.message_bytes for row in places[board, basis])
            if set(view.bytes).isdisjoint(lengths):
                listed = units.some([units.size(length) for length in lengths], 6)
                yield f"{board_name(board)} ({basis}) has results only at other lengths: {listed}."
