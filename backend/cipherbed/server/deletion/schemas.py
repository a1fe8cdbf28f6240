from typing import Literal

from pydantic import Field

from cipherbed.server.kit.schemas import Input


class JobScope(Input):
    results: bool = Field(default=False, description="For admins: its results of the library go too")


class SourceScope(Input):
    versions: Literal["this", "older", "all"] = Field(
        default="this", description="`older` are those before this one, which stays"
    )


class Confirmation(Input):
    confirm: bool = Field(default=False, description="Go ahead in spite of the `dependents`")


class JobDeletion(JobScope, Confirmation):
    pass


class SourceDeletion(SourceScope, Confirmation):
    pass
