"""The three ways to run an AVR image."""

import shlex
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.backup import Backup, checksum
from cipherbed_agent.boards.base import Diagnosis, LabFault
from cipherbed_agent.boards.emulated import EmulatedChip
from cipherbed_agent.boards.flashed import Result
from cipherbed_agent.boards.serial import REAL_SLOWDOWN, SerialBoard
from cipherbed_agent.boards.twin import TwinBoard
from cipherbed_agent.consoles import Console, ConsoleClosed
from cipherbed_agent.consoles.serial import SerialConsole
from cipherbed_agent.contract import Image
from cipherbed_agent.families.avr.emulator import AvrTwin, direct_command
from cipherbed_agent.families.avr.manifest import Programmer, avr_of
from cipherbed_agent.families.avr.wiring import avrdude_for, on_usb
from cipherbed_agent.flashers import Flasher, FlashFailed, NoAnswer
from cipherbed_agent.flashers.avrdude import Avrdude

_FUSES = ("lfuse", "hfuse", "efuse")
_READ_LOCK_BITS = 0x03
"""LB1 and LB2. With both programmed, a programmer reads rubbish instead of the memories."""
_FLASH_TRIES = 3
_BOOTLOADER_SECONDS = 6.0
_BOOT_SECONDS = 0.1
_LEAVE_BOOTLOADER = b"Q "

# Far below what simavr does on a core of its own; the consoles' clocks leave out waiting for one.
_MIN_EMULATED_HZ = 16_000_000


def _emulated_slowdown(board_type: BoardType) -> float:
    return (board_type.clock_hz or _MIN_EMULATED_HZ) / _MIN_EMULATED_HZ


def _bytes_of(intel_hex: bytes) -> bytes:
    """Those of its data records, one after another."""
    return bytes.fromhex("".join(line[9:-2] for line in intel_hex.decode().split() if line[7:9] == "00"))


class DirectBoard(EmulatedChip):
    """The quick way: no bootloader, no avrdude and no serial port."""

    def __init__(self, board_type: BoardType, unsandboxed: bool = False) -> None:
        super().__init__(board_type, unsandboxed)
        self.slowdown = _emulated_slowdown(board_type)

    def emulator_command(self, image: Path) -> Sequence[str | Path]:
        return direct_command(self.type, image)


