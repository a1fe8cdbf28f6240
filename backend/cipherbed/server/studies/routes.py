from typing import Annotated

from fastapi import APIRouter, Query, Response

from cipherbed.server.accounts.auth import Caller, Member, Reader, Viewer
from cipherbed.server.jobs.views import job_progress
from cipherbed.server.kit.files import attachment, file_route
from cipherbed.server.kit.schemas import Page, Paging
from cipherbed.server.runtime import Runtime, Server
from cipherbed.server.studies import service
from cipherbed.server.studies.schemas import (
    OwnStudy,
    OwnStudyRunRequest,
    StudyJobs,
    StudyRunRequest,
    StudyView,
)
from cipherbed.studies.files import PAPERS
from cipherbed.studies.report import StudyReport, StudySummary
from cipherbed.studies.study import Study

router = APIRouter(tags=["studies"])

View = Annotated[StudyView, Query()]


def _run(server: Runtime, caller: Caller, study: Study, order: StudyRunRequest) -> StudyJobs:
    with server.transaction(notify=True) as db:
        job_ids = service.queue(db, caller, study, order)
        return StudyJobs(jobs=[job_progress(db, server.settings, caller.user, each) for each in job_ids])


@router.get("/studies")
def list_studies(paging: Annotated[Paging, Query()], caller: Reader, server: Server) -> Page[StudySummary]:
    names = list(PAPERS)[paging.offset :][: paging.limit]
    with server.snapshot() as db:
        items: list[StudySummary] = [service.report(db, caller, service.named(n), StudyView()) for n in names]
    return Page(items=items, total=len(PAPERS), limit=paging.limit, offset=paging.offset)


@router.get("/studies/{name}")
def get_study(name: str, view: View, caller: Reader, server: Server) -> StudyReport:
    """Its tables and conclusions, against the latest results."""
    study = service.named(name)
    with server.snapshot() as db:
        return service.report(db, caller, study, view)


@router.get("/studies/{name}/file", **file_route("application/toml"))
def get_study_file(name: str, caller: Reader) -> Response:
    """To start your own from."""
    path = PAPERS[service.named(name).name]
    return attachment(path.name, path.read_bytes(), "application/toml")


@router.post("/studies/{name}/run", status_code=201)
def run_study(name: str, caller: Member, server: Server, body: StudyRunRequest | None = None) -> StudyJobs:
    return _run(server, caller, service.named(name), body or StudyRunRequest())


@router.post("/own-study")
def lay_out_own_study(body: OwnStudy, view: View, caller: Viewer, server: Server) -> StudyReport:
    """As for a study that comes with Cipherbed. The file is not stored."""
    study = service.own(server, caller, body)
    with server.snapshot() as db:
        return service.report(db, caller, study, view)


@router.post("/own-study/run", status_code=201)
def run_own_study(body: OwnStudyRunRequest, caller: Member, server: Server) -> StudyJobs:
    return _run(server, caller, service.own(server, caller, body), body)
