from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from cipherbed.server.accounts import credentials, service
from cipherbed.server.accounts.auth import Admin, Viewer, forget_session, remember_session
from cipherbed.server.accounts.schemas import (
    IssuedToken,
    LinkSignIn,
    Me,
    NewToken,
    NewUser,
    PasswordChange,
    PasswordSignIn,
    SignInLink,
    Site,
    TokenInfo,
    UserChange,
    UserInfo,
)
from cipherbed.server.accounts.throttle import guessing
from cipherbed.server.kit.schemas import Id, Page, Paging
from cipherbed.server.runtime import Server

router = APIRouter(tags=["accounts"])


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


@router.post("/auth/sign-in")
def sign_in(body: PasswordSignIn, server: Server, request: Request, response: Response) -> Me:
    with guessing(server, body.name, _address(request)), server.transaction() as db:
        return remember_session(db, service.user_by_password(db, body.name, body.password), request, response)


@router.post("/auth/sign-in-link")
def sign_in_by_link(body: LinkSignIn, server: Server, request: Request, response: Response) -> Me:
    with server.transaction() as db:
        return remember_session(db, service.user_by_link(db, body.token), request, response, by_link=True)


@router.post("/auth/sign-out", status_code=204)
def sign_out(caller: Viewer, server: Server, response: Response) -> None:
    with server.transaction() as db:
        forget_session(db, caller, response)


@router.get("/site")
def get_site(server: Server) -> Site:
    """What a visitor may know before signing in."""
    return Site(public_results=server.settings.public_results)


@router.get("/auth/me")
def get_me(caller: Viewer, server: Server) -> Me:
    with server.snapshot() as db:
        needs = service.needs_current_password(db, caller.user.id, caller.credential_id)
    return Me(user=caller.user, csrf_token=caller.csrf_token, needs_current_password=needs)


@router.post("/auth/password", status_code=204)
def change_password(body: PasswordChange, caller: Viewer, server: Server, request: Request) -> None:
    """Also signs the user out everywhere else."""
    with guessing(server, caller.user.name, _address(request)), server.transaction() as db:
        service.change_password(db, caller.user.id, body, caller.credential_id)


@router.get("/tokens")
def list_tokens(paging: Annotated[Paging, Query()], caller: Viewer, server: Server) -> Page[TokenInfo]:
    with server.snapshot() as db:
        return credentials.list_tokens(db, credentials.CredentialOwner(user_id=caller.user.id), paging)


@router.post("/tokens", status_code=201)
def create_token(body: NewToken, caller: Viewer, server: Server) -> IssuedToken:
    with server.transaction() as db:
        return credentials.create_token(db, credentials.CredentialOwner(user_id=caller.user.id), body)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: Id, caller: Viewer, server: Server) -> None:
    with server.transaction() as db:
        credentials.revoke_token(db, credentials.CredentialOwner(user_id=caller.user.id), token_id)


@router.get("/users")
def list_users(paging: Annotated[Paging, Query()], caller: Admin, server: Server) -> Page[UserInfo]:
    with server.snapshot() as db:
        return service.list_users(db, paging)


@router.post("/users", status_code=201)
def create_user(body: NewUser, caller: Admin, server: Server) -> UserInfo:
    with server.transaction() as db:
        return UserInfo.model_validate(service.create_user(db, body))


@router.patch("/users/{user_id}")
def update_user(user_id: Id, body: UserChange, caller: Admin, server: Server) -> UserInfo:
    with server.transaction() as db:
        return UserInfo.model_validate(service.update_user(db, user_id, body, caller.credential_id))


@router.post("/users/{user_id}/sign-in-link", status_code=201)
def create_sign_in_link(user_id: Id, caller: Admin, server: Server) -> SignInLink:
    """Replaces the user's earlier link."""
    with server.transaction() as db:
        return service.create_link(db, user_id)
