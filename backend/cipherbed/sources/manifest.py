"""The format of a source's cipherbed.toml. docs/manifest.md explains it."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, field_validator

from cipherbed.catalog.kind import KindName
from cipherbed.documents import NO_CONTROLS, Label, OneOrMany, parse_toml, require_size, validated
from cipherbed.sources.limits import MAX_BLOCK_BYTES
from cipherbed.sources.program import MAX_SIZE_BYTES, ONLY_IMPLEMENTATION
from cipherbed_agent.contract import Model
from cipherbed_agent.family import Architecture
from cipherbed_agent.text import decode_text

MANIFEST_FILE = "cipherbed.toml"
MAX_MANIFEST_BYTES = 64 << 10

_Line = Annotated[str, Field(min_length=1, max_length=500, pattern=NO_CONTROLS)]
_Short = Annotated[str, Field(min_length=1, max_length=60, pattern=NO_CONTROLS)]
_Bytes = Annotated[int, Field(ge=1, le=MAX_SIZE_BYTES)]
_Bits = Annotated[int, Field(ge=0, le=8 * MAX_SIZE_BYTES, multiple_of=8)]
_BlockBytes = Annotated[int, Field(ge=1, le=MAX_BLOCK_BYTES)]


class Credit(Model):
    """Whose code a result is of."""

    name: str
    version: str | None = None
    citation: str | None = None

    @property
    def title(self) -> str:
        return " ".join(filter(None, [self.name, self.version]))


def credited(implementation: str, credit: Credit | None) -> str:
    """For a label."""
    if not credit:
        return implementation
    return credit.title if implementation == ONLY_IMPLEMENTATION else f"{credit.title} {implementation}"


class _Table(OneOrMany):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)


class Sizes(_Table):
    key_bits: list[_Bits] = Field(default=[], max_length=20)
    iv_bits: _Bits | None = None
    block_bytes: _Bytes | None = None
    tag_bytes: _Bytes | None = None
    digest_bytes: _Bytes | None = None
    public_key_bytes: int | None = None
    secret_key_bytes: int | None = None
    ciphertext_bytes: int | None = None
    shared_bytes: int | None = None
    signature_bytes: int | None = None
    seed_bytes: int | None = None
    coins_bytes: int | None = None


class DeclaredLimits(_Table):
    """Those of `Limits`."""

    whole_blocks: _BlockBytes = 1
    split_at_blocks: _BlockBytes = 1
    no_overlap: bool = False
    aligned_pointers: bool = False
    one_context: bool = False
    one_iv: bool = False
    unchecked_input: bool = False


class Settings(_Table):
    """What each implementation may have for itself."""

    folder: str = Field(default="", max_length=500)
    files: list[_Line] = Field(default=[], max_length=200)
    include: list[_Line] = Field(default=[], max_length=50)
    defines: list[_Line] = Field(default=[], max_length=200)
    architectures: list[Architecture] = Field(default=[])
    limits: DeclaredLimits = DeclaredLimits()
    sizes: Sizes = Sizes()

    headers: list[_Line] = Field(default=[], max_length=20)
    context: str = ""
    language: Literal["c", "c++"] | None = None
    code: str = Field(default="", description="Definitions that the calls use")
    startup: str = Field(default="", description="Run once, and not timed")
    calls: dict[str, str] = Field(default={})

    @field_validator("defines")
    @classmethod
    def _are_macros(cls, defines: list[str]) -> list[str]:
        names = [define.removeprefix("-D") for define in defines]
        if odd := [
            name for name in names if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, ]*\))?(=.*)?", name, re.ASCII)
        ]:
            raise ValueError(f"{odd[0][:40]!r} is neither NAME nor NAME=VALUE")
        return names

    @field_validator("calls")
    @classmethod
    def _as_c_names(cls, calls: dict[str, str]) -> dict[str, str]:
        return {name.replace("-", "_"): text for name, text in calls.items()}

    def over(self, shared: "Settings") -> Self:
        """Lists and tables are added to the shared ones. Any other value takes their place."""
        own = {name: getattr(self, name) for name in self.model_fields_set}
        merged: dict[str, Any] = {name: getattr(shared, name) for name in Settings.model_fields} | own
        for name in own.keys() & {"files", "include", "defines", "headers"}:
            merged[name] = [*getattr(shared, name), *own[name]]
        for name in own.keys() & {"limits", "sizes"}:
            merged[name] = getattr(shared, name).model_copy(update=own[name].model_dump(exclude_unset=True))
        return self.model_copy(update=merged | {"calls": shared.calls | self.calls})


class SourceManifest(Settings):
    format: Literal[1] = 1
    name: _Short | None = None
    version: _Short | None = None
    citation: _Line | None = None
    algorithm: Label | None = None
    kind: KindName | None = Field(default=None, description="Of a new algorithm that has calls")
    implementations: dict[_Short, Settings] = Field(default={}, max_length=50)

    @property
    def credit(self) -> Credit | None:
        return Credit(name=self.name, version=self.version, citation=self.citation) if self.name else None

    def each(self) -> dict[str | None, Settings]:
        """By their names, if it names any."""
        return {name: one.over(self) for name, one in self.implementations.items()} or {None: self}


def read_manifest(files: dict[str, bytes]) -> SourceManifest | None:
    """Raises `InputError`. A gate file may have been given this name too, and is no manifest."""
    if MANIFEST_FILE not in files:
        return None
    require_size(MANIFEST_FILE, files[MANIFEST_FILE], MAX_MANIFEST_BYTES)
    # As text, so that `version = 1.10` stays as it is.
    document = parse_toml(MANIFEST_FILE, decode_text(files[MANIFEST_FILE]), parse_float=str)
    return None if "job" in document else validated(SourceManifest, MANIFEST_FILE, document)
