from typing import Annotated

from fastapi import APIRouter, Query

from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.auth import Admin, Viewer
from cipherbed.server.accounts.schemas import IssuedToken, NewToken, TokenInfo
from cipherbed.server.kit.schemas import Consequences, Id, Page, Paging
from cipherbed.server.labs import redis_users, retiring, service
from cipherbed.server.labs.schemas import (
    BoardChange,
    BoardDetail,
    BoardInfo,
    LabChange,
    LabInfo,
    Listing,
    NewLab,
)
from cipherbed.server.runtime import Server

router = APIRouter(tags=["labs"])


@router.get("/boards")
def list_boards(paging: Annotated[Listing, Query()], caller: Viewer, server: Server) -> Page[BoardInfo]:
    with server.snapshot() as db:
        return service.list_boards(db, caller.user, paging)


@router.get("/boards/{board_id}")
def get_board(board_id: Id, caller: Viewer, server: Server) -> BoardDetail:
    with server.snapshot() as db:
        return service.board_detail(db, caller.user, board_id)


@router.patch("/boards/{board_id}")
def change_board(board_id: Id, body: BoardChange, caller: Admin, server: Server) -> BoardDetail:
    """Take it out of service, put it back, or rename it."""
    with server.transaction(notify=True) as db:
        service.change_board(db, board_id, body)
    return get_board(board_id, caller, server)


@router.post("/boards/{board_id}/self-test", status_code=202)
def order_self_test(board_id: Id, caller: Admin, server: Server) -> BoardDetail:
    """Before its next run. A board in quarantine that passes is back in service."""
    with server.transaction(notify=True) as db:
        service.request_test(db, board_id)
    return get_board(board_id, caller, server)


@router.get("/boards/{board_id}/consequences")
def get_board_consequences(board_id: Id, caller: Admin, server: Server) -> Consequences:
    """Of retiring it."""
    with server.snapshot() as db:
        return retiring.board_consequences(db, board_id)


@router.delete("/boards/{board_id}", status_code=204)
def retire_board(board_id: Id, caller: Admin, server: Server, confirm: bool = False) -> None:
    """Its results stay. 409 if runs wait for just this board, unless that is confirmed."""
    with server.transaction(notify=True) as db:
        retiring.retire_board(db, board_id, confirm)


@router.get("/labs")
def list_labs(paging: Annotated[Listing, Query()], caller: Viewer, server: Server) -> Page[LabInfo]:
    with server.snapshot() as db:
        return service.list_labs(db, paging)


@router.post("/labs", status_code=201)
def create_lab(body: NewLab, caller: Admin, server: Server) -> LabInfo:
    with server.transaction() as db:
        return LabInfo.model_validate(service.create_lab(db, body.name))


@router.patch("/labs/{lab_id}")
def change_lab(lab_id: Id, body: LabChange, caller: Admin, server: Server) -> LabInfo:
    with server.transaction() as db:
        return LabInfo.model_validate(service.change_lab(db, lab_id, body))


@router.get("/labs/{lab_id}/consequences")
def get_lab_consequences(lab_id: Id, caller: Admin, server: Server) -> Consequences:
    """Of retiring it."""
    with server.snapshot() as db:
        return retiring.lab_consequences(db, lab_id)


@router.delete("/labs/{lab_id}", status_code=204)
def retire_lab(lab_id: Id, caller: Admin, server: Server, confirm: bool = False) -> None:
    """With its boards and tokens. Its results stay. 409 if runs wait for it, unless that is confirmed."""
    with server.transaction(notify=True) as db:
        retiring.retire_lab(db, lab_id, confirm)
    redis_users.update(server)


@router.get("/labs/{lab_id}/tokens")
def list_lab_tokens(
    lab_id: Id, paging: Annotated[Paging, Query()], caller: Admin, server: Server
) -> Page[TokenInfo]:
    with server.snapshot() as db:
        return credentials.list_tokens(db, service.token_holder(db, lab_id), paging)


@router.post("/labs/{lab_id}/tokens", status_code=201)
def create_lab_token(lab_id: Id, body: NewToken, caller: Admin, server: Server) -> IssuedToken:
    """It can work this lab's boards, and do nothing else."""
    with server.transaction() as db:
        return service.create_token(db, lab_id, body)


@router.delete("/labs/{lab_id}/tokens/{token_id}", status_code=204)
def revoke_lab_token(lab_id: Id, token_id: Id, caller: Admin, server: Server) -> None:
    with server.transaction(notify=True) as db:
        service.revoke_token(db, lab_id, token_id)
    redis_users.update(server)
