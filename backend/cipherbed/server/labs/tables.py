from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint, and_, func
from sqlalchemy.orm import Mapped, column_property, mapped_column, relationship

from cipherbed.server.kit.database import Created, Key, Table
from cipherbed_agent.contract import Basis


class Mode(StrEnum):
    """A draining board finishes its run first. One in maintenance gives it up, and is not even tested.

    A retired board is kept only for the runs that name it. Its agent is refused.
    """

    SERVICE = "service"
    DRAIN = "drain"
    MAINTENANCE = "maintenance"
    RETIRED = "retired"


def queue_prefix(lab_id: int) -> str:
    """A lab's queues share it, so that a Redis user can be confined to them."""
    return f"cipherbed.lab.{lab_id}."


class Lab(Table):
    __tablename__ = "lab"

    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Created]
    retired: Mapped[bool] = mapped_column(default=False)
    built_in: Mapped[bool] = mapped_column(default=False)
    """It is the one that `up` serves, under whatever name."""


class Board(Table):
    """One unit, as its agent last offered it."""

    __tablename__ = "board"
    __table_args__ = (UniqueConstraint("lab_id", "name"), UniqueConstraint("lab_id", "offered_as"))

    id: Mapped[Key]
    lab_id: Mapped[int] = mapped_column(ForeignKey("lab.id"))
    name: Mapped[str]
    offered_as: Mapped[str]
    """Its name in its agent's lab file, which stays when an admin renames it."""
    token_digest: Mapped[bytes | None]
    agent: Mapped[str | None]
    """With the token, this tells the agent that serves it from any other."""
    type: Mapped[str]
    basis: Mapped[Basis]
    cpu: Mapped[str]
    clock_hz: Mapped[int | None]
    machine: Mapped[str]
    plan_version: Mapped[int]
    takes_uploads: Mapped[bool]
    self_test_seconds: Mapped[float | None]
    real_time: Mapped[bool]
    power_cycle: Mapped[bool]

    last_seen_at: Mapped[datetime]
    online_until: Mapped[datetime] = mapped_column()
    online: Mapped[bool] = column_property(online_until > func.clock_timestamp())

    mode: Mapped[Mode] = mapped_column(default=Mode.SERVICE)
    note: Mapped[str | None]
    quarantined: Mapped[bool] = mapped_column(default=False)
    in_service: Mapped[bool] = column_property(and_(mode == Mode.SERVICE, ~quarantined))

    test_due_at: Mapped[datetime | None] = mapped_column()
    test_due: Mapped[bool] = column_property(
        and_(
            mode.in_([Mode.SERVICE, Mode.DRAIN]), func.coalesce(test_due_at <= func.clock_timestamp(), False)
        )
    )
    tests: Mapped[int] = mapped_column(default=0)
    """How many it has reported, and so the number of its next one."""
    tested_at: Mapped[datetime | None]
    test_log: Mapped[str] = mapped_column(default="", deferred=True)
    failures: Mapped[int] = mapped_column(default=0)
    """Self-tests failed in a row."""
    problem: Mapped[str | None]
    clock_error: Mapped[float | None]

    runs: Mapped[int] = mapped_column(default=0)
    faults: Mapped[int] = mapped_column(default=0)
    flashes: Mapped[int] = mapped_column(default=0)
    busy_seconds: Mapped[float] = mapped_column(default=0.0)
    created_at: Mapped[Created]

    lab: Mapped[Lab] = relationship(lazy="joined", innerjoin=True)

    @property
    def queue(self) -> str:
        return f"{queue_prefix(self.lab_id)}board.{self.id}"
