"""`keygen` gives a secret key's public key, and `exchange` the secret that it shares with a peer."""

import random
from collections.abc import Iterator, Sequence

from cipherbed.bench.byte_strings.calls import Prototype, Values
from cipherbed.bench.byte_strings.checker import Checker
from cipherbed.bench.byte_strings.dialect import Dialect
from cipherbed.bench.byte_strings.planner import ByteStringPlanner, Variation


class KeyExchangePlanner(ByteStringPlanner):
    prototypes = (
        Prototype("keygen", ("public_key", "secret_key"), outputs=("public_key",)),
        Prototype("exchange", ("shared", "secret_key", "peer_key"), outputs=("shared",)),
    )

    def draw(self, generators: Sequence[random.Random], checker: Checker) -> list[Values]:
        size = self.algorithm.manifest.sizes["secret_key"]
        peers = checker.keys_of([{"secret_key": one.randbytes(size)} for one in generators])
        return [
            {
                "secret_key": one.randbytes(size),
                "peer_key": peer["public_key"],
                "peer_secret": peer["secret_key"],
            }
            for one, peer in zip(generators, peers, strict=True)
        ]

    def variations(self, honest: Values, dialect: Dialect) -> Iterator[Variation]:
        """The reference has known answers, which say more."""
        if not self.implementation.reference:
            values = {
                "secret_key": honest["peer_secret"],
                "peer_key": honest["public_key"],
                "shared": honest["shared"],
            }
            yield Variation("agreement", "the peer's side of an exchange", ("exchange",), values)


planner = KeyExchangePlanner
