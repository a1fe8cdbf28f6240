"""Jobs and runs as the API shows them."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session, selectinload

from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.jobs.schemas import (
    JobFilter,
    JobInfo,
    JobProgress,
    JobRequest,
    JobState,
    JobSummary,
    RunDetail,
    RunFilter,
    RunInfo,
    RunState,
    RunStatus,
)
from cipherbed.server.jobs.tables import ImageFile, Job, Run
from cipherbed.server.jobs.waits import waits_of
from cipherbed.server.kit.database import page, page_of
from cipherbed.server.kit.errors import NotFound
from cipherbed.server.kit.schemas import Page
from cipherbed.server.projects.tables import GateOutcome
from cipherbed.server.settings import Settings
from cipherbed.server.uploads.privacy import job_visible, run_visible, visible_job, visible_run
from cipherbed.server.uploads.tables import Upload
from cipherbed_agent.contract import Outcome

_RUNS = select(Run).options(selectinload(Run.board)).order_by(Run.id)
_MAX_NAMED = 4


def run_status(run: Run) -> RunStatus:
    # A run that is back in the queue remembers its last board, for a late report, but is not on it.
    board = run.board if run.state in (RunState.RUNNING, RunState.FINISHED) else None
    return RunStatus(
        id=run.id,
        job_id=run.job_id,
        label=run.spec.label,
        board=run.board_type,
        state=run.state,
        progress=run.progress,
        lab=board.lab.name if board else None,
        unit=board.name if board else None,
    )


def _run_info(run: Run) -> RunInfo:
    return RunInfo(
        **dict(run.record) | dict(run_status(run)),
        attempts=run.attempt,
        started_at=run.started_at,
        finished_at=run.finished_at,
    )


def run_detail(db: Session, user: UserInfo | None, run_id: int) -> RunDetail:
    run = visible_run(db, user, run_id)
    info = _run_info(run)
    if run.upload_id and user is None:  # A visitor may see a published source's results, but not its text.
        info = info.with_leaks(lambda leak: leak.model_copy(update={"code": None}))
    return RunDetail(
        **dict(info),
        spec=run.spec,
        symbols=run.symbols,
        build_log=run.build_log,
        board_log=run.board_log,
        setbacks=run.setbacks,
        pruned=run.pruned,
    )


def run_image(db: Session, user: UserInfo, run_id: int) -> tuple[str, bytes]:
    """A name for the file, and its bytes."""
    run = visible_run(db, user, run_id)
    if run.image_digest is None:
        raise NotFound(f"run {run_id} has no image{', since old ones are pruned' if run.pruned else ''}")
    image = db.get_one(ImageFile, run.image_digest)
    return f"run-{run_id}.{'hex' if image.format == 'ihex' else image.format}", image.data


def list_runs(db: Session, user: UserInfo, wanted: RunFilter) -> Page[RunInfo]:
    query = _RUNS.where(run_visible(user))
    for column, value in ((Run.job_id, wanted.job), (Run.state, wanted.state), (Run.outcome, wanted.outcome)):
        if value is not None:
            query = query.where(column == value)
    return page_of(db, query, wanted, _run_info)


def list_jobs(db: Session, user: UserInfo, wanted: JobFilter) -> Page[JobSummary]:
    query = select(Job).where(job_visible(user)).order_by(Job.id.desc())
    if wanted.mine:
        query = query.where(Job.owner_id == user.id)
    if wanted.source:
        query = query.where(Job.upload_id == wanted.source)
    return page(db, query, wanted, lambda rows: _summaries(db, [job for (job,) in rows]))


def job_info(db: Session, settings: Settings, user: UserInfo, job_id: int) -> JobInfo:
    job = visible_job(db, user, job_id)
    (summary,) = _summaries(db, [job])
    runs = [_run_info(run) for run in db.scalars(_RUNS.where(Run.job_id == job_id))]
    return JobInfo(**dict(summary), runs=runs, waiting=waits_of(db, settings, job))


def job_progress(db: Session, settings: Settings, user: UserInfo, job_id: int) -> JobProgress:
    return progress_of(db, settings, visible_job(db, user, job_id))


def progress_of(db: Session, settings: Settings, job: Job) -> JobProgress:
    (summary,) = _summaries(db, [job])
    active = db.scalars(
        _RUNS.where(Run.job_id == job.id, Run.state.in_([RunState.BUILDING, RunState.RUNNING]))
    )
    waiting = waits_of(db, settings, job)
    now = JobProgress(
        **dict(summary), active=[run_status(run) for run in active], waiting=waiting, version=""
    )
    return now.model_copy(update={"version": hashlib.sha256(now.model_dump_json().encode()).hexdigest()[:16]})


def _summaries(db: Session, jobs: Sequence[Job]) -> list[JobSummary]:
    begun = (Run.attempt > 0) | (Run.state == RunState.FINISHED)
    tallies = defaultdict(list)
    for tally in db.execute(
        select(
            Run.job_id,
            Run.outcome,
            func.count().label("runs"),
            func.sum(Run.progress).label("progress"),
            func.max(Run.finished_at).label("finished_at"),
            func.bool_or(begun).label("begun"),
        )
        .where(Run.job_id.in_([job.id for job in jobs]))
        .group_by(Run.job_id, Run.outcome)
        .order_by(Run.outcome)
    ):
        tallies[tally.job_id].append(tally)

    rulings = select(GateOutcome.job_id, func.bool_and(GateOutcome.passed)).group_by(GateOutcome.job_id)
    gated = dict(db.execute(rulings.where(GateOutcome.job_id.in_(tallies))).all())

    summaries = []
    for job in jobs:
        rows = tallies[job.id]
        outcomes = {row.outcome: row.runs for row in rows if row.outcome}
        total, finished = sum(row.runs for row in rows), sum(outcomes.values())
        state: JobState = "running" if any(row.begun for row in rows) else "queued"
        if finished == total:
            state = "cancelled" if Outcome.CANCELLED in outcomes else "finished"
        summaries.append(
            JobSummary(
                id=job.id,
                name=job.request.name or _name(job.request, job.upload),
                owner=job.owner.name,
                state=state,
                request=job.request,
                rerun_of=job.rerun_of,
                created_at=job.created_at,
                finished_at=max(row.finished_at for row in rows) if finished == total else None,
                total_runs=total,
                finished_runs=finished,
                progress=round(sum(row.progress for row in rows) / total, 4),
                outcomes=outcomes,
                background=job.starter_library is not None,
                gate_passed=gated.get(job.id),
            )
        )
    return summaries


def _name(request: JobRequest, upload: Upload | None) -> str:
    def few(names: list[str], what: str) -> str:
        if names == ["all"]:
            return f"all {what}"
        return ", ".join(names) if len(names) <= _MAX_NAMED else f"{len(names)} {what}"

    what = few(request.algorithms, "algorithms")
    if upload:
        what = f"{what} from a source" if what else upload.file.summary.as_new
    return f"{what} on {request.unit or few(request.boards, 'boards')}"
