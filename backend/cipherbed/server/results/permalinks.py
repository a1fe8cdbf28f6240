"""Comparisons whose figures never change."""

import hashlib
from collections.abc import Collection

from sqlalchemy import ColumnElement, DateTime, cast, func, or_, select, true
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.catalog.library import load_catalog
from cipherbed.compare.labels import DIGEST_SHOWN
from cipherbed.compare.view import MAX_ROWS, View
from cipherbed.errors import InputError
from cipherbed.export.reassess import reassessed
from cipherbed.export.report import Report
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.accounts.schemas import Role, UserInfo
from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.tables import Run
from cipherbed.server.kit.database import page
from cipherbed.server.kit.errors import NotFound
from cipherbed.server.kit.schemas import Page, Paging
from cipherbed.server.results.comparison import ComparisonReader
from cipherbed.server.results.reading import visible, visible_code
from cipherbed.server.results.schemas import NewPermalink, PermalinkInfo, PermalinkSummary
from cipherbed.server.results.tables import LatestResult, Permalink
from cipherbed.server.results.withdrawal import TAG, without_runs
from cipherbed.server.uploads.privacy import require_owner, run_visible

ID_DIGITS = 20


def path_of(permalink_id: str) -> str:
    return f"/frozen/{permalink_id}"


def freeze(db: Session, caller: Caller, view: View) -> NewPermalink:
    """Anyone may be given the link, so it is made from what everyone may see.

    A user's equal ones are stored once. Another user's is another, so that neither can delete the other's.
    """
    report = ComparisonReader(db, None, view).report()
    if not report.cells:
        raise InputError("This view has no results that everyone may see, so there is nothing to freeze.")
    whole = None
    if report.comparison.shown < report.comparison.total:
        whole = ComparisonReader(db, None, view.model_copy(update={"limit": MAX_ROWS})).report()
    content = " ".join(
        [str(caller.user.id), *(r.model_dump_json(exclude={"made_at"}) for r in (report, whole) if r)]
    )
    permalink_id = hashlib.sha256(content.encode()).hexdigest()[:ID_DIGITS]
    values = {"id": permalink_id, "owner_id": caller.user.id, "report": report, "whole_report": whole}
    db.execute(
        insert(Permalink).values(values | {"run_ids": list((whole or report).runs)}).on_conflict_do_nothing()
    )
    seen = {
        entry.cell for row in ComparisonReader(db, caller, view).comparison().rows for entry in row.entries
    }
    return NewPermalink(
        id=permalink_id, path=path_of(permalink_id), withheld=len(seen - {None, *report.cells})
    )


def _existing(db: Session, permalink_id: str) -> Permalink:
    permalink = db.get(Permalink, permalink_id)
    if permalink is None:
        raise NotFound(f"there is no permalink {permalink_id}")
    return permalink


def info(db: Session, caller: Caller | None, permalink_id: str) -> PermalinkInfo:
    permalink, report = _existing(db, permalink_id), frozen(db, permalink_id)
    own = caller is not None and (caller.user.id == permalink.owner_id or caller.user.role == Role.ADMIN)
    return PermalinkInfo(
        id=permalink_id, made_at=report.made_at, comparison=report.comparison, may_delete=own
    )


def list_permalinks(db: Session, user: UserInfo, paging: Paging) -> Page[PermalinkSummary]:
    made_at = cast(Permalink.report["made_at"].as_string(), DateTime(timezone=True)).label("made_at")
    title = Permalink.report["comparison", "title"].as_string().label("title")
    query = (
        select(Permalink.id, User.name.label("owner"), title, made_at)
        .join(User)
        .where(true() if user.role == Role.ADMIN else User.id == user.id)
        .order_by(made_at.desc(), Permalink.id)
    )
    return page(
        db, query, paging, lambda rows: [PermalinkSummary(**r._asdict(), path=path_of(r.id)) for r in rows]
    )


def remove(db: Session, user: UserInfo, permalink_id: str) -> None:
    permalink = _existing(db, permalink_id)
    require_owner(user, db.get_one(User, permalink.owner_id), f"delete permalink {permalink_id}")
    db.delete(permalink)


def holding(run_ids: Collection[int]) -> ColumnElement[bool]:
    """A condition on permalinks."""
    return Permalink.run_ids.bool_op("&&")(list(run_ids))


def withdraw(db: Session, run_ids: set[int]) -> None:
    """Take these runs' figures out of every permalink, for good."""
    for permalink in db.scalars(select(Permalink).where(holding(run_ids)).with_for_update()).all():
        permalink.report = without_runs(permalink.report, run_ids)
        permalink.whole_report = permalink.whole_report and without_runs(permalink.whole_report, run_ids)
        permalink.run_ids = list((permalink.whole_report or permalink.report).runs)


def frozen(db: Session, permalink_id: str, every_row: bool = False) -> Report:
    """Without the sources that are private now. They stay in storage, in case they are published again."""
    permalink = _existing(db, permalink_id)
    report = (every_row and permalink.whole_report) or permalink.report
    run_ids = [cell.run_id for cell in report.cells.values() if cell.source]
    private = db.scalars(select(Run.id).where(Run.id.in_(run_ids), ~run_visible(None)))
    return reassessed(_without_private_names(db, without_runs(report, set(private))))


def _without_private_names(db: Session, report: Report) -> Report:
    """A filter or a headline can name a source that has no row, as when it was past the view's limit."""
    comparison, view = report.comparison, report.comparison.view
    named = or_(
        LatestResult.algorithm.in_(view.algorithm),
        LatestResult.implementation.in_(view.implementation),
        LatestResult.source.in_(view.source),
        func.left(LatestResult.source, DIGEST_SHOWN).in_(TAG.findall(" ".join(comparison.findings))),
    )
    columns = (LatestResult.algorithm, LatestResult.implementation, LatestResult.source)
    public = visible(visible_code(db, None, "all"), *columns).where(LatestResult.source.is_not(None), named)
    sources = db.execute(public.distinct()).all()
    catalog = load_catalog().algorithms
    cells = report.cells.values()
    algorithms = {*catalog, *(one.algorithm for one in sources), *(cell.algorithm for cell in cells)}
    implementations = {name for one in catalog.values() for name in one.manifest.implementations}
    implementations |= {one.implementation for one in sources} | {cell.implementation for cell in cells}
    is_public = (view.relative_to or "").partition("/")[0] in algorithms and any(
        f"{row.id}/".startswith(f"{view.relative_to}/") for row in comparison.rows
    )
    filters = {
        "relative_to": view.relative_to if is_public else None,
        "algorithm": [name for name in view.algorithm if name in algorithms],
        "implementation": [name for name in view.implementation if name in implementations],
        "source": [digest for digest in view.source if digest in {one.source for one in sources}],
    }
    tags = {one.source[:DIGEST_SHOWN] for one in sources}
    findings = [text for text in comparison.findings if tags.issuperset(TAG.findall(text))]
    changes = {"view": view.model_copy(update=filters), "findings": findings}
    return report.model_copy(update={"comparison": comparison.model_copy(update=changes)})
