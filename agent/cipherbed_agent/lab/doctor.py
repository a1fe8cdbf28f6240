"""Say in plain words what would keep a lab from working. Boards are reset, and nothing is written to them."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cipherbed_agent.boards.avr import SerialBoard
from cipherbed_agent.boards.base import Board, BoardConfig, LabFault
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.lab.file import BadLab, Lab
from cipherbed_agent.lab.ports import BY_PATH, holders
from cipherbed_agent.lab.server import check_server
from cipherbed_agent.worker.client import Unreachable


@dataclass(frozen=True)
class Diagnosis:
    level: Literal["ok", "note", "problem"]
    text: str


def examine_file(path: Path) -> Iterator[Diagnosis]:
    if path.stat().st_mode & 0o077:
        yield Diagnosis("note", f"other users can read its token: chmod 600 {shlex.quote(str(path))}")


def examine_server(lab: Lab) -> Iterator[Diagnosis]:
    try:
        check_server(lab)
    except (BadLab, Unreachable) as error:
        yield Diagnosis("problem", str(error))
    else:
        yield Diagnosis("ok", f"{lab.url} accepts the lab's token")


def examine_board(config: BoardConfig) -> Iterator[Diagnosis]:
    for port in dict.fromkeys(filter(None, (config.device, config.data_device))):
        if port.startswith(("/dev/ttyUSB", "/dev/ttyACM")):
            yield Diagnosis(
                "note", f"{port} may name another board after a restart; use its name in {BY_PATH}"
            )
        if busy := holders(port):
            yield Diagnosis("problem", f"{port} is held by {', '.join(busy)}; end that program")
            return
    try:
        with open_board(config) as board:
            if config.device and isinstance(board, SerialBoard):
                yield from _examine_chip(board)
            else:
                yield Diagnosis("ok", f"{board.processor()[0]}, giving {board.basis} figures")
            yield from _examine_uploads(board, config)
    except (LabFault, ValueError) as error:
        yield Diagnosis("problem", str(error))


def _examine_uploads(board: Board, config: BoardConfig) -> Iterator[Diagnosis]:
    wanted = config.uploads if config.uploads is not None else not config.device
    if wanted and (refusal := board.upload_refusal()):
        yield Diagnosis("problem" if config.uploads else "note", f"it will take no uploads: {refusal}")


def _examine_chip(board: SerialBoard) -> Iterator[Diagnosis]:
    assert board.type.avr
    avrdude, rules = board.avrdude, board.type.avr.fuse_rules
    board.with_programmer(lambda programmer: avrdude.reset(programmer, board.device))
    programmer = board.programmer
    yield Diagnosis("ok", f"an {board.type.cpu} answers avrdude ({programmer.description})")
    if programmer.is_bootloader or not rules:
        return
    names = sorted({rule.fuse for rule in rules})
    fuses = board.with_programmer(lambda programmer: avrdude.read(programmer, board.device, names))
    values = {name: data[0] if data else 0xFF for name, data in fuses.items()}
    broken = [rule for rule in rules if values[rule.fuse] & rule.mask in rule.wrong]
    mended = dict(values)
    for rule in broken:
        mended[rule.fuse] = mended[rule.fuse] & ~rule.mask | rule.right
    for rule in broken:
        mend = [*avrdude.command(programmer, board.device), "-U", f"{rule.fuse}:w:{mended[rule.fuse]:#04x}:m"]
        found = f"{rule.fuse} is {values[rule.fuse]:#04x}: {rule.problem}"
        yield Diagnosis("problem", f"{found}. No job writes a fuse; to mend it, run: {shlex.join(mend)}")
    if not broken:
        yield Diagnosis("ok", "fuses: " + ", ".join(f"{name} {value:#04x}" for name, value in values.items()))
