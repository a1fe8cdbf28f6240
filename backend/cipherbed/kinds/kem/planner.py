"""`keygen`, `encapsulate` to the public key, and `decapsulate`."""

from collections.abc import Iterator

from cipherbed.bench.byte_strings.calls import Prototype, Values, flipped
from cipherbed.bench.byte_strings.dialect import Dialect
from cipherbed.bench.byte_strings.planner import ByteStringPlanner, Variation

_CHANGED_PLACES = (0, -1)


class KemPlanner(ByteStringPlanner):
    prototypes = (
        Prototype("keygen", ("public_key", "seed", "secret_key"), outputs=("public_key", "secret_key")),
        Prototype(
            "encapsulate", ("ciphertext", "public_key", "coins", "shared"), outputs=("ciphertext", "shared")
        ),
        Prototype("decapsulate", ("shared", "ciphertext", "secret_key"), outputs=("shared",)),
    )
    random_inputs = ("seed", "coins")

    def variations(self, honest: Values, dialect: Dialect) -> Iterator[Variation]:
        """A changed ciphertext gets the secret of implicit rejection, wherever the change is."""
        for place in _CHANGED_PLACES:
            text, ciphertext = flipped("ciphertext", honest["ciphertext"], place)
            values = {"secret_key": honest["secret_key"], "ciphertext": ciphertext}
            yield Variation("forgeries", text, ("decapsulate",), values, unlike={"shared": honest["shared"]})


planner = KemPlanner
