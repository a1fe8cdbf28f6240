from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from cipherbed.compare.cell import Cell
from cipherbed.export.report import Report
from cipherbed.server.kit.database import Stored, Table
from cipherbed_agent.contract import Basis, Outcome


class LatestResult(Table):
    """One row per cell. It repeats what `run` holds, so that a chart need not search all history."""

    __tablename__ = "latest"
    __table_args__ = (Index(None, "algorithm", "board"), Index(None, "operation", "message_bytes"))

    key: Mapped[str] = mapped_column(primary_key=True)
    task_key: Mapped[str] = mapped_column(index=True)
    """Like `key`, but the same for every CPU model and clock."""

    algorithm: Mapped[str]
    name: Mapped[str]
    kind: Mapped[str | None]
    source: Mapped[str | None]
    upload_id: Mapped[int | None] = mapped_column(ForeignKey("upload.id"), index=True)
    implementation: Mapped[str]
    language: Mapped[str | None]
    key_bits: Mapped[int | None]
    board: Mapped[str]
    basis: Mapped[Basis]
    operation: Mapped[str]
    message_bytes: Mapped[int | None]
    outcome: Mapped[Outcome]
    on_board: Mapped[bool]

    run_id: Mapped[int] = mapped_column(ForeignKey("run.id"), index=True)
    finished_at: Mapped[datetime]
    cell: Mapped[Cell] = mapped_column(Stored(Cell))


class Permalink(Table):
    """A comparison as it was, whatever has become of its cells and of the code that made it."""

    __tablename__ = "permalink"

    id: Mapped[str] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("account.id"))
    report: Mapped[Report] = mapped_column(Stored(Report))
    whole_report: Mapped[Report | None] = mapped_column(Stored(Report), deferred=True)
    """With every row, if the page shows only the first."""
    run_ids: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    """Those behind its figures."""
