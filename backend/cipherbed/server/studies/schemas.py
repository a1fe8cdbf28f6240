from typing import Literal, Self

from pydantic import Field, model_validator

from cipherbed.bench.request import Digest, Name
from cipherbed.documents import Label, require_size
from cipherbed.server.jobs.schemas import JobSummary
from cipherbed.server.kit.schemas import Id, Input, Output
from cipherbed.studies.files import MAX_STUDY_BYTES, parse_study
from cipherbed.studies.format import MAX_SOURCES, Size
from cipherbed.studies.sources import SourceLoader
from cipherbed.studies.study import Study
from cipherbed_agent.contract import Blob
from cipherbed_agent.text import decode_text

Hardware = Literal["real", "emulated"]


class StudyView(Input):
    basis: Hardware | None = Field(default=None, description="Default: whichever has done more of the study")
    source: Digest | None = Field(default=None, description="Its results take the place of the library's")
    job: list[Id] = Field(default=[], max_length=10, description="Their results, and not the latest")


class StudyRunRequest(Input):
    size: Size = "quick"
    boards: list[Name] = Field(default=[], max_length=50, description="Only the runs on these board types")
    basis: Hardware = "emulated"
    lab: Label | None = None
    source: Digest | None = Field(default=None, description="An upload, to be run beside the library")
    replaces: Name | None = Field(
        default=None, description="Its algorithm, if not the one that it is named for"
    )
    idempotency_key: Label | None = Field(
        default=None, description="The same request with the same key gives the same jobs, not new ones"
    )


class OwnStudy(Input):
    name: Label = Field(default="study.toml", description="For messages, and the name of its job")
    text: str | None = Field(default=None, max_length=MAX_STUDY_BYTES, description="The study file")
    file: Blob | None = Field(default=None, description="Or its bytes, in any encoding that people save")
    sources: dict[Name, Digest] = Field(
        default={},
        max_length=MAX_SOURCES,
        description="An upload for each source that the file names. The server never reads the file's paths",
    )

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if (self.text is None) == (self.file is None):
            raise ValueError("give the study as either `text` or `file`")
        return self

    def parse(self, load: SourceLoader) -> Study:
        require_size(self.name, self.file or b"", MAX_STUDY_BYTES)
        return parse_study(self.name, self.text or decode_text(self.file or b""), load)


class OwnStudyRunRequest(OwnStudy, StudyRunRequest):
    pass


class StudyJobs(Output):
    jobs: list[JobSummary] = Field(description="The library's, and then one for each source")
