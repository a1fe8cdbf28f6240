"""A builder: it compiles and plans pending runs, one at a time. Any number may work side by side."""

import logging
import platform
import signal
import sys
import uuid
from contextlib import suppress

from sqlalchemy import ColumnElement, and_, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from cipherbed.bench.prepare import Prepared, prepare
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import Result
from cipherbed.errors import InputError, SetupError
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import ImageFile, Run, Work
from cipherbed.server.kit.database import after
from cipherbed.server.kit.text import log_tail
from cipherbed.server.labs.tables import Board
from cipherbed.server.queue.notify import BUILD_QUEUE
from cipherbed.server.queue.scheduler import lock_runs, next_build
from cipherbed.server.queue.transitions import finish, requeue, retry_or_fail
from cipherbed.server.runtime import Runtime
from cipherbed.server.uploads.service import source_of
from cipherbed.server.uploads.tables import Upload
from cipherbed.sources.implementation import require_sandbox
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Outcome
from cipherbed_agent.worker.periodic import every
from cipherbed_agent.worker.wakeup_listener import WakeupListener

_log = logging.getLogger(__name__)


def build_next(runtime: Runtime) -> bool:
    """False if nothing was pending."""
    token, lease_seconds = uuid.uuid4().hex, runtime.settings.lease_seconds
    with runtime.transaction() as db:
        run = next_build(db, runtime.settings, token)
        if run is None:
            return False
        ours = and_(Run.id == run.id, Run.state == RunState.BUILDING, Run.lease_token == token)
        spec, upload_id = run.spec, run.upload_id

    made: Prepared | Exception
    try:
        with every(lease_seconds / 3, lambda: _renew(runtime, ours)):
            made = _prepare(runtime, spec, upload_id)
    except (InputError, SetupError) as error:
        made = error
    except Exception as error:
        _log.exception("preparing %s failed", spec.variant.label)
        made = SetupError(f"the builder failed ({type(error).__name__}); its log says more")
    except SystemExit:
        with suppress(OperationalError), runtime.transaction(notify=True) as db:
            for run in lock_runs(db, ours):
                requeue(run)
        raise

    with runtime.transaction(notify=True) as db:
        for run in lock_runs(db, ours):
            _store(db, run, made)
    return True


def _prepare(runtime: Runtime, spec: RunSpec, upload_id: int | None) -> Prepared:
    if upload_id is None:
        return prepare(spec)
    require_sandbox()
    with runtime.snapshot() as db:
        source = source_of(db.get_one(Upload, upload_id))
    return prepare(spec, source)


def _renew(runtime: Runtime, ours: ColumnElement[bool]) -> None:
    try:
        with runtime.transaction() as db:
            db.execute(update(Run).where(ours).values(lease_until=after(runtime.settings.lease_seconds)))
    except OperationalError as error:
        _log.warning("could not renew a build's lease: %s", error)


def _store(db: Session, run: Run, made: Prepared | Exception) -> None:
    if isinstance(made, InputError):  # The catalogue has changed since the job was submitted.
        _finish_without_board(db, run, Result(outcome=Outcome.BUILD_FAILED, reason=str(made)))
        return
    if isinstance(made, Exception):
        retry_or_fail(db, run, str(made))
        return

    image = made.build.image
    if image:
        file = insert(ImageFile).values(digest=image.digest, format=image.format, data=image.data)
        db.execute(file.on_conflict_do_nothing())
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


def run_builder(runtime: Runtime) -> None:
    """Until SIGTERM or SIGINT."""
    listener = WakeupListener(runtime.settings.broker_url, BUILD_QUEUE)
    stopping = False

    def stop(*_: object) -> None:
        # The flag is for when the exception is lost to a database error, raised in its wake by a rollback.
        nonlocal stopping
        stopping = True
        listener.wake()
        sys.exit(0)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    while not stopping:
        try:
            if build_next(runtime):
                continue
        except OperationalError as error:
            _log.warning("the database did not answer: %s", error)
        listener.wait(runtime.settings.claim_seconds)
