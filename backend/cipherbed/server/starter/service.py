"""Start, pause and follow the starter job."""

from collections.abc import Collection

from pydantic import Field
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from cipherbed.bench.result import NO_VERDICT, Result
from cipherbed.errors import SetupError
from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.service import submit_runs
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.schemas import Output
from cipherbed.server.labs.tables import Board
from cipherbed.server.queue.transitions import abandon
from cipherbed.server.starter.plan import library_digest, starter_runs
from cipherbed.toolchain.targets import target_for
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.contract import Basis, Outcome

_NAME = "Starter: the catalogue on idle emulated boards"
_LOCK = 0x73746172


class StarterInfo(Output):
    job_id: int | None = Field(description="None if it has never started")
    paused: bool
    done: int = Field(description="Runs of today's library that have a result")
    total: int


def _newest(db: Session) -> Job | None:
    return db.scalar(select(Job).where(Job.starter_library.is_not(None)).order_by(Job.id.desc()).limit(1))


def info(db: Session) -> StarterInfo:
    job = _newest(db)
    if job is None:
        return StarterInfo(job_id=None, paused=False, done=0, total=0)
    counts = select(
        func.count().filter(Run.outcome.not_in(NO_VERDICT)),
        func.count().filter(Run.state != RunState.FINISHED),
    )
    jobs = select(Job.id).where(Job.starter_library == job.starter_library)
    done, left = db.execute(counts.where(Run.job_id.in_(jobs))).one()
    return StarterInfo(job_id=job.id, paused=job.paused, done=done, total=done + left)


def start(db: Session, owner: UserInfo, can_build: Collection[str] | None = None) -> None:
    """Queue what has not been measured with today's library, on the emulated board types that are online.

    A pause stays in force.
    """
    db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    library, last = library_digest(), _newest(db)
    online = set(db.scalars(select(Board.type).where(Board.online, Board.basis != Basis.MEASURED)))
    boards = [
        one
        for slug, one in board_types().items()
        if slug in online and (can_build is None or slug in can_build)
    ]
    stop(db, "the library has changed", but=library)

    earlier = select(Run.spec).join(Job).where(Job.starter_library == library)
    settled = earlier.where(Run.outcome.is_(None) | Run.outcome.not_in(NO_VERDICT))
    known = {spec.model_dump_json() for spec in db.scalars(settled)}
    if specs := [spec for spec in starter_runs(boards) if spec.model_dump_json() not in known]:
        job = db.get_one(Job, submit_runs(db, owner, specs, _NAME, "emulated"))
        job.starter_library, job.paused = library, bool(last and last.paused)
        db.execute(update(Run).where(Run.job_id == job.id).values(background=True))


def stop(db: Session, reason: str, but: str = "") -> None:
    """Cancel what is left of starter jobs, but for those of that library."""
    jobs = select(Job.id).where(Job.starter_library != but)
    abandon(db, Run.job_id.in_(jobs), Result(outcome=Outcome.CANCELLED, reason=reason))


def pause(db: Session, paused: bool) -> None:
    db.execute(update(Job).where(Job.starter_library.is_not(None)).values(paused=paused))


def has_compiler(board: BoardType) -> bool:
    """On this computer."""
    try:
        return bool(target_for(board).compiler)
    except SetupError:
        return False
