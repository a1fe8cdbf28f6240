from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from cipherbed.documents import Label
from cipherbed.server.kit.schemas import Input, Output

Username = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._@+-]{0,99}$")]
Password = Annotated[str, Field(min_length=10, max_length=1_000)]
Secret = Annotated[str, Field(max_length=1_000)]


class Role(StrEnum):
    """A viewer reads, a member also submits, and an admin also manages users and labs."""

    VIEWER = "viewer"
    MEMBER = "member"
    ADMIN = "admin"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class UserInfo(Output):
    id: int
    name: str
    role: Role
    disabled: bool
    has_password: bool
    most_boards: int | None = Field(description="The boards that they may hold at once, if not as for all")
    created_at: datetime


class Me(Output):
    user: UserInfo
    csrf_token: str | None = Field(description="Send it as X-CSRF-Token. None for a caller with a token")
    needs_current_password: bool = Field(
        description="Whether a new password can be set only with the old one"
    )


class Site(Output):
    public_results: bool


class PasswordSignIn(Input):
    name: Secret
    password: Secret


class LinkSignIn(Input):
    token: Secret


class PasswordChange(Input):
    current_password: Secret | None = Field(default=None, description="If `needs_current_password` says so")
    new_password: Password


class NewUser(Input):
    name: Username
    role: Role = Role.MEMBER
    password: Password | None = Field(default=None, description="Without one, give the user a sign-in link")


class UserChange(Input):
    role: Role | None = None
    disabled: bool | None = None
    password: Password | None = None
    most_boards: int | None = Field(default=None, ge=1, le=10_000, description="Null removes the user's cap")


class SignInLink(Output):
    path: str = Field(description="To follow the server's address. It works once")
    expires_at: datetime


class NewToken(Input):
    name: Label
    days: int | None = Field(default=None, ge=1, le=3_650, description="Without it, the token never expires")


class TokenInfo(Output):
    id: int
    name: str
    prefix: str = Field(description="How the token begins")
    created_at: datetime
    last_used_at: datetime | None
    expires_at: datetime | None


class IssuedToken(TokenInfo):
    token: str = Field(description="Shown this once: the server keeps only its hash")
