from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.server.accounts.credentials import CredentialOwner
from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.jobs.schemas import RunState, RunStatus
from cipherbed.server.jobs.tables import Run
from cipherbed.server.jobs.views import run_status
from cipherbed.server.kit.database import existing, page_of
from cipherbed.server.kit.errors import Conflict
from cipherbed.server.kit.schemas import Page, Paging
from cipherbed.server.labs import health
from cipherbed.server.labs.schemas import BoardChange, BoardDetail, BoardInfo, LabInfo
from cipherbed.server.labs.tables import Board, Lab, Mode
from cipherbed.server.queue.leases import reclaim_run
from cipherbed.server.uploads.privacy import run_visible

_LAST_RUNS = 20


def create_lab(db: Session, name: str) -> Lab:
    lab: Lab | None = db.scalar(insert(Lab).values(name=name.lower()).on_conflict_do_nothing().returning(Lab))
    if lab is None:
        raise Conflict(f"there is already a lab {name.lower()}")
    return lab


def token_holder(db: Session, lab_id: int) -> CredentialOwner:
    return CredentialOwner(lab_id=existing(db, Lab, lab_id).id)


def list_labs(db: Session, paging: Paging) -> Page[LabInfo]:
    query = select(Lab).order_by(Lab.name)
    return page_of(db, query, paging, LabInfo.model_validate)


def list_boards(db: Session, user: UserInfo, paging: Paging) -> Page[BoardInfo]:
    query = select(Board).order_by(Board.lab_id, Board.name)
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
    board = _locked(db, board_id)
    if change.mode == Mode.MAINTENANCE:
        reclaim_run(db, board)
    elif board.mode == Mode.MAINTENANCE:
        health.request_test(board)
    board.mode, board.note = change.mode, change.note


def request_test(db: Session, board_id: int) -> None:
    board = _locked(db, board_id)
    if board.mode == Mode.MAINTENANCE:
        raise Conflict(f"{board.name} is in maintenance; it is tested when it leaves that mode")
    if not health.can_test(board):
        raise Conflict(f"the agent of {board.name} makes no self-tests")
    health.request_test(board)


def _locked(db: Session, board_id: int) -> Board:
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
