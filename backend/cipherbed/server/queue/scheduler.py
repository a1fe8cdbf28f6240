"""Whose turn it is: CI first, then the owner who holds least, then the one who has waited longest.

The statements are made once: making one costs more than running it, and a large lab claims all the time.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, bindparam, func, select, true, update
from sqlalchemy.orm import InstrumentedAttribute, Session, aliased

from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.requirements import can_take
from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Run
from cipherbed.server.kit.database import after
from cipherbed.server.labs.tables import Board
from cipherbed.server.queue.background import next_background
from cipherbed.server.settings import Settings
from cipherbed_agent.contract import Basis

_HELD = select(func.count()).where(
    Run.state == RunState.RUNNING, ~Run.background, Run.owner_id == bindparam("owner")
)


class _Queue:
    """Each owner has a line of their own, which is read no further than its head."""

    def __init__(
        self,
        eligible: ColumnElement[bool],
        holding: RunState,
        last_turn: InstrumentedAttribute[datetime | None],
    ) -> None:
        other = aliased(Run)
        held = (
            select(other.owner_id, func.count().label("runs"))
            .where(other.state == holding, ~other.background)
            .group_by(other.owner_id)
            .subquery()
        )
        runs_held = func.coalesce(held.c.runs, 0)
        line = select(Run).where(eligible, ~Run.background).order_by(Run.urgent.desc(), Run.id).limit(1)
        head = line.with_only_columns(Run.id, Run.urgent).where(Run.owner_id == User.id).lateral()
        self._owners = (
            select(User.id, runs_held, User.most_boards, head.c.urgent)
            .select_from(User)
            .join(head, true())
            .outerjoin(held, held.c.owner_id == User.id)
            .order_by(head.c.urgent.desc(), runs_held, last_turn.nulls_first(), head.c.id)
        )
        # NO KEY UPDATE: plain FOR UPDATE would also skip a run whose child row is being inserted.
        self._head = line.where(Run.owner_id == bindparam("owner")).with_for_update(
            of=Run, key_share=True, skip_locked=True
        )
        self._note_turn = update(User).where(User.id == bindparam("owner")).values({last_turn: after(0)})
        self._holding = holding

    def take(
        self,
        db: Session,
        facts: dict[str, Any],
        token: str,
        settings: Settings,
        capped: bool = False,
        overtaking: Run | None = None,
    ) -> Run | None:
        for owner_id, held, own_cap, urgent in db.execute(self._owners, facts).all():
            if overtaking and owner_id == overtaking.owner_id and urgent <= overtaking.urgent:
                continue
            cap, owner = capped and (own_cap or settings.boards_per_user), {"owner": owner_id}
            if (cap and held >= cap) or not (run := db.scalar(self._head, facts | owner)):
                continue
            db.connection().execute(self._note_turn, owner)
            # That locked the owner's row, so this count includes any claim that was racing with ours.
            if cap and boards_held(db, owner_id) >= cap:
                return None
            run.state, run.lease_token, run.lease_until = self._holding, token, after(settings.lease_seconds)
            return run
        return None


class _AnyBoard:
    """Stands for a board in a statement: each of its facts is a parameter."""

    def __init__(self) -> None:
        self.asked: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        self.asked.add(name)
        return bindparam(f"its_{name}", type_=getattr(Board, name).type)


_board: Any = _AnyBoard()
_BUILDS = _Queue(Run.state == RunState.PENDING, RunState.BUILDING, User.last_built_at)
_RUNS = _Queue(and_(Run.state == RunState.QUEUED, can_take(_board)), RunState.RUNNING, User.last_served_at)


def next_build(db: Session, settings: Settings, token: str, overtaking: Run | None = None) -> Run | None:
    """A run that is `overtaking` another is of another owner, or more urgent. Any may pass the starter's."""
    if overtaking and not overtaking.background:
        return _BUILDS.take(db, {}, token, settings, overtaking=overtaking)
    return _BUILDS.take(db, {}, token, settings) or next_background(db, settings, token)


def next_run(db: Session, settings: Settings, board: Board, token: str) -> Run | None:
    facts = {f"its_{name}": getattr(board, name) for name in _board.asked}
    run = _RUNS.take(db, facts, token, settings, capped=True)
    return run or (None if board.basis is Basis.MEASURED else next_background(db, settings, token, board))


def boards_held(db: Session, owner_id: int) -> int:
    return db.scalar(_HELD, {"owner": owner_id}) or 0


def lock_runs(db: Session, *which: ColumnElement[bool], skip_locked: bool = False) -> list[Run]:
    query = (
        select(Run).where(*which).order_by(Run.id).with_for_update(key_share=True, skip_locked=skip_locked)
    )
    return list(db.scalars(query))
