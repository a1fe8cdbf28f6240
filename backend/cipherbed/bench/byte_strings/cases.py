"""Test vectors as values, and the operations that they check."""

from collections.abc import Mapping, Sequence

from cipherbed.bench.byte_strings.calls import MESSAGE, Prototype, Values, noun_of, size_of
from cipherbed.catalog.cases import ByteStringCase, Case

_NAMES = {"public": "public_key", "peer": "peer_key"}


def values_of(case: Case, sizes: Mapping[str, int]) -> Values:
    """Its `secret` is a seed if it has that size, and else a whole secret key."""
    assert isinstance(case, ByteStringCase)
    is_seed = len(case.strings.get("secret", b"")) == sizes.get("seed")
    names = _NAMES | {"secret": "seed" if is_seed else "secret_key"}
    values = {names.get(name, name): data for name, data in case.strings.items()}
    if case.input is not None or case.zeros is not None:
        values[MESSAGE] = case.input or bytes(case.length)
    return values


def is_valid(case: Case) -> bool:
    return not isinstance(case, ByteStringCase) or case.valid


def size_problem(values: Values, sizes: Mapping[str, int]) -> str | None:
    for name, data in values.items():
        if name != MESSAGE and len(data) != (size := size_of(name, sizes)):
            seed = f", or {sizes['seed']} as a seed" if name == "secret_key" and "seed" in sizes else ""
            return f"its {noun_of(name)} has {len(data):,} bytes, not {size:,}{seed}"
    return None


def checked_by(case: Case, sizes: Mapping[str, int], prototypes: Sequence[Prototype]) -> list[Prototype]:
    """The operations that it has the inputs of, and says something about. A seed stands for its keys."""
    given = values_of(case, sizes).keys()
    known = given | ({"secret_key", "public_key"} if "seed" in given else set())
    possible = [one for one in prototypes if known >= set(one.inputs)]
    if not is_valid(case):
        return possible[-1:]
    return [one for one in possible if not one.outputs or given & set(one.outputs)]
