"""What a gate demands: budgets, and how much worse than its baseline a figure may get."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Self, get_args

from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from cipherbed.bench.findings import LeakSite
from cipherbed.bench.request import Name
from cipherbed.catalog.library import find_board, load_catalog
from cipherbed.catalog.manifest import OptionValue
from cipherbed.catalog.names import fold
from cipherbed.documents import Label
from cipherbed.errors import InputError
from cipherbed.gate.figures import Benchmark, Figure, Metric, Timed
from cipherbed.sources.source import UNNAMED
from cipherbed_agent.contract import Model

MAX_RULES = 200

_PERCENT = r"^[0-9]{1,6}(\.[0-9]{1,6})?%$"
_WHOLE = r"([0-9]{1,18}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5})"


def _whole(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(_WHOLE, value.strip()):
        return int(value.replace(",", ""))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not 0 <= value < 2**63:
        raise ValueError(f"should be a whole number, 0 or more, not {value!r:.40}")
    return value


def _size(value: object) -> object:
    """`2K`, `2 KB` and `2 KiB` are 2,048 bytes, as in a datasheet."""
    pattern = r"([0-9]{1,9}(?:\.[0-9]{1,2})?) ?(?:k|kb|kib)"
    if isinstance(value, str) and (kilo := re.fullmatch(pattern, value.strip().lower())):
        return int(Fraction(kilo[1]) * 1024)
    return _whole(re.sub(r"(?<=[0-9]) ?(B|bytes)$", "", value) if isinstance(value, str) else value)


def _percent(value: object) -> str:
    text = "".join(value.split()).removeprefix("+") if isinstance(value, str) else ""
    if not re.fullmatch(_PERCENT, text):
        raise ValueError(f'should be a percentage in quotes, such as "2.5%", not {value!r:.40}')
    return text


def _is_share(value: object) -> bool:
    """0.05 might be 5% or 0.05%, so it gets the message that asks for a percentage."""
    return (isinstance(value, str) and "%" in value) or (isinstance(value, float) and not value.is_integer())


FileName = Annotated[str, Field(min_length=1, max_length=4_096, pattern=r"^[^\x00]*$")]
Whole = Annotated[int, Field(ge=0), BeforeValidator(_whole)]
Size = Annotated[int, Field(ge=0), BeforeValidator(_size)]
Percent = Annotated[str, Field(pattern=_PERCENT), BeforeValidator(_percent)]
MoreCycles = Annotated[Whole | Percent, BeforeValidator(lambda v: _percent(v) if _is_share(v) else _whole(v))]
MoreBytes = Annotated[Whole | Percent, BeforeValidator(lambda v: _percent(v) if _is_share(v) else _size(v))]


class Strict(Model):
    """A misspelt key would be a rule that quietly checks nothing."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Scope(Strict):
    """The benchmarks that a rule is for. What is left out matches all."""

    algorithm: Name | None = None
    implementation: Name | None = None
    options: dict[Name, OptionValue] = Field(default={}, max_length=20)
    key_bits: Whole | None = None
    compiler: Name | None = None
    optimisation: Name | None = None
    board: Name | None = None
    operation: Name | None = None
    bytes: Size | None = Field(default=None, description="The message's length")
    workload: dict[Name, OptionValue] = Field(default={}, max_length=20)

    @field_validator("board")
    @classmethod
    def _known_board(cls, name: str | None) -> str | None:
        return name and find_board(name).slug

    @cached_property
    def _in_catalog(self) -> tuple[str, int | None]:
        try:
            algorithm, key_bits = load_catalog().find(self.algorithm or "")
        except InputError:
            return "", None
        return algorithm.slug, key_bits

    def covers_run(self, run: Benchmark) -> bool:
        """A run that failed has no measurements, so any operation might have been its own."""
        return (
            self._names_algorithm(run)
            and _is(self.implementation, run.implementation)
            and _among(self.options, run.options)
            and self.key_bits in (None, run.key_bits)
            and _is(self.compiler, run.compiler)
            and _is(self.optimisation, run.optimisation or "")
            and _is(self.board, run.board)
            and (not run.measurements or any(map(self._covers_task, run.measurements)))
        )

    def covers(self, figure: Figure) -> bool:
        """Of a run that it covers."""
        return figure.timed is None or self._covers_task(figure.timed)

    def _names_algorithm(self, run: Benchmark) -> bool:
        return (
            _is(self.algorithm, run.algorithm)
            or _is(self.algorithm, f"{run.algorithm}-{run.key_bits}")
            or self._in_catalog in ((run.algorithm, None), (run.algorithm, run.key_bits))
            # Code that states no name answers to any that is not the catalogue's.
            or (run.algorithm == UNNAMED and not self._in_catalog[0])
        )

    @property
    def names_length(self) -> bool:
        return self.bytes is not None or "bytes" in map(fold, self.workload)

    def _covers_task(self, timed: Timed) -> bool:
        return (
            _is(self.operation, timed.operation)
            and self.bytes in (None, timed.workload.get("bytes"))
            and _among(self.workload, timed.workload)
        )

    @property
    def words(self) -> str:
        given = self.model_dump(include=set(Scope.model_fields), exclude_defaults=True)
        given = given.pop("options", {}) | given.pop("workload", {}) | given
        return ", ".join(f"{name}={value}" for name, value in given.items()) or "all benchmarks"


