"""A flasher puts an image on a board, with the tool that its users would."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.processes import with_parent_death_signal
from cipherbed_agent.tools import run_tool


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


def run_flasher(
    command: Sequence[str], seconds: float, cancelled: Callable[[], bool], folder: Path | None = None
) -> tuple[int | None, str]:
    """As `run_tool`, without the blank lines. The program has its package's name."""
    program = command[0]
    if not shutil.which(program):
        raise LabFault(f"{program} could not be started; is the package {program} installed?")
    try:
        # Left behind by a killed agent, it would spin on a port that has gone, with nobody to end it.
        status, said = run_tool(with_parent_death_signal(command), seconds, cancelled, folder)
    except OSError as error:
        raise LabFault(f"{program} could not be started: {error}") from error
    return status, "".join(f"{line}\n" for line in said.decode(errors="replace").splitlines() if line)
