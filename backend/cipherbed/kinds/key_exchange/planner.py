"""`keygen` gives a secret key's public key, and `exchange` the secret that it shares with a peer."""

import random
from collections.abc import Sequence

from cipherbed.bench.byte_strings.calls import Prototype, Values
from cipherbed.bench.byte_strings.planner import ByteStringPlanner


class KeyExchangePlanner(ByteStringPlanner):
    prototypes = (
        Prototype("keygen", ("public_key", "secret_key"), outputs=("public_key",)),
        Prototype("exchange", ("shared", "secret_key", "peer_key"), outputs=("shared",)),
    )

    def draw(self, generators: Sequence[random.Random]) -> list[Values]:
        size = self.algorithm.manifest.sizes["secret_key"]
        peers = self.reference.complete([{"secret_key": one.randbytes(size)} for one in generators])
        return [
            {"secret_key": one.randbytes(size), "peer_key": peer["public_key"]}
            for one, peer in zip(generators, peers, strict=True)
        ]


planner = KeyExchangePlanner
