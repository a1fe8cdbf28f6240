"""Put the results of runs in their cells."""

import hashlib
import json
from collections.abc import Container
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.bench.request import Task
from cipherbed.bench.result import NO_VERDICT, RunRecord
from cipherbed.catalog.library import load_catalog
from cipherbed.compare.cell import Cell, cell_of
from cipherbed.server.jobs.tables import Run
from cipherbed.server.results.evidence import Evidence, combine
from cipherbed.server.results.tables import LatestResult
from cipherbed.server.uploads.versions import mark_newest

_COLUMNS = frozenset(LatestResult.__table__.columns.keys())
_ADD = insert(LatestResult).on_conflict_do_nothing().returning(LatestResult.key)
_LOCK = (
    select(LatestResult.cell, LatestResult.on_board)
    .where(LatestResult.key.in_(bindparam("keys")))
    .order_by(LatestResult.key)
    .with_for_update()
)
_RUNS = select(Run.id, Run.spec, Run.build).where(Run.id.in_(bindparam("runs")))
_REPLACE = update(LatestResult).where(LatestResult.key == bindparam("replaced"))
_REPLACED = ("name", "kind", "language", "outcome", "run_id", "finished_at")
# A run that reached no board could only guess at the CPU model, so its cells may have other keys.
_DROP_GUESSES = delete(LatestResult).where(
    LatestResult.task_key.in_(bindparam("tasks")),
    ~LatestResult.on_board,
    LatestResult.key.not_in(bindparam("keys")),
)


def _key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def _row(run: Run, record: RunRecord, task: Task) -> dict[str, Any]:
    variant = run.spec.variant
    # Without defaults, so that a field added to `Variant` leaves existing cells where they are.
    named = variant.model_dump(mode="json", exclude_defaults=True)
    if run.upload_id:  # Two users with the same bytes each have their own cells.
        named["upload"] = run.upload_id
    task_key = _key(named, run.board_type, run.basis, task.operation, task.workload)
    stored = {"key": _key(task_key, run.cpu, run.clock_hz), "run_id": run.id, "job_id": run.job_id}
    if run.upload and variant.algorithm not in load_catalog().algorithms:
        stored["kind"] = run.upload.file.summary.kind
    cell = cell_of(run.spec, record, task, finished_at=run.finished_at, **stored)
    copied = {name: value for name, value in cell if name in _COLUMNS}
    return copied | {
        "task_key": task_key,
        "upload_id": run.upload_id,
        "message_bytes": cell.length,
        "on_board": run.board_id is not None,
        "cell": cell,
    }


def record(db: Session, run: Run, only: Container[str] | None = None) -> None:
    """Fill a finished run's cells, or `only` those with these keys. Without a basis it has none."""
    if run.basis is None:
        return
    ended = run.record
    rows = {row["key"]: row for row in (_row(run, ended, task) for task in run.spec.tasks)}
    if only is not None and not (rows := {key: row for key, row in rows.items() if key in only}):
        return
    if run.board_id and run.outcome not in NO_VERDICT:
        tasks = [row["task_key"] for row in rows.values()]
        db.connection().execute(_DROP_GUESSES, {"tasks": tasks, "keys": list(rows)})
    # In order of key, so that two runs that end together cannot deadlock.
    added = set(db.connection().scalars(_ADD, [rows[key] for key in sorted(rows)]))
    if taken := {key: row["cell"] for key, row in rows.items() if key not in added}:
        _update(db.connection(), run, taken)
    if run.upload:
        mark_newest(db, run.upload.owner_id, run.upload.name)


def _update(connection: Connection, run: Run, cells: dict[str, Cell]) -> None:
    held = connection.execute(_LOCK, {"keys": list(cells)}).all()
    run_ids = list({row.cell.run_id for row in held})
    runs = {row.id: row for row in connection.execute(_RUNS, {"runs": run_ids})}
    changes = []
    for cell, on_board in held:
        old = Evidence(cell, runs[cell.run_id].spec, runs[cell.run_id].build, on_board)
        kept = combine(old, Evidence(cells[cell.key], run.spec, run.build, run.board_id is not None))
        if kept.cell != cell:
            columns = {name: getattr(kept.cell, name) for name in _REPLACED}
            changes.append(columns | {"replaced": cell.key, "on_board": kept.on_board, "cell": kept.cell})
    if changes:
        connection.execute(_REPLACE, changes)
