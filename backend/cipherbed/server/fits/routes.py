from typing import Annotated

from fastapi import APIRouter, Query

from cipherbed.compare.fits import FitsResult
from cipherbed.compare.fits_budget import Constraints
from cipherbed.server.accounts.auth import Member, Reader
from cipherbed.server.fits import service
from cipherbed.server.fits.schemas import FitsJobs, FitsRunRequest
from cipherbed.server.runtime import Server

router = APIRouter(tags=["results"])

Budget = Annotated[Constraints, Query()]


@router.get("/fits")
def what_fits(budget: Budget, caller: Reader, server: Server) -> FitsResult:
    with server.snapshot() as db:
        return service.fitting(db, caller, budget)


@router.post("/fits/missing")
def queue_missing_fits(
    budget: Budget, caller: Member, server: Server, body: FitsRunRequest | None = None
) -> FitsJobs:
    """Submit the runs that `GET /fits` lists as missing. What is queued already is not queued again."""
    with server.transaction(notify=True) as db:
        return service.queue_missing(db, caller, budget, body or FitsRunRequest())
