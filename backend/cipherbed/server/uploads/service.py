"""Keep, find and publish uploads."""

from functools import lru_cache

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.bench.result import Result
from cipherbed.errors import InputError
from cipherbed.server.accounts.schemas import Role, UserInfo
from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.tables import Run
from cipherbed.server.kit.database import page_of
from cipherbed.server.kit.errors import NotFound
from cipherbed.server.kit.schemas import Page
from cipherbed.server.queue.transitions import abandon
from cipherbed.server.uploads.privacy import require_owner, upload_visible
from cipherbed.server.uploads.schemas import SourceFilter, SourceInfo
from cipherbed.server.uploads.tables import SourceFile, Upload
from cipherbed.sources.source import Source, restore
from cipherbed.sources.summary import summarise
from cipherbed_agent.contract import Outcome


def keep(db: Session, user: UserInfo, source: Source) -> Upload:
    """All the work is done each time, so that nothing tells whether somebody else has the same bytes."""
    file = {"digest": source.digest, "summary": summarise(source), "archive": source.archive()}
    db.execute(insert(SourceFile).values(file).on_conflict_do_nothing())
    db.execute(insert(Upload).values(owner_id=user.id, digest=source.digest).on_conflict_do_nothing())
    return db.scalars(select(Upload).where(Upload.owner_id == user.id, Upload.digest == source.digest)).one()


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
    return _restored(upload.file.archive, upload.file.summary.name, upload.digest) if upload else None


# A job's runs, and a form's previews, come one after another.
_restored = lru_cache(maxsize=2)(restore)


def visible(db: Session, user: UserInfo, upload_id: int) -> Upload:
    upload = db.scalar(select(Upload).where(Upload.id == upload_id, upload_visible(user)))
    if upload is None:
        raise NotFound(f"there is no source {upload_id}")
    return upload


def publish(db: Session, user: UserInfo, upload_id: int, published: bool) -> Upload:
    upload = visible(db, user, upload_id)
    require_owner(user, upload.owner, f"change source {upload_id}")
    upload.published = published
    if not published:
        # Their owners could no longer see these runs, nor cancel them.
        others = select(User.id).where(User.id != upload.owner_id, User.role != Role.ADMIN)
        theirs = (Run.upload_id == upload.id) & Run.owner_id.in_(others)
        abandon(db, theirs, Result(outcome=Outcome.CANCELLED, reason="the source was made private"))
    return upload


def list_sources(db: Session, user: UserInfo, wanted: SourceFilter) -> Page[SourceInfo]:
    shown = Upload.owner_id == user.id if wanted.mine else upload_visible(user)
    query = select(Upload).where(shown).order_by(Upload.id.desc())
    return page_of(db, query, wanted, info)


def info(upload: Upload) -> SourceInfo:
    return SourceInfo(
        **dict(upload.file.summary),
        id=upload.id,
        owner=upload.owner.name,
        published=upload.published,
        created_at=upload.created_at,
    )
