from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from cipherbed.gate.result import GateResult
from cipherbed.gate.verdict import Check
from cipherbed.server.kit.database import Stored, Table


class GateOutcome(Table):
    """What a gate made of a job, kept so that a failed job never becomes a branch's baseline."""

    __tablename__ = "ruling"

    job_id: Mapped[int] = mapped_column(ForeignKey("job.id"), primary_key=True)
    gate: Mapped[str] = mapped_column(primary_key=True)
    passed: Mapped[bool]
    budgets_only: Mapped[bool]
    """The gate had no baseline, so a pass says nothing of regressions."""


class StoredVerdict(Table):
    """The verdict behind a ruling, or an undecided one, which has no ruling."""

    __tablename__ = "verdict"

    job_id: Mapped[int] = mapped_column(ForeignKey("job.id"), primary_key=True)
    gate: Mapped[str] = mapped_column(primary_key=True)
    result: Mapped[GateResult] = mapped_column(Stored(GateResult))
    checks: Mapped[list[Check]] = mapped_column(Stored(list[Check]))
    """Apart from the result, which is all that a history reads."""
    baseline_job: Mapped[int | None] = mapped_column(index=True)
    """That job may have been deleted."""


class ProjectMember(Table):
    """A user who may see a project's jobs, and the versions of its owner's sources that they ran."""

    __tablename__ = "project_member"

    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("account.id"), primary_key=True)
    project: Mapped[str] = mapped_column(primary_key=True)
