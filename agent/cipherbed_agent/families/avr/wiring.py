"""What a configuration means for an AVR board type: its programmers and its trigger pin.

Everything here raises `ValueError` for one that makes no sense.
"""

import re
from collections.abc import Callable

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.families.avr.manifest import Programmer, avr_of
from cipherbed_agent.flashers import FlasherLog
from cipherbed_agent.flashers.avrdude import Avrdude, known_programmers


def trigger_code(board_type: BoardType, pin: str | None) -> int:
    """As the platform's measure.c reads it: the port, counted from 1, above the bit."""
    if pin is None:
        return 0
    avr, name = avr_of(board_type), pin.strip().upper()
    if not re.fullmatch(r"P[A-G][0-7]", name) or name[1] not in avr.ports or name in avr.reserved_pins:
        raise ValueError(
            f"{pin!r} cannot be the trigger pin of a {board_type.slug}; give the chip's name for a pin of "
            f"port {', '.join(avr.ports)}, such as PB5, but not {', '.join(avr.reserved_pins)}"
        )
    return (ord(name[1]) - ord("A") + 1) << 3 | int(name[2])


def find_programmer(board_type: BoardType, name: str | None) -> tuple[str, Programmer]:
    """The board type's default, where none is named."""
    programmers = avr_of(board_type).programmers
    key = name.strip().lower() if name else next(iter(programmers))
    if key not in programmers:
        raise ValueError(
            f"unknown programmer {name!r} for {board_type.slug}; its programmers are {', '.join(programmers)}"
        )
    return key, programmers[key]


def programmers_for_device(board_type: BoardType, config: BoardConfig) -> dict[str, Programmer]:
    """Those to try, by name, at the configured speeds."""
    name, own = (config.programmer or "").strip().lower(), avr_of(board_type).programmers
    if not name or name in own:
        found = _own_programmers(board_type, config)
    elif name not in known_programmers():
        raise ValueError(
            f"unknown programmer {config.programmer!r} for {board_type.slug}; its programmers are "
            f"{', '.join(own)}, and those that `avrdude -c '?'` lists"
        )
    elif on_usb(config.device or "") and not config.data_device:
        raise ValueError(f"{name} only programs the board: give the board's serial port as the data device")
    else:
        found = {name: Programmer(description=name, protocol=name, baud=None)}
    speeds = {"baud": config.programmer_baud, "bit_clock": config.bit_clock}
    given = {setting: value for setting, value in speeds.items() if value}
    return {name: programmer.model_copy(update=given) for name, programmer in found.items()}


def on_usb(device: str) -> bool:
    """avrdude's name for a programmer that has no serial port."""
    return device.partition(":")[0] == "usb"


def _own_programmers(board_type: BoardType, config: BoardConfig) -> dict[str, Programmer]:
    """Those that could be on these ports: a Nano doesn't say which bootloader it has."""
    named = find_programmer(board_type, config.programmer)
    known = dict([named]) if config.programmer else avr_of(board_type).programmers
    ports = 2 if config.data_device and config.data_device != config.device else 1
    if fitting := {name: programmer for name, programmer in known.items() if programmer.ports == ports}:
        return fitting
    if ports == 1:
        raise ValueError(f"{named[0]} has two ports: give the second as the data device")
    raise ValueError(f"{named[0]} has one port for both programming and data: give no data device")


def avrdude_for(
    board_type: BoardType,
    programmer: Programmer,
    device: str,
    log: FlasherLog | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Avrdude:
    return Avrdude(
        part=avr_of(board_type).part,
        protocol=programmer.protocol,
        device=device,
        baud=programmer.baud,
        bit_clock=programmer.bit_clock,
        is_bootloader=programmer.is_bootloader,
        log=log or FlasherLog(),
        cancelled=cancelled,
    )
