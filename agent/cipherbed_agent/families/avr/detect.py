"""Find AVR boards by asking each port, in each programmer's protocol, for its chip's signature."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.boards.driver import DetectedBoard
from cipherbed_agent.families.avr.manifest import Programmer, avr_of
from cipherbed_agent.families.avr.wiring import avrdude_for
from cipherbed_agent.flashers import FlashFailed
from cipherbed_agent.lab.ports import Port
from cipherbed_agent.link import Cancelled

# A board that is there answers within a second or two; avrdude itself would wait for up to a minute.
_TIMEOUT_SECONDS = 4.0


@dataclass(frozen=True)
class _Wiring:
    board_type: BoardType
    name: str
    programmer: Programmer

    @property
    def question(self) -> tuple[str, str, int | None]:
        """Wirings that share it can't be told apart by avrdude."""
        return avr_of(self.board_type).part, self.programmer.protocol, self.programmer.baud


def detect_avr(board_types: Sequence[BoardType], ports: Sequence[Port]) -> DetectedBoard | None:
    port = ports[0]
    fitting = [
        _Wiring(board_type, name, programmer)
        for board_type in board_types
        for name, programmer in avr_of(board_type).programmers.items()
        if programmer.ports == min(len(ports), 2)
    ]
    fitting.sort(key=lambda wiring: port.usb_id not in wiring.programmer.usb_ids)
    problem = None
    for question in dict.fromkeys(wiring.question for wiring in fitting):
        alike = [wiring for wiring in fitting if wiring.question == question]
        try:
            _ask(alike[0], port)
        except (FlashFailed, Cancelled):
            continue
        except LabFault as fault:
            problem = fault
            continue
        return _found(ports, [w for w in alike if port.usb_id in w.programmer.usb_ids] or alike)
    if problem:
        raise problem
    return None


def _ask(wiring: _Wiring, port: Port) -> None:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    avrdude_for(
        wiring.board_type, wiring.programmer, port.device, cancelled=lambda: time.monotonic() > deadline
    ).reset()


def _found(ports: Sequence[Port], alike: Sequence[_Wiring]) -> DetectedBoard:
    wiring, *others = alike
    settings = {"type": wiring.board_type.slug, "device": ports[0].device}
    if wiring.programmer.ports == 2:
        settings["data_device"] = ports[1].device
    names = ", ".join(other.board_type.slug for other in others)
    return DetectedBoard(settings | {"programmer": wiring.name}, names and f"It may also be: {names}.")
