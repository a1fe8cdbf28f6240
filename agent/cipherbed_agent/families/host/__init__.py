"""The machine that this program runs on."""

import contextlib
import platform
from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import Board, BoardConfig
from cipherbed_agent.boards.driver import FamilyDriver
from cipherbed_agent.boards.linux import cpu_model
from cipherbed_agent.boards.process import ProcessBoard


class HostBoard(ProcessBoard):
    def command(self, image: Path) -> Sequence[str | Path]:
        return [image]

    def processor(self) -> tuple[str, int | None]:
        with contextlib.suppress(OSError):
            if model := cpu_model(Path("/proc/cpuinfo").read_text(errors="replace")):
                return model, None
        return platform.machine(), None


class HostDriver(FamilyDriver):
    def open(self, board_type: BoardType, config: BoardConfig) -> Board:
        config.refuse_all_but(["direct"], "the host")
        return HostBoard(board_type, config.unsandboxed)

    def inspector_command(self, board_type: BoardType, image: Path, start: int) -> Sequence[str | Path]:
        return [image]


DRIVER = HostDriver()
