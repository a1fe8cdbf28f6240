"""Rank stored results against budgets, and queue the runs that the ranking lacks."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cipherbed.bench.request import RunSpec
from cipherbed.compare.fits import FitsResult, fit
from cipherbed.compare.fits_budget import Constraints
from cipherbed.compare.fits_runs import covers, missing_runs
from cipherbed.compare.grid import grouped
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.fits.reading import candidate_cells
from cipherbed.server.fits.schemas import FitsJobs, FitsRunRequest
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.service import submit_runs
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.results.reading import visible_code

_LOCK = 0x66697473
"""Of two requests at once, the second must see the first one's runs."""


def fitting(db: Session, caller: Caller | None, budget: Constraints) -> FitsResult:
    cells = candidate_cells(db, visible_code(db, caller), budget)
    jobs = _jobs_holding(db, budget, missing_runs(budget, cells))
    return fit(budget, cells).model_copy(update={"queued": len(jobs) - jobs.count(None)})


def queue_missing(db: Session, caller: Caller, budget: Constraints, order: FitsRunRequest) -> FitsJobs:
    db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    key = order.idempotency_key
    # What is missing changes as runs end, so a retry cannot be recognised by its runs.
    if key and (
        job := db.scalar(select(Job.id).where(Job.owner_id == caller.user.id, Job.idempotency_key == key))
    ):
        return FitsJobs(runs=0, jobs=[job])
    missing = missing_runs(budget, candidate_cells(db, visible_code(db, caller), budget))
    holders = _jobs_holding(db, budget, missing)
    jobs = sorted(set(filter(None, holders)))
    if specs := [spec for spec, holder in zip(missing, holders, strict=True) if holder is None]:
        name = f"What fits: {budget.purpose} on {specs[0].board}"
        jobs.append(submit_runs(db, caller.user, specs, name, budget.basis, idempotency_key=key))
    return FitsJobs(runs=len(specs), jobs=jobs)


def _jobs_holding(db: Session, budget: Constraints, specs: Sequence[RunSpec]) -> list[int | None]:
    """For each run, an unfinished job that has it already."""
    if not specs:
        return []
    unfinished = (
        select(Run.spec, Run.job_id)
        .where(Run.state != RunState.FINISHED, Run.board_type == specs[0].board, Run.upload_id.is_(None))
        .where(~Run.background)
    )
    if budget.basis:
        unfinished = unfinished.where(Run.wanted_basis == budget.basis)
    queued = grouped(db.execute(unfinished.order_by(Run.id)), lambda run: run.spec.variant.label)
    return [
        next((job for other, job in queued.get(spec.variant.label, []) if covers(budget, other, spec)), None)
        for spec in specs
    ]
