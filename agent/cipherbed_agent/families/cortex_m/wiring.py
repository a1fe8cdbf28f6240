"""What a configuration means for a Cortex-M board type: its adapter and its trigger pin."""

import re
from collections.abc import Callable

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.families.cortex_m.manifest import cortex_m_of
from cipherbed_agent.flashers import FlasherLog
from cipherbed_agent.flashers.openocd import Chip, OpenOcd, bus_pirate, usb_adapter
from cipherbed_agent.lab.ports import Port

BUS_PIRATE = "buspirate"
"""The programmer of the emulated boards. A real one works too, wired to a board's SWD pins."""


def trigger_code(board_type: BoardType, pin: str | None) -> int:
    """As the platform's measure.c reads it: counted from 1 through all ports. Raises `ValueError`."""
    if pin is None:
        return 0
    chip, found = cortex_m_of(board_type), re.fullmatch(r"P([A-Z])([0-9]{1,2})", pin.strip().upper())
    port, number = (found[1], int(found[2])) if found else ("?", 0)
    if port not in chip.ports or number >= chip.pins_per_port or f"P{port}{number}" in chip.reserved_pins:
        raise ValueError(
            f"{pin!r} cannot be the trigger pin of a {board_type.slug}; give the chip's name for a pin of "
            f"port {', '.join(chip.ports)}, such as PB7, but not {', '.join(chip.reserved_pins)}"
        )
    return 1 + (ord(port) - ord("A")) * chip.pins_per_port + number


def programmers_of(board_type: BoardType) -> list[str]:
    return [cortex_m_of(board_type).probe.name, BUS_PIRATE]


def find_programmer(board_type: BoardType, name: str | None, default: str) -> str:
    """Raises `ValueError`."""
    key, known = (name or default).strip().lower(), programmers_of(board_type)
    if key not in known:
        raise ValueError(
            f"unknown programmer {name!r} for {board_type.slug}; its programmers are {', '.join(known)}"
        )
    return key


def openocd_for(
    board_type: BoardType,
    programmer: str,
    port: Port,
    log: FlasherLog | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> OpenOcd:
    """A probe is chosen by its port's serial number, so that no other board on this computer is touched."""
    settings = cortex_m_of(board_type)
    probe, identity = settings.probe, settings.identity
    if programmer == BUS_PIRATE:
        adapter = bus_pirate(port.device)
    elif port.usb_id in probe.usb_ids and port.serial_number:
        adapter = usb_adapter(probe.driver, probe.usb_ids, port.serial_number)
    else:
        raise LabFault(
            f"{port.device} is not the serial port of {probe.description} ({' or '.join(probe.usb_ids)})"
        )
    chip = Chip(
        name=settings.part,
        target=settings.target,
        identity=(identity.address, identity.mask, identity.value),
        start=settings.image_start,
        end=settings.image_start + (board_type.flash_bytes or 0),
        bootloader_flag=settings.bootloader_flag,
    )
    return OpenOcd(chip, adapter, port.device, log or FlasherLog(), cancelled)
