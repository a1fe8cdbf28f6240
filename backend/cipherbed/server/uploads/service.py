"""Keep, find and publish uploads."""

from functools import lru_cache

from sqlalchemy import exists, func, select, true, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.bench.result import Result
from cipherbed.errors import InputError
from cipherbed.server.accounts.schemas import Role, UserInfo
from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.database import now
from cipherbed.server.kit.errors import NotFound, OverQuota
from cipherbed.server.queue.transitions import abandon
from cipherbed.server.settings import Settings
from cipherbed.server.uploads.privacy import Condition, require_owner, upload_shared, upload_visible
from cipherbed.server.uploads.schemas import Quota, SourceChange
from cipherbed.server.uploads.tables import SourceFile, Upload
from cipherbed.server.uploads.versions import lock_versions, mark_newest
from cipherbed.sources.source import UNNAMED, Source, restore
from cipherbed.sources.summary import summarise
from cipherbed_agent.contract import Outcome


def keep(db: Session, settings: Settings, user: UserInfo, source: Source, name: str | None = None) -> Upload:
    """All the work is done each time, so that nothing tells whether somebody else has the same bytes."""
    archive = source.archive()
    file = insert(SourceFile).values(digest=source.digest, summary=summarise(source), archive=archive)
    lock_versions(db, user.id)
    # An update locks the row, so that it is not deleted before our upload points to it.
    db.execute(file.on_conflict_do_update(index_elements=[SourceFile.digest], set_={"digest": source.digest}))
    upload = db.scalar(select(Upload).where(Upload.owner_id == user.id, Upload.digest == source.digest))
    if upload is None:
        _require_room(quota_of(db, settings, user), len(archive))
        upload = Upload(owner_id=user.id, digest=source.digest, name=source.name, packed_bytes=len(archive))
        db.add(upload)
    old_name, upload.name, upload.uploaded_at = upload.name, name or upload.name, now(db)
    for each in {old_name, upload.name}:
        mark_newest(db, user.id, each)
    return upload


def quota_of(db: Session, settings: Settings, user: UserInfo) -> Quota:
    used = db.scalar(select(func.sum(Upload.packed_bytes)).where(Upload.owner_id == user.id))
    return Quota(used_bytes=used or 0, max_bytes=settings.upload_quota_mb << 20)


def _require_room(quota: Quota, size: int) -> None:
    if quota.used_bytes + size > quota.max_bytes:
        raise OverQuota(
            f"your sources take {quota.used_bytes:,} bytes and this one {size:,}, but your quota is "
            f"{quota.max_bytes:,}; delete old versions (`cipherbed source delete`), or ask an admin for more"
        )


def name_after_first_job(db: Session, upload: Upload, job: Job, algorithm: str) -> None:
    """Folders called `src` are not all one source, and neither are those called `aes` in two projects."""
    own_name = upload.file.summary.name
    name = "/".join(filter(None, [job.project, algorithm if own_name == UNNAMED else own_name]))
    if job.owner_id != upload.owner_id or upload.name != own_name or name == own_name:
        return
    if not db.scalar(select(exists().where(Job.upload_id == upload.id, Job.id < job.id))):
        lock_versions(db, upload.owner_id)
        upload.name = name


def usable(db: Session, user: UserInfo, digest: str | None) -> Upload | None:
    """What a job with this digest runs: the user's own upload, or else a published one."""
    if digest is None:
        return None
    order = ((Upload.owner_id == user.id).desc(), Upload.published.desc(), Upload.id)
    upload = db.scalar(
        select(Upload).where(Upload.digest == digest, upload_visible(user)).order_by(*order).limit(1)
    )
    if upload is None:
        raise InputError(f"You have no source {digest}, and nobody has published it. Upload it first.")
    return upload


def source_of(upload: Upload | None) -> Source | None:
    if upload is None:
        return None
    return _restored(upload.file.archive, upload.file.summary.name, upload.digest, upload.file.summary.kind)


# A job's runs, and a form's previews, come one after another.
_restored = lru_cache(maxsize=2)(restore)


def visible(db: Session, user: UserInfo, upload_id: int) -> Upload:
    upload = db.scalar(select(Upload).where(Upload.id == upload_id, upload_visible(user)))
    if upload is None:
        raise NotFound(f"there is no source {upload_id}")
    return upload


def change(db: Session, user: UserInfo, upload_id: int, wanted: SourceChange) -> Upload:
    upload = visible(db, user, upload_id)
    require_owner(user, upload.owner, f"change source {upload_id}")
    if wanted.published is False:
        cancel_hidden_runs(db, Upload.id == upload.id, unpublishing=True)
    lock_versions(db, upload.owner_id)
    if wanted.published is not None:
        upload.published = wanted.published
    if wanted.source_name:
        versions = update(Upload).where(Upload.owner_id == upload.owner_id, Upload.name == upload.name)
        db.execute(versions.values(name=wanted.source_name))
    mark_newest(db, upload.owner_id, upload.name)
    return upload


def cancel_hidden_runs(db: Session, which: Condition, unpublishing: bool = False) -> None:
    """Of these uploads, the runs that their owners may no longer see, and so could not cancel."""
    unfinished = select(Run.owner_id).where(Run.state != RunState.FINISHED)
    for user in db.scalars(select(User).where(User.id.in_(unfinished), User.role != Role.ADMIN)).all():
        hidden = [which, Upload.owner_id != user.id, ~upload_shared(UserInfo.model_validate(user))]
        uploads = select(Upload.id).where(*hidden, true() if unpublishing else ~Upload.published)
        theirs = (Run.owner_id == user.id) & Run.upload_id.in_(uploads)
        abandon(db, theirs, Result(outcome=Outcome.CANCELLED, reason="the source was made private"))
