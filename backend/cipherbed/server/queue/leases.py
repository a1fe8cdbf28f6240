"""The server's side of the agent protocol. Every call locks the board first and a run second."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, Interval, bindparam, select, update
from sqlalchemy.orm import Session

from cipherbed.bench.expected import Expected
from cipherbed.bench.judge import judge
from cipherbed.bench.result import NO_VERDICT, Result
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import ImageFile, Run, Work
from cipherbed.server.kit.database import after
from cipherbed.server.kit.text import log_tail, storable
from cipherbed.server.labs import health
from cipherbed.server.labs.tables import Board
from cipherbed.server.queue.background import must_give_way
from cipherbed.server.queue.presence import SEEN, BoardCaller
from cipherbed.server.queue.scheduler import next_run
from cipherbed.server.queue.transitions import finish, requeue, retry_or_fail
from cipherbed.server.settings import Settings
from cipherbed_agent.contract import (
    Heartbeat,
    Image,
    Lease,
    Observations,
    Outcome,
    Report,
)

_log = logging.getLogger(__name__)

# Made once, as in scheduler.py.
_ITS_RUN = select(Run).where(Run.board_id == bindparam("board")).with_for_update(key_share=True)
_HELD = _ITS_RUN.where(Run.state == RunState.RUNNING)
_THIS_ATTEMPT = (Run.id == bindparam("run"), Run.attempt == bindparam("number"))
_ATTEMPT = _ITS_RUN.where(*_THIS_ATTEMPT)
_RENEW = (
    update(Run)
    .where(*_THIS_ATTEMPT, Run.state == RunState.RUNNING, Run.reported_attempt != Run.attempt)
    .where(~Run.background)
    .where(Run.board_id == select(SEEN.returning(Board.id).cte("seen").c.id).scalar_subquery())
    .values(progress=bindparam("done"), lease_until=after(0) + bindparam("lease_for", type_=Interval))
)
_EXPECTED = select(select(Work.expected).where(Work.run_id == bindparam("run")).scalar_subquery(), after(0))
_WORK = (
    select(Work.image_header, Work.plan, ImageFile.data)
    .join(ImageFile, ImageFile.digest == bindparam("image"))
    .where(Work.run_id == bindparam("run"))
)


def _held_by(db: Session, board: Board) -> Sequence[Run]:
    return db.scalars(_HELD, {"board": board.id}).all()


def claim(db: Session, settings: Settings, board: Board, token: str) -> Lease | None:
    for held in _held_by(db, board):
        if held.lease_token == token:
            held.lease_until = after(settings.lease_seconds)
            return _lease(db, settings, held)
        retry_or_fail(db, held, "the board's agent restarted during the run")

    run = next_run(db, settings, board, token) if board.in_service and not board.test_due else None
    if run is None:
        return None
    run.attempt += 1
    run.board, run.cpu, run.clock_hz = board, board.cpu, board.clock_hz
    # A retry must not turn a figure from a real board into one from an emulator, or the reverse.
    run.basis = run.wanted_basis = board.basis
    run.started_at = after(0)
    return _lease(db, settings, run)


def _lease(db: Session, settings: Settings, run: Run) -> Lease:
    header, plan, data = db.connection().execute(_WORK, {"run": run.id, "image": run.image_digest}).one()
    return Lease(
        run=run.id,
        attempt=run.attempt,
        image=Image(**header, data=data),
        plan=plan,
        heartbeat_seconds=settings.heartbeat_seconds,
    )


def _newest_attempt(db: Session, board: Board, run_id: int, attempt: int) -> Run | None:
    return db.scalar(_ATTEMPT, {"board": board.id, "run": run_id, "number": attempt})


def renew_fast(
    connection: Connection, settings: Settings, caller: BoardCaller, run_id: int, heartbeat: Heartbeat
) -> bool:
    """The usual heartbeat, in one statement. False if the run is not simply going on."""
    beat = {"run": run_id, "number": heartbeat.attempt, "done": heartbeat.progress}
    times = caller.seen(settings) | {"lease_for": timedelta(seconds=settings.lease_seconds)}
    return bool(connection.execute(_RENEW, beat | times).rowcount)


def renew(db: Session, settings: Settings, board: Board, run_id: int, heartbeat: Heartbeat) -> bool:
    """Whether the attempt is still wanted. It is after its lease has run out, until another begins."""
    run = _newest_attempt(db, board, run_id, heartbeat.attempt)
    if run is None or run.state == RunState.FINISHED or run.reported_attempt == run.attempt:
        return False
    if must_give_way(db, run, board):
        _take_back(run)
        return False
    if run.state == RunState.QUEUED and (_held_by(db, board) or not board.in_service):
        return False
    run.state, run.progress = RunState.RUNNING, heartbeat.progress
    run.lease_until = after(settings.lease_seconds)
    return True


def report(db: Session, board: Board, run_id: int, sent: Report) -> bool:
    """Whether the report is on record, as of now or from before."""
    run = _newest_attempt(db, board, run_id, sent.attempt)
    if run is None:
        return False
    if run.reported_attempt == sent.attempt:
        return True
    expected, moment = db.connection().execute(_EXPECTED, {"run": run.id}).one()
    board.busy_seconds += (moment - run.started_at).total_seconds() if run.started_at else 0
    board.runs += 1
    board.flashes += sent.observations.flashes
    run.reported_attempt, run.board_log = sent.attempt, log_tail(sent.observations.log)
    if run.state == RunState.FINISHED:
        return False

    result = _judged(run, expected, sent.observations)
    board.faults += result.outcome == Outcome.LAB_FAULT
    if result.outcome not in (Outcome.PASSED, Outcome.CANCELLED):
        health.request_test(board)
    if result.outcome not in NO_VERDICT:
        finish(db, run, result)
    elif run.state == RunState.RUNNING:  # Otherwise the sweep has counted this attempt's failure already.
        stopped = result.outcome == Outcome.CANCELLED
        retry_or_fail(
            db, run, "the agent abandoned the run" if stopped else result.reason or "no reason was given"
        )
    return True


def _judged(run: Run, expected: object, observations: Observations) -> Result:
    try:
        result = judge(Expected.model_validate(expected), observations)
        result = result.model_copy(update={"reason": result.reason and storable(result.reason)})
        # An infinite figure would be stored as null, and the run could never be read again.
        return Result.model_validate_json(result.model_dump_json())
    except Exception as error:
        _log.warning("the observations of run %d could not be judged", run.id, exc_info=True)
        reason = f"the agent's observations do not fit the plan ({type(error).__name__})"
        return Result(outcome=Outcome.LAB_FAULT, reason=reason)


def reclaim_run(db: Session, board: Board) -> None:
    """Its run returns to the queue, with no fault counted."""
    for run in _held_by(db, board):
        _take_back(run)


def _take_back(run: Run) -> None:
    requeue(run)
    run.reported_attempt = run.attempt  # So that a heartbeat still on its way cannot take the run back.


def leave(db: Session, board: Board) -> None:
    reclaim_run(db, board)
    board.online_until = after(0)
