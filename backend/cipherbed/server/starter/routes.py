from fastapi import APIRouter

from cipherbed.server.accounts.auth import Admin, Reader
from cipherbed.server.kit.schemas import Input
from cipherbed.server.runtime import Server
from cipherbed.server.starter import service
from cipherbed.server.starter.service import StarterInfo

router = APIRouter(tags=["jobs"])


class StarterChange(Input):
    paused: bool


@router.get("/starter")
def get_starter(caller: Reader, server: Server) -> StarterInfo:
    """How much of the catalogue idle emulated boards have measured."""
    with server.snapshot() as db:
        return service.info(db)


@router.put("/starter")
def change_starter(change: StarterChange, caller: Admin, server: Server) -> StarterInfo:
    """Pause it, or let it go on. That also starts it, on a server where it has never run."""
    with server.transaction(notify=True) as db:
        service.pause(db, change.paused)
        if not change.paused:
            service.start(db, caller.user)
        return service.info(db)
