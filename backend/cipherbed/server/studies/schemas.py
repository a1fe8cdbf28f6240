from typing import Literal

from pydantic import Field

from cipherbed.bench.request import Digest, Name
from cipherbed.documents import Label
from cipherbed.server.jobs.schemas import JobSummary
from cipherbed.server.kit.schemas import Id, Input, Output
from cipherbed.studies.files import MAX_STUDY_BYTES
from cipherbed.studies.format import Size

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
    text: str = Field(max_length=MAX_STUDY_BYTES, description="The study file")


class OwnStudyRunRequest(OwnStudy, StudyRunRequest):
    pass


class StudyJobs(Output):
    jobs: list[JobSummary] = Field(description="The library's, and then the source's if there is one")
