from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from cipherbed.compare.cell import Cell
from cipherbed.compare.comparison import Comparison
from cipherbed.compare.view import MAX_ROWS, View
from cipherbed.export.formats import FORMATS, Extension
from cipherbed.server.accounts.auth import Member, Reader, Viewer
from cipherbed.server.exports.service import export
from cipherbed.server.kit.files import file_route
from cipherbed.server.kit.schemas import Page, Paging
from cipherbed.server.results import missing_runs, permalinks, reading
from cipherbed.server.results.comparison import ComparisonReader
from cipherbed.server.results.schemas import (
    CellFilter,
    Choices,
    Missing,
    NewPermalink,
    PermalinkInfo,
    PermalinkSummary,
)
from cipherbed.server.runtime import Server

router = APIRouter(tags=["results"])

Asked = Annotated[View, Query()]
PermalinkId = Annotated[str, Path(pattern="^[0-9a-f]+$", max_length=permalinks.ID_DIGITS)]

_EXPORT = file_route(*(one.media_type for one in FORMATS.values()))


@router.get("/results")
def list_results(wanted: Annotated[CellFilter, Query()], caller: Reader, server: Server) -> Page[Cell]:
    """The latest result in each cell."""
    with server.snapshot() as db:
        return reading.list_cells(db, caller, wanted)


@router.get("/comparison")
def get_comparison(view: Asked, caller: Reader, server: Server) -> Comparison:
    """What the dashboard draws at `/` with the same query."""
    with server.snapshot() as db:
        return ComparisonReader(db, caller, view).comparison()


@router.get("/comparison/choices")
def get_choices(view: Asked, caller: Reader, server: Server) -> Choices:
    with server.snapshot() as db:
        return reading.choices(db, caller, view)


@router.get("/comparison/export/{extension}", **_EXPORT)
async def export_comparison(
    extension: Extension, view: Asked, caller: Reader, server: Server, request: Request
) -> Response:
    """Unless `limit` is given, CSV and JSON have every row, and the others those that the page shows."""
    limit = view.limit or (MAX_ROWS if FORMATS[extension].every_row else None)
    limited, page = view.model_copy(update={"limit": limit}), f"/?{view.query}".removesuffix("?")
    return await export(
        server, caller, request, extension, page, lambda db: ComparisonReader(db, caller, limited).report()
    )


@router.get("/comparison/missing")
def count_missing(view: Asked, caller: Member, server: Server) -> Missing:
    with server.snapshot() as db:
        return missing_runs.count_missing(db, caller, view)


@router.post("/comparison/missing")
def queue_missing(view: Asked, caller: Member, server: Server) -> Missing:
    """Submit the runs that would fill the gaps. What is queued already is not queued again."""
    with server.transaction(notify=True) as db:
        return missing_runs.queue_missing(db, caller, view)


@router.post("/permalinks", status_code=201)
def create_permalink(view: Asked, caller: Viewer, server: Server) -> NewPermalink:
    with server.transaction() as db:
        return permalinks.freeze(db, caller, view)


@router.get("/permalinks")
def list_permalinks(
    paging: Annotated[Paging, Query()], caller: Viewer, server: Server
) -> Page[PermalinkSummary]:
    """Your own, newest first. An admin sees all."""
    with server.snapshot() as db:
        return permalinks.list_permalinks(db, caller.user, paging)


@router.get("/permalinks/{permalink_id}")
def get_permalink(permalink_id: PermalinkId, caller: Reader, server: Server) -> PermalinkInfo:
    with server.snapshot() as db:
        return permalinks.info(db, caller, permalink_id)


@router.delete("/permalinks/{permalink_id}", status_code=204)
def delete_permalink(permalink_id: PermalinkId, caller: Viewer, server: Server) -> None:
    """For its maker or an admin. Nothing here depends on it, but a paper may cite it."""
    with server.transaction() as db:
        permalinks.remove(db, caller.user, permalink_id)


@router.get("/permalinks/{permalink_id}/export/{extension}", **_EXPORT)
async def export_permalink(
    permalink_id: PermalinkId, extension: Extension, caller: Reader, server: Server, request: Request
) -> Response:
    page, every_row = permalinks.path_of(permalink_id), FORMATS[extension].every_row
    return await export(
        server, caller, request, extension, page, lambda db: permalinks.frozen(db, permalink_id, every_row)
    )
