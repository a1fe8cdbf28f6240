from sqlalchemy import or_, select, true, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.credentials import CredentialOwner
from cipherbed.server.accounts.schemas import IssuedToken, NewToken, UserInfo
from cipherbed.server.accounts.tables import Credential
from cipherbed.server.jobs.schemas import RunState, RunStatus
from cipherbed.server.jobs.tables import Run
from cipherbed.server.jobs.views import run_status
from cipherbed.server.kit.database import existing, page_of
from cipherbed.server.kit.errors import Conflict
from cipherbed.server.kit.schemas import Page
from cipherbed.server.labs import health
from cipherbed.server.labs.schemas import BoardChange, BoardDetail, BoardInfo, LabChange, LabInfo, Listing
from cipherbed.server.labs.tables import Board, Lab, Mode
from cipherbed.server.queue.leases import leave, reclaim_run
from cipherbed.server.uploads.privacy import run_visible

_LAST_RUNS = 20


def create_lab(db: Session, name: str) -> Lab:
    lab: Lab | None = db.scalar(insert(Lab).values(name=name.lower()).on_conflict_do_nothing().returning(Lab))
    if lab is None:
        raise Conflict(f"there is already a lab {name.lower()}, which may be retired")
    return lab


def change_lab(db: Session, lab_id: int, change: LabChange) -> Lab:
    lab = existing(db, Lab, lab_id)
    if change.name:
        if db.scalar(select(Lab.id).where(Lab.name == change.name.lower(), Lab.id != lab_id)):
            raise Conflict(f"there is already a lab {change.name.lower()}, which may be retired")
        lab.name = change.name.lower()
    if change.retired is False and lab.retired:
        lab.retired = False
        db.execute(update(Board).where(Board.lab_id == lab_id).values(mode=Mode.SERVICE))
    return lab


def create_token(db: Session, lab_id: int, new: NewToken) -> IssuedToken:
    if existing(db, Lab, lab_id).retired:
        raise Conflict("this lab is retired; restore it first")
    return credentials.create_token(db, token_holder(db, lab_id), new)


def revoke_token(db: Session, lab_id: int, token_id: int) -> None:
    """The boards that it served are offline from now on, and their runs go back to the queue."""
    digest = select(Credential.digest).where(Credential.id == token_id).scalar_subquery()
    served = select(Board.id).where(Board.lab_id == lab_id, Board.token_digest == digest).order_by(Board.id)
    for board_id in db.scalars(served).all():
        board = locked_board(db, board_id)
        leave(db, board)
        board.token_digest = None  # So that a request which is on its way does not bring it back.
    credentials.revoke_token(db, token_holder(db, lab_id), token_id)


def token_holder(db: Session, lab_id: int) -> CredentialOwner:
    return CredentialOwner(lab_id=existing(db, Lab, lab_id).id)


def list_labs(db: Session, paging: Listing) -> Page[LabInfo]:
    query = select(Lab).where(true() if paging.retired else ~Lab.retired).order_by(Lab.name)
    return page_of(db, query, paging, LabInfo.model_validate)


def list_boards(db: Session, user: UserInfo, paging: Listing) -> Page[BoardInfo]:
    query = (
        select(Board)
        .where(true() if paging.retired else Board.mode != Mode.RETIRED)
        .order_by(Board.lab_id, Board.name)
    )
    running = db.execute(select(Run, run_visible(user)).where(Run.state == RunState.RUNNING))
    current = {run.board_id: _status(run, seen) for run, seen in running}
    return page_of(db, query, paging, lambda board: _info(board, current.get(board.id)))


def board_detail(db: Session, user: UserInfo, board_id: int) -> BoardDetail:
    board = existing(db, Board, board_id)
    its = select(Run, run_visible(user)).where(
        Run.board_id == board_id, Run.state.in_([RunState.RUNNING, RunState.FINISHED])
    )
    runs = [
        _status(run, seen) for run, seen in db.execute(its.order_by(Run.started_at.desc()).limit(_LAST_RUNS))
    ]
    current = next((run for run in runs if run.state == RunState.RUNNING), None)
    return BoardDetail(**dict(_info(board, current)), test_log=board.test_log, last_runs=runs)


def _status(run: Run, visible: bool) -> RunStatus:
    """That a board was busy is no secret."""
    status = run_status(run)
    return status if visible else status.model_copy(update={"label": "a private source"})


def change_board(db: Session, board_id: int, change: BoardChange) -> None:
    board = locked_board(db, board_id)
    if change.name:
        name = change.name.lower()
        taken = or_(Board.name == name, Board.offered_as == name)
        if db.scalar(select(Board.id).where(Board.lab_id == board.lab_id, Board.id != board_id, taken)):
            raise Conflict(f"another board of lab {board.lab.name} has the name {name}, or had it")
        board.name = name
    if change.mode is None:
        return
    if board.lab.retired:
        raise Conflict(f"lab {board.lab.name} is retired; restore it first")
    if change.mode == Mode.MAINTENANCE:
        reclaim_run(db, board)
    elif board.mode in (Mode.MAINTENANCE, Mode.RETIRED):
        health.request_test(board)
    board.mode, board.note = change.mode, change.note


def request_test(db: Session, board_id: int) -> None:
    board = locked_board(db, board_id)
    if board.mode == Mode.MAINTENANCE:
        raise Conflict(f"{board.name} is in maintenance; it is tested when it leaves that mode")
    if not health.can_test(board):
        raise Conflict(f"the agent of {board.name} makes no self-tests")
    health.request_test(board)


def locked_board(db: Session, board_id: int) -> Board:
    db.execute(select(Board.id).where(Board.id == board_id).with_for_update(key_share=True))
    return existing(db, Board, board_id)


def _info(board: Board, run: RunStatus | None) -> BoardInfo:
    if board.quarantined:
        condition = "quarantined"
    elif board.test_due or board.failures:
        condition = "testing"
    else:
        condition = "healthy" if board.tested_at else "untested"
    derived = {
        "lab": board.lab.name,
        "state": "offline" if not board.online else "running" if run else "idle",
        "current_run": run,
        "health": condition,
    }
    stored = {name: getattr(board, name) for name in BoardInfo.model_fields.keys() - derived.keys()}
    return BoardInfo.model_validate(stored | derived)
