"""The format of algorithm.toml. docs/adding.md explains it."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from cipherbed.catalog.cases import Case, parse_case
from cipherbed.catalog.kind import KindName
from cipherbed_agent.family import Architecture, families

Status = Literal["sound", "legacy", "broken", "unstudied"]
Language = Literal["c", "assembly"]
OptionValue = int | str
LeakKind = Literal["branch", "address", "duration"]

Feedback = Literal["output", "previous-output", "digest", "three-digests", "xof"]

MANIFEST = "algorithm.toml"

REFERENCE = "portable"
"""The implementation that every algorithm has, and whose host build the others are checked against."""


def worst_status(*statuses: Status) -> Status:
    return min(statuses, key=("broken", "unstudied", "legacy", "sound").index)


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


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


class ImplementationManifest(Strict):
    """In the file it may also name another that it `extends`."""

    description: str
    sources: list[str] = Field(description="Relative to the manifest")
    header: str | None = Field(default=None, description="<algorithm>.h, if not given")
    architectures: list[Architecture] = Field(default_factory=lambda: list(families()))
    key_bits: list[int] | None = Field(default=None, description="All of the algorithm's, if not given")
    library: Library | None = Field(default=None, description="In the file: its path under firmware/lib")
    table_setup: bool = False
    decrypt_key_setup: bool = False
    decrypts: bool = Field(default=True, description="A source may only encrypt")
    lacks: list[str] = Field(default=[], description="A source may leave out operations on byte strings")
    one_shot: bool = Field(default=False, description="A source may do a whole message in one call")
    rekeys: bool = Field(default=False, description="Whether each IV needs a key setup of its own")
    leaks: list[LeakKind] | None = Field(default=None, description="On any board, with any of its options")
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
    post_quantum: bool = Field(
        default=False, description="A public-key design that resists quantum computers"
    )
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
    scheme: str = Field(default="default", description="Which of its kind's C interfaces it has")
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
    tag_sizes: list[int] = Field(
        default=[], description="If its tag depends on its size, as CCM's: all of them"
    )
    sizes: dict[str, int] = Field(default={}, description="In bytes; `public_key` gives CB_PUBLIC_KEY_BYTES")
    lengths_first: bool = Field(default=False, description="An AEAD that must be told its lengths, as CCM")
    iv_and_length_bytes: int | None = Field(default=None, description="If the two share a field of this size")
    monte_carlo: Feedback | None = Field(default=None, description="What NIST's chained test gives it next")
    workloads: dict[str, Axis] = {}
    typical_cycles: dict[str, int] = Field(
        default={}, description="Of each operation on byte strings, on an AVR: for estimates and time limits"
    )
    randomised: list[str] = Field(default=[], description="Operations in which other code may draw a nonce")
    retries: list[str] = Field(default=[], description="Operations that try until they succeed")

    template: Template | None = None
    status_under: dict[str, Status] = Field(default={}, description="For templates that its faults spare")
    featured: list[str] = Field(default=[], description="Templates whose pair is in `all` algorithms")
    implementations: dict[str, ImplementationManifest]
    known_answers: list[Annotated[Case, BeforeValidator(parse_case)]] = []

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
