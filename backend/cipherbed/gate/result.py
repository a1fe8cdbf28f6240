"""A verdict as a server keeps it, for a job's page and a project's history."""

from collections.abc import Sequence
from typing import Self, get_args

from pydantic import Field

from cipherbed.gate.figures import Metric
from cipherbed.gate.verdict import Check, Status, Verdict
from cipherbed_agent.contract import Model

HIGHLIGHTS = 3

_NEED_NO_BASELINE = ("over-budget", "run-failed", "does-not-fit", "lab-fault", "not-constant-time")
_EFFECTS = ("failed", "undecided", "accepted", "passed")


class GateResult(Model):
    gate: str
    status: Status
    summary: str | None = Field(default=None, description="None if the server kept only the status")
    baseline: str | None = Field(default=None, description="In words; none if there was none")
    baseline_job: int | None = None
    baseline_hidden: bool = Field(default=False, description="The caller may not see the baseline's figures")
    warnings: list[str] = Field(default=[])
    costs: list[Check] = Field(
        default=[], description="For each metric that moved, its largest rise, or else its largest fall"
    )
    checks: list[Check] = Field(default=[], description="Failures first; not all, if there are many")
    total_checks: int = 0

    @classmethod
    def of(cls, verdict: Verdict) -> Self:
        """With only the few checks that matter most, so that it is small for any job."""
        return cls(
            gate=verdict.gate,
            status=verdict.status,
            summary=verdict.summary,
            baseline=verdict.baseline,
            baseline_job=verdict.baseline_job,
            warnings=verdict.warnings,
            costs=_costs(verdict.checks),
            checks=[check for check in ranked(verdict.checks)[:HIGHLIGHTS] if check.effect != "passed"],
            total_checks=len(verdict.checks),
        )

    def without_baseline(self) -> Self:
        """What remains for someone who may see the job but not what it was compared with."""
        checks = [
            check.model_copy(update={"baseline": None, "allowed": None, "detail": _own_detail(check)})
            for check in self.checks
            if check.finding in _NEED_NO_BASELINE
        ]
        hidden = {"baseline": None, "baseline_job": None, "baseline_hidden": True}
        return self.model_copy(update=hidden | {"costs": [], "checks": checks})


def ranked(checks: Sequence[Check]) -> list[Check]:
    def rank(check: Check) -> tuple[int, bool, bool, float]:
        by_itself = check.finding in _NEED_NO_BASELINE
        return _EFFECTS.index(check.effect), not by_itself, check.metric is not None, -abs(_rise(check))

    return sorted(checks, key=rank)


def _own_detail(check: Check) -> str:
    """After its amount, a broken budget may say how the run differs from the baseline."""
    return check.detail.partition("; ")[0] if check.finding == "over-budget" else check.detail


def _rise(check: Check) -> float:
    """As a share of the baseline. A rise from nothing counts as a doubling."""
    if check.value is None or check.baseline is None or check.value == check.baseline:
        return 0
    return (check.value - check.baseline) / check.baseline if check.baseline else 1


def _costs(checks: Sequence[Check]) -> list[Check]:
    costs = []
    for metric in get_args(Metric):
        moved = [c for c in checks if c.metric == metric and c.finding != "noise" and _rise(c)]
        if moved:
            costs.append(max(moved, key=lambda check: (_rise(check) > 0, abs(_rise(check)))))
    return costs
