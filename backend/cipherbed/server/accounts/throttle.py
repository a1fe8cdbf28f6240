"""Limit the guessing of passwords. The counts are in the database, so all API processes share them."""

import hashlib
import math
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import case, delete, func, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.server.accounts.tables import FailedSignIns
from cipherbed.server.kit.database import after, now
from cipherbed.server.kit.errors import TooMany
from cipherbed.server.kit.text import storable
from cipherbed.server.runtime import Runtime

WINDOW_SECONDS = 15 * 60
MAX_PER_NAME = 10
MAX_PER_ADDRESS = 50


def _digest(kind: str, text: str) -> bytes:
    """People type passwords into the name field, so names are not kept."""
    return hashlib.sha256(storable(f"{kind} {text.strip().lower()}").encode()).digest()


@contextmanager
def guessing(server: Runtime, name: str, address: str) -> Iterator[None]:
    """The guess is counted first, so that many at once gain nothing, and taken back if the block succeeds."""
    by_name, by_address = _digest("name", name), _digest("address", address)
    with server.transaction() as db:
        _count(db, by_address, MAX_PER_ADDRESS)
        _count(db, by_name, MAX_PER_NAME)
    yield
    with server.transaction() as db:
        db.execute(
            update(FailedSignIns)
            .where(FailedSignIns.digest == by_address)
            .values(count=FailedSignIns.count - 1)
        )
        db.execute(delete(FailedSignIns).where(FailedSignIns.digest == by_name))


def _count(db: Session, digest: bytes, most: int) -> None:
    first = insert(FailedSignIns).values(digest=digest, count=1, forget_at=after(WINDOW_SECONDS))
    stale = FailedSignIns.forget_at <= func.now()
    again = {
        "count": case((stale, 1), else_=FailedSignIns.count + 1),
        "forget_at": case((stale, first.excluded.forget_at), else_=FailedSignIns.forget_at),
    }
    counted = first.on_conflict_do_update(index_elements=[FailedSignIns.digest], set_=again)
    count, forget_at = db.execute(counted.returning(FailedSignIns.count, FailedSignIns.forget_at)).one()
    if count > most:
        seconds = max(1, math.ceil((forget_at - now(db)).total_seconds()))
        raise TooMany(
            f"too many wrong passwords; try again in {math.ceil(seconds / 60)} min, or use a sign-in link",
            {"Retry-After": str(seconds)},
        )


def forget_old(db: Session) -> None:
    db.execute(delete(FailedSignIns).where(FailedSignIns.forget_at < func.now()))
