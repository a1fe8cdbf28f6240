"""The format of algorithm.toml. docs/adding.md explains it."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from cipherbed_agent.board_types import Architecture

KindName = Literal["block", "mode", "stream", "hash", "mac", "aead", "bignum", "public-key", "transfer"]
Status = Literal["sound", "legacy", "broken", "unstudied"]
Language = Literal["c", "assembly"]
OptionValue = int | str

NUMERIC_KINDS = ("bignum", "public-key", "transfer")
"""Those that are checked against Python integers. Each of their algorithms has an interface of its own."""

REFERENCE = "portable"
"""The implementation that every algorithm has, and whose host build the others are checked against."""


def worst_status(*statuses: Status) -> Status:
    return min(statuses, key=("broken", "unstudied", "legacy", "sound").index)


def from_hex(text: str) -> bytes:
    """With or without 0x, spaces, colons and commas. The `ValueError` reads on from `it has`."""
    digits = re.sub(r"(?i)0x|[\s:,]", "", text)
    try:
        return bytes.fromhex(digits)
    except ValueError:
        odd = re.fullmatch(r"(?i)[0-9a-f]*", digits)
        raise ValueError("an odd number of digits" if odd else "a character that is no hex digit") from None


def _hex_field(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return from_hex(value)
    except ValueError as problem:
        raise ValueError(f"{value[:40]!r} has {problem}") from None


Hex = Annotated[bytes, BeforeValidator(_hex_field), PlainSerializer(bytes.hex, when_used="json")]


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Case(Strict):
    """One test vector. A long one has `zeros` in place of `input`, and `sha256` in place of `output`."""

    algorithm: str | None = Field(default=None, description="In a manifest: the derived pair it is for")
    key: Hex = b""
    iv: Hex = b""
    aad: Hex = b""
    input: Hex | None = None
    zeros: Annotated[int, Field(ge=0, le=1 << 20)] | None = None
    output: Hex | None = None
    sha256: Hex | None = None
    tag: Hex | None = None
    source: str = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        self._check_fields()
        return self

    def _check_fields(self) -> None:
        if (self.input is None) == (self.zeros is None):
            raise ValueError("needs either `input` or `zeros`")
        if self.output is None and self.sha256 is None and self.tag is None:
            raise ValueError("needs `output`, `sha256` or `tag`")

    @property
    def length(self) -> int:
        return len(self.input) if self.input is not None else self.zeros or 0

    @property
    def key_bits(self) -> int:
        return len(self.key) * 8


class NumberCase(Case):
    """A test vector of a public-key algorithm. The numbers are big-endian, and named as in its standard."""

    n: Hex | None = None
    e: Hex | None = None
    d: Hex | None = None
    p: Hex | None = None
    q: Hex | None = None
    g: Hex | None = None
    x: Hex | None = None
    y: Hex | None = None
    k: Hex | None = None
    r: Hex | None = None
    s: Hex | None = None
    hash: str | None = None

    def _check_fields(self) -> None:
        if self.n is None and self.p is None:
            raise ValueError("needs its modulus, `n` or `p`")

    @property
    def key_bits(self) -> int:
        return int.from_bytes(self.n or self.p or b"").bit_length()


def _with_numbers(fields: object) -> object:
    return (
        NumberCase.model_validate(fields)
        if isinstance(fields, dict) and {"n", "p"} & fields.keys()
        else fields
    )


class Option(Strict):
    """A compile-time choice. Words become -DMACRO_WORD=1 and numbers -DMACRO=N."""

    description: str
    values: list[OptionValue] = Field(min_length=1, description="The first is the default")
    macro: str | None = Field(default=None, description="CB_<ALGORITHM>_<OPTION>, if not given")
    rekeys: list[OptionValue] = Field(default=[], description="Values with which each IV needs a key setup")
    defines: dict[str, list[str]] = Field(default={}, description="For values that set other macros, or none")


class Axis(Strict):
    """A part of the workload that a job can sweep with no new build."""

    description: str
    values: list[OptionValue] = Field(min_length=1)
    default: list[OptionValue] = Field(min_length=1)


class Library(Strict):
    """Code that several algorithms share, compiled once for all of them.

    Its file may also have `options`, which become the implementation's, and name a file that it `extends`.
    """

    folder: Path
    sources: list[str] = Field(description="Relative to the folder")
    prefix: str = Field(description="Of the macros that its sources read")
    defines: list[str] = []
    links: str | None = Field(default=None, description="An outside library, such as gmp")
    counters: list[str] = Field(default=[], description="Names for the words of the buffer `counters`")


class Implementation(Strict):
    """In the file it may also name another that it `extends`."""

    description: str
    sources: list[str] = Field(description="Relative to the manifest")
    header: str | None = Field(default=None, description="<algorithm>.h, if not given")
    architectures: list[Architecture] = ["avr", "arm", "host"]
    key_bits: list[int] | None = Field(default=None, description="All of the algorithm's, if not given")
    library: Library | None = Field(default=None, description="In the file: its path under firmware/lib")
    table_setup: bool = False
    decrypt_key_setup: bool = False
    decrypts: bool = Field(default=True, description="A source may only encrypt")
    one_shot: bool = Field(default=False, description="A source may do a whole message in one call")
    rekeys: bool = Field(default=False, description="Whether each IV needs a key setup of its own")
    options: dict[str, Option] = {}

    @property
    def language(self) -> Language:
        sources = [*self.sources, *(self.library.sources if self.library else [])]
        return "assembly" if any(source.lower().endswith((".s", ".sx")) for source in sources) else "c"

    def serves(self, key_bits: int | None) -> bool:
        return self.key_bits is None or key_bits in self.key_bits


class Security(Strict):
    """Of the design. `security_of` gives that of each key size."""

    status: Status
    bits: int | None = Field(default=None, gt=0, description="The most strength that any key size has")
    note: str
    source: str
    usage: list[str] = Field(default=[], description="What a user must get right, beyond its kind's rules")


class Evidence(Strict):
    """How well our known answers pin the algorithm down."""

    strength: Literal["strong", "fair", "weak"]
    note: str


class Template(Strict):
    """Makes the manifest a construction over each algorithm of another kind, as CBC is over ciphers."""

    over: KindName
    slug: str = Field(description="With {base}, as in {base}-cbc")
    block_bytes: list[int] | None = Field(default=None, description="The bases' sizes that it suits")
    whole_blocks: bool = False
    decrypts_with_base: bool = Field(default=False, description="Whether it ever runs its base backwards")


class Manifest(Strict):
    name: str
    aliases: list[str] = []
    summary: str
    designers: list[str]
    year: int
    standard: str | None = None
    specification: str = Field(description="The document that our implementations were written from")
    security: Security
    patents: str | None = None
    evidence: Evidence

    key_bits: list[int] = []
    default_key_bits: list[int] | None = Field(default=None, description="All of `key_bits`, if not given")
    key_macro: str | None = Field(default=None, description="CB_<ALGORITHM>_KEY_BITS, if not given")
    most_key_bits: int | None = Field(default=None, description="If any whole bytes up to this will do")
    iv_bits: list[int] | dict[int, list[int]] = Field(
        default=[], description="For all key sizes or for each; the first is the default"
    )
    block_bytes: int | None = None
    tag_bytes: int | None = Field(default=None, description="Also the size of a hash's digest")
    workloads: dict[str, Axis] = {}

    template: Template | None = None
    status_under: dict[str, Status] = Field(default={}, description="For templates that its faults spare")
    featured: list[str] = Field(default=[], description="Templates whose pair is in `all` algorithms")
    implementations: dict[str, Implementation]
    known_answers: list[Annotated[Case, BeforeValidator(_with_numbers)]] = []

    @model_validator(mode="after")
    def _has_a_reference(self) -> Self:
        if REFERENCE not in self.implementations:
            raise ValueError(f"needs an implementation named `{REFERENCE}`")
        for name, implementation in self.implementations.items():
            if odd := set(implementation.key_bits or []) - set(self.key_bits):
                raise ValueError(
                    f"implementation `{name}` serves {min(odd)}-bit keys, which `key_bits` lacks"
                )
        if self.implementations[REFERENCE].key_bits is not None:
            raise ValueError(f"`{REFERENCE}` serves every key size, so it takes no `key_bits`")
        return self
