from typing import Annotated

from fastapi import APIRouter, Query

from cipherbed.compare.fits import Constraints, Fitting
from cipherbed.server.accounts.auth import Reader
from cipherbed.server.fits import service
from cipherbed.server.runtime import Server

router = APIRouter(tags=["results"])


@router.get("/fits")
def what_fits(budget: Annotated[Constraints, Query()], caller: Reader, server: Server) -> Fitting:
    with server.snapshot() as db:
        return service.fitting(db, caller, budget)
