"""Keep each job's verdicts, and show them without giving away a private baseline."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import false, select, true
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.gate.result import GateResult, ranked
from cipherbed.gate.verdict import Verdict
from cipherbed.server.accounts.schemas import Role, UserInfo
from cipherbed.server.jobs.tables import Job
from cipherbed.server.projects.sharing import is_member
from cipherbed.server.projects.tables import GateOutcome, StoredVerdict
from cipherbed.server.uploads.privacy import job_visible, visible_job

MAX_CHECKS = 1_000


def store(db: Session, job: Job, verdict: Verdict, replace: bool) -> None:
    values = {
        "result": GateResult.of(verdict),
        "checks": ranked(verdict.checks)[:MAX_CHECKS],
        "baseline_job": verdict.baseline_job,
    }
    db.execute(
        insert(StoredVerdict)
        .values(job_id=job.id, gate=verdict.gate, **values)
        .on_conflict_do_update(
            index_elements=[StoredVerdict.job_id, StoredVerdict.gate],
            set_=values,
            where=true() if replace else false(),
        )
    )


def of_job(db: Session, user: UserInfo, job_id: int) -> list[GateResult]:
    visible_job(db, user, job_id)
    return of_jobs(db, user, [job_id], all_checks=True).get(job_id, [])


def of_jobs(
    db: Session, user: UserInfo, job_ids: Collection[int], all_checks: bool = False
) -> dict[int, list[GateResult]]:
    """For jobs that the user may see."""
    found = {
        (ruling.job_id, ruling.gate): GateResult(
            gate=ruling.gate, status="passed" if ruling.passed else "failed"
        )
        for ruling in db.scalars(select(GateOutcome).where(GateOutcome.job_id.in_(job_ids)))
    }
    query = (
        select(
            StoredVerdict.job_id,
            StoredVerdict.result,
            Job.owner_id,
            Job.upload_id,
            is_member(user).label("member"),
        )
        .add_columns(*([StoredVerdict.checks] if all_checks else []))
        .join(Job, Job.id == StoredVerdict.job_id)
        .where(StoredVerdict.job_id.in_(job_ids))
    )
    rows = db.execute(query).all()
    visible = _visible(db, user, [row.result.baseline_job for row in rows if row.result.baseline_job])
    for row in rows:
        result = row.result.model_copy(update={"checks": row.checks}) if all_checks else row.result
        if result.baseline_job:
            hidden = result.baseline_job not in visible
        else:
            # A file has the figures of some other version of the source, which may never be published.
            trusted = user.id == row.owner_id or row.member or user.role == Role.ADMIN
            hidden = result.baseline is not None and row.upload_id is not None and not trusted
        found[row.job_id, result.gate] = result.without_baseline() if hidden else result
    by_job = defaultdict(list)
    for job_id, gate in sorted(found):
        by_job[job_id].append(found[job_id, gate])
    return dict(by_job)


def _visible(db: Session, user: UserInfo, job_ids: Sequence[int]) -> set[int]:
    return set(db.scalars(select(Job.id).where(Job.id.in_(job_ids), job_visible(user))))
