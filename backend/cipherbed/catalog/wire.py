"""What an algorithm sends: the sizes of its public key, ciphertext, signature and tag."""

from collections.abc import Mapping

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.kind import Scheme
from cipherbed.catalog.manifest import OptionValue

_SENT = ("public_key", "ciphertext", "signature")


def wire_bytes(
    algorithm: Algorithm, key_bits: int | None, workload: Mapping[str, OptionValue] | None = None
) -> dict[str, int]:
    """Raw, with no encoding around them. A size is left out if it depends on a workload that is not given."""
    manifest, bits = algorithm.manifest, {"key": key_bits, **(workload or {})}
    sizes = {name: manifest.sizes[name] for name in _SENT if name in manifest.sizes}
    for name, terms in algorithm.scheme.size_terms.items():
        parts = [part for term in terms if isinstance(part := bits.get(term), int)]
        if len(parts) == len(terms):
            sizes[name] = sum(parts) // 8
    return sizes | ({algorithm.kind.tag_name: manifest.tag_bytes} if manifest.tag_bytes else {})


def air_bytes(scheme: Scheme, sizes: Mapping[str, int]) -> int | None:
    """Of one whole exchange in both directions, or one signature, or what is added to one message."""
    if not scheme.on_air:
        return sum(sizes.values())
    return sum(sizes[name] for name in scheme.on_air) if sizes.keys() >= set(scheme.on_air) else None
