"""Wake the builders and the boards that have work. A wake-up message is empty, and may be lost."""

from sqlalchemy import and_, exists, or_, select
from sqlalchemy.orm import Session

from cipherbed.server.exports.tables import Picture
from cipherbed.server.jobs.requirements import can_take
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.labs.tables import Board

BUILD_QUEUE = "cipherbed.builds"


def queues_to_wake(db: Session) -> list[str]:
    busy = exists().where(Run.state == RunState.RUNNING, Run.board_id == Board.id)
    not_paused = or_(~Run.background, ~exists().where(Job.id == Run.job_id, Job.paused))
    queued = exists().where(Run.state == RunState.QUEUED, can_take(Board), not_paused)
    wanted = and_(Board.in_service, queued)
    idle = select(Board).where(Board.online, ~busy, or_(wanted, Board.test_due))
    queues = [board.queue for board in db.scalars(idle)]
    pending = exists().where(Run.state == RunState.PENDING, not_paused)
    if db.scalar(select(pending | exists().where(Picture.pending))):
        queues.append(BUILD_QUEUE)
    return queues
