"""Submit, cancel and repeat jobs."""

from collections import Counter, defaultdict
from dataclasses import asdict, replace

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from cipherbed.bench.estimate import estimate
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import NON_FAILURES, Result
from cipherbed.catalog.names import ALL, fold
from cipherbed.errors import InputError
from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.jobs.requirements import BoardRequirements, find_place, requirements_of
from cipherbed.server.jobs.schemas import MAX_CI_RUNS, JobPreview, JobRequest, Rerun, WantedBasis
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.jobs.waits import blocking_reasons
from cipherbed.server.kit.database import now
from cipherbed.server.kit.errors import Conflict
from cipherbed.server.queue.transitions import abandon
from cipherbed.server.uploads.privacy import require_owner, visible_job
from cipherbed.server.uploads.service import name_after_first_job, source_of, usable
from cipherbed.server.uploads.tables import Upload
from cipherbed.sources.source import Source
from cipherbed_agent.contract import Basis, Outcome

_LAST_YEAR = 9_000


def _planned(
    db: Session, request: JobRequest, specs: list[RunSpec] | None = None, source: Source | None = None
) -> list[tuple[RunSpec, BoardRequirements]]:
    if request.deadline and not (request.deadline > now(db) and request.deadline.year < _LAST_YEAR):
        raise InputError(f"The deadline {request.deadline.isoformat()} has passed, or is too far away.")
    if (request.branch or request.commit) and not request.project:
        raise InputError("A branch or a commit belongs to a project: name that too.")
    lab, unit = find_place(db, request)
    if unit and [fold(board) for board in request.boards] == [ALL]:
        request = request.model_copy(update={"boards": [unit.type]})
    specs = specs or expand(request, source)
    for spec in specs:
        spec.require_work_within_limits()
    if request.priority == "ci" and len(specs) > MAX_CI_RUNS:
        raise InputError(
            f"A job with the priority `ci` may have {MAX_CI_RUNS} runs, and this has {len(specs):,}."
        )
    needs = {
        board: requirements_of(board, request, lab, unit) for board in dict.fromkeys(s.board for s in specs)
    }
    return [(spec, needs[spec.board]) for spec in specs]


def preview(db: Session, user: UserInfo, request: JobRequest) -> JobPreview:
    seconds: dict[str, float] = defaultdict(float)
    try:
        source = source_of(usable(db, user, request.source))
        planned = _planned(db, request, source=source)
        for spec, needs in planned:
            seconds[spec.board] += estimate(spec, needs.wanted_basis == Basis.MEASURED, source).seconds
    except InputError as error:
        return JobPreview(runs=0, runs_by_board={}, error=str(error), seconds=0, offline=[])
    runs = Counter(replace(needs, uploaded=request.source is not None) for _, needs in planned)
    return JobPreview(
        runs=runs.total(),
        runs_by_board={needs.board_type: count for needs, count in runs.items()},
        error=None,
        seconds=max(seconds.values()),
        offline=blocking_reasons(db, runs),
    )


def submitted_before(
    db: Session,
    owner_id: int,
    request: JobRequest,
    specs: list[RunSpec] | None = None,
    rerun_of: int | None = None,
) -> int | None:
    """The job that has the request's idempotency key. A twin request waits until this transaction ends."""
    key = request.idempotency_key
    if key is None:
        return None
    db.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(key, owner_id))))
    job = db.scalar(select(Job).where(Job.owner_id == owner_id, Job.idempotency_key == key))
    if job is None:
        return None
    # A client that tries again works out its deadline anew.
    other = [name for name, value in request if name != "deadline" and value != getattr(job.request, name)]
    if rerun_of != job.rerun_of:
        other.append("rerun_of")
    if not other and specs is not None:
        stored = db.scalars(select(Run.spec).where(Run.job_id == job.id).order_by(Run.id))
        if list(stored) != specs:
            other.append("runs")
    if other:
        raise Conflict(f"job {job.id} has that idempotency key already, and differs in: {', '.join(other)}")
    return job.id


def submit(db: Session, user: UserInfo, request: JobRequest) -> int:
    upload = usable(db, user, request.source)
    return _store(db, user, request, upload, _planned(db, request, source=source_of(upload)))


def submit_runs(
    db: Session,
    user: UserInfo,
    specs: list[RunSpec],
    name: str,
    basis: WantedBasis | None,
    lab: str | None = None,
    *,
    idempotency_key: str | None = None,
) -> int:
    """A job of just these runs, which are all of the library or all of one source.

    A key belongs to one job, so a request that makes several jobs needs a key for each.
    """
    request = JobRequest(
        algorithms=sorted({spec.variant.algorithm for spec in specs}),
        source=specs[0].variant.source,
        boards=sorted({spec.board for spec in specs}),
        basis=basis,
        lab=lab,
        name=name,
        idempotency_key=idempotency_key,
    )
    if job_id := submitted_before(db, user.id, request, specs):
        return job_id
    return _store(db, user, request, usable(db, user, request.source), _planned(db, request, specs))


def rerun(db: Session, user: UserInfo, job_id: int, wanted: Rerun) -> tuple[int, bool]:
    """The job, and whether this call made it."""
    job = visible_job(db, user, job_id)
    changes = {"deadline": None, "idempotency_key": wanted.idempotency_key}
    if job.owner_id != user.id or job.project is None:
        # A project is its owner's. Under another user the same name would be a second project.
        changes |= {"project": None, "branch": None, "commit": None}
    request = job.request.model_copy(update=changes)
    query = select(Run.spec).where(Run.job_id == job_id).order_by(Run.id)
    if wanted.only_failed:
        query = query.where(Run.outcome.not_in(NON_FAILURES))
    specs = list(db.scalars(query))
    if not specs:
        raise Conflict(f"no run of job {job_id} has failed")
    # More runs may have failed since the first try, so only a whole re-run must have the same ones.
    if made := submitted_before(db, user.id, request, None if wanted.only_failed else specs, job_id):
        return made, False
    upload = usable(db, user, request.source)
    return _store(db, user, request, upload, _planned(db, request, specs), rerun_of=job_id), True


def _store(
    db: Session,
    user: UserInfo,
    request: JobRequest,
    upload: Upload | None,
    runs: list[tuple[RunSpec, BoardRequirements]],
    rerun_of: int | None = None,
) -> int:
    job = Job(
        owner_id=user.id,
        request=request,
        upload_id=upload.id if upload else None,
        deadline=request.deadline,
        project=request.project,
        branch=request.branch,
        commit=request.commit,
        idempotency_key=request.idempotency_key,
        rerun_of=rerun_of,
    )
    db.add(job)
    db.flush()
    if upload:
        name_after_first_job(db, upload, job, runs[0][0].variant.algorithm)
    shared = {
        "job_id": job.id,
        "owner_id": job.owner_id,
        "urgent": job.request.priority == "ci",
        "upload_id": job.upload_id,
    }
    db.execute(insert(Run), [{"spec": spec, **shared, **asdict(needs)} for spec, needs in runs])
    return job.id


def cancel(db: Session, user: UserInfo, job_id: int) -> None:
    job = visible_job(db, user, job_id)
    require_owner(user, job.owner, f"cancel job {job_id}")
    abandon(db, Run.job_id == job_id, Result(outcome=Outcome.CANCELLED, reason=f"cancelled by {user.name}"))
