"""Build and start the emulated AVR boards, whose C sources are in simavr/."""

from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.emulators.compiling import (
    compile_emulator,
    compile_inspector,
    compile_once,
    source_files,
)
from cipherbed_agent.emulators.twin import Twin
from cipherbed_agent.families.avr.manifest import Bootloader, Programmer, avr_of
from cipherbed_agent.families.avr.wiring import avrdude_for

_SOURCES = Path(__file__).with_name("simavr")
_CHIP = ("chip", "decode", "events", "faults", "skips", "uart")
_BOOTLOADERS = Path("/usr/share/arduino/hardware/arduino/avr/bootloaders")
_NEEDS = "gcc and libsimavr-dev"


def direct_command(board_type: BoardType, image: Path) -> list[str | Path]:
    """Runs an Intel HEX file with its UART on standard input and output."""
    return [_program(["direct"], "pipes"), board_type.cpu, str(board_type.clock_hz), image]


def inspector() -> Path:
    sources = source_files(_SOURCES, ["inspect", "secrets", "paths", *_CHIP], ["hex"])
    return compile_inspector("avr-inspect", sources, "simavr", _NEEDS)


class AvrTwin(Twin):
    def __init__(self, board_type: BoardType, name: str, pace: float | None = None) -> None:
        """With `pace`, its cycles pass at that many times the board type's clock, and otherwise flat out."""
        programmer = avr_of(board_type).programmers[name]
        wiring: list[str | Path]
        if bootloader := programmer.bootloader:
            wiring = ["bootloader", _prepare(bootloader, board_type, programmer), str(bootloader.address)]
        elif programmer.protocol == "mib510":
            wiring = ["mib510", str(programmer.ports)]
        else:
            raise LabFault(f"the programmer {programmer.protocol} has no emulated twin; it needs a device")
        chip = [board_type.cpu, str(board_type.clock_hz), str(pace or 0)]
        super().__init__([_program(["twin", "mib510"], "port"), *chip, *wiring], name)
        self.flasher = avrdude_for(board_type, programmer, self.device)


def _program(own: list[str], shared: str) -> Path:
    sources = source_files(_SOURCES, [*own, *_CHIP], [shared, "hex"])
    return compile_emulator(f"avr-{own[0]}", sources, "simavr", _NEEDS)


def _prepare(bootloader: Bootloader, board_type: BoardType, programmer: Programmer) -> Path:
    """The bootloader as Intel HEX.

    Optiboot is compiled, since Debian's ready-made file runs past the end of flash. It fits its 512 bytes
    only without the code that flashes the LED.
    """
    path = _BOOTLOADERS / bootloader.file
    if not path.is_file():
        raise LabFault(f"an emulated {board_type.name} needs the package arduino-core-avr: {path} is missing")
    if path.suffix == ".hex":
        return path
    compiler = [
        "avr-gcc",
        f"-mmcu={board_type.cpu}",
        *("-Os", "-fno-inline-small-functions", "-fno-split-wide-types", "-nostartfiles", "-nostdlib"),
        *(f"-DF_CPU={board_type.clock_hz}L", f"-DBAUD_RATE={programmer.baud}", "-DLED_START_FLASHES=0"),
        f"-Wl,--relax,--gc-sections,--section-start=.text={bootloader.address:#x}",
        f"-Wl,--section-start=.version={bootloader.address + 510:#x}",
        str(path),
    ]
    needs = "gcc-avr, binutils-avr and avr-libc"
    elf = compile_once("optiboot-elf", compiler, [path], needs)
    # objcopy takes its output last, with no -o before it.
    convert = ["sh", "-c", 'avr-objcopy -O ihex -j .text -j .version "$0" "$2"', str(elf)]
    return compile_once("optiboot-hex", convert, [elf], needs)
