from typing import Annotated

from fastapi import APIRouter, Query, Response

from cipherbed.documents import Label
from cipherbed.server.accounts.auth import Member, Viewer
from cipherbed.server.kit.files import attachment, file_route
from cipherbed.server.kit.multipart import multipart_body
from cipherbed.server.kit.schemas import Id, Page
from cipherbed.server.runtime import Server
from cipherbed.server.uploads import service, views
from cipherbed.server.uploads.multipart import SOURCE_PARTS, Received
from cipherbed.server.uploads.schemas import (
    CompilerChoices,
    Draft,
    DraftRequest,
    Quota,
    SourceChange,
    SourceFilter,
    SourceInfo,
)
from cipherbed.sources.draft import draft
from cipherbed.toolchain.compilers import OPTIMISATIONS, compiler_names

router = APIRouter(tags=["sources"])

SourceName = Annotated[Label | None, Query(description="The source that this is a version of")]


@router.post("/sources", openapi_extra=multipart_body(SOURCE_PARTS, required=["source"]))
def upload_source(
    received: Received, caller: Member, server: Server, source_name: SourceName = None
) -> SourceInfo:
    """A job then names it by its `digest`. The same files again only become the newest version."""
    source = received.source
    with server.transaction() as db:
        upload = service.keep(db, server.settings, caller.user, source, source_name)
        return views.info(db, caller.user, upload)


@router.post("/sources/draft", openapi_extra=multipart_body(SOURCE_PARTS, required=["source"]))
def draft_manifest(received: Received, wanted: Annotated[DraftRequest, Query()]) -> Draft:
    """A cipherbed.toml for these files, guessed from their headers. Nothing is stored."""
    return Draft(manifest=draft(received.tree, wanted.algorithm, wanted.kind))


@router.get("/quota")
def get_quota(caller: Viewer, server: Server) -> Quota:
    """The space that your sources take, and may take."""
    with server.snapshot() as db:
        return service.quota_of(db, server.settings, caller.user)


@router.get("/sources")
def list_sources(
    wanted: Annotated[SourceFilter, Query()], caller: Viewer, server: Server
) -> Page[SourceInfo]:
    """Each version that is one's own, shared or published, newest first. An admin sees all."""
    with server.snapshot() as db:
        return views.list_sources(db, caller.user, wanted)


@router.get("/sources/{source_id}")
def get_source(source_id: Id, caller: Viewer, server: Server) -> SourceInfo:
    with server.snapshot() as db:
        return views.info(db, caller.user, service.visible(db, caller.user, source_id))


@router.patch("/sources/{source_id}")
def change_source(source_id: Id, body: SourceChange, caller: Member, server: Server) -> SourceInfo:
    """Publish it with its jobs and results, take that back, or rename it. For its owner or an admin."""
    with server.transaction() as db:
        return views.info(db, caller.user, service.change(db, caller.user, source_id, body))


@router.get("/sources/{source_id}/archive", **file_route("application/gzip"))
def get_source_archive(source_id: Id, caller: Viewer, server: Server) -> Response:
    """The files as they are kept: a tar.gz, without clutter."""
    with server.snapshot() as db:
        file = service.visible(db, caller.user, source_id).file
        return attachment(f"{file.summary.name}.tar.gz", file.archive, "application/gzip")


@router.get("/compilers")
def get_compilers(caller: Viewer) -> CompilerChoices:
    """What a job's `compilers` and `optimisations` may hold."""
    return CompilerChoices(compilers=compiler_names(), optimisations=list(OPTIMISATIONS))
