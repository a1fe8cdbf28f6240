"""A trial takes one message through a symmetric algorithm, in one direction."""

import struct
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

Direction = Literal["forward", "backward"]

LONG_BYTES = 1024
"""A longer known answer is left to `verify`, and a longer message gets fewer samples by default."""

# Ten times what the slowest cipher of the library needs on an AVR.
_CALL_CYCLES = 20_000_000
_BYTE_CYCLES = 250_000


@dataclass(frozen=True)
class GeneratedMessage:
    """A message that the board makes from a seed, so that no length is limited by its RAM or its link."""

    seed: int
    length: int

    def __len__(self) -> int:
        return self.length

    def unfold(self, chunk: int) -> tuple[bytes, int]:
        """The bytes that `Fill` gives chunk by chunk, and its state before a last, shorter chunk."""
        state = tail_state = self.seed
        parts = []
        for start in range(0, self.length, chunk):
            size, tail_state, words = min(chunk, self.length - start), state, []
            for _ in range((size + 3) // 4):
                state ^= state << 13 & 0xFFFFFFFF
                state ^= state >> 17
                state ^= state << 5 & 0xFFFFFFFF
                words.append(state)
            parts.append(struct.pack(f"<{len(words)}I", *words)[:size])
        return b"".join(parts), tail_state


@dataclass(frozen=True)
class BufferedMessage:
    """A message of one chunk that is in the board's buffer already."""

    length: int

    def __len__(self) -> int:
        return self.length


Message = bytes | GeneratedMessage | BufferedMessage


@dataclass(frozen=True)
class Trial:
    direction: Direction
    key: bytes
    iv: bytes
    message: Message
    aad: bytes = b""
    tag: bytes | None = None
    """The one to verify, going backward."""
    tag_bytes: int | None = None
    """The size of the tag going forward, if not the usual: standards cut some short, and an XOF has any."""
    tag_cuts: tuple[int, ...] = ()
    """Where the inspector begins a new call for the output of an XOF."""
    empty_call: bool = False
    """Measure a call with no bytes. The message follows unmeasured, to show that the setup was right."""


@dataclass(frozen=True)
class Answer:
    output: bytes | None = None
    sha256: bytes | None = None
    tag: bytes | None = None
    accepted: bool = True


@dataclass
class Trace:
    """Where a trial's observations are."""

    calls: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    reads: list[int] = field(default_factory=list)
    checksums: list[tuple[int, slice]] = field(default_factory=list)
    tags: list[int] = field(default_factory=list)
    length: int | None = None


def cycle_limit(length: int = 0) -> int:
    return _CALL_CYCLES + _BYTE_CYCLES * length


def forged_tag(tag: bytes, place: int) -> bytes:
    """Another bit is off for each place: a comparison that skips a byte or a bit lets one through."""
    forged = bytearray(tag)
    forged[place] ^= 1 << place % 8
    return bytes(forged)
