"""Delete jobs and sources, with all that only they used."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Delete, any_, delete, exists, func, select, tuple_, update
from sqlalchemy.orm import Session

from cipherbed.bench.result import NO_VERDICT, Result
from cipherbed.server.accounts.schemas import Role, UserInfo
from cipherbed.server.deletion import consequences
from cipherbed.server.deletion.files import drop_unused
from cipherbed.server.deletion.schemas import JobDeletion, JobScope, SourceDeletion, SourceScope
from cipherbed.server.exports.tables import Picture
from cipherbed.server.jobs.schemas import JobRequest
from cipherbed.server.jobs.tables import ImageFile, Job, Run
from cipherbed.server.kit.database import Table, among
from cipherbed.server.kit.errors import Forbidden, require_confirmation
from cipherbed.server.kit.schemas import Consequences
from cipherbed.server.projects.tables import GateOutcome, ProjectMember, StoredVerdict
from cipherbed.server.queue.transitions import abandon
from cipherbed.server.results import permalinks
from cipherbed.server.results.service import record
from cipherbed.server.results.tables import LatestResult, Permalink
from cipherbed.server.uploads.privacy import require_owner, visible_job
from cipherbed.server.uploads.service import visible
from cipherbed.server.uploads.tables import SourceFile, Upload
from cipherbed.server.uploads.versions import lock_versions, mark_newest
from cipherbed.units import counted
from cipherbed_agent.contract import Outcome


def job_consequences(db: Session, user: UserInfo, job_id: int, scope: JobScope) -> Consequences:
    job = visible_job(db, user, job_id)
    require_owner(user, job.owner, f"delete job {job_id}")
    if scope.results and user.role != Role.ADMIN:
        raise Forbidden("only an admin can delete results of the library")
    return consequences.of_jobs(db, [job_id], job.owner_id, scope.results)


def delete_job(db: Session, user: UserInfo, job_id: int, order: JobDeletion) -> None:
    require_confirmation(job_consequences(db, user, job_id, order), order.confirm)
    job = db.get_one(Job, job_id)
    upload, request = job.upload, job.request
    same_code = Run.upload_id == job.upload_id
    emptied = _delete_jobs(db, [job_id], order.results)
    # If the job stays for the sake of some runs, it forgets all else.
    bare = JobRequest(algorithms=request.algorithms, source=request.source, boards=request.boards)
    forgotten = dict.fromkeys(("project", "branch", "commit", "idempotency_key", "deadline"))
    db.execute(update(Job).where(Job.id == job_id).values(deleted=True, request=bare, **forgotten))
    _forget_empty_projects(db)
    _refill(db, emptied, same_code)
    if upload:
        mark_newest(db, upload.owner_id, upload.name)


def source_consequences(db: Session, user: UserInfo, upload_id: int, scope: SourceScope) -> Consequences:
    upload, versions = _versions(db, user, upload_id, scope)
    found = consequences.of_jobs(db, _jobs_of(db, versions), upload.owner_id, library_results=False)
    first = f"This deletes {counted(len(versions), 'version')} of {upload.name}, with the files."
    return found.model_copy(update={"effects": [first, *found.effects]})


def delete_source(db: Session, user: UserInfo, upload_id: int, order: SourceDeletion) -> None:
    require_confirmation(source_consequences(db, user, upload_id, order), order.confirm)
    upload, versions = _versions(db, user, upload_id, order)
    owner_id, name = upload.owner_id, upload.name
    _delete_jobs(db, _jobs_of(db, versions), library_results=False)
    _forget_empty_projects(db)
    lock_versions(db, owner_id)
    digests = db.scalars(_deleting(Upload, among(Upload.id, versions)).returning(Upload.digest)).all()
    drop_unused(db, SourceFile.digest, digests, Upload.digest)
    mark_newest(db, owner_id, name)


def _versions(
    db: Session, user: UserInfo, upload_id: int, scope: SourceScope
) -> tuple[Upload, Sequence[int]]:
    upload = visible(db, user, upload_id)
    require_owner(user, upload.owner, f"delete source {upload_id}")
    query = select(Upload.id).where(Upload.owner_id == upload.owner_id, Upload.name == upload.name)
    if scope.versions == "older":
        query = query.where(tuple_(Upload.uploaded_at, Upload.id) < (upload.uploaded_at, upload.id))
    return upload, [upload.id] if scope.versions == "this" else db.scalars(query).all()


def _jobs_of(db: Session, upload_ids: Sequence[int]) -> Sequence[int]:
    return db.scalars(select(Job.id).where(among(Job.upload_id, upload_ids))).all()


def _deleting(table: type[Table], *conditions: ColumnElement[bool]) -> Delete:
    return delete(table).where(*conditions).execution_options(synchronize_session=False)


def _delete_jobs(db: Session, job_ids: Sequence[int], library_results: bool) -> dict[str, str]:
    """A job stays if runs of it do. Returns the algorithms of the cells that it emptied, by their keys."""
    theirs = among(Run.job_id, job_ids)
    abandon(db, theirs, Result(outcome=Outcome.CANCELLED, reason="the job was deleted"))
    cited = exists().where(LatestResult.run_id == Run.id) | exists().where(Run.id == any_(Permalink.run_ids))
    going = theirs if library_results else theirs & (Run.upload_id.is_not(None) | ~cited)
    runs = db.execute(select(Run.id, Run.upload_id, Run.image_digest).where(going).with_for_update()).all()
    run_ids = [run.id for run in runs]

    cells = _deleting(LatestResult, among(LatestResult.run_id, run_ids))
    emptied = dict(db.execute(cells.returning(LatestResult.key, LatestResult.algorithm)).all())
    if uploaded := {run.id for run in runs if run.upload_id}:
        permalinks.withdraw(db, uploaded)
        db.execute(_deleting(Picture, Picture.wanted_until < func.now()))
    for table in (StoredVerdict, GateOutcome):
        db.execute(_deleting(table, among(table.job_id, job_ids)))
    db.execute(_deleting(Run, among(Run.id, run_ids)))
    drop_unused(db, ImageFile.digest, {run.image_digest for run in runs} - {None}, Run.image_digest)
    db.execute(_deleting(Job, among(Job.id, job_ids), ~exists().where(Run.job_id == Job.id)))
    return emptied


def _forget_empty_projects(db: Session) -> None:
    """A later project of the same name is not shared."""
    jobs = exists().where(Job.owner_id == ProjectMember.owner_id, Job.project == ProjectMember.project)
    db.execute(_deleting(ProjectMember, ~jobs))


def _refill(db: Session, emptied: dict[str, str], same_code: ColumnElement[bool]) -> None:
    """From the runs that are left, as if the deleted ones had never been."""
    if emptied:
        algorithm = Run.spec["variant", "algorithm"].as_string()
        left = select(Run).where(
            same_code, algorithm.in_(set(emptied.values())), Run.outcome.not_in(NO_VERDICT)
        )
        for run in db.scalars(left.order_by(Run.finished_at, Run.id)).all():
            record(db, run, only=emptied)
