"""What no request triggers: leases that run out, deadlines that pass, and what Redis has lost."""

import logging
import time

from sqlalchemy import exists, func, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from cipherbed.bench.result import Result
from cipherbed.server.accounts import credentials, throttle
from cipherbed.server.deletion.files import prune
from cipherbed.server.exports.drawing import trim_cache
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.disk import require_disk_space
from cipherbed.server.labs import redis_users
from cipherbed.server.queue.scheduler import lock_runs
from cipherbed.server.queue.transitions import abandon, retry_or_fail
from cipherbed.server.runtime import Runtime
from cipherbed_agent.contract import Outcome

_log = logging.getLogger(__name__)
_LEASED = Run.state.in_([RunState.BUILDING, RunState.RUNNING])


def expire_leases(db: Session) -> None:
    for run in lock_runs(db, _LEASED, Run.lease_until < func.now(), skip_locked=True):
        holder = "builder" if run.state == RunState.BUILDING else "board's agent"
        retry_or_fail(db, run, f"the {holder} fell silent")


def enforce_deadlines(db: Session) -> None:
    late = Run.job_id.in_(select(Job.id).where(Job.deadline < func.now()))
    abandon(
        db, late, Result(outcome=Outcome.LAB_FAULT, reason="the job's deadline passed before the run ended")
    )


class Sweeper:
    """Any number may sweep at once."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._reachable_since: float | None = None

    def sweep(self) -> None:
        """Never raises."""
        try:
            with self._runtime.transaction() as db:
                enforce_deadlines(db)
                if db.scalar(select(exists().where(_LEASED))):
                    require_disk_space(db)
            self._reachable_since = self._reachable_since or time.monotonic()
            with self._runtime.transaction(notify=True) as db:
                # No lease could be renewed while we or the database were away, or its disk was full.
                if time.monotonic() - self._reachable_since >= self._runtime.settings.lease_seconds:
                    expire_leases(db)
                credentials.drop_expired(db)
                throttle.forget_old(db)
                trim_cache(db)
            redis_users.update(self._runtime)
            if days := self._runtime.settings.prune_days:
                with self._runtime.transaction() as db:
                    prune(db, days)
        except OperationalError as error:
            self._reachable_since = None
            _log.warning("the sweep could not use the database: %s", error.orig)
        except Exception:
            _log.exception("the sweep failed")
