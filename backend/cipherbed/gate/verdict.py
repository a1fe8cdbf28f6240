"""What a gate comes to. `Verdict` is the JSON of the API and of `gate --json`."""

from typing import Literal

from pydantic import Field

from cipherbed import units
from cipherbed.catalog.basis import basis_text
from cipherbed.gate.change import Change
from cipherbed.gate.figures import Metric, amount
from cipherbed_agent.contract import Basis, Model

Finding = (
    Change
    | Literal[
        "new",
        "not-compared",
        "does-not-fit",
        "over-budget",
        "vanished",
        "no-longer-fits",
        "no-longer-verified",
        "new-leak",
        "new-limit",
        "not-constant-time",
        "other-basis",
        "run-failed",
        "lab-fault",
    ]
)
Effect = Literal["passed", "accepted", "failed", "undecided"]
Status = Literal["passed", "failed", "undecided"]


class Check(Model):
    """One figure; or one run or budget that has no figures to check."""

    benchmark: str = Field(description="As `aes-128/portable/uno`")
    task: str = Field(
        default="",
        description="As `encrypt/bytes=16`. For memory and whole runs it is empty, or says which run is "
        "meant if the benchmark has several, as `bytes=256`",
    )
    metric: Metric | None = None
    basis: Basis | None = None
    unverified: bool = Field(default=False, description="No test vector says that the code is right")
    finding: Finding
    effect: Effect = "passed"
    detail: str = ""
    value: int | float | None = None
    minimum: int | float | None = Field(default=None, description="Of the samples")
    maximum: int | float | None = None
    baseline: int | float | None = None
    allowed: int | float | None = Field(default=None, description="The rise that the rules allow")
    budget: int | float | None = None
    compiler: str | None = None

    @property
    def figure(self) -> str:
        """What it is called within its benchmark."""
        if self.metric in ("ram", "flash"):
            return "/".join(filter(None, [self.metric, self.task]))
        return self.task or self.metric or ""

    @property
    def standing(self) -> str:
        basis = basis_text(self.basis, self.benchmark.rpartition("/")[2])
        return ", ".join(filter(None, [basis, "unverified" if self.unverified else None]))

    @property
    def remarkable(self) -> bool:
        return self.finding not in ("ok", "noise") or (self.finding == "ok" and self.change != "")

    @property
    def change(self) -> str:
        if self.metric is None or self.value is None or self.baseline is None or self.value == self.baseline:
            return ""
        rise = self.value - self.baseline
        share = f" ({rise / self.baseline:+.2%})" if self.baseline else ""
        return amount(self.metric, rise, "+") + share

    @property
    def result(self) -> str:
        accepted = ", accepted" if self.effect == "accepted" else ""
        return units.words(self.finding) + accepted + (f": {self.detail}" if self.detail else "")

    def shown(self, value: float | None) -> str:
        return "" if value is None or self.metric is None else amount(self.metric, value)


class Verdict(Model):
    status: Status = Field(description="`undecided` if only the lab failed, or the job has not ended")
    exit_status: Literal[0, 1, 3]
    summary: str
    gate: str
    job: int | None = None
    baseline: str | None = Field(description="In words; none if there was nothing to compare with")
    baseline_job: int | None = None
    warnings: list[str]
    checks: list[Check]
