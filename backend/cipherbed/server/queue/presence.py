"""Which board is calling, and whether this agent is the one that serves it."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Header
from sqlalchemy import Interval, bindparam, exists, func, or_, select, update
from sqlalchemy.orm import Session

from cipherbed.catalog.library import find_board
from cipherbed.catalog.names import listed
from cipherbed.errors import InputError
from cipherbed.server.accounts.auth import Agent
from cipherbed.server.accounts.credentials import LabToken
from cipherbed.server.accounts.tables import Credential
from cipherbed.server.kit.database import after
from cipherbed.server.kit.errors import Conflict, NotFound, NotSignedIn
from cipherbed.server.kit.schemas import Slug
from cipherbed.server.labs import health
from cipherbed.server.labs.tables import Board, Mode
from cipherbed.server.settings import Settings
from cipherbed_agent.contract import AGENT_HEADER, Basis, BoardOffer

# Made once, as in scheduler.py.
_CALLING = (Board.lab_id == bindparam("lab"), Board.offered_as == bindparam("unit"))
_BOARD = select(Board).where(*_CALLING).with_for_update(of=Board, key_share=True)
_SERVED_BY_CALLER = (Board.token_digest == bindparam("token")) & (Board.agent == bindparam("caller"))
SEEN = (
    update(Board)
    .where(*_CALLING, _SERVED_BY_CALLER)
    .values(last_seen_at=after(0), online_until=after(0) + bindparam("online_for", type_=Interval))
)


@dataclass(frozen=True)
class BoardCaller:
    token: LabToken
    unit: str
    agent: str

    def seen(self, settings: Settings) -> dict[str, object]:
        """The parameters of `SEEN`."""
        names = {
            "lab": self.token.lab_id,
            "unit": self.unit,
            "token": self.token.digest,
            "caller": self.agent,
        }
        return names | {"online_for": timedelta(seconds=settings.offline_seconds)}


async def _board_caller(
    unit: Slug, token: Agent, agent: Annotated[str, Header(alias=AGENT_HEADER, max_length=200)] = ""
) -> BoardCaller:
    return BoardCaller(token, unit.lower(), agent)


CallingBoard = Annotated[BoardCaller, Depends(_board_caller)]


def join(db: Session, settings: Settings, caller: BoardCaller, offer: BoardOffer) -> Board:
    board_type, lab_id = find_board(offer.type), caller.token.lab_id
    bases = dict.fromkeys((Basis.MEASURED, board_type.default_basis))
    if offer.basis not in bases:
        raise InputError(f"No {board_type.slug} board gives {offer.basis} figures. Valid: {listed(bases)}.")
    db.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(f"offer {caller.unit}", lab_id))))
    # After an admin has renamed a board, its lab file may use either name.
    named = or_(Board.offered_as == caller.unit, Board.name == caller.unit)
    board = db.scalar(
        select(Board).where(Board.lab_id == lab_id, named).with_for_update(of=Board, key_share=True)
    )
    if board:
        _take_over(db, board, caller)
    else:
        board = Board(lab_id=lab_id, name=caller.unit, token_digest=caller.token.digest, agent=caller.agent)
        db.add(board)
    for name, value in (offer.model_dump() | {"type": board_type.slug, "offered_as": caller.unit}).items():
        setattr(board, name, value)
    board.last_seen_at, board.online_until = after(0), after(settings.offline_seconds)
    health.on_joining(board)
    db.flush()
    db.refresh(board)
    return board


def hear(db: Session, settings: Settings, caller: BoardCaller) -> Board:
    """Lock the board that is calling, and note that it is online."""
    board = db.scalar(_BOARD, {"lab": caller.token.lab_id, "unit": caller.unit})
    if board is None:
        raise NotFound(f"this lab has offered no board {caller.unit}")
    _take_over(db, board, caller)
    db.flush()
    # Not through the object, which would then have to read all that is derived from these again.
    db.connection().execute(SEEN, caller.seen(settings))
    return board


def _take_over(db: Session, board: Board, caller: BoardCaller) -> None:
    """A board belongs to one agent for as long as it is online."""
    if board.mode == Mode.RETIRED:
        raise Conflict(
            f"the board {board.name} of lab {board.lab.name} is retired; "
            f"`cipherbed lab resume {board.lab.name}/{board.name}` brings it back"
        )
    if (board.token_digest, board.agent, board.offered_as) == (
        caller.token.digest,
        caller.agent,
        caller.unit,
    ):
        return
    if board.online and board.token_digest:
        computer = (board.agent or "").rpartition("/")[0]
        raise Conflict(
            f"lab {board.lab.name} already has a board {caller.unit}, served by another agent"
            f"{computer and ' on ' + computer}; give this one another name in its lab file"
        )
    if not db.scalar(select(exists().where(Credential.digest == caller.token.digest))):
        raise NotSignedIn("this token has been revoked")
    board.token_digest, board.agent = caller.token.digest, caller.agent
