"""What the agent needs of a CPU family, and how it finds that."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import Board, BoardConfig
from cipherbed_agent.emulators.twin import Twin
from cipherbed_agent.family import Family
from cipherbed_agent.lab.ports import Port


@dataclass(frozen=True)
class DetectedBoard:
    settings: dict[str, str]
    """Its table in a lab's file."""
    remark: str = ""


class FamilyDriver(ABC):
    """Each method raises `ValueError` for settings that make no sense, and `LabFault` if a tool fails."""

    @abstractmethod
    def open(self, board_type: BoardType, config: BoardConfig) -> Board: ...

    @abstractmethod
    def inspector_command(self, board_type: BoardType, image: Path, start: int) -> Sequence[str | Path]:
        """What inspects the image in this file, from the address `start` on. Two more paths will follow."""

    def programmers(self, board_type: BoardType) -> list[str]:
        """The ways to flash it, the default first. A board type with none has no twin."""
        return []

    def start_twin(self, board_type: BoardType, programmer: str | None) -> Twin:
        raise ValueError(f"{board_type.slug} has no serial port to emulate")

    def usb_programmers(self, board_type: BoardType) -> dict[str, str]:
        """Those that its flasher reaches through USB and not a serial port: their names by VENDOR:PRODUCT."""
        return {}

    def usb_ids(self, board_type: BoardType) -> set[str]:
        """Of its usual adapters, as VENDOR:PRODUCT."""
        return set()

    def detect(self, board_types: Sequence[BoardType], ports: Sequence[Port]) -> DetectedBoard | None:
        """Which of these types is on the ports of one adapter. It may reset the board, but writes nothing."""
        return None


def driver_of(family: Family) -> FamilyDriver:
    driver: FamilyDriver = import_module(
        f"cipherbed_agent.families.{family.folder.name.replace('-', '_')}"
    ).DRIVER
    return driver
