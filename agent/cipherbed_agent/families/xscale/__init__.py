"""The PXA255: a real Linux board, or its image on libunicorn under the XScale cycle model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import Board, BoardConfig
from cipherbed_agent.boards.driver import FamilyDriver
from cipherbed_agent.boards.emulated import EmulatedBoard
from cipherbed_agent.boards.linux import open_linux
from cipherbed_agent.emulators.compiling import compile_emulator, compile_inspector, source_files

_NEEDS = "gcc and libunicorn-dev (Unicorn 2)"


def _sources(*own: str) -> list[Path]:
    parts = (*own, "alignment", "fault", "image", "linux", "model", "timing")
    return source_files(Path(__file__).with_name("unicorn"), parts)


def emulator() -> Path:
    """The program that runs the image named by its first argument, on its standard input and output."""
    return compile_emulator("xscale", _sources("main"), "unicorn", _NEEDS)


class EmulatedXscaleBoard(EmulatedBoard):
    # Code made only of stores is the slowest to emulate (docs/pxa255.md); this leaves it twice its time.
    slowdown = 100.0
    # libunicorn reserves a gigabyte of address space for translated code.
    limits = replace(EmulatedBoard.limits, memory_bytes=2 << 30)

    def emulator_command(self, image: Path) -> Sequence[str | Path]:
        return [emulator(), image]


class XscaleDriver(FamilyDriver):
    def open(self, board_type: BoardType, config: BoardConfig) -> Board:
        if config.device:
            return open_linux(board_type, config)
        config.refuse_all_but(["direct"], f"an emulated {config.type}")
        return EmulatedXscaleBoard(board_type, config.unsandboxed)

    def inspector_command(self, board_type: BoardType, image: Path, start: int) -> Sequence[str | Path]:
        program = compile_inspector("xscale-inspect", _sources("inspect", "secrets"), "unicorn", _NEEDS)
        return [program, str(start), image]


DRIVER = XscaleDriver()
