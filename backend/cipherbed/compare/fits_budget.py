"""The question that "What fits?" answers: a board, a purpose, budgets and how secure a variant must be."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from cipherbed.bench.request import DEFAULT_BYTES, MAX_MESSAGE_BYTES, Name, Workload
from cipherbed.catalog.kind import KindName, kinds
from cipherbed.catalog.security import MIN_SOUND_BITS, VariantSecurity
from cipherbed.compare.view import WHOLE_MESSAGE
from cipherbed.documents import validated
from cipherbed_agent.contract import Model

Purpose = Literal["aead", "encrypt", "hash", "mac", "sign", "verify", "key-exchange"]
Resource = Literal["time", "ram", "flash", "air"]
Exclusion = Literal["short-key", "pre-quantum", "broken", "legacy", "unstudied"]


ROLES = {"sign-crt": "CRT", "encapsulate": "encapsulating side", "decapsulate": "decapsulating side"}
"""A variant that serves a purpose with two operations is two candidates. These words tell them apart."""


class Constraints(Model):
    model_config = ConfigDict(extra="forbid", defer_build=False)

    board: Name
    purpose: Purpose = Field(default="aead", description="`encrypt` adds ciphers that give no integrity")
    bytes: int = Field(default=DEFAULT_BYTES, ge=1, le=MAX_MESSAGE_BYTES, description="The packet's size")
    aad_bytes: int = Field(
        default=0, ge=0, le=MAX_MESSAGE_BYTES, description="Its associated data, for `aead`"
    )
    ram: int | None = Field(default=None, ge=1, lt=2**40, description="In bytes; the board's, if not given")
    flash: int | None = Field(default=None, ge=1, lt=2**40, description="In bytes; the board's, if not given")
    ms: float | None = Field(default=None, ge=1e-6, le=1e9, description="For one packet, with its setups")
    key_bits: int | None = Field(default=None, ge=1, lt=2**31, description="The minimum key size")
    post_quantum: bool = Field(default=False, description="Only what resists quantum computers")
    rank: Resource = Field(default="time", description="`air` is the bytes that it sends")
    weak: bool = Field(default=False, description="Include legacy and unstudied variants")
    broken: bool = Field(default=False, description="Include those, and broken ones too")
    leaky: bool = Field(default=False, description="Include variants that leak, also where a clean one fits")
    basis: Literal["measured", "simulated", "modelled"] | None = None

    @model_validator(mode="after")
    def _takes_aad(self) -> Self:
        if self.aad_bytes and self.purpose != "aead":
            raise ValueError("only the purpose `aead` takes associated data")
        return self

    @classmethod
    def from_terms(cls, terms: Sequence[str]) -> Self:
        return validated(cls, "fits", {name: value for name, _, value in (t.partition("=") for t in terms)})

    @property
    def terms(self) -> list[str]:
        """As `NAME=VALUE`, for the filter `fits` of a comparison."""
        given = self.model_dump(mode="json", exclude_defaults=True, exclude={"rank"})
        return [f"{name}={str(value).lower()}" for name, value in given.items()]

    @property
    def operations(self) -> dict[KindName, list[str]]:
        """For each kind of algorithm that serves the purpose, the operations that do."""
        return {
            name: kind.purposes[self.purpose]
            for name, kind in kinds().items()
            if self.purpose in kind.purposes
        }

    @property
    def takes_packets(self) -> bool:
        return self.operations.keys() <= WHOLE_MESSAGE.keys()

    def exclusion(self, key_bits: int | None, security: VariantSecurity) -> Exclusion | None:
        """Why such a variant is left out, if it is."""
        if key_bits is not None and key_bits < (self.key_bits or 0):
            return "short-key"
        if security.status == "broken" and not self.broken:
            return "broken"
        if self.post_quantum and not security.post_quantum:
            return "pre-quantum"
        if self.weak or self.broken:
            return None
        if security.status != "sound":
            return security.status
        return None if (security.bits or 0) >= MIN_SOUND_BITS else "legacy"


def does_the_whole_work(workload: Workload) -> bool:
    """A power of the generator is the cheap half of a key exchange, so its time must meet no budget."""
    return workload.get("base") != "fixed"
