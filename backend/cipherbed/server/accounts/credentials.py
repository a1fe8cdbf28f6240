"""Sessions, sign-in links and tokens. Each has 256 random bits, so a quick hash keeps it safe."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, and_, bindparam, delete, func, or_, select, update
from sqlalchemy.orm import Session

from cipherbed.server.accounts.schemas import IssuedToken, NewToken, TokenInfo
from cipherbed.server.accounts.tables import Credential, Purpose
from cipherbed.server.kit.database import now, page_of
from cipherbed.server.kit.errors import NotFound
from cipherbed.server.kit.schemas import Page, Paging
from cipherbed.server.kit.text import storable

_PREFIX_LENGTH = 10
_USE_PRECISION = timedelta(minutes=1)
_UNEXPIRED = or_(Credential.expires_at.is_(None), Credential.expires_at > func.now())
_FIND = select(Credential, func.now()).where(
    Credential.digest == bindparam("digest"), Credential.purpose == bindparam("purpose"), _UNEXPIRED
)
_FIND_LAB = select(Credential.lab_id).where(
    Credential.digest == bindparam("digest"),
    Credential.last_used_at > func.now() - _USE_PRECISION,
    _UNEXPIRED,
)


@dataclass(frozen=True)
class CredentialOwner:
    user_id: int | None = None
    lab_id: int | None = None

    def holds(self, purpose: Purpose) -> ColumnElement[bool]:
        return and_(
            Credential.purpose == purpose,
            Credential.user_id == self.user_id,
            Credential.lab_id == self.lab_id,
        )


@dataclass(frozen=True)
class LabToken:
    lab_id: int
    digest: bytes


def _digest(secret: str) -> bytes:
    return hashlib.sha256(storable(secret).encode()).digest()


def issue(
    db: Session, holder: CredentialOwner, purpose: Purpose, lifetime: timedelta | None, name: str = ""
) -> tuple[Credential, str]:
    secret = f"{'cbl' if holder.lab_id else 'cbu'}_{secrets.token_hex(32)}"
    credential = Credential(
        purpose=purpose,
        digest=_digest(secret),
        prefix=secret[:_PREFIX_LENGTH],
        name=name,
        user_id=holder.user_id,
        lab_id=holder.lab_id,
        expires_at=now(db) + lifetime if lifetime else None,
    )
    db.add(credential)
    db.flush()
    return credential, secret


def find(db: Session, purpose: Purpose, secret: str) -> Credential | None:
    """None unless it is still good, and so is its user."""
    found = db.execute(_FIND, {"digest": _digest(secret), "purpose": purpose}).first()
    if found is None:
        return None
    credential, moment = found
    if credential.user and credential.user.disabled:
        return None
    if credential.last_used_at is None or moment - credential.last_used_at > _USE_PRECISION:
        db.execute(update(Credential).where(Credential.id == credential.id).values(last_used_at=moment))
    return credential


def find_lab_token(connection: Connection, secret: str) -> LabToken | None:
    """The quick way, for one that is good and whose last use is on record. Otherwise ask `find`."""
    digest = _digest(secret)
    lab_id = connection.scalar(_FIND_LAB, {"digest": digest})
    return LabToken(lab_id, digest) if lab_id else None


def lab_tokens(db: Session) -> list[LabToken]:
    good = select(Credential.lab_id, Credential.digest).where(Credential.user_id.is_(None), _UNEXPIRED)
    return [LabToken(lab_id, digest) for lab_id, digest in db.execute(good) if lab_id]


def revoke(db: Session, *which: ColumnElement[bool]) -> bool:
    """Whether there was anything to revoke."""
    return bool(db.scalars(delete(Credential).where(*which).returning(Credential.id)).all())


def drop_expired(db: Session) -> None:
    """Tokens stay, so that their holders can see why they stopped working."""
    revoke(db, Credential.purpose != Purpose.TOKEN, Credential.expires_at < func.now())


def create_token(db: Session, holder: CredentialOwner, new: NewToken) -> IssuedToken:
    lifetime = timedelta(days=new.days) if new.days else None
    credential, secret = issue(db, holder, Purpose.TOKEN, lifetime, new.name)
    return IssuedToken(**dict(TokenInfo.model_validate(credential)), token=secret)


def list_tokens(db: Session, holder: CredentialOwner, paging: Paging) -> Page[TokenInfo]:
    query = select(Credential).where(holder.holds(Purpose.TOKEN)).order_by(Credential.id)
    return page_of(db, query, paging, TokenInfo.model_validate)


def revoke_token(db: Session, holder: CredentialOwner, token_id: int) -> None:
    if not revoke(db, holder.holds(Purpose.TOKEN), Credential.id == token_id):
        raise NotFound(f"there is no token {token_id}")
