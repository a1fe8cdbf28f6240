"""Find the boards on this computer's serial ports, by asking each family's driver."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.boards.driver import driver_of
from cipherbed_agent.consoles import ConsoleClosed
from cipherbed_agent.consoles.serial import check_port
from cipherbed_agent.family import families
from cipherbed_agent.lab.file import as_toml
from cipherbed_agent.lab.ports import Port, holders


@dataclass(frozen=True)
class Finding:
    port: Port
    settings: dict[str, str] | None
    """None if no board was found."""
    remark: str = ""


def detect(ports: Sequence[Port], asked_for: bool) -> list[Finding]:
    """Asking resets a board and writes nothing. Unless `asked_for`, only known adapters are asked."""
    groups: dict[str, list[Port]] = {}
    for port in ports:
        groups.setdefault(port.usb_device or port.device, []).append(port)
    with ThreadPoolExecutor(max_workers=16) as pool:
        return list(pool.map(lambda group: _examine(group, asked_for), groups.values()))


def draft(findings: Sequence[Finding]) -> str:
    """Tables for the lab's file, with comments on what was not certain."""
    numbers: Counter[str] = Counter()
    parts = []
    for finding in findings:
        remark = " ".join(finding.remark.split())
        if not finding.settings:
            parts.append(f"# Left out: {remark}\n")
            continue
        slug = finding.settings["type"]
        numbers[slug] += 1
        comment = f"# {remark}\n" if remark else ""
        parts.append(f"[boards.{slug}-{numbers[slug]}]\n{comment}{as_toml(finding.settings)}")
    return "\n".join(parts)


def usb_ids() -> list[str]:
    """Of all the adapters that board types name."""
    return sorted({one for board in board_types().values() for one in driver_of(board.family).usb_ids(board)})


def _examine(group: Sequence[Port], asked_for: bool) -> Finding:
    port = group[0]
    if not asked_for and port.usb_id not in usb_ids():
        return Finding(
            port, None, f"{port.device} ({port.usb_id}) is not a known adapter; name it with --port"
        )
    try:
        check_port(port.device)
    except ConsoleClosed as error:
        return Finding(port, None, str(error))
    if busy := holders(port.device):
        return Finding(port, None, f"{port.device} is held by {', '.join(busy)}")

    flashers = " or ".join(dict.fromkeys(filter(None, (family.flasher for family in families().values()))))
    problem = f"nothing on {port.device} answered {flashers}"
    owners = [
        one.family for one in board_types().values() if port.usb_id in driver_of(one.family).usb_ids(one)
    ]
    for family in (one for one in families().values() if one in owners or not owners):
        own = [board for board in board_types().values() if board.family is family]
        try:
            if found := driver_of(family).detect(own, group):
                return Finding(port, found.settings, found.remark)
        except LabFault as fault:
            problem = str(fault)
    return Finding(port, None, problem)
