"""What `up` keeps in its database: an admin and a lab."""

from pathlib import Path

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.credentials import CredentialOwner
from cipherbed.server.accounts.schemas import NewToken, NewUser, Role
from cipherbed.server.accounts.service import create_user
from cipherbed.server.accounts.tables import Credential, Purpose, User
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Run
from cipherbed.server.labs.service import create_lab
from cipherbed.server.labs.tables import Board, Lab, Mode
from cipherbed.server.queue.leases import leave
from cipherbed.server.queue.scheduler import lock_runs
from cipherbed.server.queue.transitions import requeue
from cipherbed_agent.files import write_atomically

LAB = "local"
_TOKEN = NewToken(name="cipherbed up")


def admin(db: Session) -> User:
    """The oldest, or on an empty database a new one."""
    oldest = db.scalar(select(User).where(User.role == Role.ADMIN, ~User.disabled).order_by(User.id).limit(1))
    return oldest or create_user(db, NewUser(name="admin", role=Role.ADMIN))


def admin_token(db: Session, user: User, kept: Path) -> str:
    """The same from one start to the next, unless it has been revoked."""
    token = kept.read_text(errors="replace").strip() if kept.exists() else ""
    credential = credentials.find(db, Purpose.TOKEN, token)
    if credential is None or credential.user_id != user.id:
        token = credentials.create_token(db, CredentialOwner(user_id=user.id), _TOKEN).token
        write_atomically(kept, token.encode())
    return token


def local_lab(db: Session) -> Lab:
    lab = db.scalar(select(Lab).where(Lab.built_in)) or create_lab(db, LAB)
    lab.built_in = True
    return lab


def lab_token(db: Session, lab: Lab) -> str:
    holder = CredentialOwner(lab_id=lab.id)
    credentials.revoke(db, holder.holds(Purpose.TOKEN), Credential.name == _TOKEN.name)
    return credentials.create_token(db, holder, _TOKEN).token


def resume(db: Session, lab: Lab, units: list[str]) -> None:
    """The builder and boards of the last start are dead for certain, so their leases need not run out."""
    for board in db.scalars(select(Board).where(Board.lab_id == lab.id, Board.offered_as.in_(units))).all():
        leave(db, board)
    for run in lock_runs(db, Run.state == RunState.BUILDING):
        requeue(run)


def is_retired(db: Session, lab: Lab, unit: str) -> bool:
    board = exists().where(Board.lab_id == lab.id, Board.offered_as == unit, Board.mode == Mode.RETIRED)
    return bool(db.scalar(select(Lab.retired | board).where(Lab.id == lab.id)))


def is_online(db: Session, lab: Lab, unit: str) -> bool:
    return bool(db.scalar(select(Board.online).where(Board.lab_id == lab.id, Board.offered_as == unit)))
