"""The stored results that "What fits?" judges."""

from sqlalchemy import and_, or_
from sqlalchemy.orm import Session

from cipherbed.catalog.library import find_board
from cipherbed.compare.cell import Cell
from cipherbed.compare.fits_budget import Constraints
from cipherbed.server.results.reading import Code, read_cells
from cipherbed.server.results.tables import LatestResult


def candidate_cells(db: Session, code: Code, budget: Constraints) -> list[Cell]:
    serving = (
        and_(LatestResult.kind == kind, LatestResult.operation.in_(own))
        for kind, own in budget.operations.items()
    )
    basis = [LatestResult.basis == budget.basis] if budget.basis else []
    return read_cells(db, code, LatestResult.board == find_board(budget.board).slug, or_(*serving), *basis)
