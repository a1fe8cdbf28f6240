"""This computer's serial ports."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

from serial.tools.list_ports import comports

BY_PATH = Path("/dev/serial/by-path")


@dataclass(frozen=True)
class Port:
    device: str
    usb_id: str | None = None
    """Vendor and product, as 0403:6010."""
    usb_device: str | None = None
    """The same for all ports of one adapter."""
    serial_number: str | None = None


def usb_ports() -> list[Port]:
    """Named by the socket that they are plugged into, in the order of their interfaces."""
    names = {str(link.resolve()): str(link) for link in sorted(BY_PATH.glob("*"), reverse=True)}
    return [
        Port(
            names.get(port.device, port.device),
            f"{port.vid:04x}:{port.pid:04x}",
            (port.location or port.device).partition(":")[0],
            port.serial_number,
        )
        for port in sorted(comports(), key=lambda port: port.location or "")
        if port.vid is not None and port.pid is not None
    ]


def describe_port(device: str) -> Port:
    same = (port for port in usb_ports() if os.path.realpath(port.device) == os.path.realpath(device))
    return next(same, Port(str(Path(device).absolute())))


def holders(device: str) -> list[str]:
    """The other programs that have it open. Only root sees those of other users."""
    target, found = os.path.realpath(device), []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if int(process.name) != os.getpid() and any(
                _leads_to(link, target) for link in process.glob("fd/*")
            ):
                found.append(
                    f"{(process / 'comm').read_text(errors='replace').strip()} (process {process.name})"
                )
    return found


def _leads_to(link: Path, target: str) -> bool:
    try:
        return str(link.readlink()) == target
    except OSError:
        return False
