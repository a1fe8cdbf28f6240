"""The builder's side: draw the pictures that clients are still waiting for, and keep the cache small."""

import logging
from functools import partial
from typing import cast

from sqlalchemy import delete, func, or_, select, update
from sqlalchemy.orm import Session

from cipherbed.export.formats import Extension
from cipherbed.server.exports.tables import Picture
from cipherbed.server.kit.database import after
from cipherbed.server.queue.builder import renewing
from cipherbed.server.queue.task_process import OverLimit, TaskRunner, Unwanted
from cipherbed.server.queue.tasks import draw_picture
from cipherbed.server.runtime import Runtime

_log = logging.getLogger(__name__)
_DRAW_SECONDS = 60
_LEASE_SECONDS = 10
_CACHE_SECONDS = 3_600
_CACHE_BYTES = 100 << 20


def draw_next(runtime: Runtime, runner: TaskRunner) -> bool:
    """False if nothing was wanted."""
    free = or_(Picture.taken_until.is_(None), Picture.taken_until < after(0))
    oldest = select(Picture).where(Picture.pending, free).order_by(Picture.created_at).limit(1)
    with runtime.transaction() as db:
        picture = db.scalar(oldest.with_for_update(skip_locked=True))
        if picture is None or picture.report is None:
            return False
        picture.taken_until = after(_LEASE_SECONDS)
        task = partial(draw_picture, picture.report, picture.url, cast(Extension, picture.extension))
    change = update(Picture).where(Picture.key == picture.key)

    def renew() -> bool:
        with runtime.direct.connect() as connection:
            renewal = change.where(Picture.pending).values(taken_until=after(_LEASE_SECONDS))
            return bool(connection.execute(renewal).rowcount)

    try:
        data = runner.call(task, renewing(runtime, renew), _DRAW_SECONDS, runtime.settings.plan_mb)
        change = change.values(report=None, data=data)
    except Unwanted:
        change = change.values(taken_until=None)
    except OverLimit as limit:
        change = change.values(report=None, error=f"drawing took more than {limit}; choose fewer rows")
    except Exception:
        _log.exception("drawing a picture failed")
        change = change.values(report=None, error="drawing failed; the builder's log says why")
    with runtime.direct.connect() as connection:
        connection.execute(change)
    return True


def trim_cache(db: Session) -> None:
    """Drop what nobody waits for, unless it is among the pictures that were asked for last."""
    newer_bytes = func.sum(func.octet_length(Picture.data)).over(order_by=Picture.wanted_until.desc())
    sizes = select(Picture.key, newer_bytes.label("bytes")).subquery()
    useless = or_(
        # A busy user's request may wait long for its turn to renew an order.
        Picture.data.is_(None) & (Picture.wanted_until < after(-_DRAW_SECONDS)),
        Picture.wanted_until < after(-_CACHE_SECONDS),
        Picture.key.in_(select(sizes.c.key).where(sizes.c.bytes > _CACHE_BYTES)),
    )
    db.execute(delete(Picture).where(Picture.wanted_until < after(0), useless))
