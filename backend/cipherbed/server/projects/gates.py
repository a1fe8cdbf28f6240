"""Judge a job, find its baseline, and remember whether it may become one."""

from sqlalchemy import exists, select, true
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.bench.result import NON_FAILURES
from cipherbed.errors import InputError
from cipherbed.gate.decide import Baseline, decide
from cipherbed.gate.figures import Benchmark
from cipherbed.gate.files import Saved
from cipherbed.gate.rules import Rules
from cipherbed.gate.verdict import Verdict
from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.errors import Conflict
from cipherbed.server.projects import verdicts
from cipherbed.server.projects.tables import GateOutcome
from cipherbed.server.uploads.privacy import require_owner, visible_job

_COMMIT_SHOWN = 12


def benchmark_of(run: Run) -> Benchmark:
    return Benchmark.of(run.record)


def _benchmarks(db: Session, job: Job) -> list[Benchmark]:
    return [benchmark_of(run) for run in db.scalars(select(Run).where(Run.job_id == job.id).order_by(Run.id))]


def judge(
    db: Session, user: UserInfo, job_id: int, rules: Rules, saved: Saved | None, accept: bool
) -> Verdict:
    job = visible_job(db, user, job_id)
    require_owner(user, job.owner, f"put job {job_id} through a gate")
    baseline = _baseline(db, user, job, rules, saved)
    runs = _benchmarks(db, job)
    verdict = decide(rules, runs, baseline, accept, job.id)
    ruled = select(GateOutcome.passed).where(GateOutcome.job_id == job.id, GateOutcome.gate == rules.name)
    if verdict.status != "undecided":
        passed, budgets_only = verdict.status == "passed", rules.baseline is None and saved is None
        stands = _record(db, job, rules.name, passed, budgets_only, accept)
        # A ruling that has no verdict behind it takes one that agrees.
        if stands or db.scalar(ruled) == passed:
            verdicts.store(db, job, verdict, replace=stands)
    elif all(run.outcome for run in runs) and db.scalar(ruled) is None:
        verdicts.store(db, job, verdict, replace=False)
    return verdict


def _record(db: Session, job: Job, gate: str, passed: bool, budgets_only: bool, accept: bool) -> bool:
    """The first verdict stands, so that asking again with other rules neither clears nor unseats a job.

    Returns whether this one is now the verdict that stands.
    """
    values = {"passed": passed, "budgets_only": budgets_only and not accept}
    written = db.scalar(
        insert(GateOutcome)
        .values(job_id=job.id, gate=gate, **values)
        .on_conflict_do_update(
            index_elements=[GateOutcome.job_id, GateOutcome.gate],
            set_=values,
            where=true() if accept and passed else GateOutcome.passed & GateOutcome.budgets_only,
        )
        .returning(GateOutcome.job_id)
    )
    return written is not None


def _baseline(db: Session, user: UserInfo, job: Job, rules: Rules, saved: Saved | None) -> Baseline:
    choice = rules.baseline
    if saved:
        if choice and not choice.file:
            raise InputError("A saved baseline was sent, but the gate names a job or a branch. Choose one.")
        return Baseline(choice.file if choice else "a saved file", saved.runs)
    if choice is None:
        return Baseline()
    if choice.branch:
        return _last_passing(db, job, rules.name, choice.branch)
    if choice.job is None:
        raise InputError(
            f"The baseline is the file {choice.file}. Send it too: "
            "as the part `baseline`, or in JSON as `saved`."
        )
    if choice.job == job.id:
        raise InputError(f"Job {job.id} cannot be its own baseline.")
    pinned = visible_job(db, user, choice.job)
    runs = _benchmarks(db, pinned)
    if any(run.outcome is None for run in runs):
        raise Conflict(f"the baseline, job {pinned.id}, has not ended")
    return Baseline(_title(pinned), runs, pinned.id)


def _last_passing(db: Session, job: Job, gate: str, branch: str) -> Baseline:
    """Only among the owner's own jobs: anyone can name any project and branch."""
    if job.project is None:
        raise InputError(f"The baseline is the branch {branch}, but job {job.id} belongs to no project.")
    earlier = (
        select(Job)
        .where(
            Job.owner_id == job.owner_id, Job.project == job.project, Job.branch == branch, Job.id < job.id
        )
        .order_by(Job.id.desc())
        .limit(1)
    )
    ruled = exists().where(GateOutcome.job_id == Job.id)
    ours = (GateOutcome.gate == gate) & GateOutcome.passed
    if found := db.scalar(earlier.where(ruled.where(ours, ~GateOutcome.budgets_only))):
        return Baseline(_title(found), _benchmarks(db, found), found.id)

    # Until the gate has passed a job there, take one that nothing speaks against.
    runs = exists().where(Run.job_id == Job.id)
    unsound = Run.outcome.is_(None) | Run.outcome.not_in(NON_FAILURES)
    # A re-run may be of an old commit, or of only some runs.
    unjudged = ~ruled & Job.rerun_of.is_(None)
    if found := db.scalar(earlier.where(unjudged | ruled.where(ours), ~runs.where(unsound))):
        warning = (
            f"No job on {branch} has passed this gate yet, so the baseline is its last whose runs passed."
        )
        return Baseline(_title(found), _benchmarks(db, found), found.id, [warning])
    warning = (
        f"No baseline: {job.owner.name} has no earlier passing job of {job.project} on {branch}, "
        "so regressions were not looked for."
    )
    return Baseline(warnings=[warning])


def _title(job: Job) -> str:
    origin = " at ".join(filter(None, [job.branch, job.commit and job.commit[:_COMMIT_SHOWN]]))
    return f"job {job.id} ({origin})" if origin else f"job {job.id}"
