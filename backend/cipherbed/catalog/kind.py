"""Kinds of algorithm, as cipherbed/kinds/*/kind.toml describes them. Code asks for traits, never names."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from cipherbed_agent.family import Table

KINDS = Path(__file__).parents[1] / "kinds"


class Scheme(Table):
    """One C interface."""

    operations: list[str]
    entries: str = Field(default="entries.c", description="The file that calls it from the harness")
    on_air: list[str] = Field(default=[], description="The strings that one use of it sends, in all")
    size_terms: dict[str, list[str]] = Field(
        default={}, description="For sizes that vary: the bits that add up to each, as `key` or a workload"
    )


class SupercopRules(Table):
    call: str
    size_macro: str = Field(description="It tells the kind in api.h, and is the size of the IV or the digest")
    strings: dict[str, str] = Field(default={}, description="The macro that has the size of each byte string")


class SourceRules(Table):
    """How users' code of a kind is recognised."""

    precedence: int = Field(description="Kinds are tried in this order")
    signatures: list[dict[str, int]] = Field(
        description="Any of these will do: each function's least number of parameters, or 0 if it is absent"
    )
    size_parameters: dict[str, tuple[str, int]] = Field(
        default={},
        description="For `key`, `iv` and `block`: the function and the parameter that give its size",
    )
    also_implements: list[str] = Field(default=[], description="Kinds with the same interface")
    supercop: SupercopRules | None = None

    calls: list[str] = Field(description="The prototypes of the adapter that is made from a cipherbed.toml")
    optional_calls: list[str] = Field(default=[])
    one_shot_calls: list[str] = Field(default=[], description="The same, for code that takes a whole message")

    strings: list[str] = Field(default=[], description="The byte strings whose sizes it states")
    max_string_bytes: int = 0
    max_cycles: int = Field(default=0, description="Of one call on byte strings, unless a job allows more")


class Kind(Table):
    name: str
    folder: Path
    order: int = Field(description="Its place in lists")
    title: str = Field(description="For a heading")
    noun: str = Field(description="For a sentence, with its article")

    schemes: dict[str, Scheme] = Field(description="If there are several, each algorithm names its `scheme`")
    whole_message: str | None = Field(default=None, description="The operation that includes its setups")
    on_request: list[str] = Field(default=[], description="Operations too slow to be measured unasked")
    purposes: dict[str, list[str]] = Field(default={}, description='For "What fits?": those that serve each')
    messages: Literal["none", "one-block", "any"]
    sizes: list[str] = Field(default=[], description="Which of `key`, `iv`, `block` and `tag` it must have")
    digests: bool = Field(default=False, description="All that it makes of a message is a digest or a tag")
    tag_name: Literal["tag", "digest"] = "tag"
    extendable: bool = Field(default=False, description="Its digest may have any length")
    makes_keystream: bool = Field(
        default=False, description="Encrypting zeros gives the keystream of a vector"
    )
    numeric: bool = Field(default=False, description="Its keys and test vectors are big numbers")
    can_scale: bool = Field(default=False, description="`--quick` can time a part of its work")
    vector_fields: list[str] = Field(default=[], description="Byte strings that its test vectors have")
    example: str | None = Field(default=None, description="The file with its calls, for an exported library")

    strength: Literal["key", "digest", "modulus", "design", "none"] = Field(description="What limits it")
    integrity: Literal["always", "with-tag"] | None = Field(
        default=None, description="When it detects a changed message; none if the question does not apply"
    )
    unique_iv: bool = Field(default=False, description="An IV must never be used twice with one key")
    usage: list[str] = Field(default=[], description="What the user of any such algorithm must get right")

    source: SourceRules | None = Field(default=None, description="None if users cannot bring their own")

    @property
    def is_symmetric(self) -> bool:
        return not self.numeric and not self.vector_fields

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"Kind({self.name})"


@cache
def kinds() -> dict[str, Kind]:
    """By name, in order."""
    found = [
        Kind(
            name=path.parent.name.replace("_", "-"),
            folder=path.parent,
            **tomllib.loads(path.read_text("utf-8")),
        )
        for path in KINDS.glob("*/kind.toml")
    ]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: (kind.order, kind.name))}


def source_kinds() -> list[tuple[Kind, SourceRules]]:
    """Those that users' code can be, in the order in which they are tried."""
    found = [(kind, kind.source) for kind in kinds().values() if kind.source]
    return sorted(found, key=lambda pair: pair[1].precedence)


def _known(name: str) -> str:
    if name not in kinds():
        raise ValueError(f"must be one of {', '.join(kinds())}, not {name[:40]!r}")
    return name


KindName = Annotated[str, AfterValidator(_known)]
