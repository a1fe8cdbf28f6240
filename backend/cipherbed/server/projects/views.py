"""Projects and their history. A project is the jobs of one user that carry its name."""

from collections.abc import Sequence

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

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
    owner_id = select(User.id).where(User.name == owner).scalar_subquery()
    in_project = (Job.owner_id == owner_id) & (Job.project == wanted.project)
    usual = case({"main": 0, "master": 1}, value=Job.branch, else_=2)
    order = (usual, func.count().desc(), Job.branch)
    visible = job_visible(user)
    found = db.scalars(
        select(Job.branch).where(in_project, visible).group_by(Job.branch).order_by(*order)
    ).all()
    if not found:
        raise NotFound(f"{owner} has no project {wanted.project}")
    branches = [name for name in found if name]
    branch = wanted.branch or next(iter(branches), None)
    if branch not in found:
        raise NotFound(f"no job of {wanted.project} is on the branch {branch}")

    # By its first job, so that running an old pipeline again does not move its commit to the end.
    # Hidden commits are numbered too: a step after one of them may be its doing.
    every = (
        select(
            Job.commit,
            func.min(Job.created_at).filter(visible).label("created_at"),
            func.array_agg(Job.id).filter(visible).label("jobs"),
            func.row_number().over(order_by=func.min(Job.id)).label("number"),
        )
        .where(in_project, Job.branch == branch)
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
