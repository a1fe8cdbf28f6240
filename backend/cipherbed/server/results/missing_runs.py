"""Queue the runs that a comparison or an algorithm's page lacks."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cipherbed.bench.request import MAX_RUNS, RunSpec
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.names import unknown
from cipherbed.compare.coverage import MissingRun, missing_for_algorithm
from cipherbed.compare.grid import grouped
from cipherbed.compare.missing import missing_runs
from cipherbed.compare.view import View
from cipherbed.errors import InputError
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.catalog.schemas import MissingOfAlgorithm, MissingTask
from cipherbed.server.jobs.schemas import RunState, WantedBasis
from cipherbed.server.jobs.service import submit_runs
from cipherbed.server.jobs.tables import Run
from cipherbed.server.kit.errors import NotFound
from cipherbed.server.results.comparison import ComparisonReader
from cipherbed.server.results.reading import read_cells, visible_code
from cipherbed.server.results.schemas import Missing
from cipherbed.server.results.tables import LatestResult
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis

_LOCK = 0x66696C6C
"""Of two clicks at once, the second must see the first one's runs."""


def _lacking(db: Session, missing: Sequence[MissingRun]) -> tuple[list[tuple[RunSpec, Basis]], int]:
    """Those that are not queued, and the number of those that are."""
    wanted = [(run.spec, run.basis) for run in missing]
    if not wanted:
        return [], 0
    unfinished = select(Run.spec, Run.wanted_basis).where(
        Run.state != RunState.FINISHED,
        ~Run.background,
        Run.board_type.in_({spec.board for spec, _ in wanted}),
    )
    coming = grouped(db.execute(unfinished), lambda run: (run.spec.variant.label, run.spec.board))

    def queued(spec: RunSpec, basis: Basis) -> bool:
        return any(
            other.variant == spec.variant
            and its in (None, basis)
            and all(t in other.tasks for t in spec.tasks)
            for other, its in coming.get((spec.variant.label, spec.board), [])
        )

    lacking = [run for run in wanted if not queued(*run)]
    return lacking, len(wanted) - len(lacking)


def count_missing(db: Session, caller: Caller, view: View) -> Missing:
    lacking, queued = _lacking(db, missing_runs(ComparisonReader(db, caller, view).arranged()))
    return Missing(runs=len(lacking), queued=queued, jobs=[])


def queue_missing(db: Session, caller: Caller, view: View) -> Missing:
    db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    missing = missing_runs(ComparisonReader(db, caller, view).arranged())
    return _queue(db, caller, missing, "Missing from a comparison")


def _of_algorithm(db: Session, caller: Caller | None, slug: str, key_bits: int | None) -> list[MissingRun]:
    algorithm = load_catalog().algorithms.get(slug)
    if algorithm is None:
        raise NotFound(f"there is no algorithm {slug!r}")
    if not algorithm.takes_key(key_bits):
        raise unknown(f"key size for {slug}:", key_bits, algorithm.manifest.key_bits)
    cells = read_cells(
        db,
        visible_code(db, caller),
        LatestResult.algorithm == slug,
        LatestResult.key_bits == (key_bits or None),
    )
    return missing_for_algorithm(algorithm, key_bits or None, cells)


def list_missing_of_algorithm(
    db: Session, caller: Caller | None, slug: str, key_bits: int | None
) -> MissingOfAlgorithm:
    missing = _of_algorithm(db, caller, slug, key_bits)
    lacking, queued = _lacking(db, missing)
    tasks = [
        MissingTask(
            implementation=run.spec.variant.implementation,
            board=run.spec.board,
            basis=run.basis,
            **dict(task),
        )
        for run in missing
        for task in run.tasks
    ]
    return MissingOfAlgorithm(runs=len(lacking), queued=queued, jobs=[], tasks=tasks)


def queue_missing_of_algorithm(db: Session, caller: Caller, slug: str, key_bits: int | None) -> Missing:
    db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    return _queue(db, caller, _of_algorithm(db, caller, slug, key_bits), f"Missing runs of {slug}")


def _queue(db: Session, caller: Caller, missing: Sequence[MissingRun], name: str) -> Missing:
    """One job for emulated boards and the host, and one for real boards."""
    lacking, queued = _lacking(db, missing)
    if len(lacking) > MAX_RUNS:
        raise InputError(f"That is more than {MAX_RUNS:,} runs. Narrow the view.")
    by_basis: dict[WantedBasis, list[RunSpec]] = defaultdict(list)
    for spec, basis in lacking:
        by_basis["emulated" if basis == board_types()[spec.board].default_basis else "real"].append(spec)
    job_ids = [submit_runs(db, caller.user, specs, name, basis) for basis, specs in by_basis.items()]
    return Missing(runs=0, queued=queued + len(lacking), jobs=job_ids)
