"""Each scheme has a planner of its own."""

from cipherbed.bench.planner import Planner
from cipherbed.catalog.variant import Variant
from cipherbed.kinds.public_key.dh import DiffieHellman
from cipherbed.kinds.public_key.rsa import Rsa
from cipherbed.kinds.public_key.signatures import Dsa, Kcdsa
from cipherbed.sources.implementation import Implementation

_SCHEMES: dict[str, type[Planner]] = {"dh": DiffieHellman, "rsa": Rsa, "dsa": Dsa, "kcdsa": Kcdsa}


def planner(implementation: Implementation, variant: Variant) -> Planner:
    return _SCHEMES[implementation.algorithm.manifest.scheme](implementation, variant)
