from typing import Annotated

from fastapi import APIRouter, Query

from cipherbed.server.accounts.auth import Member
from cipherbed.server.deletion import service
from cipherbed.server.deletion.schemas import JobDeletion, JobScope, SourceDeletion, SourceScope
from cipherbed.server.kit.schemas import Consequences, Id
from cipherbed.server.runtime import Server

router = APIRouter(tags=["deletion"])


@router.get("/jobs/{job_id}/consequences")
def get_job_consequences(
    job_id: Id, scope: Annotated[JobScope, Query()], caller: Member, server: Server
) -> Consequences:
    """Of deleting it."""
    with server.snapshot() as db:
        return service.job_consequences(db, caller.user, job_id, scope)


@router.delete("/jobs/{job_id}", status_code=204)
def delete_job(job_id: Id, order: Annotated[JobDeletion, Query()], caller: Member, server: Server) -> None:
    """For its owner or an admin. 409 if something depends on it, unless that is confirmed."""
    with server.transaction() as db:
        service.delete_job(db, caller.user, job_id, order)


@router.get("/sources/{source_id}/consequences")
def get_source_consequences(
    source_id: Id, scope: Annotated[SourceScope, Query()], caller: Member, server: Server
) -> Consequences:
    """Of deleting it."""
    with server.snapshot() as db:
        return service.source_consequences(db, caller.user, source_id, scope)


@router.delete("/sources/{source_id}", status_code=204)
def delete_source(
    source_id: Id, order: Annotated[SourceDeletion, Query()], caller: Member, server: Server
) -> None:
    """With its jobs, for its owner or an admin. 409 if something depends on them, unless confirmed."""
    with server.transaction() as db:
        service.delete_source(db, caller.user, source_id, order)