def _is(wanted: OptionValue | None, actual: OptionValue) -> bool:
    return wanted is None or fold(str(wanted)) == fold(str(actual))


def _needs(operation: str | None, leaking: str) -> bool:
    """An operation needs the setups, and a whole packet needs all that a cipher does going forward."""
    return (
        _is(operation, leaking) or leaking.endswith("-setup") or (operation, leaking) == ("packet", "encrypt")
    )


def _among(wanted: dict[str, OptionValue], actual: dict[str, OptionValue]) -> bool:
    return all(
        any(_is(name, n) and _is(value, v) for n, v in actual.items()) for name, value in wanted.items()
    )


class Budget(Scope):
    """The most that a figure may be. RAM and flash are those of the whole run."""

    cycles: Whole | None = None
    seconds: float | None = Field(default=None, gt=0, lt=2**63, strict=True)
    ram: Size | None = None
    flash: Size | None = None
    constant_time: bool = Field(default=False, description="Any leak fails")

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if not self.limits and not self.constant_time:
            raise ValueError("a budget needs cycles, seconds, ram, flash or constant_time")
        return self

    @cached_property
    def limits(self) -> dict[Metric, float]:
        return {metric: limit for metric in get_args(Metric) if (limit := getattr(self, metric)) is not None}

    def limit(self, figure: Figure) -> float | None:
        """In the figure's unit: at a known clock, a budget in seconds is one in cycles."""
        if not self.covers(figure):
            return None
        limits = [self.limits[figure.metric]] if figure.metric in self.limits else []
        if figure.metric == "cycles" and self.seconds and figure.run.clock_hz:
            limits.append(int(Fraction(str(self.seconds)) * figure.run.clock_hz))
        return min(limits, default=None)


class Allowance(Scope):
    """How far a figure may rise above its baseline: by an amount, or by a percentage such as `2%`."""

    cycles: MoreCycles | None = None
    seconds: Percent | None = None
    ram: MoreBytes | None = None
    flash: MoreBytes | None = None
    noise: Percent | None = Field(
        default=None, description="Added for times on real boards that are not AVRs"
    )


class BaselineChoice(Strict):
    job: Annotated[Whole, Field(ge=1, lt=2**53)] | None = None
    branch: Label | None = Field(default=None, description="Its last passing job")
    file: FileName | None = Field(default=None, description="Its content goes with the request")

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("give one of job, branch and file")
        return self


class Rules(Strict):
    name: Label = Field(default="default", description="Each of a project's gates has baselines of its own")
    baseline: BaselineChoice | None = None
    constant_time: bool = Field(default=False, description="Any leak in any benchmark fails")
    allow: list[Allowance] = Field(
        default=[], max_length=MAX_RULES, description="The last that applies counts"
    )
    budget: list[Budget] = Field(default=[], max_length=MAX_RULES, description="All that apply count")

    def for_run(self, run: Benchmark, siblings: Sequence[Benchmark] = ()) -> "RunRules":
        """`siblings` are the runs of its benchmark. A length that one of them measured is not another's."""

        def is_elsewhere(rule: Budget) -> bool:
            measured = (other for other in siblings if other.passed)
            return not run.passed and rule.names_length and any(map(rule.covers_run, measured))

        return RunRules(
            [rule for rule in self.allow if rule.covers_run(run)],
            [rule for rule in self.budget if rule.covers_run(run) and not is_elsewhere(rule)],
            self.constant_time,
        )


@dataclass(frozen=True)
class RunRules:
    """Those that cover one run."""

    allow: list[Allowance]
    budget: list[Budget]
    constant_time: bool

    def forbids(self, leak: LeakSite) -> bool:
        strict = (rule for rule in self.budget if rule.constant_time)
        return self.constant_time or any(_needs(rule.operation, leak.operation) for rule in strict)

    def allowance(self, figure: Figure, key: str) -> int | str | None:
        stated = (getattr(rule, key) for rule in reversed(self.allow) if rule.covers(figure))
        return next((value for value in stated if value is not None), None)

    def limit(self, figure: Figure) -> float | None:
        """The tightest budget."""
        stated = (rule.limit(figure) for rule in self.budget)
        return min((limit for limit in stated if limit is not None), default=None)


def margin(allowance: int | str, baseline: float) -> float:
    if isinstance(allowance, int):
        return allowance
    return float(Fraction(allowance.removesuffix("%")) * Fraction(baseline) / 100)
