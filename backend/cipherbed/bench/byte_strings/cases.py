"""Test vectors as values, and the operations that they check."""

from collections.abc import Sequence

from cipherbed.bench.byte_strings.calls import MESSAGE, SIGNATURE, Prototype, Values, noun_of
from cipherbed.bench.byte_strings.dialect import NIST_SEED, Dialect
from cipherbed.catalog.cases import ByteStringCase, Case

_NAMES = {"public": "public_key", "peer": "peer_key"}
_NIST_SEED_BYTES = 48


def values_of(case: Case, dialect: Dialect) -> Values:
    """Its `secret` is a seed if it has that size, and else a whole secret key."""
    assert isinstance(case, ByteStringCase)
    implementation, message = dialect.implementation, case.input or bytes(case.length)
    is_seed = len(case.strings.get("secret", b"")) == implementation.algorithm.manifest.sizes.get("seed")
    names = _NAMES | {"secret": "seed" if is_seed else "secret_key"}
    values = {names.get(name, name): data for name, data in case.strings.items()}
    if case.input is not None or case.zeros is not None:
        values[MESSAGE] = message
    if (signed := values.pop("signed_message", None)) is not None:
        values[SIGNATURE] = signed if dialect.is_opaque else signed.removesuffix(message)
    elif dialect.is_opaque and SIGNATURE in values:
        values[SIGNATURE] += message
    # The implementations of a standard need not draw their random bytes alike. A new algorithm's file is its
    # own.
    draws = not implementation.reference and not implementation.program.takes_seeds
    if draws and case.drbg_seed and len(case.drbg_seed) == _NIST_SEED_BYTES:
        values[NIST_SEED] = case.drbg_seed
    return values


def size_problem(values: Values, dialect: Dialect) -> str | None:
    sizes = dialect.implementation.algorithm.manifest.sizes
    for name, data in values.items():
        size = sizes.get("public_key" if name == "peer_key" else name)
        if (
            name == SIGNATURE
            and dialect.is_opaque
            and len(data) <= sizes[name] + len(values.get(MESSAGE, b""))
        ):
            continue
        if size is not None and len(data) != size:
            seed = f", or {sizes['seed']} as a seed" if name == "secret_key" and "seed" in sizes else ""
            return f"its {noun_of(name)} has {len(data):,} bytes, not {size:,}{seed}"
    return None


def checked_by(values: Values, valid: bool, prototypes: Sequence[Prototype]) -> list[Prototype]:
    """The operations that it has the inputs of, and says something about. A seed stands for its keys."""
    given = values.keys()
    known = given | ({"secret_key", "public_key"} if "seed" in given else set())
    possible = [one for one in prototypes if known >= set(one.inputs)]
    if not valid:
        return possible[-1:]
    return [one for one in possible if not one.outputs or given & set(one.outputs)]
