"""What the readers give besides plain cases."""

from dataclasses import dataclass, field

from cipherbed.catalog.cases import Case, Hex


@dataclass(frozen=True)
class Unusable:
    """A case that is well formed, but not of a sort that can be run."""

    reason: str


class KeystreamCase(Case):
    """eSTREAM's sort: some parts of what encrypting `zeros` gives."""

    parts: dict[int, Hex]
    """By their offsets."""
    folded: Hex | None = None
    """The XOR of the whole stream's pieces of this length."""

    def _check_fields(self) -> None:
        """Its parts stand for an output."""


class ShortCase(Case):
    """From C arrays, which may leave out their last zeros, as `= {0}` does."""

    def padded(self, key_bytes: int, block_bytes: int) -> Case:
        return Case(
            key=self.key.ljust(key_bytes, b"\0"),
            input=(self.input or b"").ljust(block_bytes, b"\0"),
            output=(self.output or b"").ljust(block_bytes, b"\0"),
        )


@dataclass(frozen=True)
class VectorFile:
    path: str
    cases: list[Case | Unusable]
    algorithm: str | None = None
    """Only our JSON states it."""
    hints: list[str] = field(default_factory=list)
    """What its header calls the algorithm."""
