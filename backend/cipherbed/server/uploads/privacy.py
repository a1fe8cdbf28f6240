"""Who may see what comes of an upload. To all others it is not there. None is a visitor."""

from sqlalchemy import ColumnElement, false, or_, select, true
from sqlalchemy.orm import InstrumentedAttribute, Session

from cipherbed.server.accounts.schemas import Role, UserInfo
from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.errors import Forbidden, NotFound
from cipherbed.server.uploads.tables import Upload

Condition = ColumnElement[bool]


def upload_visible(user: UserInfo | None) -> Condition:
    return or_(Upload.published, _is_theirs(user, Upload.owner_id))


def job_visible(user: UserInfo | None) -> Condition:
    """To have run another user's source gives no right to it once it is private again."""
    return of_visible_code(user, Job.upload_id)


def run_visible(user: UserInfo | None) -> Condition:
    return of_visible_code(user, Run.upload_id)


def of_visible_code(user: UserInfo | None, upload_id: InstrumentedAttribute[int | None]) -> Condition:
    return or_(upload_id.is_(None), upload_id.in_(select(Upload.id).where(upload_visible(user))))


def visible_job(db: Session, user: UserInfo, job_id: int) -> Job:
    job = db.scalar(select(Job).where(Job.id == job_id, job_visible(user)))
    if job is None:
        if db.scalar(select(Job.id).where(Job.id == job_id, Job.owner_id == user.id)):
            raise NotFound(f"job {job_id} is withheld: it ran a source that its owner has made private")
        raise NotFound(f"there is no job {job_id}")
    return job


def visible_run(db: Session, user: UserInfo | None, run_id: int) -> Run:
    run = db.scalar(select(Run).where(Run.id == run_id, run_visible(user)))
    if run is None:
        raise NotFound(f"there is no run {run_id}")
    return run


def require_owner(user: UserInfo, owner: User, deed: str) -> None:
    """To see a thing is not enough to change it."""
    if owner.id != user.id and user.role != Role.ADMIN:
        raise Forbidden(f"only {owner.name} or an admin can {deed}")


def _is_theirs(user: UserInfo | None, owner_id: InstrumentedAttribute[int]) -> Condition:
    if user is None:
        return false()
    return true() if user.role == Role.ADMIN else owner_id == user.id
