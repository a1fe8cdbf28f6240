"""Compile and plan pending runs. Any number of builders may work side by side."""

import logging
import platform
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sqlalchemy import ColumnElement, and_, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from cipherbed.bench.prepare import Prepared
from cipherbed.bench.result import Result
from cipherbed.errors import InputError, SetupError
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import ImageFile, Run, Work
from cipherbed.server.kit.database import after
from cipherbed.server.kit.text import log_tail
from cipherbed.server.labs.tables import Board
from cipherbed.server.queue.background import must_give_way
from cipherbed.server.queue.scheduler import lock_runs, next_build
from cipherbed.server.queue.task_process import OverLimit, TaskRunner, Unwanted
from cipherbed.server.queue.tasks import PackedSource, prepare_run
from cipherbed.server.queue.transitions import finish, requeue, retry_or_fail
from cipherbed.server.runtime import Runtime
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Outcome

_log = logging.getLogger(__name__)
_RENEW_SECONDS = 1.0


class Builder:
    """It works on one run at a time."""

    def __init__(self, runtime: Runtime, runner: TaskRunner) -> None:
        self._runtime = runtime
        self._runner = runner
        self._current: tuple[Run, float] | None = None

    def slow_run(self, seconds: float) -> Run | None:
        """The run that it has been preparing for longer than this, or one of the starter's."""
        current = self._current
        return (
            current[0]
            if current and (current[0].background or time.monotonic() - current[1] > seconds)
            else None
        )

    def build_next(self, overtaking: Run | None = None) -> bool:
        """False if nothing was pending."""
        runtime, token = self._runtime, uuid.uuid4().hex
        with runtime.transaction() as db:
            run = next_build(db, runtime.settings, token, overtaking)
            if run is None:
                return False
            ours = and_(Run.id == run.id, Run.state == RunState.BUILDING, Run.lease_token == token)
            file = run.upload.file if run.upload else None
            source = PackedSource(file.archive, file.summary.name, file.digest) if file else None

        wanted = renewing(runtime, partial(_renew, runtime, run, ours))
        self._current = run, time.monotonic()
        made = self._prepare(run, source, wanted)
        self._current = None
        # While the database is away or its disk is full, the work is kept and so is the lease.
        while True:
            try:
                with runtime.transaction(notify=True) as db:
                    for held in lock_runs(db, ours):
                        _store(db, held, made)
                return True
            except OperationalError as error:
                _log.warning("the database did not take run %d: %s", run.id, error.orig)
                if runtime.stopping.wait(_RENEW_SECONDS) or not wanted():
                    return True

    def _prepare(
        self, run: Run, source: PackedSource | None, wanted: Callable[[], bool]
    ) -> Prepared | Exception:
        settings, task = self._runtime.settings, partial(prepare_run, run.spec, source)
        try:
            return self._runner.call(task, wanted, settings.plan_seconds, settings.plan_mb)
        except (InputError, SetupError, OverLimit, Unwanted) as error:
            return error
        except Exception:
            _log.exception("preparing %s failed", run.spec.label)
            return SetupError("the builder failed; its log says more")


def renewing(runtime: Runtime, renew: Callable[[], bool]) -> Callable[[], bool]:
    """A function that says whether work is still wanted. It may be called often, and renews each second."""
    renewed_at, held = time.monotonic(), True

    def wanted() -> bool:
        nonlocal renewed_at, held
        if time.monotonic() - renewed_at > min(_RENEW_SECONDS, runtime.settings.lease_seconds / 3):
            with suppress(OperationalError):
                held = renew()
            renewed_at = time.monotonic()
        return held and not runtime.stopping.is_set()

    return wanted


def _renew(runtime: Runtime, run: Run, ours: ColumnElement[bool]) -> bool:
    if run.background:
        with runtime.snapshot() as db:
            if must_give_way(db, run):
                return False
    with runtime.direct.connect() as connection:
        renewal = update(Run).where(ours).values(lease_until=after(runtime.settings.lease_seconds))
        return bool(connection.execute(renewal).rowcount)


def _store(db: Session, run: Run, made: Prepared | Exception) -> None:
    if isinstance(made, Unwanted):
        requeue(run)
        return
    if isinstance(made, OverLimit):  # Another try would take as much.
        reason = f"building and planning took more than {made}; choose fewer samples or workloads"
        finish(db, run, Result(outcome=Outcome.LAB_FAULT, reason=reason))
        return
    if isinstance(made, InputError):  # The catalogue has changed since the job was submitted.
        _finish_without_board(db, run, Result(outcome=Outcome.BUILD_FAILED, reason=str(made)))
        return
    if isinstance(made, Exception):
        retry_or_fail(db, run, str(made))
        return

    image = made.build.image
    if image:
        file = insert(ImageFile).values(digest=image.digest, format=image.format, data=image.data)
        # An update locks the row, so that it is not deleted before this run points to it.
        db.execute(
            file.on_conflict_do_update(index_elements=[ImageFile.digest], set_={"format": image.format})
        )
        run.image_digest = image.digest
    run.build, run.symbols, run.build_log = made.build.record, made.build.symbols, log_tail(made.build.log)
    if made.result:
        _finish_without_board(db, run, made.result)
        return

    assert image
    assert made.plan
    assert made.expected
    header = image.model_dump(mode="json", exclude={"data"})
    db.add(
        Work(
            run_id=run.id, image_header=header, plan=made.plan, expected=made.expected.model_dump(mode="json")
        )
    )
    if board_types()[run.board_type].family.native:
        run.wanted_machine = platform.machine()
    run.plan_version, run.uploaded = made.plan.version, image.uploaded
    run.state, run.lease_token, run.lease_until = RunState.QUEUED, None, None


def _finish_without_board(db: Session, run: Run, result: Result) -> None:
    """Its cells are those of the unit that it asked for, or else of its board type as the manifest has it."""
    unit = db.get_one(Board, run.wanted_board_id) if run.wanted_board_id else None
    board_type = board_types().get(run.board_type)
    if unit:
        run.basis, run.cpu, run.clock_hz = unit.basis, unit.cpu, unit.clock_hz
    elif board_type:
        run.basis = run.wanted_basis or board_type.default_basis
        run.cpu, run.clock_hz = board_type.cpu, board_type.clock_hz
    finish(db, run, result)
