"""A project's members. They see its jobs, results and sources as its owner does, and can change nothing."""

from sqlalchemy import ColumnElement, delete, exists, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.errors import InputError
from cipherbed.server.accounts.schemas import Role, UserInfo
from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.tables import Job
from cipherbed.server.kit.errors import NotFound
from cipherbed.server.projects.schemas import Members, Membership, ProjectName
from cipherbed.server.projects.tables import ProjectMember
from cipherbed.server.uploads.privacy import job_visible, require_owner
from cipherbed.server.uploads.service import cancel_hidden_runs
from cipherbed.server.uploads.tables import Upload


def is_member(user: UserInfo) -> ColumnElement[bool]:
    """A condition on jobs."""
    its = (ProjectMember.owner_id == Job.owner_id, ProjectMember.project == Job.project)
    return exists().where(ProjectMember.user_id == user.id, *its)


def members(db: Session, user: UserInfo, named: ProjectName) -> Members:
    """Only they, the owner and the admins are told."""
    owner = _owner(db, user, named)
    query = select(User.name).join(ProjectMember, ProjectMember.user_id == User.id).order_by(User.name)
    names = list(db.scalars(query.where(_of_project(owner, named))))
    told = user.name in (owner.name, *names) or user.role == Role.ADMIN
    return Members(members=names if told else [])


def add_member(db: Session, user: UserInfo, wanted: Membership) -> None:
    owner, member = _parties(db, user, wanted)
    if member.id == owner.id:
        raise InputError(f"{owner.name} owns the project already.")
    row = {"owner_id": owner.id, "project": wanted.project, "user_id": member.id}
    db.execute(insert(ProjectMember).values(row).on_conflict_do_nothing())


def remove_member(db: Session, user: UserInfo, wanted: Membership) -> None:
    owner, member = _parties(db, user, wanted)
    db.execute(delete(ProjectMember).where(_of_project(owner, wanted), ProjectMember.user_id == member.id))
    cancel_hidden_runs(db, Upload.owner_id == owner.id)


def _of_project(owner: User, named: ProjectName) -> ColumnElement[bool]:
    return (ProjectMember.owner_id == owner.id) & (ProjectMember.project == named.project)


def _owner(db: Session, user: UserInfo, named: ProjectName) -> User:
    name = (named.owner or user.name).lower()
    jobs = exists().where(Job.owner_id == User.id, Job.project == named.project, job_visible(user))
    owner = db.scalar(select(User).where(User.name == name, jobs))
    if owner is None:
        raise NotFound(f"{name} has no project {named.project}")
    return owner


def _parties(db: Session, user: UserInfo, wanted: Membership) -> tuple[User, User]:
    owner = _owner(db, user, wanted)
    require_owner(user, owner, f"change the members of {wanted.project}")
    member = db.scalar(select(User).where(User.name == wanted.user.lower()))
    if member is None:
        raise InputError(f"There is no user {wanted.user}.")
    return owner, member
