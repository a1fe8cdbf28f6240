"""The three ways to run a Cortex-M image."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.backup import Backup, checksum
from cipherbed_agent.boards.base import Diagnosis
from cipherbed_agent.boards.emulated import EmulatedChip
from cipherbed_agent.boards.flashed import Result
from cipherbed_agent.boards.serial import SerialBoard
from cipherbed_agent.boards.twin import TwinBoard
from cipherbed_agent.consoles import Console
from cipherbed_agent.consoles.serial import SerialConsole
from cipherbed_agent.families.cortex_m.emulator import direct_command, start_twin
from cipherbed_agent.families.cortex_m.manifest import cortex_m_of
from cipherbed_agent.families.cortex_m.wiring import openocd_for
from cipherbed_agent.flashers import Flasher, FlashFailed
from cipherbed_agent.flashers.openocd import OpenOcd
from cipherbed_agent.lab.ports import describe_port

_FLASH_TRIES = 3
_BOOT_SECONDS = 0.1
_MIN_EMULATED_HZ = 2_000_000
"""Far below the speed of code that does nothing but store, which is the slowest to emulate."""


class DirectBoard(EmulatedChip):
    """The quick way: no OpenOCD and no serial port."""

    # libunicorn reserves a gigabyte of address space for translated code.
    limits = replace(EmulatedChip.limits, memory_bytes=2 << 30)

    def __init__(self, board_type: BoardType, unsandboxed: bool = False) -> None:
        super().__init__(board_type, unsandboxed)
        self.slowdown = (board_type.clock_hz or 0) / _MIN_EMULATED_HZ

    def emulator_command(self, image: Path) -> Sequence[str | Path]:
        return direct_command(self.type, image)


class CortexMBoard(SerialBoard):
    """Flashed by OpenOCD."""

    def __init__(self, board_type: BoardType, programmer: str, device: str, data_device: str) -> None:
        super().__init__(board_type, str(Path(device).absolute()), str(Path(data_device).absolute()))
        self._programmer = programmer
        if not self.real_time:
            self.slowdown = 2 * (board_type.clock_hz or 0) / _MIN_EMULATED_HZ

    @property
    def openocd(self) -> OpenOcd:
        return openocd_for(
            self.type, self._programmer, describe_port(self.device), self.flasher_log, self.cancelled
        )

    def restart(self) -> Console | None:
        self.unload()
        self.openocd.restart_image()
        return self._connect()

    def with_flasher(self, action: Callable[[Flasher], Result]) -> Result:
        for _ in range(_FLASH_TRIES - 1):
            try:
                return action(self.openocd)
            except FlashFailed:
                self._examine_ports()
        return action(self.openocd)

    def read_backup(self, flasher: Flasher) -> Backup:
        flash = flasher.read(["flash"])["flash"]
        return Backup(
            format=1,
            cpu=self.type.cpu,
            flash=flash,
            eeprom=None,
            fuses={},
            checksum=checksum(flash, None),
            board=self.wiring,
        )

    def memories_to_restore(self, backup: Backup) -> dict[str, bytes]:
        return {"flash": backup.flash}

    def diagnose(self) -> Iterator[Diagnosis]:
        self.with_flasher(lambda flasher: flasher.reset())
        yield Diagnosis("ok", f"an {cortex_m_of(self.type).part} answers OpenOCD ({self._programmer})")

    def _connect(self) -> SerialConsole:
        return self._open_console(cortex_m_of(self.type).baud, _BOOT_SECONDS)


class CortexMTwinBoard(TwinBoard, CortexMBoard):
    def __init__(self, direct: DirectBoard) -> None:
        start = partial(start_twin, direct.type)
        twin = start()
        super().__init__(direct.type, twin.programmer, twin.device, twin.data_device)
        self.attach(twin, start, direct)
