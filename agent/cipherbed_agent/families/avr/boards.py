"""The three ways to run an AVR image."""

import shlex
import signal
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.backup import Backup, checksum
from cipherbed_agent.boards.base import Diagnosis, LabFault
from cipherbed_agent.boards.emulated import EmulatedBoard
from cipherbed_agent.boards.flashed import FlashedBoard, Result
from cipherbed_agent.consoles import Console, ConsoleClosed
from cipherbed_agent.consoles.serial import SerialConsole, check_port, is_pseudo_terminal
from cipherbed_agent.contract import Basis, Function, Image, Observation
from cipherbed_agent.emulators.probe import FaultReport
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
_REAL_SLOWDOWN = 1.05
# Behind somebody else's pseudo-terminal we can't see whether the emulator is getting a core.
_FOREIGN_SLOWDOWN = 4.0


def _emulated_slowdown(board_type: BoardType) -> float:
    return (board_type.clock_hz or _MIN_EMULATED_HZ) / _MIN_EMULATED_HZ


def _bytes_of(intel_hex: bytes) -> bytes:
    """Those of its data records, one after another."""
    return bytes.fromhex("".join(line[9:-2] for line in intel_hex.decode().split() if line[7:9] == "00"))


class DirectBoard(EmulatedBoard):
    """The quick way: no bootloader, no avrdude and no serial port."""

    def __init__(self, board_type: BoardType, unsandboxed: bool = False) -> None:
        super().__init__(board_type, unsandboxed)
        self.slowdown = _emulated_slowdown(board_type)

    def emulator_command(self, image: Path) -> Sequence[str | Path]:
        return direct_command(self.type, image)

    def restart(self) -> Console | None:
        if self.console:
            self.console.send_signal(signal.SIGUSR1)
        return self.console


class SerialBoard(FlashedBoard):
    """Flashed by avrdude, and spoken to through pyserial. Its ports are open only while it has an image."""

    def __init__(
        self, board_type: BoardType, programmers: Mapping[str, Programmer], device: str, data_device: str
    ) -> None:
        self.type = board_type
        self._programmers = programmers
        self.programmer = next(iter(programmers.values()))
        # Absolute, or avrdude would take "net:..." for something other than a file.
        device, self.data_device = (
            port if on_usb(port) and port != data_device else str(Path(port).absolute())
            for port in (device, data_device)
        )
        super().__init__(device)
        self._console: SerialConsole | None = None
        self.basis = self._examine_ports()
        self.real_time = self.basis is Basis.MEASURED
        self.slowdown = _REAL_SLOWDOWN if self.real_time else _FOREIGN_SLOWDOWN

    @property
    def ports(self) -> list[str]:
        return [port for port in dict.fromkeys((self.device, self.data_device)) if not on_usb(port)]

    @property
    def avrdude(self) -> Avrdude:
        """For the programmer that is being tried, or else the last that worked."""
        return avrdude_for(self.type, self.programmer, self.device, self.flasher_log, self.cancelled)

    def check(self) -> None:
        if (basis := self._examine_ports()) is not self.basis:
            raise LabFault(f"{self.device} gave {self.basis} figures, and would now give {basis} ones")

    def load(self, image: Image) -> Console:
        self.unload()
        self.flasher_log.text = ""
        self.check()
        writes = self.flasher_log.writes
        try:
            self.with_flasher(lambda flasher: self.install(flasher, image))
        except LabFault as fault:
            trap = self.programmer.hangs_on
            if not (trap and self.flasher_log.writes > writes and trap.encode() in _bytes_of(image.data)):
                raise
            raise LabFault(
                f"{fault}. The image holds `{trap}`, on which the board's bootloader of 2011 hangs; "
                "burn a newer bootloader, or use an ISP programmer"
            ) from fault
        return self._connect()

    def restart(self) -> Console | None:
        self.unload()
        if not self.programmer.is_bootloader:
            self.avrdude.reset()
        return self._connect()

    def unload(self) -> None:
        if self._console:
            self._console.close()
        self._console = None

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

    def _clock(self) -> float:
        return time.monotonic()

    def _examine_ports(self) -> Basis:
        """A program is behind every pseudo-terminal, so none can vouch for real hardware."""
        try:
            for port in self.ports:
                check_port(port)
            return Basis.SIMULATED if any(map(is_pseudo_terminal, self.ports)) else Basis.MEASURED
        except (ConsoleClosed, OSError) as error:
            raise LabFault(str(error)) from error

    def _connect(self) -> SerialConsole:
        programmer, baud = self.programmer, avr_of(self.type).baud
        delay = _BOOTLOADER_SECONDS if programmer.is_bootloader else _BOOT_SECONDS
        try:
            self._console = SerialConsole(self.data_device, baud, delay, self._clock)
            if programmer.is_bootloader:
                self._console.pulse_dtr()
            if programmer.bootloader and programmer.bootloader.leaves_when_asked and programmer.baud == baud:
                # This saves the second that it would wait. If the words are lost, it leaves all the same.
                time.sleep(_BOOT_SECONDS)
                self._console.write(_LEAVE_BOOTLOADER)
        except ConsoleClosed as error:
            raise LabFault(str(error)) from error
        return self._console


class TwinBoard(SerialBoard):
    """An emulated board of our own. Like a real one, it keeps flash and RAM from one image to the next.

    Uploads go to `direct` instead, which gives the same figures: a sandbox that could reach the twin's
    pseudo-terminals could reach all the others too. So do runs with a profile, which a twin cannot make.
    """

    may_erase = True

    def __init__(self, direct: DirectBoard, name: str, programmer: Programmer, pace: float | None) -> None:
        self._direct, self._pace, self._profiled, self._diverted = direct, pace, False, False
        self.twin = AvrTwin(direct.type, name, pace)
        super().__init__(direct.type, {name: programmer}, self.twin.device, self.twin.data_device)
        self.slowdown = max(direct.slowdown, _REAL_SLOWDOWN / pace if pace else 0)
        self.real_time = pace is not None
        self.note_flashed(b"")

    def upload_refusal(self) -> str | None:
        self._direct.uploads = self.uploads
        return self._direct.upload_refusal()

    def load(self, image: Image) -> Console:
        self.unload()
        self._diverted = image.uploaded or self._profiled
        if self._diverted:
            return self._direct.load(image)
        if not self.twin.running:
            self.twin.close()
            self.twin = AvrTwin(self.type, self.twin.programmer, self._pace)
            self.device, self.data_device = self.twin.device, self.twin.data_device
            self.note_flashed(b"")
        self.twin.process.clear_log()
        return super().load(image)

    def restart(self) -> Console | None:
        return self._direct.restart() if self._diverted else super().restart()

    def unload(self) -> None:
        self._direct.unload()
        super().unload()

    def log(self) -> str:
        return self._direct.log() if self._diverted else super().log() + self.twin.process.log()

    def set_profiled(self, functions: Sequence[Function]) -> None:
        self._profiled = bool(functions)
        self._direct.set_profiled(functions)

    def take_profile(self) -> Observation:
        return self._direct.take_profile()

    def detail(self) -> FaultReport | None:
        channel = self._direct.channel if self._diverted else self.twin.process.channel
        return next(reversed(channel.faults()), None)

    def silence_advice(self) -> None:
        """A twin has no switches."""

    def diagnose(self) -> Iterator[Diagnosis]:
        return self._direct.diagnose()

    def close(self) -> None:
        super().close()
        self._direct.close()
        self.twin.close()

    def _clock(self) -> float:
        return self.twin.process.clock()
