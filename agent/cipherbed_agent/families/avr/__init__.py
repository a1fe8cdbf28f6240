"""AVR boards: real ones and their twins through avrdude, and an emulator that is loaded directly."""

from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import Board, BoardConfig
from cipherbed_agent.boards.driver import DetectedBoard, FamilyDriver
from cipherbed_agent.emulators.twin import Twin
from cipherbed_agent.families.avr.boards import AvrBoard, AvrTwinBoard, DirectBoard
from cipherbed_agent.families.avr.detect import detect_avr
from cipherbed_agent.families.avr.emulator import AvrTwin, inspector
from cipherbed_agent.families.avr.manifest import avr_of
from cipherbed_agent.families.avr.wiring import find_programmer, programmers_for_device, trigger_code
from cipherbed_agent.lab.ports import Port

_PROGRAMMING = ("device", "data_device", "programmer", "programmer_baud", "bit_clock")
_WIRING = ("device", "data_device", "programmer", "trigger_pin")
_USB_PROGRAMMERS = {
    "16c0:05dc": "USBasp",
    "1781:0c9f": "USBtinyISP",
    "03eb:2104": "AVRISP mkII",
    "03eb:2107": "AVR Dragon",
    "03eb:2110": "JTAGICE3",
    "03eb:2140": "JTAGICE3",
    "03eb:2141": "Atmel-ICE",
}


class AvrDriver(FamilyDriver):
    def open(self, board_type: BoardType, config: BoardConfig) -> Board:
        trigger = trigger_code(board_type, config.trigger_pin)
        board: Board
        if config.device:
            config.refuse_all_but([*_WIRING, *_PROGRAMMING, "may_erase"], f"a {config.type} on a device")
            programmers = programmers_for_device(board_type, config)
            board = AvrBoard(board_type, programmers, config.device, config.data_device or config.device)
            board.may_erase = config.may_erase
            board.wiring = BoardConfig(**config.model_dump(include={"type", *_PROGRAMMING}))
        else:
            config.refuse_all_but(
                [*_WIRING, "direct" if config.direct else "pace"], f"an emulated {config.type}"
            )
            name, programmer = find_programmer(board_type, config.programmer)
            board = direct = DirectBoard(board_type, config.unsandboxed)
            if not config.direct:
                board = AvrTwinBoard(direct, name, programmer, config.pace)
        board.trigger = trigger
        return board

    def inspector_command(self, board_type: BoardType, image: Path, start: int) -> Sequence[str | Path]:
        return [inspector(), board_type.cpu, str(start), image]

    def programmers(self, board_type: BoardType) -> list[str]:
        return list(avr_of(board_type).programmers)

    def start_twin(self, board_type: BoardType, programmer: str | None) -> Twin:
        return AvrTwin(board_type, find_programmer(board_type, programmer)[0])

    def usb_programmers(self, board_type: BoardType) -> dict[str, str]:
        return _USB_PROGRAMMERS

    def usb_ids(self, board_type: BoardType) -> set[str]:
        return {usb_id for one in avr_of(board_type).programmers.values() for usb_id in one.usb_ids}

    def detect(self, board_types: Sequence[BoardType], ports: Sequence[Port]) -> DetectedBoard | None:
        return detect_avr(board_types, ports)


DRIVER = AvrDriver()
