"""A study file, as docs/studies.md describes it."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from cipherbed.bench.request import Name, Selection
from cipherbed.catalog.manifest import OptionValue
from cipherbed.documents import NO_CONTROLS, Label, OneOrMany

VERSION = 2
SINCE_VERSION_2 = ("sources", "comparisons")
MAX_SOURCES = 8
MAX_FIGURES = 5_000
BEST = "best"
"""As an implementation or an option's value: whichever of those in the study's jobs gives the least."""
BLANK = "-"

Metric = Literal[
    "s", "ms", "us", "us/byte", "cycles", "cycles/byte", "ram", "flash", "context", "multiplications"
]
Size = Literal["quick", "full"]


def _require_file_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise ValueError("a name has up to 40 letters, digits, dashes and underscores, as in my-cipher")
    return name


Prose = Annotated[
    str,
    Field(min_length=1, max_length=2_000, pattern=NO_CONTROLS),
    BeforeValidator(lambda text: " ".join(text.split()) if isinstance(text, str) else text),
]
FileName = Annotated[str, AfterValidator(_require_file_name)]
FilePath = Annotated[str, Field(min_length=1, max_length=1_000, pattern=NO_CONTROLS)]
Number = Annotated[Decimal, Field(ge=-(10**15), le=10**15, max_digits=40, decimal_places=20)]
"""A decimal keeps the digits that were printed."""
Amount = Annotated[Number, Field(ge=0)]


class Part(OneOrMany):
    model_config = ConfigDict(extra="forbid")


class Job(Selection, Part):
    """One of the selections that make up `quick` or `full`."""

    @field_validator("source", mode="before")
    @classmethod
    def _no_digest(cls, _: Any) -> None:
        raise ValueError("declare a source under [sources.NAME], and put NAME in the job's `algorithms`")


class SourceEntry(Part):
    """The user's own code. Only the command line reads these paths."""

    path: FilePath
    manifest: FilePath | None = None
    algorithm: Name | None = Field(default=None, description="The catalogue's, if it is not a new one")


class ComparisonEntry(Part):
    """A table or a figure of the study's own results."""

    name: FileName
    title: Label | None = None
    query: str = Field(max_length=4_000, pattern=NO_CONTROLS, description="As in the address of Compare")


class Platform(Part):
    """A machine of the paper's, and the board type that takes its place."""

    board: Name
    cpu: Label | None = Field(default=None, description="If it is not the board's")
    clock_mhz: Annotated[Number, Field(gt=0)] | None = None
    unlike: Prose | None = None


class Place(Part):
    """Some of what names a cell. A table, a row and a column each give a part, and later ones win."""

    platform: Name | None = None
    algorithm: Name | None = None
    implementation: Name | None = None
    options: dict[Name, OptionValue] = Field(default={}, max_length=20)
    key_bits: int | None = None
    operation: Name | None = None
    workload: dict[Name, OptionValue] = Field(default={}, max_length=20)
    metric: Metric | None = None
    show_best: bool | None = None

    unlike: list[Prose] = Field(default=[], max_length=10)
    no_ratio: Prose | None = None
    unmapped: Prose | None = None


def merged(places: Iterable[Place]) -> Place:
    fields: dict[str, Any] = {"options": {}, "workload": {}, "unlike": []}
    for place in places:
        for name in place.model_fields_set & Place.model_fields.keys():
            value = getattr(place, name)
            if name == "algorithm" and value != fields.get(name, value):
                # Another algorithm has other options.
                fields["options"] = dict(place.options)
            if name in ("options", "workload"):
                value = fields[name] | value
            elif name == "unlike":
                value = fields[name] + value
            fields[name] = value
    return Place.model_construct(**fields)


class Figure(Place):
    value: Amount
    stdev: Amount | None = None
    corrected: Amount | None = Field(default=None, description="What a misprint should have been")

    @model_validator(mode="before")
    @classmethod
    def _bare(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"value": given}

    @property
    def meant(self) -> float:
        return float(self.value if self.corrected is None else self.corrected)


class Column(Place):
    label: Label


class Row(Column):
    values: list[Annotated[Figure | None, BeforeValidator(lambda given: None if given == BLANK else given)]]


class Table(Place):
    name: Label
    title: Label
    columns: list[Column] = Field(min_length=1, max_length=40)
    rows: list[Row] = Field(min_length=1, max_length=500)

    @model_validator(mode="after")
    def _rectangular(self) -> Self:
        for row in self.rows:
            if len(row.values) != len(self.columns):
                raise ValueError(
                    f"the row {row.label!r} has {len(row.values)} values for {len(self.columns)} columns. "
                    f'Write "{BLANK}" for a blank, and numbers as 1234.5, with no comma'
                )
        return self


class Check(Place):
    """A figure, or its ratio to another, or its excess over another, held against bounds."""

    label: Label
    over: Place | None = None
    minus: Place | None = None
    above: Number | None = None
    below: Number | None = None
    outcome: Literal["passed", "does-not-fit"] | None = None

    @model_validator(mode="after")
    def _decidable(self) -> Self:
        if self.over and self.minus:
            raise ValueError("a check takes `over` or `minus`, not both")
        bounded = self.above is not None or self.below is not None
        if self.outcome and (bounded or self.over or self.minus):
            raise ValueError("a check with an `outcome` takes no bounds and no second figure")
        if not (bounded or self.outcome):
            raise ValueError("a check needs `above`, `below` or `outcome`")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError("nothing is both `above` and `below` these bounds")
        return self


class Conclusion(Place):
    claim: Prose
    note: Prose | None = None
    checks: list[Check] = Field(min_length=1, max_length=50)


class StudyFile(Part):
    title: Label
    cited_as: Label = ""
    citation: Prose = ""
    summary: Prose | None = None
    notes: list[Prose] = Field(default=[], max_length=30)
    sources: dict[FileName, SourceEntry] = Field(default={}, max_length=MAX_SOURCES)
    platforms: dict[Name, Platform] = Field(
        default={}, max_length=20, description="Default: the jobs' boards"
    )
    stand_ins: dict[Name, Name] = Field(default={}, max_length=20)
    quick: list[Job] = Field(min_length=1, max_length=100)
    full: list[Job] = Field(default=[], max_length=100)
    tables: list[Table] = Field(default=[], max_length=50)
    conclusions: list[Conclusion] = Field(default=[], max_length=50)
    comparisons: list[ComparisonEntry] = Field(default=[], max_length=30)

    @model_validator(mode="after")
    def _not_too_large(self) -> Self:
        if sum(len(table.rows) * len(table.columns) for table in self.tables) > MAX_FIGURES:
            raise ValueError(f"a study may have {MAX_FIGURES:,} figures")
        return self

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [one.name.lower() for one in self.comparisons]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two comparisons have the name {twice}")
        return self
