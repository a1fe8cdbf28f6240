"""Runs that use only what users leave idle."""

from sqlalchemy import ColumnElement, and_, exists, or_, select
from sqlalchemy.orm import Session

from cipherbed.server.jobs.requirements import can_take
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.database import after
from cipherbed.server.labs.tables import Board
from cipherbed.server.settings import Settings

_IS_ACTIVE = Run.state.in_([RunState.PENDING, RunState.BUILDING, RunState.RUNNING])


def _users_need(board: Board | None) -> ColumnElement[bool]:
    """Builders and emulators share a computer's cores, so a user's run on any of them counts."""
    waits = [and_(Run.state == RunState.QUEUED, can_take(board))] if board else []
    return exists(select(Run.id).where(~Run.background, or_(_IS_ACTIVE, *waits)).correlate(None))


def must_give_way(db: Session, run: Run, board: Board | None = None) -> bool:
    paused = exists().where(Job.id == run.job_id, Job.paused)
    return run.background and bool(db.scalar(select(or_(paused, _users_need(board)))))


def next_background(db: Session, settings: Settings, token: str, board: Board | None = None) -> Run | None:
    """For that board, or else for a builder."""
    ready = and_(Run.state == RunState.QUEUED, can_take(board)) if board else Run.state == RunState.PENDING
    first = select(Run).where(Run.background, ready, Run.job_id.in_(select(Job.id).where(~Job.paused)))
    run = db.scalar(first.order_by(Run.id).limit(1).with_for_update(of=Run, key_share=True, skip_locked=True))
    if run is None or must_give_way(db, run, board):
        return None
    run.state = RunState.RUNNING if board else RunState.BUILDING
    run.lease_token, run.lease_until = token, after(settings.lease_seconds)
    return run
