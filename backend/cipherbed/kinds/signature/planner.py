"""`keygen`, `sign` and `verify`."""

import random
from collections.abc import Iterator

from cipherbed import units
from cipherbed.bench.byte_strings.calls import MESSAGE, Prototype, Values, flipped
from cipherbed.bench.byte_strings.dialect import Dialect
from cipherbed.bench.byte_strings.planner import ByteStringPlanner, Variation
from cipherbed.bench.inspection.reasons import Promise

_LENGTHS: dict[Promise, int] = {"lengths": 0, "long-call": 300}


class SignaturePlanner(ByteStringPlanner):
    prototypes = (
        Prototype("keygen", ("public_key", "seed", "secret_key"), outputs=("public_key", "secret_key")),
        Prototype("sign", ("secret_key", "signature"), outputs=("signature",), takes_message=True),
        Prototype("verify", ("public_key", "signature"), outputs=(), takes_message=True),
    )
    random_inputs = ("seed", MESSAGE)

    def variations(self, honest: Values, dialect: Dialect) -> Iterator[Variation]:
        for promise, length in _LENGTHS.items():
            values = {name: honest[name] for name in ("public_key", "secret_key")}
            values[MESSAGE] = random.Random(length).randbytes(length)
            yield Variation(
                promise, f"a message of {units.counted(length, 'byte')}", ("sign", "verify"), values
            )

        size = len(honest["signature"])
        changes = [
            ("signature", 0),
            ("signature", size // 2),
            ("signature", -1),
            *[(MESSAGE, -1)] * (not dialect.is_opaque),
        ]
        forgeries = [(name, *flipped(name, honest[name], place)) for name, place in changes]
        for name, text, changed in (*forgeries, ("signature", "a signature of zeros", bytes(size))):
            yield Variation("forgeries", text, ("verify",), {**honest, name: changed}, accepted=False)


planner = SignaturePlanner
