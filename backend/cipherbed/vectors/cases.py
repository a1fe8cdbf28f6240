"""What the readers give besides plain cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import ClassVar, Self

from cipherbed.catalog.cases import Case, Hex
from cipherbed.errors import InputError

MAX_CASES = 50_000
MAX_MESSAGE_BYTES = 1 << 20


@dataclass(frozen=True)
class Unusable:
    """A case that is well formed, but not of a sort that can be run."""

    reason: str


ODD_BITS = Unusable("its message is not a whole number of bytes")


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


class MonteCarloCase(Case):
    """Its output comes after `ROUNDS` calls, each of which takes what the last ones gave."""

    ROUNDS: ClassVar[int] = 1000

    backward: bool = False
    """Then `output` is where the chain starts, and `input` where it ends."""
    output_range: tuple[int, int] | None = None
    """For an XOF: the least and the most bytes that a call takes."""
    first_length: int = 0

    @classmethod
    def of_xof(cls, start: bytes, output: bytes, output_range: tuple[int, int], is_first: bool) -> Self:
        """`start` is the seed or the last answer, whose end chooses the next length. Raises `InputError`."""
        least, most = output_range
        if not 2 <= least <= most <= MAX_MESSAGE_BYTES:
            raise InputError(f"its outputs cannot have {least} to {most} bytes.")
        length = most if is_first else least + int.from_bytes(start[-2:]) % (most - least + 1)
        return cls(
            input=start[:16].ljust(16, b"\0"), output=output, output_range=output_range, first_length=length
        )


@dataclass(frozen=True)
class Scope:
    """What a file says that some of its cases are for."""

    name: str | None = None
    """An algorithm's, in full."""
    heading: str = ""
    """Words that may name a mode, a hash or a curve."""
    digest_bytes: int | None = None


@dataclass(frozen=True)
class VectorFile:
    path: str
    cases: Sequence[Case | Unusable]
    algorithm: str | None = None
    """Only our JSON states it."""
    hints: list[str] = field(default_factory=list)
    """What its header calls the algorithm."""
    title: str = ""
    """Its name and its header, which may name a mode, a hash or a curve."""
    scopes: Sequence[Scope] = ()
    """One for each case, if any."""

    @cached_property
    def names(self) -> set[str | None]:
        return {scope.name for scope in self.scopes}

    @classmethod
    def of(cls, path: str, scoped: Iterable[tuple[Scope, Case | Unusable]], title: str = "") -> Self:
        """Raises `InputError`."""
        pairs = list(islice(scoped, MAX_CASES + 1))
        if len(pairs) > MAX_CASES:
            raise InputError(f"it has more than the limit of {MAX_CASES:,} cases.")
        scopes = [scope for scope, _ in pairs]
        return cls(path, [case for _, case in pairs], title=title, scopes=scopes)
