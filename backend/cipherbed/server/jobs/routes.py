import json
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError
from sqlalchemy.orm import Session

from cipherbed.errors import InputError, first_problem
from cipherbed.server.accounts.auth import Caller, Member, Reader, Viewer
from cipherbed.server.jobs import service, views
from cipherbed.server.jobs.following import MAX_WAIT_SECONDS, await_end, await_news
from cipherbed.server.jobs.schemas import (
    JobFilter,
    JobInfo,
    JobPreview,
    JobProgress,
    JobRequest,
    JobSummary,
    Rerun,
    RunDetail,
    RunFilter,
    RunInfo,
)
from cipherbed.server.kit.files import attachment, file_route
from cipherbed.server.kit.multipart import MultipartRoute, multipart_body
from cipherbed.server.kit.schemas import Id, Page
from cipherbed.server.runtime import Runtime, Server
from cipherbed.server.uploads.multipart import SOURCE_PARTS, Received
from cipherbed.server.uploads.service import keep

router = APIRouter(tags=["jobs"])

WaitSeconds = Annotated[
    float,
    Query(ge=0, allow_inf_nan=False, description=f"Seconds; no more than {MAX_WAIT_SECONDS} are waited"),
]


@router.post("/jobs/preview")
def preview_job(body: JobRequest, caller: Viewer, server: Server) -> JobPreview:
    """What submitting would come to. Nothing is stored."""
    with server.snapshot() as db:
        return service.preview(db, caller.user, body)


def _submit(
    db: Session, body: JobRequest, caller: Caller, server: Runtime, request: Request, response: Response
) -> JobInfo:
    if job_id := service.submitted_before(db, caller.user.id, body):
        response.status_code = 200
    else:
        job_id = service.submit(db, caller.user, body)
    response.headers["Location"] = request.app.url_path_for("get_job", job_id=job_id)
    return views.job_info(db, server.settings, caller.user, job_id)


def _job_part(text: bytes | None, digest: str) -> JobRequest:
    try:
        fields = json.loads(text or "null")
        if isinstance(fields, dict):
            return JobRequest.model_validate_json(json.dumps(fields | {"source": digest}))
    except ValidationError as error:
        raise InputError(f"job: {first_problem(error)}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"job: not JSON: {error}") from error
    raise InputError('Send the job as JSON in the part `job`, such as {"boards": ["uno"]}.')


def submit_source(
    received: Received, caller: Member, server: Server, request: Request, response: Response
) -> JobInfo:
    body = _job_part(received.job, received.source.digest)
    with server.transaction(notify=True) as db:
        keep(db, server.settings, caller.user, received.source)
        return _submit(db, body, caller, server, request, response)


router.add_api_route(
    "/jobs",
    submit_source,
    methods=["POST"],
    status_code=201,
    include_in_schema=False,
    route_class_override=MultipartRoute,
)


@router.post(
    "/jobs",
    status_code=201,
    responses={200: {"model": JobInfo, "description": "A job with this idempotency key exists already"}},
    openapi_extra=multipart_body(
        {"job": {"type": "string", "description": "The request, as JSON"}, **SOURCE_PARTS},
        required=["job", "source"],
    ),
)
def submit_job(
    body: JobRequest, caller: Member, server: Server, request: Request, response: Response
) -> JobInfo:
    """As JSON, or in parts with a source. The header `Location` has the job's path."""
    with server.transaction(notify=True) as db:
        return _submit(db, body, caller, server, request, response)


@router.get("/jobs")
def list_jobs(wanted: Annotated[JobFilter, Query()], caller: Viewer, server: Server) -> Page[JobSummary]:
    """Newest first."""
    with server.snapshot() as db:
        return views.list_jobs(db, caller.user, wanted)


@router.get("/jobs/{job_id}")
async def get_job(
    job_id: Id, caller: Viewer, server: Server, request: Request, wait: WaitSeconds = 0
) -> JobInfo:
    """With `wait`, answers when the job has ended or the time is up."""

    def read() -> JobInfo:
        with server.snapshot() as db:
            return views.job_info(db, server.settings, caller.user, job_id)

    await await_end(server, caller, request, job_id, wait)
    return await run_in_threadpool(read)


@router.get("/jobs/{job_id}/progress")
async def follow_job(
    job_id: Id, caller: Viewer, server: Server, request: Request, seen: str = "", wait: WaitSeconds = 0
) -> JobProgress:
    """Small for any job. With `wait`, answers when `version` is not `seen` or the job has ended."""
    return await await_news(server, caller, request, job_id, seen, wait)


@router.post("/jobs/{job_id}/cancel")
def cancel_job(job_id: Id, caller: Member, server: Server) -> JobInfo:
    """For its owner or an admin. Finished runs keep their results."""
    with server.transaction(notify=True) as db:
        service.cancel(db, caller.user, job_id)
        return views.job_info(db, server.settings, caller.user, job_id)


@router.post(
    "/jobs/{job_id}/rerun",
    status_code=201,
    responses={200: {"model": JobInfo, "description": "A job with this idempotency key exists already"}},
)
def rerun_job(
    job_id: Id, caller: Member, server: Server, response: Response, body: Rerun | None = None
) -> JobInfo:
    """A new job of the caller's, with the same runs and seed and no deadline.

    It is in the same project only if the caller owns that.
    """
    with server.transaction(notify=True) as db:
        new_id, made = service.rerun(db, caller.user, job_id, body or Rerun())
        if not made:
            response.status_code = 200
        return views.job_info(db, server.settings, caller.user, new_id)


@router.get("/runs")
def list_runs(wanted: Annotated[RunFilter, Query()], caller: Viewer, server: Server) -> Page[RunInfo]:
    """In the order in which they were submitted."""
    with server.snapshot() as db:
        return views.list_runs(db, caller.user, wanted)


@router.get("/runs/{run_id}")
def get_run(run_id: Id, caller: Reader, server: Server) -> RunDetail:
    with server.snapshot() as db:
        return views.run_detail(db, caller.user if caller else None, run_id)


@router.get("/runs/{run_id}/image", **file_route("application/octet-stream"))
def get_run_image(run_id: Id, caller: Viewer, server: Server) -> Response:
    """The very bytes that the board was given: Intel HEX or ELF."""
    with server.snapshot() as db:
        name, data = views.run_image(db, caller.user, run_id)
    return attachment(name, data, "application/octet-stream")
