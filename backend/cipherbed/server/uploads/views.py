"""Sources as the API shows them."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select, tuple_
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from cipherbed.compare.grid import grouped
from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.database import page
from cipherbed.server.kit.schemas import Page
from cipherbed.server.uploads.privacy import upload_shared, upload_visible
from cipherbed.server.uploads.schemas import MAX_JOBS_LISTED, SourceFilter, SourceInfo
from cipherbed.server.uploads.service import visible
from cipherbed.server.uploads.tables import Upload
from cipherbed.server.uploads.versions import NEWEST_FIRST
from cipherbed_agent.contract import Outcome

_SOURCE = (Upload.owner_id, Upload.name)


def list_sources(db: Session, user: UserInfo, wanted: SourceFilter) -> Page[SourceInfo]:
    shown = [Upload.owner_id == user.id if wanted.mine else upload_visible(user)]
    if wanted.versions_of:
        one = visible(db, user, wanted.versions_of)
        shown += [Upload.owner_id == one.owner_id, Upload.name == one.name]
    if wanted.newest:
        newest = select(Upload.id).where(*shown).ext(distinct_on(*_SOURCE)).order_by(*_SOURCE, *NEWEST_FIRST)
        shown = [Upload.id.in_(newest.correlate(None))]
    query = select(Upload).where(*shown).order_by(*NEWEST_FIRST)
    return page(db, query, wanted, lambda rows: _infos(db, user, [upload for (upload,) in rows]))


def info(db: Session, user: UserInfo, upload: Upload) -> SourceInfo:
    return _infos(db, user, [upload])[0]


def _infos(db: Session, user: UserInfo, uploads: Sequence[Upload]) -> list[SourceInfo]:
    ids, sources = [one.id for one in uploads], {(one.owner_id, one.name) for one in uploads}
    counted = select(*_SOURCE, func.count()).where(tuple_(*_SOURCE).in_(sources), upload_visible(user))
    versions = {(owner, name): count for owner, name, count in db.execute(counted.group_by(*_SOURCE))}
    shared = set(db.scalars(select(Upload.id).where(Upload.id.in_(ids), upload_shared())))
    rows = db.execute(select(Job.upload_id, Job.id).where(Job.upload_id.in_(ids)).order_by(Job.id.desc()))
    jobs = grouped(rows, lambda job: job.upload_id)
    outcomes: dict[int | None, dict[Outcome, int]] = defaultdict(dict)
    tallies = select(Run.upload_id, Run.outcome, func.count()).where(Run.upload_id.in_(ids))
    for upload_id, outcome, count in db.execute(tallies.group_by(Run.upload_id, Run.outcome)):
        if outcome:
            outcomes[upload_id][outcome] = count
    return [
        SourceInfo(
            **dict(upload.file.summary),
            source_name=upload.name,
            id=upload.id,
            owner=upload.owner.name,
            published=upload.published,
            shared=upload.id in shared,
            created_at=upload.created_at,
            uploaded_at=upload.uploaded_at,
            versions=versions[upload.owner_id, upload.name],
            jobs=[job.id for job in jobs.get(upload.id, [])[:MAX_JOBS_LISTED]],
            outcomes=outcomes[upload.id],
        )
        for upload in uploads
    ]
