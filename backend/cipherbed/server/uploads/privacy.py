"""Who may see what comes of an upload. To all others it is not there. None is a visitor."""

from sqlalchemy import ColumnElement, exists, or_, select, true
from sqlalchemy.orm import InstrumentedAttribute, Session, aliased

from cipherbed.server.accounts.schemas import Role, UserInfo
from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.errors import Forbidden, NotFound
from cipherbed.server.projects.tables import ProjectMember
from cipherbed.server.uploads.tables import Upload

Condition = ColumnElement[bool]


def upload_visible(user: UserInfo | None) -> Condition:
    if user is None:
        return Upload.published.expression
    if user.role == Role.ADMIN:
        return true()
    return or_(Upload.published, Upload.owner_id == user.id, upload_shared(user))


def upload_shared(user: UserInfo | None = None) -> Condition:
    """Its owner has run it in a project that is shared: with this user, or with anybody."""
    job = aliased(Job)
    jobs = select(job.project).where(job.upload_id == Upload.id, job.owner_id == Upload.owner_id)
    return (
        exists()
        .where(ProjectMember.owner_id == Upload.owner_id, ProjectMember.project.in_(jobs.correlate(Upload)))
        .where(ProjectMember.user_id == user.id if user else true())
        .correlate(Upload)
    )


def job_visible(user: UserInfo | None) -> Condition:
    """To have run another user's source gives no right to it once it is private again."""
    return ~Job.deleted & of_visible_code(user, Job.upload_id)


def run_visible(user: UserInfo | None) -> Condition:
    return of_visible_code(user, Run.upload_id)


def of_visible_code(user: UserInfo | None, upload_id: InstrumentedAttribute[int | None]) -> Condition:
    if user and user.role == Role.ADMIN:
        return true()
    # For an EXISTS, PostgreSQL may choose to judge every upload first. This looks up only the one.
    visible = select(upload_visible(user)).where(Upload.id == upload_id).correlate(upload_id.class_)
    return or_(upload_id.is_(None), visible.scalar_subquery())


def visible_job(db: Session, user: UserInfo, job_id: int) -> Job:
    job = db.scalar(select(Job).where(Job.id == job_id, job_visible(user)))
    if job is None:
        if db.scalar(select(Job.id).where(Job.id == job_id, Job.owner_id == user.id, ~Job.deleted)):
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
