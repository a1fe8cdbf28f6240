"""A flasher puts an image on a board, with the tool that its users would."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cipherbed_agent.boards.base import LabFault


class FlashFailed(LabFault):
    """Another try may go better."""


class NoAnswer(FlashFailed):
    """Nothing spoke this programmer's protocol at its speed."""


class WrongChip(LabFault):
    """The chip's signature is not that of the board type."""


class Mismatch(FlashFailed):
    """A memory did not read back as it should."""


@dataclass
class FlasherLog:
    """Shared by all the flashers of one board."""

    text: str = ""
    writes: int = 0
    """How many runs of the tool got as far as writing flash."""


class Flasher(ABC):
    """For one board. Each method is one run of the tool, restarts the chip, and raises `LabFault`.

    None writes a fuse or an option byte.
    """

    @abstractmethod
    def flash(self, image: bytes) -> None:
        """Write and verify an image in Intel HEX."""

    @abstractmethod
    def holds(self, image: bytes) -> bool:
        """Whether flash holds this image already."""

    @abstractmethod
    def read(self, memories: Sequence[str]) -> dict[str, bytes]:
        """By the tool's names for them."""

    @abstractmethod
    def write(self, memories: Mapping[str, bytes]) -> None:
        """Write and verify what `read` gave."""

    @abstractmethod
    def reset(self) -> None:
        """Check which chip it is. RAM is kept."""
