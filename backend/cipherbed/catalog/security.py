"""How secure an algorithm is with one key size. docs/library.md gives the rules."""

import math
from collections.abc import Iterable, Mapping

from pydantic import ConfigDict, Field

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.kind import Kind
from cipherbed.catalog.manifest import OptionValue, Security, Status, worst_status
from cipherbed_agent.contract import Model

MIN_SOUND_BITS = 112
"""NIST SP 800-57 Part 1, revision 5, table 4: less may not protect new data."""
MIN_LEGACY_BITS = 80
_MIN_POST_QUANTUM_BITS = 128
"""NIST's lowest category is a key search on AES-128, and the next a collision search on SHA-256."""

_MODULUS_STRENGTHS = {15360: 256, 7680: 192, 3072: 128, 2048: 112, 1024: 80}
"""NIST SP 800-57 Part 1, revision 5, table 2."""
_EXPONENT_WORKLOADS = {"q": "subgroup", "exponent": "exponent"}
_UNSTUDIED = Security(
    status="unstudied", note="It is not in the library, and we know no analysis.", source=""
)


class VariantSecurity(Model):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    bits: int | None = Field(description="Its strength; none if it is unknown, or for plain arithmetic")
    status: Status
    authenticated: bool | None = Field(
        description="Whether it detects a changed message; none for hashes, public keys and arithmetic"
    )
    reason: str = Field(description="Why it has this status")
    post_quantum: bool = Field(default=False, description="It is in one of NIST's post-quantum categories")

    @property
    def tags(self) -> list[str]:
        return security_tags(self.status, self.authenticated)


def security_tags(status: Status, authenticated: bool | None) -> list[str]:
    """The warnings that go with a variant's name."""
    tags: list[str] = [] if status == "sound" else [status]
    return [*tags, "no integrity"] if authenticated is False else tags


def security_of(
    algorithm: Algorithm | None, key_bits: int | None, workload: Mapping[str, OptionValue] | None = None
) -> VariantSecurity:
    """`algorithm` is None for one that the catalogue lacks. A workload can weaken it, as a short `q` does."""
    if algorithm is None:
        return uncatalogued_security(None, key_bits)
    manifest = algorithm.manifest
    limits = _size_limits(algorithm, key_bits, workload or {})
    judged = _judged(manifest.security, limits, _authenticated(algorithm.kind, manifest.tag_bytes))
    resists = algorithm.kind.is_symmetric or manifest.security.post_quantum
    if resists and judged.status != "broken" and (judged.bits or 0) >= _MIN_POST_QUANTUM_BITS:
        return judged.model_copy(update={"post_quantum": True})
    return judged


def uncatalogued_security(kind: Kind | None, key_bits: int | None) -> VariantSecurity:
    """Of an uploaded algorithm: its key size limits its strength, but proves none."""
    judged = _judged(_UNSTUDIED, _key_limits(key_bits), _authenticated(kind, None) if kind else None)
    return judged.model_copy(update={"bits": None})


def weakest(securities: Iterable[VariantSecurity]) -> VariantSecurity:
    """Of one algorithm's variants or workloads, whose status follows their strength."""
    return min(securities, key=lambda security: security.bits or 0)


def _judged(design: Security, limits: list[tuple[int, str]], authenticated: bool | None) -> VariantSecurity:
    if design.bits:
        limits = [*limits, (design.bits, "Its design")]
    bits, cause = min(limits, default=(None, ""))
    status, reason = design.status, design.note
    if status == "broken":
        bits = bits if design.bits else None
    elif bits is not None and bits < MIN_SOUND_BITS:
        status = worst_status(status, "legacy" if bits >= MIN_LEGACY_BITS else "broken")
        too_short = f"{cause} gives only {bits} bits of strength, and new work needs {MIN_SOUND_BITS}."
        reason = too_short if design.status == "sound" else f"{too_short} {reason}"
    return VariantSecurity(bits=bits, status=status, authenticated=authenticated, reason=reason)


def modulus_strength(modulus_bits: int) -> int:
    """A size between two of NIST's has the strength of the smaller."""
    for size, strength in _MODULUS_STRENGTHS.items():
        if modulus_bits >= size:
            return strength
    # Below the table: the cost of the number field sieve, as in FIPS 140-2 Implementation Guidance 7.5.
    log = modulus_bits * math.log(2)
    return max(0, int((1.923 * math.cbrt(log * math.log(log) ** 2) - 4.69) / math.log(2)))


def _size_limits(
    algorithm: Algorithm, key_bits: int | None, workload: Mapping[str, OptionValue]
) -> list[tuple[int, str]]:
    """The strength that each of its sizes allows, and that size in words."""
    if algorithm.kind.strength == "digest":
        digest = 8 * (algorithm.manifest.tag_bytes or 0)
        return [(digest // 2, f"Its {digest}-bit digest")] if digest else []
    if algorithm.kind.strength in ("design", "none") or not key_bits:
        return []
    if algorithm.kind.strength == "key":
        return _key_limits(key_bits)
    limits = [(modulus_strength(key_bits), f"Its {key_bits}-bit modulus")]
    for name, noun in _EXPONENT_WORKLOADS.items():
        # Pollard's methods find a secret exponent of n bits in 2^(n/2) steps.
        if isinstance(size := workload.get(name), int):
            limits.append((size // 2, f"Its {size}-bit {noun}"))
    return limits


def _key_limits(key_bits: int | None) -> list[tuple[int, str]]:
    return [(key_bits, f"Its {key_bits}-bit key")] if key_bits else []


def _authenticated(kind: Kind, tag_bytes: int | None) -> bool | None:
    return kind.integrity and (kind.integrity == "always" or bool(tag_bytes))
