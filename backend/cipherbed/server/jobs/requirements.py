"""What a run needs of a board."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, or_, select
from sqlalchemy.orm import Session

from cipherbed.catalog.library import find_board
from cipherbed.catalog.names import listed, unknown
from cipherbed.errors import InputError
from cipherbed.server.jobs.schemas import JobRequest, WantedBasis
from cipherbed.server.jobs.tables import Run
from cipherbed.server.labs.tables import Board, Lab, Mode
from cipherbed_agent.contract import PROFILE_PLAN_VERSION, Basis


@dataclass(frozen=True)
class BoardRequirements:
    """The columns of `Run` that choose its board."""

    board_type: str
    wanted_basis: Basis | None
    wanted_lab_id: int | None
    wanted_board_id: int | None
    wanted_machine: str | None = None
    plan_version: int = 1
    uploaded: bool = False

    def met_by(self, board: Board) -> bool:
        """Mirrors `can_take`."""
        return (
            board.type == self.board_type
            and self.wanted_basis in (None, board.basis)
            and self.wanted_lab_id in (None, board.lab_id)
            and self.wanted_board_id in (None, board.id)
            and self.wanted_machine in (None, board.machine)
            and self.plan_version <= board.plan_version
            and (board.takes_uploads or not self.uploaded)
        )


def can_take(board: Board | type[Board]) -> ColumnElement[bool]:
    """A condition on `Run`: for one board, or for the table of them."""

    def any_or(wanted: SQLColumnExpression[object], actual: object) -> ColumnElement[bool]:
        return or_(wanted.is_(None), wanted == actual)

    return and_(
        Run.board_type == board.type,
        any_or(Run.wanted_basis, board.basis),
        any_or(Run.wanted_lab_id, board.lab_id),
        any_or(Run.wanted_board_id, board.id),
        any_or(Run.wanted_machine, board.machine),
        Run.plan_version <= board.plan_version,
        ~Run.uploaded | board.takes_uploads,
    )


def find_place(db: Session, request: JobRequest) -> tuple[Lab | None, Board | None]:
    """The lab and the unit that a request names."""
    lab = None
    if request.lab:
        labs = {lab.name: lab for lab in db.scalars(select(Lab).where(~Lab.retired).order_by(Lab.name))}
        lab = labs.get(request.lab.lower())
        if lab is None:
            raise unknown("lab", request.lab, labs)
    if not request.unit:
        return lab, None
    active = db.scalars(select(Board).where(Board.mode != Mode.RETIRED).order_by(Board.name))
    boards = [board for board in active if lab is None or board.lab_id == lab.id]
    named = [board for board in boards if board.name == request.unit.lower()]
    if not named:
        raise unknown("unit", request.unit, dict.fromkeys(board.name for board in boards))
    if len(named) > 1:
        labs_with_one = listed(sorted(board.lab.name for board in named))
        raise InputError(f"Several labs have a unit {request.unit}. Name the lab too: {labs_with_one}.")
    return lab, named[0]


def requirements_of(
    board_type: str, request: JobRequest, lab: Lab | None, unit: Board | None
) -> BoardRequirements:
    basis = _basis(board_type, request.basis or ("emulated" if request.profile else None))
    if request.profile and Basis.MEASURED in (basis, unit and unit.basis):
        raise InputError("A profile needs an emulated board. A real board cannot count cycles by function.")
    if unit and unit.type != board_type:
        raise InputError(
            f"The unit {unit.name} is of type {unit.type}, so it cannot run {board_type} images."
        )
    if unit and basis not in (None, unit.basis):
        raise InputError(f"The unit {unit.name} gives {unit.basis} figures, not {basis} ones.")
    return BoardRequirements(
        board_type,
        basis,
        lab.id if lab else None,
        unit.id if unit else None,
        plan_version=PROFILE_PLAN_VERSION if request.profile else 1,
    )


def _basis(board_type: str, wanted: WantedBasis | None) -> Basis | None:
    if wanted is None:
        return None
    emulated = find_board(board_type).default_basis
    choices = {
        "real": Basis.MEASURED,
        "emulated": emulated,
        "measured": Basis.MEASURED,
        emulated.value: emulated,
    }
    if wanted not in choices:
        raise InputError(f"No {board_type} board gives {wanted} figures. Valid: {listed(choices)}.")
    return choices[wanted]
