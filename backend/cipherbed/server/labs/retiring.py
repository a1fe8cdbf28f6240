"""Retire boards and labs. Their results stay, and still say where they were measured."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from cipherbed.bench.result import Result
from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.tables import Credential
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Run
from cipherbed.server.kit.database import existing
from cipherbed.server.kit.errors import require_confirmation
from cipherbed.server.kit.schemas import Consequences
from cipherbed.server.labs.service import locked_board
from cipherbed.server.labs.tables import Board, Lab, Mode
from cipherbed.server.queue.leases import leave
from cipherbed.server.queue.transitions import abandon
from cipherbed.units import counted
from cipherbed_agent.contract import Outcome


def board_consequences(db: Session, board_id: int) -> Consequences:
    board = existing(db, Board, board_id)
    first = f"This retires {board.name}. Its agent is refused from now on, until an admin restores it."
    return _consequences(db, first, [board], Run.wanted_board_id == board_id)


def retire_board(db: Session, board_id: int, confirmed: bool) -> None:
    require_confirmation(board_consequences(db, board_id), confirmed)
    _retire(db, [board_id], Run.wanted_board_id == board_id, "the board")


def lab_consequences(db: Session, lab_id: int) -> Consequences:
    lab, boards = existing(db, Lab, lab_id), db.scalars(select(Board).where(Board.lab_id == lab_id)).all()
    first = f"This retires lab {lab.name} with {counted(len(boards), 'board')}, and revokes its tokens."
    return _consequences(db, first, boards, _needs_lab(lab_id))


def retire_lab(db: Session, lab_id: int, confirmed: bool) -> None:
    require_confirmation(lab_consequences(db, lab_id), confirmed)
    boards = db.scalars(select(Board.id).where(Board.lab_id == lab_id).order_by(Board.id)).all()
    _retire(db, boards, _needs_lab(lab_id), "the lab")
    credentials.revoke(db, Credential.lab_id == lab_id)
    existing(db, Lab, lab_id).retired = True


def _needs_lab(lab_id: int) -> ColumnElement[bool]:
    boards = select(Board.id).where(Board.lab_id == lab_id)
    return (Run.wanted_lab_id == lab_id) | Run.wanted_board_id.in_(boards)


def _consequences(
    db: Session, first: str, boards: Sequence[Board], bound: ColumnElement[bool]
) -> Consequences:
    effects = [first, f"The results of its {counted(sum(board.runs for board in boards), 'run')} stay."]
    waiting = db.scalar(select(func.count()).where(bound, Run.state != RunState.FINISHED))
    ending = [f"It ends {counted(waiting, 'unfinished run')} that can run nowhere else."] if waiting else []
    return Consequences(effects=effects, dependents=ending)


def _retire(db: Session, board_ids: Sequence[int], bound: ColumnElement[bool], what: str) -> None:
    for board in [locked_board(db, board_id) for board_id in board_ids]:
        leave(db, board)
        board.mode = Mode.RETIRED
    abandon(db, bound, Result(outcome=Outcome.LAB_FAULT, reason=f"{what} that it asked for was retired"))
