"""Drop stored files that nothing uses and, if an admin has asked for it, old runs' images and logs."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from cipherbed.server.jobs.tables import ImageFile, Run
from cipherbed.server.kit.database import among, now

_RUNS_PER_SWEEP = 500


def drop_unused(
    db: Session, key: InstrumentedAttribute[str], digests: Collection[Any], user: InstrumentedAttribute[Any]
) -> None:
    """Of the files with these digests, those that no row's `user` names."""
    # Whoever is about to use a file has locked it. The second statement sees all who did so earlier.
    free = db.scalars(select(key).where(among(key, digests)).with_for_update(skip_locked=True)).all()
    unused = delete(key.class_).where(among(key, free), ~exists().where(user == key))
    db.execute(unused.execution_options(synchronize_session=False))


def prune(db: Session, days: float) -> None:
    """Figures, provenance and symbols stay."""
    old = select(Run.id, Run.image_digest).where(~Run.pruned, Run.finished_at < now(db) - timedelta(days))
    runs = db.execute(old.limit(_RUNS_PER_SWEEP).with_for_update(skip_locked=True)).all()
    if runs:
        emptied = update(Run).values(pruned=True, image_digest=None, build_log="", board_log="")
        db.execute(emptied.where(Run.id.in_(run.id for run in runs)))
        drop_unused(db, ImageFile.digest, {run.image_digest for run in runs} - {None}, Run.image_digest)
