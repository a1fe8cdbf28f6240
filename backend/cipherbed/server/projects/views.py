"""Projects and their history. A project is the jobs of one user that carry its name."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session, aliased

from cipherbed.gate.figures import Benchmark
from cipherbed.gate.history import series_of
from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.database import page
from cipherbed.server.kit.errors import NotFound
from cipherbed.server.kit.schemas import Page, Paging
from cipherbed.server.projects import verdicts
from cipherbed.server.projects.gates import benchmark_of
from cipherbed.server.projects.schemas import CommitInfo, CommitVerdict, History, HistoryFilter, ProjectInfo
from cipherbed.server.uploads.privacy import job_visible

MAX_RUNS = 5_000
"""A history ends early at the commit that takes it past so many runs."""
_JOBS_FOR_BRANCHES = 1_000


def list_projects(db: Session, user: UserInfo, paging: Paging) -> Page[ProjectInfo]:
    query = (
        select(
            User.name.label("owner"),
            Job.project.label("name"),
            func.count().label("jobs"),
            func.max(Job.created_at).label("last_job_at"),
        )
        .join(Job.owner)
        .where(Job.project.is_not(None), job_visible(user))
        .group_by(User.name, Job.project)
        .order_by(func.max(Job.id).desc())
    )
    return page(db, query, paging, lambda rows: [ProjectInfo.model_validate(row) for row in rows])


def history(db: Session, user: UserInfo, wanted: HistoryFilter) -> History:
    owner = (wanted.owner or user.name).lower()
    owner_id = db.scalar(select(User.id).where(User.name == owner))
    in_project = (Job.owner_id == (owner_id or 0)) & (Job.project == wanted.project)
    visible = job_visible(user)
    found = _branches(db, in_project & visible, wanted.branch)
    if not found:
        raise NotFound(f"{owner} has no project {wanted.project}")
    branches = [name for name in found if name]
    branch = wanted.branch or next(iter(branches), None)
    if branch not in found:
        raise NotFound(f"no job of {wanted.project} is on the branch {branch}")

    # Only jobs from `floor` on are read, so that the work does not grow with the length of the history.
    on_branch = in_project & (Job.branch == branch)
    firsts = select(Job.id).where(on_branch, ~_commit_began_before(Job.id), visible)
    floor = db.scalar(firsts.order_by(Job.branch.desc(), Job.id.desc()).offset(wanted.limit).limit(1)) or 0

    # By its first job, so that running an old pipeline again does not move its commit to the end.
    # Hidden commits are numbered too: a step after one of them may be its doing.
    every = (
        select(
            Job.commit,
            func.min(Job.created_at).filter(visible).label("created_at"),
            func.array_agg(Job.id).filter(visible).label("jobs"),
            func.row_number().over(order_by=func.min(Job.id)).label("number"),
        )
        .where(on_branch, Job.id >= floor, ~_commit_began_before(floor))
        .group_by(Job.commit, case((Job.commit.is_(None), Job.id)))
        .subquery()
    )
    hidden_before = every.c.number - 1 - func.lag(every.c.number, 1, 0).over(order_by=every.c.number)
    groups = db.execute(
        select(every, hidden_before.label("hidden_before"))
        .where(every.c.jobs.is_not(None))
        .order_by(every.c.number.desc())
        .limit(wanted.limit + 1)
    ).all()
    runs = _runs(db, [group.jobs for group in groups[: wanted.limit]])
    shown = groups[: len(runs)][::-1]
    judged = _verdicts(db, user, [group.jobs for group in shown])
    return History(
        owner=owner,
        project=wanted.project,
        branch=branch,
        branches=branches,
        commits=[
            CommitInfo(
                commit=group.commit,
                job=max(group.jobs),
                created_at=group.created_at,
                passed=_passed(own),
                verdicts=own,
                hidden_before=group.hidden_before,
            )
            for group, own in zip(shown, judged, strict=True)
        ],
        more=len(groups) > len(shown),
        series=series_of(runs[::-1], [group.hidden_before for group in shown]),
    )


def _branches(db: Session, jobs: ColumnElement[bool], asked: str | None) -> list[str | None]:
    """The usual one first."""
    recent = select(Job.branch).where(jobs).order_by(Job.id.desc()).limit(_JOBS_FOR_BRANCHES).subquery()
    by_use = select(recent.c.branch).group_by(recent.c.branch).order_by(func.count().desc(), recent.c.branch)
    found = list(db.scalars(by_use))

    def has_jobs(name: str) -> bool:
        newest = select(Job.id).where(jobs, Job.branch == name).order_by(Job.id.desc()).limit(1)
        return name in found or db.scalar(newest) is not None

    usual = filter(has_jobs, ["main", "master"])
    return list(dict.fromkeys([*usual, *found, *([asked] if asked and has_jobs(asked) else [])]))


def _commit_began_before(job_id: int | InstrumentedAttribute[int]) -> ColumnElement[bool]:
    """A condition on jobs: an earlier one on the branch has the same commit."""
    other = aliased(Job)
    first = select(func.min(other.id)).where(
        other.owner_id == Job.owner_id,
        other.project == Job.project,
        other.commit == Job.commit,
        other.branch.is_not_distinct_from(Job.branch),
    )
    return func.coalesce(first.scalar_subquery() < job_id, False)


def _runs(db: Session, commits: Sequence[list[int]]) -> list[list[tuple[int, Benchmark]]]:
    found, room = [], MAX_RUNS
    for jobs in commits:
        if room <= 0:
            break
        runs = db.scalars(
            select(Run).where(Run.job_id.in_(jobs)).order_by(Run.id.desc()).limit(MAX_RUNS)
        ).all()
        found.append([(run.id, benchmark_of(run)) for run in reversed(runs)])
        room -= len(runs)
    return found


def _verdicts(db: Session, user: UserInfo, commits: Sequence[list[int]]) -> list[list[CommitVerdict]]:
    by_job = verdicts.of_jobs(db, user, [job for jobs in commits for job in jobs])
    found = []
    for jobs in commits:
        every = [CommitVerdict(job=job, **dict(result)) for job in jobs for result in by_job.get(job, [])]
        every.sort(key=lambda verdict: (verdict.gate, verdict.status != "undecided", verdict.job))
        found.append(list({verdict.gate: verdict for verdict in every}.values()))
    return found


def _passed(judged: Sequence[CommitVerdict]) -> bool | None:
    decided = [verdict.status == "passed" for verdict in judged if verdict.status != "undecided"]
    return all(decided) if decided else None
