import hashlib
from collections.abc import Iterator, Sequence

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from cipherbed.catalog.library import find_board
from cipherbed.compare.grid import grouped
from cipherbed.errors import InputError
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.jobs.service import submit_runs
from cipherbed.server.jobs.tables import Run
from cipherbed.server.kit.errors import NotFound, NotSignedIn
from cipherbed.server.results.reading import measurements_behind, read_cells, visible_code
from cipherbed.server.results.tables import LatestResult
from cipherbed.server.runtime import Runtime
from cipherbed.server.studies.schemas import OwnStudy, StudyRunRequest, StudyView
from cipherbed.server.uploads.privacy import visible_job
from cipherbed.server.uploads.service import source_of, usable
from cipherbed.sources.source import Source
from cipherbed.studies.files import built_in
from cipherbed.studies.format import SourceEntry
from cipherbed.studies.layout import lay_out
from cipherbed.studies.report import StudyReport
from cipherbed.studies.results import Machine, Reading, of_cell, of_run
from cipherbed.studies.study import Study
from cipherbed.studies.swap import require_swappable, swapped_runs
from cipherbed_agent.contract import Basis


def named(name: str) -> Study:
    try:
        return built_in(name)
    except InputError as error:
        raise NotFound(str(error)) from error


def own(server: Runtime, caller: Caller, sent: OwnStudy) -> Study:
    """Its sources are uploads that the caller may use. The paths in the file are never opened."""

    def load(name: str, _: SourceEntry) -> Source:
        with server.snapshot() as db:
            source = source_of(usable(db, caller.user, sent.sources.get(name)))
        if source is None:
            raise InputError(
                "the server cannot read a folder of your computer. Run `cipherbed study FILE`, which uploads "
                "it. With the API, upload it and give its digest in `sources`."
            )
        return source

    return sent.parse(load)


def report(db: Session, caller: Caller | None, study: Study, view: StudyView) -> StudyReport:
    def suits(machine: Machine) -> bool:
        emulated = find_board(machine.board).default_basis
        return view.basis is None or machine.basis == (Basis.MEASURED if view.basis == "real" else emulated)

    if view.source:
        require_swappable(study)
    readings = _of_jobs(db, caller, view.job) if view.job else _latest(db, caller, study, view.source)
    return lay_out(study, (reading for reading in readings if suits(reading.machine)))


def _latest(db: Session, caller: Caller | None, study: Study, source: str | None) -> Iterator[Reading]:
    operations = {task.operation for spec in study.plan.runs["full"] for task in spec.tasks}
    digests = [source] if source else [named.source.digest for named in study.sources]
    cells = read_cells(
        db,
        visible_code(db, caller, digests=digests),
        LatestResult.algorithm.in_(study.algorithms),
        LatestResult.board.in_(study.boards),
        LatestResult.operation.in_(operations),
        or_(LatestResult.source.is_(None), LatestResult.source.in_(digests)),
    )
    counted = [cell for cell in cells if cell.passed and (cell.algorithm, cell.board) in study.counting]
    measurements = measurements_behind(db, counted)
    for cell in sorted(cells, key=lambda cell: (cell.finished_at, cell.run_id)):
        yield of_cell(cell, measurements.get(cell.key))


def _of_jobs(db: Session, caller: Caller | None, job_ids: Sequence[int]) -> Iterator[Reading]:
    if caller is None:
        raise NotSignedIn("sign in to see a job's results")
    for job_id in job_ids:
        visible_job(db, caller.user, job_id)
    for run in db.scalars(select(Run).where(Run.job_id.in_(job_ids)).order_by(Run.finished_at, Run.id)):
        if run.basis and run.result:
            yield from of_run(run.spec, run.record, run.id)


def queue(db: Session, caller: Caller, study: Study, order: StudyRunRequest) -> list[int]:
    """A source has a job of its own, which is as private as it is."""
    specs = study.plan.runs_on(order.size, order.boards)
    if order.replaces and not order.source:
        raise InputError("`replaces` names the algorithm that a source replaces: give the `source` too.")

    by_source = grouped(specs, lambda spec: spec.variant.source)
    jobs = [by_source[digest] for digest in sorted(by_source, key=bool)]
    if source := source_of(usable(db, caller.user, order.source)):
        require_swappable(study)
        jobs.append(swapped_runs(specs, source, order.replaces))
    name = f"Study {study.name[:150]}, {order.size}"
    # Each job needs a key of its own, and a hash keeps the later ones within the length of a key.
    key = order.idempotency_key
    keys = [key]
    while len(keys) < len(jobs):
        keys.append(key and hashlib.sha256(f"source of {keys[-1]}".encode()).hexdigest())
    return [
        submit_runs(db, caller.user, runs, name, order.basis, order.lab, idempotency_key=its_key)
        for runs, its_key in zip(jobs, keys, strict=True)
    ]
