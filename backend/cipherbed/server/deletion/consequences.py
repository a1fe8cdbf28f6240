"""What deleting some jobs would do."""

from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import Session

from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.database import among
from cipherbed.server.kit.schemas import Consequences
from cipherbed.server.projects.tables import GateOutcome, StoredVerdict
from cipherbed.server.results.permalinks import holding
from cipherbed.server.results.tables import LatestResult
from cipherbed.units import counted, some


def of_jobs(db: Session, job_ids: Sequence[int], owner_id: int, library_results: bool) -> Consequences:
    """`owner_id` is of the thing that is deleted. Other users' projects are counted, but never named."""

    def count(*conditions: ColumnElement[bool]) -> int:
        return db.execute(select(func.count()).where(*conditions)).scalar_one()

    runs, effects, dependents = among(Run.job_id, job_ids), [], []
    cells = runs & (LatestResult.run_id == Run.id)
    if job_ids:
        effects.append(f"This deletes {counted(len(job_ids), 'job')} with {counted(count(runs), 'run')}.")
    if unfinished := count(runs, Run.state != RunState.FINISHED):
        effects.append(f"It stops {counted(unfinished, 'unfinished run')}.")
    if own := count(cells, Run.upload_id.is_not(None)):
        effects.append(f"It removes {counted(own, 'result')} of uploaded code.")
    if library := count(cells, Run.upload_id.is_(None)):
        results = f"{counted(library, 'result')} of the library"
        if library_results:
            dependents.append(f"It removes {results}, for all users. Earlier runs fill the gaps if they can.")
        else:
            effects.append(f"It keeps {results}, with the runs that gave them.")

    dependents += _history(db, job_ids, owner_id)
    if judged := count(among(StoredVerdict.baseline_job, job_ids), ~among(StoredVerdict.job_id, job_ids)):
        dependents.append(f"It removes the baseline of {counted(judged, 'verdict')}.")
    if others := count(among(Job.id, job_ids), Job.owner_id != owner_id):
        dependents.append(f"It deletes {counted(others, 'job')} of other users, with any history there.")
    if links := count(holding(db.scalars(select(Run.id).where(runs, Run.upload_id.is_not(None))).all())):
        dependents.append(f"It takes figures out of {counted(links, 'permalink')}.")
    return Consequences(effects=effects, dependents=dependents)


def _history(db: Session, job_ids: Sequence[int], owner_id: int) -> Iterator[str]:
    ours = (among(Job.id, job_ids), Job.owner_id == owner_id, Job.project.is_not(None))
    for project, jobs in db.execute(select(Job.project, func.count()).where(*ours).group_by(Job.project)):
        yield f"It takes the figures of {counted(jobs, 'job')} out of the history of {project}."

    passed = select(Job.project, Job.branch, GateOutcome.gate, func.max(Job.id).label("job"))
    passed = passed.join(GateOutcome).where(*ours, GateOutcome.passed)
    last = passed.group_by(Job.project, Job.branch, GateOutcome.gate).subquery()
    later = exists().where(
        *(Job.owner_id == owner_id, Job.project == last.c.project, Job.branch == last.c.branch),
        *(Job.id > last.c.job, GateOutcome.job_id == Job.id, GateOutcome.gate == last.c.gate),
        GateOutcome.passed,
    )
    standing = select(last.c.branch).where(last.c.branch.is_not(None), ~later).distinct()
    if branches := sorted(db.scalars(standing)):
        yield f"It removes the baseline of the branch {some(branches)}; an earlier job may take its place."
