"""Build and start the emulated Cortex-M boards, whose C sources are in unicorn/."""

from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.emulators.compiling import compile_emulator, compile_inspector, source_files
from cipherbed_agent.emulators.twin import Twin
from cipherbed_agent.families.cortex_m.manifest import cortex_m_of
from cipherbed_agent.families.cortex_m.wiring import BUS_PIRATE

_SOURCES = Path(__file__).with_name("unicorn")
_CHIP = ("bus", "core", "decode", "decode_wide", "samd21", "stm32l4", "timing", "uart")
_NEEDS = "gcc and libunicorn-dev (Unicorn 2)"


def direct_command(board_type: BoardType, image: Path) -> list[str | Path]:
    """Runs an Intel HEX file with its UART on standard input and output."""
    sources = source_files(_SOURCES, ["direct", "board", *_CHIP], ["hex", "pipes"])
    return [
        compile_emulator("cortex-m-direct", sources, "unicorn", _NEEDS),
        cortex_m_of(board_type).chip,
        image,
    ]


def inspector() -> Path:
    sources = source_files(_SOURCES, ["inspect", "secrets", *_CHIP], ["hex"])
    return compile_inspector("cortex-m-inspect", sources, "unicorn", _NEEDS)


def start_twin(board_type: BoardType) -> Twin:
    sources = source_files(_SOURCES, ["twin", "board", "bus_pirate", "debug", *_CHIP], ["port"])
    program = compile_emulator("cortex-m-twin", sources, "unicorn", _NEEDS)
    return Twin([program, cortex_m_of(board_type).chip], BUS_PIRATE)
