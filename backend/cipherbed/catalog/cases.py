"""Test vectors."""

import re
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from cipherbed.catalog.kind import Kind, kinds
from cipherbed_agent.family import Table


def from_hex(text: str) -> bytes:
    """With or without 0x, spaces, colons and commas. The `ValueError` reads on from `it has`."""
    digits = re.sub(r"(?i)0x|[\s:,]", "", text)
    try:
        return bytes.fromhex(digits)
    except ValueError:
        odd = re.fullmatch(r"(?i)[0-9a-f]*", digits)
        raise ValueError(
            "an odd number of digits" if odd else "a character that is not a hex digit"
        ) from None


def _hex_field(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return from_hex(value)
    except ValueError as problem:
        raise ValueError(f"{value[:40]!r} has {problem}") from None


Hex = Annotated[bytes, BeforeValidator(_hex_field), PlainSerializer(bytes.hex, when_used="json")]


class Case(Table):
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
    valid: bool = Field(default=True, description="If not, it must be refused")
    source: str = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        self._check_fields()
        return self

    def _check_fields(self) -> None:
        if not self.valid and self.input is None and self.output is not None:
            return  # A forgery has no plaintext.
        if (self.input is None) == (self.zeros is None):
            raise ValueError("needs either `input` or `zeros`")
        if self.output is None and self.sha256 is None and self.tag is None:
            raise ValueError("needs `output`, `sha256` or `tag`")

    @property
    def length(self) -> int:
        if self.input is None and self.zeros is None:
            return len(self.output or b"")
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

    @classmethod
    def number_fields(cls) -> set[str]:
        return {*"nedpqgxykrs", "output"}

    def _check_fields(self) -> None:
        if self.n is None and self.p is None:
            raise ValueError("needs its modulus, `n` or `p`")

    @property
    def key_bits(self) -> int:
        return int.from_bytes(self.n or self.p or b"").bit_length()


def _repeated(value: object) -> object:
    """`ff * 800` stands for 800 such bytes."""
    match = isinstance(value, str) and re.fullmatch(r"([0-9a-fA-F]{2}) ?\* ?([0-9]{1,5})", value)
    return match[1] * int(match[2]) if match else value


class ByteStringCase(Case):
    """A test vector of a kind that names its own `vector_fields`, such as a public key and a ciphertext."""

    strings: dict[str, Annotated[Hex, BeforeValidator(_repeated)]]
    drbg_seed: Hex | None = Field(default=None, description="Of NIST's generator, which made its keys")

    def _check_fields(self) -> None:
        """Which of them a case needs is for its kind to say."""


def parse_case(fields: object) -> Case:
    """Its fields decide its sort. Raises `ValidationError`."""
    if not isinstance(fields, dict):
        return Case.model_validate(fields)
    named = {name for kind in kinds().values() for name in kind.vector_fields}
    if strings := {name: value for name, value in fields.items() if name in named}:
        rest = {name: value for name, value in fields.items() if name not in named}
        return ByteStringCase.model_validate(rest | {"strings": strings})
    numbers = NumberCase.model_fields.keys() - Case.model_fields.keys()
    return (NumberCase if numbers & fields.keys() else Case).model_validate(fields)


def is_for_kind(case: Case, kind: Kind) -> bool:
    if isinstance(case, ByteStringCase):
        return case.strings.keys() <= set(kind.vector_fields)
    return not kind.vector_fields and isinstance(case, NumberCase) == kind.numeric
