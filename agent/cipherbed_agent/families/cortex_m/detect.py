"""Find Cortex-M boards by asking OpenOCD for the chip's identity."""

import time
from collections.abc import Sequence

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.driver import DetectedBoard
from cipherbed_agent.families.cortex_m.manifest import cortex_m_of
from cipherbed_agent.families.cortex_m.wiring import BUS_PIRATE, openocd_for
from cipherbed_agent.flashers import FlashFailed, WrongChip
from cipherbed_agent.lab.ports import Port
from cipherbed_agent.link import Cancelled

_PROBE_SECONDS = 10.0
# One that is there answers within a second. OpenOCD itself would wait for ten.
_BUS_PIRATE_SECONDS = 3.0


def detect_cortex_m(board_types: Sequence[BoardType], ports: Sequence[Port]) -> DetectedBoard | None:
    port = ports[0]
    for board_type in board_types:
        if port.usb_id in (probe := cortex_m_of(board_type).probe).usb_ids:
            found = _answers(board_type, probe.name, port, _PROBE_SECONDS)
            return DetectedBoard({"type": board_type.slug, "device": port.device}) if found else None

    for board_type in board_types:
        try:
            if not _answers(board_type, BUS_PIRATE, port, _BUS_PIRATE_SECONDS):
                return None
        except WrongChip:
            continue
        settings = {"type": board_type.slug, "device": port.device, "programmer": BUS_PIRATE}
        if len(ports) > 1:
            return DetectedBoard(settings | {"data_device": ports[1].device})
        return DetectedBoard(settings, "Add the board's serial port, as data_device.")
    return None


def _answers(board_type: BoardType, programmer: str, port: Port, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    try:
        openocd_for(board_type, programmer, port, cancelled=lambda: time.monotonic() > deadline).reset()
    except (FlashFailed, Cancelled):
        if programmer != BUS_PIRATE and time.monotonic() < deadline:
            raise
        return False
    return True
