from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import Processor, Result, RunRecord
from cipherbed.server.accounts.tables import User
from cipherbed.server.jobs.schemas import FailedAttempt, JobRequest, RunState
from cipherbed.server.kit.database import Created, Key, Stored, Table
from cipherbed.server.labs.tables import Board
from cipherbed.server.uploads.tables import Upload
from cipherbed.toolchain.records import BuildRecord, SymbolSize
from cipherbed_agent.contract import Basis, Outcome, Plan


class Job(Table):
    """It has no state of its own: that follows from its runs."""

    __tablename__ = "job"
    __table_args__ = (
        UniqueConstraint("owner_id", "idempotency_key"),
        Index(None, "owner_id", "project", "branch", "id"),
        Index(None, "owner_id", "project", "commit", "id"),
        Index(None, "owner_id", "project", "id"),
    )

    id: Mapped[Key]
    owner_id: Mapped[int] = mapped_column(ForeignKey("account.id"))
    request: Mapped[JobRequest] = mapped_column(Stored(JobRequest))
    upload_id: Mapped[int | None] = mapped_column(ForeignKey("upload.id"), index=True)
    deadline: Mapped[datetime | None]
    project: Mapped[str | None]
    branch: Mapped[str | None]
    commit: Mapped[str | None]
    idempotency_key: Mapped[str | None]
    rerun_of: Mapped[int | None]
    """That job may have been deleted."""
    created_at: Mapped[Created]
    deleted: Mapped[bool] = mapped_column(default=False)
    """Nothing is left of it but runs that gave results of the library."""

    starter_library: Mapped[str | None]
    """In a starter job, the digest of the library that it measures."""
    paused: Mapped[bool] = mapped_column(default=False)
    """Only a starter job can be."""

    owner: Mapped[User] = relationship(lazy="joined", innerjoin=True)
    upload: Mapped[Upload | None] = relationship()


class Run(Table):
    __tablename__ = "run"
    __table_args__ = (
        Index("run_unfinished_idx", "state", "board_type", postgresql_where=text("state <> 'finished'")),
        Index(
            "run_pending_idx",
            "owner_id",
            text("urgent DESC"),
            "id",
            postgresql_where=text("state = 'pending'"),
        ),
        Index(
            "run_queued_idx",
            *("board_type", "owner_id", text("urgent DESC"), "id"),
            postgresql_where=text("state = 'queued'"),
        ),
        Index(None, "board_id", "started_at"),
        Index("run_unpruned_idx", "finished_at", postgresql_where=text("NOT pruned")),
        Index("run_one_per_board_idx", "board_id", unique=True, postgresql_where=text("state = 'running'")),
    )

    id: Mapped[Key]
    job_id: Mapped[int] = mapped_column(ForeignKey("job.id"), index=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("account.id"))
    spec: Mapped[RunSpec] = mapped_column(Stored(RunSpec))
    upload_id: Mapped[int | None] = mapped_column(ForeignKey("upload.id"), index=True)
    urgent: Mapped[bool] = mapped_column(default=False)
    background: Mapped[bool] = mapped_column(default=False)
    """It is the starter's: it gives way to every other run, even after it has begun."""

    # What a board must be, to take the run. None allows any.
    board_type: Mapped[str]
    wanted_basis: Mapped[Basis | None]
    wanted_lab_id: Mapped[int | None] = mapped_column(ForeignKey("lab.id"))
    wanted_board_id: Mapped[int | None] = mapped_column(ForeignKey("board.id"))
    wanted_machine: Mapped[str | None]
    plan_version: Mapped[int] = mapped_column(default=1)
    uploaded: Mapped[bool] = mapped_column(default=False)

    state: Mapped[RunState] = mapped_column(default=RunState.PENDING)
    progress: Mapped[float] = mapped_column(default=0.0)
    lease_token: Mapped[str | None]
    lease_until: Mapped[datetime | None]
    setbacks: Mapped[list[FailedAttempt]] = mapped_column(
        Stored(list[FailedAttempt]), default=list, deferred=True
    )

    build: Mapped[BuildRecord | None] = mapped_column(Stored(BuildRecord))
    build_log: Mapped[str] = mapped_column(default="", deferred=True)
    symbols: Mapped[list[SymbolSize]] = mapped_column(Stored(list[SymbolSize]), default=list, deferred=True)
    image_digest: Mapped[str | None] = mapped_column(ForeignKey("image.digest"), index=True)

    # The newest attempt. The board's facts are copied, since the unit may later be offered as another.
    attempt: Mapped[int] = mapped_column(default=0)
    reported_attempt: Mapped[int] = mapped_column(default=0)
    board_id: Mapped[int | None] = mapped_column(ForeignKey("board.id"))
    basis: Mapped[Basis | None]
    cpu: Mapped[str | None]
    clock_hz: Mapped[int | None]
    started_at: Mapped[datetime | None]
    board_log: Mapped[str] = mapped_column(default="", deferred=True)

    outcome: Mapped[Outcome | None]
    result: Mapped[Result | None] = mapped_column(Stored(Result))
    finished_at: Mapped[datetime | None]
    pruned: Mapped[bool] = mapped_column(default=False)
    """Its image and its logs were dropped because of its age."""

    board: Mapped[Board | None] = relationship(foreign_keys=[board_id])
    upload: Mapped[Upload | None] = relationship()

    @property
    def record(self) -> RunRecord:
        processor = Processor(basis=self.basis, cpu=self.cpu, clock_hz=self.clock_hz)
        return RunRecord.of(self.spec, processor, self.build, self.result)


class ImageFile(Table):
    """Stored once, however many runs use it."""

    __tablename__ = "image"

    digest: Mapped[str] = mapped_column(primary_key=True)
    format: Mapped[str]
    data: Mapped[bytes]


class Work(Table):
    """What a run needs between its build and its end, and no longer."""

    __tablename__ = "work"

    run_id: Mapped[int] = mapped_column(ForeignKey("run.id"), primary_key=True)
    image_header: Mapped[dict[str, Any]] = mapped_column(JSON)
    plan: Mapped[Plan] = mapped_column(Stored(Plan), deferred=True)
    expected: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
