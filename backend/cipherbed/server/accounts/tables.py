from datetime import datetime
from enum import StrEnum

from sqlalchemy import CheckConstraint, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from cipherbed.server.accounts.schemas import Role
from cipherbed.server.kit.database import Created, Key, Table


class User(Table):
    __tablename__ = "account"

    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role]
    password_hash: Mapped[str | None]
    disabled: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
    most_boards: Mapped[int | None]
    last_built_at: Mapped[datetime | None]
    last_served_at: Mapped[datetime | None]

    @property
    def has_password(self) -> bool:
        return self.password_hash is not None


class Purpose(StrEnum):
    SESSION = "session"
    LINK = "link"
    TOKEN = "token"


class Credential(Table):
    """A random secret, of which only the hash is kept. To revoke it is to delete its row."""

    __tablename__ = "credential"
    __table_args__ = (CheckConstraint("(user_id IS NULL) <> (lab_id IS NULL)", name="one_holder"),)

    id: Mapped[Key]
    purpose: Mapped[Purpose]
    digest: Mapped[bytes] = mapped_column(unique=True)
    prefix: Mapped[str]
    name: Mapped[str]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"), index=True)
    lab_id: Mapped[int | None] = mapped_column(ForeignKey("lab.id"), index=True)
    created_at: Mapped[Created]
    last_used_at: Mapped[datetime | None]
    expires_at: Mapped[datetime | None]
    reset_until: Mapped[datetime | None]
    """Of a session that a sign-in link began: until then, it may set a password without the old one."""

    user: Mapped[User | None] = relationship(lazy="joined")


class FailedSignIns(Table):
    """Passwords tried lately, for one name or from one address."""

    __tablename__ = "guesses"

    digest: Mapped[bytes] = mapped_column(primary_key=True)
    count: Mapped[int]
    forget_at: Mapped[datetime]
