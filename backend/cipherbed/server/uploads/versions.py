"""Which version of a source is its newest. Comparisons show that one, unless they are asked for others."""

from collections.abc import Collection

from sqlalchemy import exists, func, select, update
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session, aliased

from cipherbed.bench.result import NO_VERDICT
from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.kit.database import among
from cipherbed.server.results.tables import LatestResult
from cipherbed.server.uploads.privacy import upload_visible
from cipherbed.server.uploads.tables import Upload

NEWEST_FIRST = (Upload.uploaded_at.desc(), Upload.id.desc())


def lock_versions(db: Session, owner_id: int) -> None:
    """Take it after any run's lock, and before changing an upload."""
    db.execute(select(func.pg_advisory_xact_lock(func.hashtextextended("versions", -owner_id))))


def mark_newest(db: Session, owner_id: int, name: str) -> None:
    """After any change to a source's versions or their results."""
    lock_versions(db, owner_id)
    versions = (Upload.owner_id == owner_id, Upload.name == name)
    newest = select(Upload.id).where(*versions).order_by(*NEWEST_FIRST).limit(1)
    has_results = exists().where(LatestResult.upload_id == Upload.id)
    has_verdict = has_results.where(LatestResult.outcome.not_in(NO_VERDICT))
    # A version that has only met lab faults does not hide one with figures.
    chosen = [
        db.scalar(query.where(has_verdict)) or db.scalar(query.where(has_results)) or 0
        for query in (newest, newest.where(Upload.published))
    ]
    marking = update(Upload).execution_options(synchronize_session=False)
    db.execute(marking.where(*versions, Upload.newest, Upload.id.not_in(chosen)).values(newest=False))
    db.execute(marking.where(Upload.id.in_(chosen), ~Upload.newest).values(newest=True))


def newest_visible(db: Session, user: UserInfo | None) -> list[int]:
    """One upload of each source that has results."""
    source = (Upload.owner_id, Upload.name)
    query = select(Upload.id).where(Upload.newest, upload_visible(user)).ext(distinct_on(*source))
    return list(db.scalars(query.order_by(*source, *NEWEST_FIRST)))


def have_older(db: Session, user: UserInfo | None, digests: Collection[str]) -> bool:
    """Whether the user may see results of an older version of any of these."""
    shown = aliased(Upload)
    older = select(Upload.id).where(
        Upload.owner_id == shown.owner_id,
        Upload.name == shown.name,
        Upload.uploaded_at < shown.uploaded_at,
        upload_visible(user),
        exists().where(LatestResult.upload_id == Upload.id),
    )
    first = older.order_by(*NEWEST_FIRST).limit(1).correlate(shown).scalar_subquery()
    found = select(shown.id).where(among(shown.digest, digests), first.is_not(None))
    return db.scalar(found.limit(1)) is not None
