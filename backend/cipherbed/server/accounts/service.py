"""Users and their passwords."""

import threading
import unicodedata
from datetime import timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.credentials import CredentialOwner
from cipherbed.server.accounts.schemas import NewUser, PasswordChange, Role, SignInLink, UserChange, UserInfo
from cipherbed.server.accounts.tables import Credential, Purpose, User
from cipherbed.server.kit.database import existing, page_of
from cipherbed.server.kit.errors import Conflict, Forbidden, NotSignedIn
from cipherbed.server.kit.schemas import Page, Paging
from cipherbed.server.kit.text import storable

LINK_LIFETIME = timedelta(days=1)

_hasher = PasswordHasher()
# Each hash takes 64 MB.
_hashing = threading.Semaphore(2)


def _normal(password: str) -> str:
    """Keyboards differ in how they compose accented letters."""
    return unicodedata.normalize("NFKC", storable(password))


def _hash(password: str) -> str:
    with _hashing:
        return _hasher.hash(_normal(password))


def _matches(password_hash: str | None, password: str) -> bool:
    if password_hash is None:
        _hash(password)  # As slow as a real check, so that the time taken doesn't say which names exist.
        return False
    try:
        with _hashing:
            return _hasher.verify(password_hash, _normal(password))
    except VerificationError:
        return False


def user_by_password(db: Session, name: str, password: str) -> User:
    user = db.scalar(select(User).where(User.name == name.strip().lower(), ~User.disabled))
    if not _matches(user.password_hash if user else None, password) or user is None:
        raise NotSignedIn("wrong name or password")
    return user


def user_by_link(db: Session, secret: str) -> User:
    link = credentials.find(db, Purpose.LINK, secret)
    if link is None or link.user is None or not credentials.revoke(db, Credential.id == link.id):
        raise NotSignedIn(
            "this sign-in link has been used or has expired; an admin can make another, "
            "with `cipherbed user link NAME`"
        )
    return link.user


def create_link(db: Session, user_id: int) -> SignInLink:
    user = existing(db, User, user_id)
    if user.disabled:
        raise Conflict(f"{user.name} is disabled; enable them first")
    holder = CredentialOwner(user_id=user.id)
    credentials.revoke(db, holder.holds(Purpose.LINK))
    link, secret = credentials.issue(db, holder, Purpose.LINK, LINK_LIFETIME)
    assert link.expires_at
    # In the fragment, which browsers send to no server and so to no log.
    return SignInLink(path=f"/sign-in#token={secret}", expires_at=link.expires_at)


def needs_current_password(db: Session, user_id: int, in_use: int) -> bool:
    """Not in a session that a sign-in link began lately: that is how a forgotten password is replaced."""
    may_reset = select(Credential.id).where(Credential.id == in_use, Credential.reset_until > func.now())
    return existing(db, User, user_id).has_password and db.scalar(may_reset) is None


def change_password(db: Session, user_id: int, change: PasswordChange, in_use: int) -> None:
    user = existing(db, User, user_id)
    if needs_current_password(db, user.id, in_use) and not _matches(
        user.password_hash, change.current_password or ""
    ):
        raise Forbidden("the current password is wrong")
    _set_password(db, user, change.new_password, in_use)


def _set_password(db: Session, user: User, password: str, in_use: int) -> None:
    """Ends the user's sessions and links, but for the credential `in_use`."""
    user.password_hash = _hash(password)
    db.execute(update(Credential).where(Credential.user_id == user.id).values(reset_until=None))
    credentials.revoke(
        db, Credential.user_id == user.id, Credential.purpose != Purpose.TOKEN, Credential.id != in_use
    )


def list_users(db: Session, paging: Paging) -> Page[UserInfo]:
    query = select(User).order_by(User.name)
    return page_of(db, query, paging, UserInfo.model_validate)


def create_user(db: Session, new: NewUser) -> User:
    name, password_hash = new.name.lower(), _hash(new.password) if new.password else None
    user: User | None = db.scalar(
        insert(User)
        .values(name=name, role=new.role, password_hash=password_hash)
        .on_conflict_do_nothing()
        .returning(User)
    )
    if user is None:
        raise Conflict(f"there is already a user {name}")
    return user


def make_admin(db: Session, name: str) -> User:
    new = NewUser(name=name, role=Role.ADMIN)
    user = db.scalar(select(User).where(User.name == name.lower())) or create_user(db, new)
    user.role = Role.ADMIN
    _set_disabled(db, user, False)
    return user


def _set_disabled(db: Session, user: User, disabled: bool) -> None:
    """Enabling revokes too, in case a sign-in raced with the disabling."""
    if disabled or user.disabled:
        credentials.revoke(db, Credential.user_id == user.id)
    user.disabled = disabled


def update_user(db: Session, user_id: int, change: UserChange, in_use: int) -> User:
    # Locked, so that two admins cannot demote each other at the same moment.
    admins = db.scalars(
        select(User.id)
        .where(User.role == Role.ADMIN, ~User.disabled)
        .order_by(User.id)
        .with_for_update(key_share=True)
    ).all()
    user = existing(db, User, user_id)
    if list(admins) == [user.id] and (change.disabled or change.role not in (None, Role.ADMIN)):
        raise Conflict(f"{user.name} is the only admin; make another one first")
    user.role = change.role or user.role
    if change.disabled is not None:
        _set_disabled(db, user, change.disabled)
    if "most_boards" in change.model_fields_set:
        user.most_boards = change.most_boards
    if change.password:
        _set_password(db, user, change.password, in_use)
    return user
