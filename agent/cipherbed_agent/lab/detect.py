"""Find AVR boards by asking each port, in each programmer's protocol, for its chip's signature."""

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from cipherbed_agent.board_types import Avr, Programmer, board_types
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.consoles import ConsoleClosed
from cipherbed_agent.consoles.serial import check_port
from cipherbed_agent.flashers.avrdude import Avrdude, FlashFailed
from cipherbed_agent.lab.file import as_toml
from cipherbed_agent.lab.ports import Port, holders
from cipherbed_agent.link import Cancelled

# A board that is there answers within a second or two; avrdude itself would wait for up to a minute.
_TIMEOUT_SECONDS = 4.0


@dataclass(frozen=True)
class _Wiring:
    slug: str
    name: str
    avr: Avr
    programmer: Programmer

    @property
    def question(self) -> tuple[str, str, int | None]:
        """Wirings that share it can't be told apart by avrdude."""
        return self.avr.part, self.programmer.protocol, self.programmer.baud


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
    return sorted({usb_id for wiring in _wirings() for usb_id in wiring.programmer.usb_ids})


def _wirings() -> list[_Wiring]:
    return [
        _Wiring(slug, name, board.avr, programmer)
        for slug, board in board_types().items()
        if board.avr
        for name, programmer in board.avr.programmers.items()
    ]


def _examine(group: Sequence[Port], asked_for: bool) -> Finding:
    port = group[0]
    if not asked_for and port.usb_id not in usb_ids():
        return Finding(port, None, f"{port.device} ({port.usb_id}) is no known adapter; name it with --port")
    try:
        check_port(port.device)
    except ConsoleClosed as error:
        return Finding(port, None, str(error))
    if busy := holders(port.device):
        return Finding(port, None, f"{port.device} is held by {', '.join(busy)}")

    fitting = [wiring for wiring in _wirings() if wiring.programmer.ports == min(len(group), 2)]
    fitting.sort(key=lambda wiring: port.usb_id not in wiring.programmer.usb_ids)
    problem = f"nothing on {port.device} answered avrdude"
    for question in dict.fromkeys(wiring.question for wiring in fitting):
        alike = [wiring for wiring in fitting if wiring.question == question]
        try:
            _ask(alike[0], port)
        except (FlashFailed, Cancelled):
            continue
        except LabFault as fault:
            problem = str(fault)
            continue
        return _found(group, [w for w in alike if port.usb_id in w.programmer.usb_ids] or alike)
    return Finding(port, None, problem)


def _ask(wiring: _Wiring, port: Port) -> None:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    Avrdude(wiring.avr, lambda: time.monotonic() > deadline).reset(wiring.programmer, port.device)


def _found(group: Sequence[Port], alike: Sequence[_Wiring]) -> Finding:
    wiring, *others = alike
    settings = {"type": wiring.slug, "device": group[0].device}
    if wiring.programmer.ports == 2:
        settings["data_device"] = group[1].device
    remark = f"It could as well be: {', '.join(other.slug for other in others)}." if others else ""
    return Finding(group[0], settings | {"programmer": wiring.name}, remark)
