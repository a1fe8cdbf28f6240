"""The ways in which a run leaves a builder or a board. The caller holds the run's lock."""

import logging

from sqlalchemy import ColumnElement, bindparam, delete, select, update
from sqlalchemy.orm import Session

from cipherbed.bench.result import Result
from cipherbed.server.jobs.schemas import FailedAttempt, RunState
from cipherbed.server.jobs.tables import Run, Work
from cipherbed.server.kit.database import now
from cipherbed.server.kit.text import brief
from cipherbed.server.results.service import record
from cipherbed_agent.contract import Outcome

MAX_RETRIES = 2

_log = logging.getLogger(__name__)
_DROP_WORK = delete(Work).where(Work.run_id == bindparam("run"))


def _ended(db: Session, result: Result) -> dict[str, object]:
    return {
        "state": RunState.FINISHED,
        "outcome": result.outcome,
        "result": result.model_copy(update={"reason": result.reason and brief(result.reason)}),
        "progress": 1.0,
        "finished_at": now(db),
        "lease_token": None,
        "lease_until": None,
    }


def finish(db: Session, run: Run, result: Result) -> None:
    for column, value in _ended(db, result).items():
        setattr(run, column, value)
    db.connection().execute(_DROP_WORK, {"run": run.id})
    record(db, run)
    _log.info("run %d ended: %s", run.id, result.outcome, extra={"run": run.id, "outcome": result.outcome})


def abandon(db: Session, which: ColumnElement[bool], result: Result) -> None:
    """End unfinished runs, and leave their cells alone. A board hears of it at its next heartbeat."""
    unfinished = select(Run.id).where(which, Run.state != RunState.FINISHED)
    run_ids = db.scalars(unfinished.order_by(Run.id).with_for_update(key_share=True)).all()
    if run_ids:
        db.execute(update(Run).where(Run.id.in_(run_ids)).values(_ended(db, result)))
        db.execute(delete(Work).where(Work.run_id.in_(run_ids)))


def requeue(run: Run) -> None:
    """Return a run to the queue that it was taken from."""
    run.state = RunState.PENDING if run.state == RunState.BUILDING else RunState.QUEUED
    run.progress, run.lease_token, run.lease_until = 0.0, None, None


def retry_or_fail(db: Session, run: Run, reason: str) -> None:
    """A lab fault: try again, unless that has been done often enough."""
    board = run.board
    lab, unit = (board.lab.name, board.name) if board else (None, None)
    run.setbacks = [*run.setbacks, FailedAttempt(at=now(db), lab=lab, unit=unit, reason=brief(reason))]
    _log.warning("run %d met a lab fault: %r", run.id, brief(reason), extra={"run": run.id, "unit": unit})
    if len(run.setbacks) <= MAX_RETRIES:
        requeue(run)
    else:
        finish(db, run, Result(outcome=Outcome.LAB_FAULT, reason=reason))
