"""A study laid out against results: what the API returns, and `cipherbed study --json` prints."""

from typing import Literal

from pydantic import ConfigDict, Field

from cipherbed.studies.format import Size
from cipherbed_agent.contract import Basis, Model

Standing = Literal["holds", "does-not-hold", "no-data"]


class Shown(Model):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class OurFigure(Shown):
    value: float = Field(description="In the unit of the published figure")
    text: str
    ratio: float | None = Field(description="Ours over the paper's; none where they cannot be compared")
    ratio_text: str | None
    variant: str
    implementation: str
    scaled: bool = Field(description="A part of the work was timed, and scaled up")
    partial: bool = Field(description="It is the least so far: a variant that has not run may give less")
    run_id: int | None


class FigurePair(Shown):
    published: float
    published_text: str = Field(description="As printed")
    ours: OurFigure | None = Field(description="From the implementation that is most like the paper's")
    best: OurFigure | None = Field(description="If another of the study's implementations does better")
    gap: str | None = Field(description="Why we have no figure")
    pending: bool = Field(description="The only reason is that no run has been made for it")
    missing: list[str] = Field(description="The variants that `ours` or `best` still waits for")
    marks: list[int] = Field(description="Numbers of the table's footnotes, from 1")


class StudyColumn(Shown):
    label: str
    unit: str
    marks: list[int]


class StudyRow(Shown):
    label: str
    marks: list[int]
    figures: list[FigurePair | None]


class StudyTable(Shown):
    name: str
    title: str
    notes: list[str] = Field(description="How all of its figures are unlike ours")
    footnotes: list[str]
    columns: list[StudyColumn]
    rows: list[StudyRow]


class StudyEvidence(Shown):
    """What a check comes to with one side's figures."""

    standing: Standing
    value: float | None
    text: str = Field(description="The value in words, or why there is none")
    working: str | None = Field(description="The two figures that gave it")
    missing: list[str] = Field(description="Variants not run. If it has a standing, they cannot change that")
    run_ids: list[int]


class StudyCheck(Shown):
    label: str
    needs: str
    ours: StudyEvidence
    best: StudyEvidence | None = Field(description="With the best implementations. It decides nothing")
    published: StudyEvidence | None = Field(description="If the tables have its figures")


class StudyConclusion(Shown):
    claim: str
    note: str | None
    standing: Standing
    missing: list[str] = Field(description="The variants that it waits for, if it has no data")
    checks: list[StudyCheck]


class StudyJob(Shown):
    runs: int
    seconds: float = Field(description="A rough guess at their wall time, one after another on emulators")


class StudyBoard(Shown):
    board: str
    basis: Basis | None = Field(description="Of all our figures from this board type; none if there are none")
    cpu: str | None


class StudySummary(Shown):
    name: str
    title: str
    cited_as: str
    citation: str
    summary: str | None
    algorithms: list[str]
    boards: list[StudyBoard]
    jobs: dict[Size, StudyJob]
    published_figures: int
    our_figures: int
    standings: dict[Standing, int]


class StudyReport(StudySummary):
    notes: list[str]
    notices: list[str] = Field(description="How this run of it differs from the file's")
    conclusions: list[StudyConclusion]
    tables: list[StudyTable]