class AvrBoard(SerialBoard):
    """Flashed by avrdude."""

    def __init__(
        self, board_type: BoardType, programmers: Mapping[str, Programmer], device: str, data_device: str
    ) -> None:
        self._programmers = programmers
        self.programmer = next(iter(programmers.values()))
        # Absolute, or avrdude would take "net:..." for something other than a file.
        device, data_device = (
            port if on_usb(port) and port != data_device else str(Path(port).absolute())
            for port in (device, data_device)
        )
        super().__init__(board_type, device, data_device)

    @property
    def ports(self) -> list[str]:
        return [port for port in super().ports if not on_usb(port)]

    @property
    def avrdude(self) -> Avrdude:
        """For the programmer that is being tried, or else the last that worked."""
        return avrdude_for(self.type, self.programmer, self.device, self.flasher_log, self.cancelled)

    def load(self, image: Image) -> Console:
        writes = self.flasher_log.writes
        try:
            return super().load(image)
        except LabFault as fault:
            trap = self.programmer.hangs_on
            if not (trap and self.flasher_log.writes > writes and trap.encode() in _bytes_of(image.data)):
                raise
            raise LabFault(
                f"{fault}. The image holds `{trap}`, on which the board's bootloader of 2011 hangs; "
                "burn a newer bootloader, or use an ISP programmer"
            ) from fault

    def restart(self) -> Console | None:
        self.unload()
        if not self.programmer.is_bootloader:
            self.avrdude.reset()
        return self._connect()

    def silence_advice(self) -> str | None:
        return self.programmer.silence_advice

    def with_flasher(self, action: Callable[[Flasher], Result]) -> Result:
        """With each programmer that the board may have. The last to work goes first."""
        last = self.programmer
        candidates = sorted(self._programmers.values(), key=lambda candidate: candidate != last)
        failures: list[FlashFailed] = []
        for programmer in (candidates * _FLASH_TRIES)[: _FLASH_TRIES + len(candidates) - 1]:
            self.programmer = programmer
            try:
                return action(self.avrdude)
            except FlashFailed as failure:
                self.programmer = last
                failures.append(failure)
                self._examine_ports()
        telling = [failure for failure in failures if not isinstance(failure, NoAnswer)]
        if telling:
            raise telling[-1]
        tried = " or ".join(
            f"{name} at {known.baud} baud" if known.baud else name
            for name, known in self._programmers.items()
        )
        advice = f". {last.no_sync_advice}" if last.no_sync_advice else ""
        raise LabFault(
            f"{failures[-1]} as {tried}, in {len(failures)} tries; check the port, the board type and the "
            f"programmer ({', '.join(avr_of(self.type).programmers)}){advice}"
        )

    def read_backup(self, flasher: Flasher) -> Backup:
        programmer = self.programmer
        names = ["flash"] if programmer.is_bootloader else ["lock", "flash", "eeprom", *_FUSES]
        memories = flasher.read(names)
        if memories.get("lock") and not memories["lock"][0] & _READ_LOCK_BITS:
            raise LabFault(f"the chip on {self.device} is locked against reading")
        # The line has no checksum of its own.
        if memories != flasher.read(names):
            raise FlashFailed(f"two readings of {self.device} differ; check its cable and its power")
        flash, eeprom = memories["flash"][: self._room(programmer)].rstrip(b"\xff"), memories.get("eeprom")
        return Backup(
            format=1,
            cpu=self.type.cpu,
            flash=flash,
            eeprom=eeprom,
            fuses={name: memories[name][0] for name in _FUSES if memories.get(name)},
            checksum=checksum(flash, eeprom),
            board=self.wiring,
        )

    def memories_to_restore(self, backup: Backup) -> dict[str, bytes]:
        if self.programmer.is_bootloader and backup.eeprom is not None:
            raise ValueError("the backup holds a whole chip, which a bootloader cannot write")
        if self.programmer.is_bootloader and not backup.flash:
            raise ValueError("the backup is of a blank board, and a bootloader cannot erase one")
        return {"flash": backup.flash, "eeprom": backup.eeprom or b""}

    def diagnose(self) -> Iterator[Diagnosis]:
        self.with_flasher(lambda flasher: flasher.reset())
        yield Diagnosis("ok", f"an {self.type.cpu} answers avrdude ({self.programmer.description})")
        if advice := self.silence_advice():
            yield Diagnosis("note", advice)
        rules = avr_of(self.type).fuse_rules
        if self.programmer.is_bootloader or not rules:
            return
        fuses = self.with_flasher(lambda flasher: flasher.read(sorted({rule.fuse for rule in rules})))
        values = {name: data[0] if data else 0xFF for name, data in fuses.items()}
        broken = [rule for rule in rules if values[rule.fuse] & rule.mask in rule.wrong]
        right = dict(values)
        for rule in broken:
            right[rule.fuse] = right[rule.fuse] & ~rule.mask | rule.right
        for rule in broken:
            command = shlex.join([*self.avrdude.command(), "-U", f"{rule.fuse}:w:{right[rule.fuse]:#04x}:m"])
            found = f"{rule.fuse} is {values[rule.fuse]:#04x}: {rule.problem}"
            yield Diagnosis("problem", f"{found}. No job writes a fuse; to correct it, run: {command}")
        if not broken:
            yield Diagnosis("ok", "fuses: " + ", ".join(f"{name} {v:#04x}" for name, v in values.items()))

    def _room(self, programmer: Programmer) -> int | None:
        """A bootloader reads itself too, but can't write itself."""
        if programmer.bootloader:
            return programmer.bootloader.address
        return self.type.flash_bytes if programmer.is_bootloader else None

    def _connect(self) -> SerialConsole:
        programmer, baud = self.programmer, avr_of(self.type).baud
        delay = _BOOTLOADER_SECONDS if programmer.is_bootloader else _BOOT_SECONDS
        console = self._open_console(baud, delay)
        if programmer.is_bootloader:
            console.pulse_dtr()
        if programmer.bootloader and programmer.bootloader.leaves_when_asked and programmer.baud == baud:
            # This saves the second that it would wait. If the words are lost, it leaves all the same.
            time.sleep(_BOOT_SECONDS)
            try:
                console.write(_LEAVE_BOOTLOADER)
            except ConsoleClosed as error:
                raise LabFault(str(error)) from error
        return console


class AvrTwinBoard(TwinBoard, AvrBoard):
    def __init__(self, direct: DirectBoard, name: str, programmer: Programmer, pace: float | None) -> None:
        start = partial(AvrTwin, direct.type, name, pace)
        twin = start()
        super().__init__(direct.type, {name: programmer}, twin.device, twin.data_device)
        self.attach(twin, start, direct)
        self.slowdown = max(direct.slowdown, REAL_SLOWDOWN / pace if pace else 0)
        self.real_time = pace is not None
