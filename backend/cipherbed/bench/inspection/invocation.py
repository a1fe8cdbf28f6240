"""One call of an entry, with all that it reads, may write and should give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

SecretName = Literal["key", "nonce", "plaintext", "message", "operand", "received tag"]
"""The last is no secret. It is followed to find where it meets the computed tag."""


class Secret(NamedTuple):
    name: SecretName
    buffer: str
    offset: int
    length: int


class Output(NamedTuple):
    name: str
    """For a reason, such as `ciphertext`."""
    buffer: str
    offset: int
    length: int
    expected: bytes | None
    position: int = 0
    """Of its first byte, if it is a part of something longer."""


class Part(NamedTuple):
    buffer: str
    offset: int
    size: int


@dataclass(frozen=True)
class Invocation:
    entry: str
    cycle_limit: int
    arguments: Sequence[int] = ()
    inputs: Mapping[str, bytes] = field(default_factory=dict)
    """What is put at the start of each buffer first."""
    writes: Mapping[str, int] = field(default_factory=dict)
    """How many bytes of each buffer it may write, besides its context."""
    outputs: Sequence[Output] = ()
    secrets: Sequence[Secret] = ()
    accepted: bool | None = None
    """Whether its status should be 0, if it has one."""
    context: int = 0
    """Which of two it is given."""
    parts: Mapping[str, Part] = field(default_factory=dict)
    """Parts of buffers that the other fields name as if they were buffers."""

    def located(self, buffers: Mapping[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
        """The address and size of each part and each buffer."""
        parts = {name: (buffers[one.buffer][0] + one.offset, one.size) for name, one in self.parts.items()}
        return {**parts, **buffers}
