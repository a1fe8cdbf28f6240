"""Every read of results starts from `visible_code`, which knows who is asking."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, cast, false, func, or_, select, true
from sqlalchemy.orm import Session

from cipherbed.bench.result import Measurement, find_measurement
from cipherbed.compare.cell import Cell, Provenance
from cipherbed.compare.view import FACETS, Versions, View
from cipherbed.errors import InputError
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.jobs.tables import Run
from cipherbed.server.kit.database import among, page_of
from cipherbed.server.kit.schemas import Page
from cipherbed.server.labs.tables import Board, Lab
from cipherbed.server.results.schemas import AlgorithmChoice, CellFilter, Choices
from cipherbed.server.results.tables import LatestResult
from cipherbed.server.uploads.privacy import of_visible_code, upload_visible
from cipherbed.server.uploads.tables import Upload
from cipherbed.server.uploads.versions import newest_visible

MAX_CELLS = 20_000

Condition = ColumnElement[bool]

_MAY_LACK = ("key_bits", "language")
# Most cells are the same from one request to the next, and a `Cell` is frozen.
_parsed = lru_cache(maxsize=10_000)(Cell.model_validate_json)


@dataclass(frozen=True)
class Code:
    """Whose results are read."""

    condition: Condition


def visible_code(
    db: Session, caller: Caller | None, versions: Versions = "newest", digests: Collection[str] = ()
) -> Code:
    """The library, and the uploads that the caller may see. None is a visitor, or a permalink's reader."""
    user = caller.user if caller else None
    if digests:
        uploads = db.scalars(select(Upload.id).where(Upload.digest.in_(digests), upload_visible(user))).all()
    elif versions == "newest":
        uploads = newest_visible(db, user)
    else:
        return Code(of_visible_code(user, LatestResult.upload_id))
    return Code(or_(LatestResult.upload_id.is_(None), among(LatestResult.upload_id, uploads)))


def visible(code: Code, *columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*columns).select_from(LatestResult).where(code.condition)


def _among(name: str, values: Sequence[object], or_none: bool = False) -> Condition:
    column = getattr(LatestResult, name)
    return or_(column.in_(values), column.is_(None) if or_none else false()) if values else true()


def matching(view: View) -> list[Condition]:
    """As `View.takes_facets` is for cells that are not stored."""
    facets = [_among(name, getattr(view, name), or_none=name in _MAY_LACK) for name in FACETS]
    return [*facets, _among("message_bytes", view.bytes, or_none=True)]


def read_cells(db: Session, code: Code, *conditions: Condition) -> list[Cell]:
    # As text, since Pydantic reads JSON faster than it checks what Python has read.
    texts = db.scalars(
        visible(code, cast(LatestResult.cell, Text)).where(*conditions).limit(MAX_CELLS + 1)
    ).all()
    if len(texts) > MAX_CELLS:
        raise InputError(
            f"That selects more than {MAX_CELLS:,} results. Choose a kind, boards, a length or a source."
        )
    return sorted(map(_parsed, texts), key=lambda cell: cell.key)


def list_cells(db: Session, caller: Caller | None, wanted: CellFilter) -> Page[Cell]:
    names = ("kind", "algorithm", "implementation", "key_bits", "board", "basis", "operation", "outcome")
    query = (
        visible(visible_code(db, caller, wanted.versions, wanted.source))
        .where(_among("source", wanted.source))
        .with_only_columns(LatestResult.cell)
        .where(*(_among(name, getattr(wanted, name)) for name in names))
        .where(_among("message_bytes", wanted.bytes, or_none=True))
        .order_by(
            LatestResult.algorithm,
            LatestResult.key_bits,
            LatestResult.implementation,
            LatestResult.board,
            LatestResult.operation,
            LatestResult.key,
        )
    )
    return page_of(db, query, wanted, lambda cell: cell)


def choices(db: Session, caller: Caller | None, view: View) -> Choices:
    """Within the view's kinds and algorithms."""
    columns = (
        LatestResult.operation,
        LatestResult.implementation,
        LatestResult.key_bits,
        LatestResult.message_bytes,
        LatestResult.basis,
    )
    code = visible_code(db, caller, view.versions, view.source)
    within = (_among("kind", view.kind), _among("algorithm", view.algorithm))
    rows = db.execute(visible(code, *columns).where(*within).group_by(func.grouping_sets(*columns))).all()
    found = [sorted(row[at] for row in rows if row[at] is not None) for at in range(len(columns))]
    named = db.execute(
        visible(code, LatestResult.algorithm, LatestResult.name, LatestResult.kind).distinct()
    ).all()
    algorithms = {slug: AlgorithmChoice(slug=slug, name=name, kind=kind) for slug, name, kind in named}
    return Choices(
        algorithms=[algorithms[slug] for slug in sorted(algorithms)],
        **dict(zip(("operation", "implementation", "key_bits", "bytes", "basis"), found, strict=True)),
    )


def measurements_behind(db: Session, cells: Sequence[Cell]) -> dict[str, Measurement]:
    """By the keys of cells that passed, and that `read_cells` gave."""
    runs = db.execute(select(Run.id, Run.result).where(Run.id.in_({cell.run_id for cell in cells})))
    measured = {run_id: result.measurements for run_id, result in runs if result}
    return {
        cell.key: found
        for cell in cells
        if (found := find_measurement(measured[cell.run_id or 0], cell.operation, cell.workload))
    }


def provenance_of(db: Session, cells: Sequence[Cell]) -> dict[int, Provenance]:
    """By run, for cells that `read_cells` gave."""
    runs = db.execute(
        select(Run.id, Run.spec, Run.build, Lab.name, Board.name)
        .outerjoin(Board, Board.id == Run.board_id)
        .outerjoin(Lab, Lab.id == Board.lab_id)
        .where(Run.id.in_({cell.run_id for cell in cells if cell.run_id}))
        .order_by(Run.id)
    )
    return {
        run_id: Provenance(
            flags=build.flags if build else [],
            source_digest=build.source_digest if build else None,
            image_digest=build.image_digest if build else None,
            seed=spec.seed,
            lab=lab,
            unit=unit,
        )
        for run_id, spec, build, lab, unit in runs
    }
