"""How one implementation is called: with seeds or with randombytes, and with which form of signature."""

import random
from dataclasses import dataclass

from cipherbed.bench.byte_strings.calls import (
    MESSAGE,
    RANDOM_BYTES,
    Call,
    Prototype,
    SignedMessageCall,
    Values,
)
from cipherbed.sources.implementation import Implementation
from cipherbed_agent.board_types import BoardType

NIST_SEED = "nist_seed"
"""The value that starts the generator of a KAT file."""

_AVR_BYTE_CYCLES = 600
"""The `byte_cycles` of the family that `typical_cycles` are for."""
_USUAL_CYCLES = 50_000_000
_LIMIT_FACTOR = 50


@dataclass(frozen=True)
class Dialect:
    implementation: Implementation
    board: BoardType

    @property
    def is_opaque(self) -> bool:
        """Only a standard says where the signature lies in a signed message."""
        return self.implementation.program.signs_in_message and not self.implementation.reference

    def cycles(self, operation: str) -> float:
        """A guess."""
        typical = self.implementation.algorithm.manifest.typical_cycles.get(operation, _USUAL_CYCLES)
        return typical * self.board.family.costs.byte_cycles / _AVR_BYTE_CYCLES

    def call(self, prototype: Prototype, values: Values, accepted: bool = True) -> Call:
        implementation, rules = self.implementation, self.implementation.algorithm.kind.source
        cycles = self.cycles(prototype.operation) + self.board.family.costs.byte_cycles * len(
            values.get(MESSAGE, b"")
        )
        limit = round(_USUAL_CYCLES + _LIMIT_FACTOR * cycles)
        limit = max(limit, rules.max_cycles) if rules and implementation.source else limit
        state = _random_state(prototype, values) if implementation.has_random_buffer else None
        if prototype.takes_message and implementation.program.signs_in_message:
            return SignedMessageCall(
                prototype, implementation.string_sizes, values, limit, accepted, state, self.is_opaque
            )
        return Call(prototype, implementation.string_sizes, values, limit, accepted, state)


def _random_state(prototype: Prototype, values: Values) -> bytes:
    """It starts with what our own code is given as a seed or coins, so that both can give the same."""
    if NIST_SEED in values:
        return (
            (b"\xff" + values[NIST_SEED]).ljust(1 + RANDOM_BYTES, b"\0")
            if "seed" in prototype.fields
            else b""
        )
    given = b"".join(values[name] for name in ("seed", "coins") if name in prototype.fields)
    rest = random.Random(given + values.get(MESSAGE, b"") + values.get("peer_key", b"")).randbytes(
        RANDOM_BYTES
    )
    return (b"\0" + given + rest)[: 1 + RANDOM_BYTES]
