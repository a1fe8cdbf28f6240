"""A comparison, ready to be drawn: the page and every export show this and compute nothing."""

from typing import Literal

from pydantic import ConfigDict, Field

from cipherbed.catalog.manifest import Status
from cipherbed.catalog.security import security_tags
from cipherbed.compare.metrics import MetricName
from cipherbed.compare.view import Scale, View
from cipherbed_agent.contract import Basis, Model, Outcome

Mark = Literal["scaled", "unverified"]


class Measure(Model):
    name: str
    title: str
    unit: str = Field(description="Of the figures' `value`")
    colour: str | None = Field(description="For a part of a stacked bar")


class Tick(Model):
    value: float
    text: str


class Axis(Model):
    title: str
    scale: Scale
    low: float
    high: float
    ticks: list[Tick]


class Column(Model):
    """A board type with one CPU, clock and basis."""

    id: str
    board: str
    title: str
    detail: str
    basis: Basis
    basis_text: str = Field(default="", description="With the model's stated error, if it has one")
    setting: str = Field(default="", description="Where a board has several columns: what this one is for")
    memory: Literal["ram", "flash"] | None = Field(default=None, description="If it has that, not the metric")


class Figure(Model):
    value: float
    text: str


class Bin(Model):
    text: str = Field(description="The values that it holds")
    count: int


class Entry(Model):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    figures: list[Figure | None] = Field(description="One for each measure; none at all in a gap")
    gap: str | None = Field(default=None, description="In a few words, why there is no figure")
    reason: str | None = None
    outcome: Outcome | None = None
    cell: str | None = Field(default=None, description="The cell's key")
    run_id: int | None = None
    label: str | None = Field(default=None, description="The implementation, where the row has several")
    facts: list[str] = Field(default=[])
    marks: list[Mark] = Field(default=[])
    shade: float | None = Field(default=None, description="From 0, the column's best, to 1, its worst")
    front: bool | None = Field(default=None, description="Whether it is on the Pareto front")
    bins: list[Bin] | None = None
    not_run: list[str] = Field(
        default=[], description="Where it is a best: the implementations that have no result to compare"
    )


class Label(Model):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    algorithm: str
    title: str
    detail: str
    status: Status
    colour: str
    catalogued: bool
    marks: list[Mark]
    security_bits: int | None = Field(default=None, description="Its strength; none if it is unknown")
    authenticated: bool | None = Field(default=None, description="False if it gives no integrity")
    status_reason: str = ""
    limits: list[str] = Field(default=[], description="What its code does not promise")

    @property
    def tags(self) -> list[str]:
        """The warnings that go with its name."""
        return [*security_tags(self.status, self.authenticated), *self.marks, *self.limits]


class Row(Label):
    id: str = Field(default="", description="For `relative_to`. Rows that differ only in settings share it")
    x: Tick | None = Field(description="In a plot of lines, which the rows with one title and detail form")
    entries: list[Entry] = Field(description="One for each column")


class SuggestedFilter(Model):
    title: str
    change: dict[str, str] = Field(description="To the view's query")


class ComparisonWarning(Model):
    """Why a comparison may mislead."""

    code: Literal[
        "key-sizes",
        "languages",
        "compilers",
        "lengths",
        "bases",
        "cache",
        "model-error",
        "scaled",
        "unverified",
        "missing-runs",
    ]
    title: str
    text: str
    remedies: list[SuggestedFilter] = Field(default=[])


class Comparison(Model):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    view: View = Field(description="As asked, with the choices that were left open filled in")
    title: str
    about: str
    measures: list[Measure] = Field(description="The first is the one that is drawn")
    axis: Axis
    x_axis: Axis | None
    columns: list[Column]
    rows: list[Row]
    shown: int = Field(description="Rows, or lines in a plot")
    total: int
    findings: list[str] = Field(description="What the figures come to")
    notes: list[str]
    warnings: list[ComparisonWarning]
    missing: list[str] = Field(default=[], description="The runs that could change what it calls best")

    metrics: list[MetricName] = Field(description="Those that suit this view")
    xs: list[str] = Field(description="What `x` could be")
    boards: list[str] = Field(description="What `on` could be")
    options: list[str] = Field(description="What `option` could be")
    settings: list[str] = Field(default=[], description="What `columns` could be")
