from typing import Annotated, Any

from fastapi import APIRouter, Query, Response, UploadFile

from cipherbed.gate.files import parse_gate, parse_saved
from cipherbed.gate.formats import FORMATS
from cipherbed.gate.result import GateResult
from cipherbed.gate.verdict import Verdict
from cipherbed.server.accounts.auth import Member, Viewer
from cipherbed.server.kit.multipart import MultipartRoute, multipart_body
from cipherbed.server.kit.schemas import Id, Page, Paging
from cipherbed.server.projects import gates, sharing, verdicts, views
from cipherbed.server.projects.schemas import (
    GateOptions,
    GateRequest,
    History,
    HistoryFilter,
    Members,
    Membership,
    ProjectInfo,
    ProjectName,
)
from cipherbed.server.runtime import Server

router = APIRouter(tags=["projects"])

EXIT_STATUS_HEADER = "Cipherbed-Exit-Status"

_GATE = "/jobs/{job_id}/gate"
_FILE = {"type": "string", "format": "binary"}
_REPLY: dict[str, Any] = {
    "model": Verdict,
    "content": {"text/markdown": {}, "application/xml": {}},
    "headers": {
        EXIT_STATUS_HEADER: {"schema": {"type": "integer"}, "description": "As `cipherbed gate` exits"}
    },
}


def _reply(verdict: Verdict, options: GateOptions) -> Response:
    headers = {EXIT_STATUS_HEADER: str(verdict.exit_status)}
    if options.format == "json":
        return Response(verdict.model_dump_json(), headers=headers, media_type="application/json")
    chosen = FORMATS[options.format]
    return Response(chosen.write(verdict), headers=headers, media_type=chosen.media_type)


def gate_job_by_file(
    job_id: Id,
    options: Annotated[GateOptions, Query()],
    caller: Member,
    server: Server,
    gate: UploadFile,
    baseline: UploadFile | None = None,
) -> Response:
    rules = parse_gate("The gate file", gate.file.read())
    saved = parse_saved("The baseline", baseline.file.read()) if baseline else None
    with server.transaction() as db:
        return _reply(gates.judge(db, caller.user, job_id, rules, saved, options.accept), options)


router.add_api_route(
    _GATE, gate_job_by_file, methods=["POST"], include_in_schema=False, route_class_override=MultipartRoute
)


@router.post(
    _GATE,
    responses={200: _REPLY},
    openapi_extra=multipart_body({"gate": _FILE, "baseline": _FILE}, required=["gate"]),
)
def gate_job(
    job_id: Id, body: GateRequest, options: Annotated[GateOptions, Query()], caller: Member, server: Server
) -> Response:
    """For its owner or an admin. Send the rules as JSON, or the gate file itself. Any verdict is a 200."""
    with server.transaction() as db:
        return _reply(gates.judge(db, caller.user, job_id, body, body.saved, options.accept), options)


@router.get("/jobs/{job_id}/verdicts")
def list_verdicts(
    job_id: Id, paging: Annotated[Paging, Query()], caller: Viewer, server: Server
) -> Page[GateResult]:
    """The verdict that stands, for each gate that has judged the job."""
    with server.snapshot() as db:
        found = verdicts.of_job(db, caller.user, job_id)
    return Page(items=found[paging.offset :][: paging.limit], total=len(found), **dict(paging))


@router.get("/projects")
def list_projects(paging: Annotated[Paging, Query()], caller: Viewer, server: Server) -> Page[ProjectInfo]:
    """The one with the newest job first."""
    with server.snapshot() as db:
        return views.list_projects(db, caller.user, paging)


@router.get("/projects/history")
def get_history(wanted: Annotated[HistoryFilter, Query()], caller: Viewer, server: Server) -> History:
    with server.snapshot() as db:
        return views.history(db, caller.user, wanted)


@router.get("/projects/members")
def get_members(named: Annotated[ProjectName, Query()], caller: Viewer, server: Server) -> Members:
    with server.snapshot() as db:
        return sharing.members(db, caller.user, named)


@router.put("/projects/members")
def add_member(wanted: Annotated[Membership, Query()], caller: Member, server: Server) -> Members:
    """For the project's owner or an admin. A member sees its jobs, results and sources."""
    with server.transaction() as db:
        sharing.add_member(db, caller.user, wanted)
        return sharing.members(db, caller.user, wanted)


@router.delete("/projects/members")
def remove_member(wanted: Annotated[Membership, Query()], caller: Member, server: Server) -> Members:
    with server.transaction() as db:
        sharing.remove_member(db, caller.user, wanted)
        return sharing.members(db, caller.user, wanted)
