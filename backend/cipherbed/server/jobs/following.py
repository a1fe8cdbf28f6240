"""Wait for a job to end, or to change. A waiting request holds no thread and no connection."""

import time
from dataclasses import dataclass

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from cipherbed.server.accounts.auth import Caller
from cipherbed.server.jobs import views
from cipherbed.server.jobs.schemas import JobProgress, RunState
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.runtime import Runtime
from cipherbed.server.settings import Settings
from cipherbed.server.uploads.privacy import visible_job
from cipherbed.server.waiting import Probe, wait_for_change

MAX_WAIT_SECONDS = 600

_REFRESH_SECONDS = 2
"""A job's place in the queue, and the state of its boards, change with no notice for that job."""


def _is_unfinished(db: Session, job_id: int) -> bool:
    return bool(db.scalar(select(exists().where(Run.job_id == job_id, Run.state != RunState.FINISHED))))


@dataclass(frozen=True)
class _Version:
    """Not a closure, so that all the followers of a job have equal probes and share one."""

    settings: Settings

    def __call__(self, db: Session, job_id: int) -> str | None:
        job = db.get(Job, job_id)
        return views.progress_of(db, self.settings, job).version if job else None


async def await_end(server: Runtime, caller: Caller, request: Request, job_id: int, seconds: float) -> None:
    def look() -> bool:
        with server.snapshot() as db:
            return _is_unfinished(db, visible_job(db, caller.user, job_id).id)

    end = time.monotonic() + min(seconds, MAX_WAIT_SECONDS)
    while (left := end - time.monotonic()) > 0 and await run_in_threadpool(look):
        if not await wait_for_change(request, Probe("job", job_id, _is_unfinished), True, left):
            return


async def await_news(
    server: Runtime, caller: Caller, request: Request, job_id: int, seen: str, seconds: float
) -> JobProgress:
    def look() -> JobProgress:
        with server.snapshot() as db:
            return views.job_progress(db, server.settings, caller.user, job_id)

    end = time.monotonic() + min(seconds, MAX_WAIT_SECONDS)
    probe = Probe("job", job_id, _Version(server.settings), _REFRESH_SECONDS)
    while True:
        job, left = await run_in_threadpool(look), end - time.monotonic()
        if job.finished_at or job.version != seen or left <= 0:
            return job
        if not await wait_for_change(request, probe, seen, left):
            return job
