"""Wake the builders and the boards that have work. A wake-up message is empty, and may be lost."""

from sqlalchemy import and_, exists, or_, select
from sqlalchemy.orm import Session

from cipherbed.server.exports.tables import Picture
from cipherbed.server.jobs.requirements import can_take
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Run
from cipherbed.server.labs.tables import Board

BUILD_QUEUE = "cipherbed.builds"


def queues_to_wake(db: Session) -> list[str]:
    busy = exists().where(Run.state == RunState.RUNNING, Run.board_id == Board.id)
    wanted = and_(Board.in_service, exists().where(Run.state == RunState.QUEUED, can_take(Board)))
    idle = select(Board).where(Board.online, ~busy, or_(wanted, Board.test_due))
    queues = [board.queue for board in db.scalars(idle)]
    if db.scalar(select(exists().where(Run.state == RunState.PENDING) | exists().where(Picture.pending))):
        queues.append(BUILD_QUEUE)
    return queues
