"""Find a view's cells, settling what it leaves open by what is stored."""

from dataclasses import dataclass
from importlib.metadata import version

from sqlalchemy import and_, false, or_
from sqlalchemy.orm import Session

from cipherbed.catalog.operations import operations_of
from cipherbed.compare.arrange import Arranged, arrange
from cipherbed.compare.cell import Cell
from cipherbed.compare.comparison import Comparison
from cipherbed.compare.describe import describe
from cipherbed.compare.fits import fit
from cipherbed.compare.fits_budget import Constraints
from cipherbed.compare.fits_filter import filter_notes, only_fitting
from cipherbed.compare.grid import grouped
from cipherbed.compare.labels import board_order
from cipherbed.compare.missing import named_algorithms
from cipherbed.compare.view import (
    MAIN_OPERATIONS,
    MESSAGE,
    ON_ONE_BOARD,
    SETUPS,
    WHOLE_MESSAGE,
    View,
    operation_of,
    usual_length,
)
from cipherbed.export.report import Report
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.fits.reading import candidate_cells
from cipherbed.server.kit.database import now
from cipherbed.server.results import reading
from cipherbed.server.results.published import published_cells
from cipherbed.server.results.reading import Condition, matching, read_cells, visible
from cipherbed.server.results.tables import Latest


def _doing(operation: str) -> Condition:
    if operation != MESSAGE:
        return Latest.operation == operation
    return or_(*(and_(Latest.kind == kind, Latest.operation == own) for kind, own in WHOLE_MESSAGE.items()))


def _at_lengths(lengths: dict[str, int]) -> Condition:
    alike = [
        and_(Latest.message_bytes == length, Latest.algorithm.in_(algorithms))
        for length, algorithms in grouped(lengths, lengths.get).items()
    ]
    return or_(Latest.message_bytes.is_(None), *alike)


@dataclass(frozen=True)
class Comparer:
    db: Session
    caller: Caller | None

    def arranged(self, asked: View) -> tuple[Arranged, list[str]]:
        """With the board types that have results."""
        operation = self._operation(asked)
        view, where = asked.model_copy(update={"operation": operation}), matching(asked)
        setups = SETUPS if view.view == "setup" else ()
        cells = [
            cell
            for cell in (published_cells() if view.published else ())
            if cell.operation in (operation_of(cell.kind, operation), *setups) and view.takes_facets(cell)
        ]

        boards = {cell.board for cell in cells}
        if view.view in ON_ONE_BOARD:
            boards.update(
                self.db.scalars(
                    visible(self.caller, Latest.board).where(*where, _doing(operation)).distinct()
                )
            )
            on = view.on if view.on in (*boards, *view.board) else None
            on = on or min(boards or view.board, key=board_order, default=None)
            view, cells = view.model_copy(update={"on": on}), [cell for cell in cells if cell.board == on]
            where.append(Latest.board == on if on else false())

        wanted, several = _doing(operation), False
        if not view.bytes and view.view != "length":
            usual, several = self._usual_lengths([*where, wanted], cells)
            cells = [cell for cell in cells if cell.length in (None, usual.get(cell.algorithm))]
            wanted = and_(wanted, _at_lengths(usual))
        if setups:
            wanted = or_(wanted, Latest.operation.in_(setups))
        cells += read_cells(self.db, self.caller, *where, wanted)
        notes: list[str] = []
        if view.fits:
            budget = Constraints.from_terms(view.fits)
            judged = candidate_cells(self.db, self.caller, budget)
            fitting = fit(budget, judged)
            cells, notes = only_fitting(view, cells, fitting, judged), filter_notes(view, fitting)

        arranged = arrange(view, cells)
        arranged.sheet.notes.extend(notes)
        if several:
            arranged.sheet.notes.append(
                "Each algorithm is shown at one length, though some have results for more."
            )
        return arranged, list(
            boards | {cell.board for cell in cells if cell.cycles or view.view != "slowdown"}
        )

    def comparison(self, view: View) -> Comparison:
        return self._described(*self.arranged(view))

    def report(self, view: View) -> Report:
        arranged, boards = self.arranged(view)
        comparison = self._described(arranged, boards)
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

    def _described(self, arranged: Arranged, boards: list[str]) -> Comparison:
        return describe(arranged, boards, lambda cells: reading.measurements_behind(self.db, cells))

    def _operation(self, view: View) -> str:
        if view.view == "setup" and view.operation in (MESSAGE, "packet"):
            return "encrypt"
        if view.operation:
            return view.operation
        named = named_algorithms(view)
        if view.view == "length" and (not named or any(one.kind in WHOLE_MESSAGE for one in named)):
            return MESSAGE
        stored = visible(self.caller, Latest.operation).where(*matching(view))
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

    def _usual_lengths(self, where: list[Condition], papers: list[Cell]) -> tuple[dict[str, int], bool]:
        """One for each algorithm, a paper's if there is one; and whether any is left out."""
        query = visible(self.caller, Latest.algorithm, Latest.message_bytes)
        rows = self.db.execute(query.where(*where, Latest.message_bytes.is_not(None)).distinct())
        stored = {(algorithm, length) for algorithm, length in rows}
        published = {(cell.algorithm, cell.length) for cell in papers if cell.length is not None}
        usual = {
            algorithm: usual_length(length for _, length in own)
            for pairs in (stored, published)
            for algorithm, own in grouped(pairs, lambda pair: pair[0]).items()
        }
        return usual, len(stored | published) > len(usual)
