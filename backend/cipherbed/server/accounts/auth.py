"""Who is calling, and whether they may. A route takes a `Reader`, `Viewer`, `Member`, `Admin` or `Agent`."""

import hashlib
import hmac
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.credentials import LabToken
from cipherbed.server.accounts.schemas import Me, Role, UserInfo
from cipherbed.server.accounts.tables import Credential, Purpose, User
from cipherbed.server.kit.database import now
from cipherbed.server.kit.errors import Forbidden, NotSignedIn
from cipherbed.server.runtime import Runtime, Server

COOKIE = "cipherbed_session"
CSRF_HEADER = "X-CSRF-Token"
SESSION_LIFETIME = timedelta(days=14)
RESET_LIFETIME = timedelta(hours=1)

_Bearer = Annotated[
    HTTPAuthorizationCredentials | None, Depends(HTTPBearer(scheme_name="token", auto_error=False))
]
_Cookie = Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, scheme_name="session", auto_error=False))]


@dataclass(frozen=True)
class Caller:
    user: UserInfo
    credential_id: int
    csrf_token: str | None
    """Only a session has one."""


def _csrf_token(session_secret: str) -> str:
    return hmac.new(session_secret.encode(), b"csrf", hashlib.sha256).hexdigest()


def remember_session(
    db: Session, user: User, request: Request, response: Response, *, by_link: bool = False
) -> Me:
    holder = credentials.CredentialOwner(user_id=user.id)
    session, secret = credentials.issue(db, holder, Purpose.SESSION, SESSION_LIFETIME)
    if by_link:
        session.reset_until = now(db) + RESET_LIFETIME
    response.set_cookie(
        COOKIE,
        secret,
        max_age=int(SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https",
    )
    return Me(
        user=UserInfo.model_validate(user),
        csrf_token=_csrf_token(secret),
        needs_current_password=user.has_password and not by_link,
    )


def forget_session(db: Session, caller: Caller, response: Response) -> None:
    credentials.revoke(db, Credential.id == caller.credential_id, Credential.purpose == Purpose.SESSION)
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")


def _credential(
    server: Runtime, bearer: HTTPAuthorizationCredentials | None, cookie: str | None
) -> Credential:
    if bearer:
        purpose, secret = Purpose.TOKEN, bearer.credentials
        refusal = "the token is unknown, expired or revoked"
    elif cookie:
        purpose, secret = Purpose.SESSION, cookie
        refusal = "the session has ended; sign in again"
    else:
        raise NotSignedIn("sign in, or send a token as Authorization: Bearer TOKEN")
    with Session(server.direct) as db:
        credential = credentials.find(db, purpose, secret)
    if credential is None:
        raise NotSignedIn(refusal)
    return credential


def _at_least(role: Role) -> Callable[..., Caller]:
    def caller(server: Server, request: Request, bearer: _Bearer, cookie: _Cookie) -> Caller:
        credential = _credential(server, bearer, cookie)
        user = credential.user
        if user is None:
            raise Forbidden("a lab's token is only for that lab's agent")
        request.state.user_id = user.id
        csrf_token = _csrf_token(cookie) if cookie and not bearer else None
        sent = request.headers.get(CSRF_HEADER, "")
        if (
            csrf_token
            and request.method != "GET"
            and not hmac.compare_digest(sent.encode(), csrf_token.encode())
        ):
            raise Forbidden(f"the header {CSRF_HEADER} is missing or wrong; reload the page")
        if not user.role.includes(role):
            raise Forbidden(f"this needs the role {role}, and {user.name} is a {user.role}")
        return Caller(UserInfo.model_validate(user), credential.id, csrf_token)

    return caller


def _reader(server: Server, request: Request, bearer: _Bearer, cookie: _Cookie) -> Caller | None:
    try:
        return _at_least(Role.VIEWER)(server, request, bearer, cookie)
    except NotSignedIn:
        # A token that is sent must be good; a session that has ended only makes a visitor of its browser.
        if bearer or not server.settings.public_results:
            raise
        return None


def _agent(server: Server, bearer: _Bearer) -> LabToken:
    if bearer:
        with server.direct.connect() as connection:
            if token := credentials.find_lab_token(connection, bearer.credentials):
                return token
    credential = _credential(server, bearer, None)
    if credential.lab_id is None:
        raise Forbidden("this needs a lab's token, not a user's")
    return LabToken(credential.lab_id, credential.digest)


Reader = Annotated[Caller | None, Depends(_reader)]
"""A viewer or, where results are public, nobody."""
Viewer = Annotated[Caller, Depends(_at_least(Role.VIEWER))]
Member = Annotated[Caller, Depends(_at_least(Role.MEMBER))]
Admin = Annotated[Caller, Depends(_at_least(Role.ADMIN))]
Agent = Annotated[LabToken, Depends(_agent)]
