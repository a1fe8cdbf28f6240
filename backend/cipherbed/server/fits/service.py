from sqlalchemy.orm import Session

from cipherbed.compare.fits import Constraints, Fitting, fit
from cipherbed.compare.view import MESSAGE, operation_of
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.results.reading import matching, read_cells
from cipherbed.server.results.tables import Latest


def fitting(db: Session, caller: Caller | None, budget: Constraints) -> Fitting:
    cells = [
        cell
        for view in budget.views()
        for kind in view.kind
        for cell in read_cells(
            db,
            caller,
            *matching(view),
            Latest.kind == kind,
            Latest.operation == operation_of(kind, view.operation or MESSAGE),
        )
    ]
    return fit(budget, cells)
