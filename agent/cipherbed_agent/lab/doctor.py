"""Say in plain words what would keep a lab from working. Boards are reset, and nothing is written to them."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from cipherbed_agent.boards.base import Board, BoardConfig, Diagnosis, LabFault
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.lab.file import BadLab, Lab
from cipherbed_agent.lab.ports import BY_PATH, holders
from cipherbed_agent.lab.server import check_server
from cipherbed_agent.worker.client import Unreachable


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
            yield from board.diagnose()
            yield from _examine_uploads(board, config)
    except (LabFault, ValueError) as error:
        yield Diagnosis("problem", str(error))


def _examine_uploads(board: Board, config: BoardConfig) -> Iterator[Diagnosis]:
    wanted = config.uploads if config.uploads is not None else not config.device
    if wanted and (refusal := board.upload_refusal()):
        yield Diagnosis("problem" if config.uploads else "note", f"it will take no uploads: {refusal}")
