"""Comparisons whose figures never change."""

import hashlib

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.catalog.library import load_catalog
from cipherbed.compare.view import View
from cipherbed.errors import InputError
from cipherbed.export.reassess import reassessed
from cipherbed.export.report import Report
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.jobs.tables import Run
from cipherbed.server.kit.errors import NotFound
from cipherbed.server.results.comparison import ComparisonReader
from cipherbed.server.results.reading import visible
from cipherbed.server.results.schemas import NewPermalink
from cipherbed.server.results.tables import LatestResult, Permalink
from cipherbed.server.results.withdrawal import TAG, tag_of, without_runs
from cipherbed.server.uploads.privacy import run_visible

ID_DIGITS = 20


def path_of(permalink_id: str) -> str:
    return f"/frozen/{permalink_id}"


def freeze(db: Session, caller: Caller, view: View) -> NewPermalink:
    """Anyone may be given the link, so it is made from what everyone may see. Equal ones are stored once."""
    report = ComparisonReader(db, None).report(view)
    if not report.cells:
        raise InputError("This view has no results that everyone may see, so there is nothing to freeze.")
    content = report.model_dump_json(exclude={"made_at"})
    permalink_id = hashlib.sha256(content.encode()).hexdigest()[:ID_DIGITS]
    values = {"id": permalink_id, "owner_id": caller.user.id, "report": report}
    db.execute(insert(Permalink).values(values).on_conflict_do_nothing())
    seen = {entry.cell for row in ComparisonReader(db, caller).comparison(view).rows for entry in row.entries}
    return NewPermalink(
        id=permalink_id, path=path_of(permalink_id), withheld=len(seen - {None, *report.cells})
    )


def frozen(db: Session, permalink_id: str) -> Report:
    """Without the sources that are private now. They stay in storage, in case they are published again."""
    permalink = db.get(Permalink, permalink_id)
    if permalink is None:
        raise NotFound(f"there is no permalink {permalink_id}")
    report = permalink.report
    run_ids = [cell.run_id for cell in report.cells.values() if cell.source]
    private = db.scalars(select(Run.id).where(Run.id.in_(run_ids), ~run_visible(None)))
    return reassessed(_without_private_names(db, without_runs(report, set(private))))


def _without_private_names(db: Session, report: Report) -> Report:
    """A filter or a headline can name a source that has no row, as when it was past the view's limit."""
    comparison, view = report.comparison, report.comparison.view
    public = visible(None, LatestResult.algorithm, LatestResult.implementation, LatestResult.source)
    sources = db.execute(public.where(LatestResult.source.is_not(None)).distinct()).all()
    catalog = load_catalog().algorithms
    cells = report.cells.values()
    algorithms = {*catalog, *(one.algorithm for one in sources), *(cell.algorithm for cell in cells)}
    implementations = {name for one in catalog.values() for name in one.manifest.implementations}
    implementations |= {one.implementation for one in sources} | {cell.implementation for cell in cells}
    filters = {
        "algorithm": [name for name in view.algorithm if name in algorithms],
        "implementation": [name for name in view.implementation if name in implementations],
    }
    tags = {tag_of(one.source) for one in sources}
    findings = [text for text in comparison.findings if tags.issuperset(TAG.findall(text))]
    changes = {"view": view.model_copy(update=filters), "findings": findings}
    return report.model_copy(update={"comparison": comparison.model_copy(update=changes)})
