"""The PXA255: a real Linux board, or its image on libunicorn under the XScale cycle model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import Board, BoardConfig
from cipherbed_agent.boards.driver import FamilyDriver
from cipherbed_agent.boards.emulated import EmulatedBoard
from cipherbed_agent.boards.linux import open_linux
from cipherbed_agent.emulators.compiling import compile_emulator


def emulator() -> Path:
    """The program that runs the image named by its first argument, on its standard input and output."""
    sources = sorted(Path(__file__).with_name("unicorn").glob("*.c"))
    return compile_emulator("xscale", sources, "unicorn", needs="gcc and libunicorn-dev (Unicorn 2)")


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


DRIVER = XscaleDriver()
