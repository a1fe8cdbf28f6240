"""Cortex-M boards: real ones and their twins through OpenOCD, and an emulator that is loaded directly."""

from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import Board, BoardConfig
from cipherbed_agent.boards.driver import DetectedBoard, FamilyDriver
from cipherbed_agent.emulators.twin import Twin
from cipherbed_agent.families.cortex_m.boards import CortexMBoard, CortexMTwinBoard, DirectBoard
from cipherbed_agent.families.cortex_m.detect import detect_cortex_m
from cipherbed_agent.families.cortex_m.emulator import inspector, start_twin
from cipherbed_agent.families.cortex_m.manifest import cortex_m_of
from cipherbed_agent.families.cortex_m.wiring import BUS_PIRATE, find_programmer, programmers_of, trigger_code
from cipherbed_agent.lab.ports import Port

_PROGRAMMING = ("device", "data_device", "programmer")
_WIRING = (*_PROGRAMMING, "trigger_pin")


class CortexMDriver(FamilyDriver):
    def open(self, board_type: BoardType, config: BoardConfig) -> Board:
        trigger = trigger_code(board_type, config.trigger_pin)
        board: Board
        if config.device:
            config.refuse_all_but([*_WIRING, "may_erase"], f"a {config.type} on a device")
            data_device = config.data_device or config.device
            programmer = _programmer(
                board_type, config.programmer, has_two_ports=data_device != config.device
            )
            board = CortexMBoard(board_type, programmer, config.device, data_device)
            board.may_erase = config.may_erase
            board.wiring = BoardConfig(**config.model_dump(include={"type", *_PROGRAMMING}))
        else:
            config.refuse_all_but([*_WIRING, "direct"], f"an emulated {config.type}")
            _check_emulated(board_type, config.programmer)
            board = direct = DirectBoard(board_type, config.unsandboxed)
            if not config.direct:
                board = CortexMTwinBoard(direct)
        board.trigger = trigger
        return board

    def inspector_command(self, board_type: BoardType, image: Path, start: int) -> Sequence[str | Path]:
        return [inspector(), cortex_m_of(board_type).chip, str(start), image]

    def programmers(self, board_type: BoardType) -> list[str]:
        return programmers_of(board_type)

    def start_twin(self, board_type: BoardType, programmer: str | None) -> Twin:
        _check_emulated(board_type, programmer)
        return start_twin(board_type)

    def usb_programmers(self, board_type: BoardType) -> dict[str, str]:
        probe = cortex_m_of(board_type).probe
        return dict.fromkeys(probe.usb_ids, f"{board_type.name}: {probe.description}")

    def usb_ids(self, board_type: BoardType) -> set[str]:
        return set(cortex_m_of(board_type).probe.usb_ids)

    def detect(self, board_types: Sequence[BoardType], ports: Sequence[Port]) -> DetectedBoard | None:
        return detect_cortex_m(board_types, ports)


def _programmer(board_type: BoardType, name: str | None, has_two_ports: bool) -> str:
    found = find_programmer(board_type, name, BUS_PIRATE if has_two_ports else programmers_of(board_type)[0])
    if found == BUS_PIRATE and not has_two_ports:
        raise ValueError(f"{found} only programs the board: give the board's serial port as the data device")
    if found != BUS_PIRATE and has_two_ports:
        raise ValueError(f"{found} has one port for both programming and data: give no data device")
    return found


def _check_emulated(board_type: BoardType, name: str | None) -> None:
    if (found := find_programmer(board_type, name, BUS_PIRATE)) != BUS_PIRATE:
        raise ValueError(
            f"the programmer {found} needs a device; an emulated {board_type.slug} has a {BUS_PIRATE}"
        )


DRIVER = CortexMDriver()
