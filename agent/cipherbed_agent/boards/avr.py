"""AVR boards: real ones and their twins through one driver, and an emulator that is loaded directly."""

import contextlib
import hashlib
import logging
import os
import shlex
import signal
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from cipherbed_agent.board_types import BoardType, Programmer
from cipherbed_agent.boards.avr_wiring import avr_of, on_usb, programmers_for_device, trigger_code
from cipherbed_agent.boards.avr_wiring import find_programmer as find_programmer
from cipherbed_agent.boards.backup import Backup, checksum, keep
from cipherbed_agent.boards.base import Board, BoardConfig, LabFault
from cipherbed_agent.boards.process import ProcessBoard
from cipherbed_agent.consoles import Console, ConsoleClosed
from cipherbed_agent.consoles.serial import SerialConsole, check_port, is_pseudo_terminal
from cipherbed_agent.contract import Basis, Image
from cipherbed_agent.emulators.avr import Twin, direct_command
from cipherbed_agent.flashers.avrdude import Avrdude, FlashFailed, NoAnswer, WrongChip
from cipherbed_agent.paths import cache_dir

Result = TypeVar("Result")

_log = logging.getLogger(__name__)

_FUSES = ("lfuse", "hfuse", "efuse")
_READ_LOCK_BITS = 0x03
"""LB1 and LB2. With both programmed, a programmer reads rubbish instead of the memories."""
_HEAD_RECORDS = 48
"""Of Intel HEX: 768 bytes, which reach well past the vector table."""
_PROGRAMMING = ("device", "data_device", "programmer", "programmer_baud", "bit_clock")
_WIRING = ("device", "data_device", "programmer", "trigger_pin")
_FLASH_TRIES = 3
_BOOTLOADER_SECONDS = 6.0
_BOOT_SECONDS = 0.1
_LEAVE_BOOTLOADER = b"Q "
_END_OF_HEX = b":00000001FF"

# Far below what simavr does on a core of its own; the consoles' clocks leave out waiting for one.
_MIN_EMULATED_HZ = 16_000_000
_REAL_SLOWDOWN = 1.05
# Behind somebody else's pseudo-terminal we can't see whether the emulator is getting a core.
_FOREIGN_SLOWDOWN = 4.0


def open_avr(board_type: BoardType, config: BoardConfig) -> Board:
    trigger = trigger_code(board_type, config.trigger_pin)
    board: Board
    if config.device:
        config.refuse_all_but([*_WIRING, *_PROGRAMMING, "may_erase"], f"a {config.type} on a device")
        programmers = programmers_for_device(board_type, config)
        board = SerialBoard(board_type, programmers, config.device, config.data_device or config.device)
        board.may_erase = config.may_erase
        board.wiring = BoardConfig(**config.model_dump(include={"type", *_PROGRAMMING}))
    elif config.data_device:
        raise ValueError("a data device needs a device to go with it: the port that programs the board")
    else:
        config.refuse_all_but([*_WIRING, "direct" if config.direct else "pace"], f"an emulated {config.type}")
        name, programmer = find_programmer(board_type, config.programmer)
        board = direct = DirectBoard(board_type, config.unsandboxed)
        if not config.direct:
            board = TwinBoard(direct, name, programmer, config.pace)
    board.trigger = trigger
    return board


def _emulated_slowdown(board_type: BoardType) -> float:
    return (board_type.clock_hz or _MIN_EMULATED_HZ) / _MIN_EMULATED_HZ


def _note_file(device: str) -> Path:
    return cache_dir("flashed") / hashlib.sha256(os.fsencode(device)).hexdigest()[:32]


def _last_flashed(device: str) -> bytes:
    """The image that was last written through this port, or nothing if that is not known."""
    try:
        note = _note_file(device).read_bytes()
    except OSError:
        return b""
    return note if note.rstrip().endswith(_END_OF_HEX) else b""


def _head(image: bytes) -> bytes:
    return b"\n".join([*image.splitlines()[:-1][:_HEAD_RECORDS], _END_OF_HEX, b""])


class DirectBoard(ProcessBoard):
    """The quick way: no bootloader, no avrdude and no serial port."""

    def __init__(self, board_type: BoardType, unsandboxed: bool = False) -> None:
        super().__init__(board_type, unsandboxed)
        self.slowdown = _emulated_slowdown(board_type)

    def command(self, image: Path) -> Sequence[str | Path]:
        return [*direct_command(self.type, image), *self.profile_arguments()]

    def restart(self) -> Console | None:
        if self.console:
            self.console.send_signal(signal.SIGUSR1)
        return self.console


class SerialBoard(Board):
    """Flashed by avrdude, and spoken to through pyserial. Its ports are open only while it has an image."""

    may_erase = False
    """Whether to write to it without saving what it holds."""
    wiring: BoardConfig | None = None

    def __init__(
        self, board_type: BoardType, programmers: Mapping[str, Programmer], device: str, data_device: str
    ) -> None:
        self.type = board_type
        self._programmers = programmers
        self.programmer = next(iter(programmers.values()))
        # Absolute, or avrdude would take "net:..." for something other than a file.
        self.device, self.data_device = (
            port if on_usb(port) and port != data_device else str(Path(port).absolute())
            for port in (device, data_device)
        )
        self.avrdude = Avrdude(avr_of(board_type), lambda: self.cancelled())
        self._console: SerialConsole | None = None
        self._flashed = b""
        self.basis = self._examine_ports()
        self.real_time = self.basis is Basis.MEASURED
        self.slowdown = _REAL_SLOWDOWN if self.real_time else _FOREIGN_SLOWDOWN

    @property
    def ports(self) -> list[str]:
        return [port for port in dict.fromkeys((self.device, self.data_device)) if not on_usb(port)]

    def check(self) -> None:
        if (basis := self._examine_ports()) is not self.basis:
            raise LabFault(f"{self.device} gave {self.basis} figures, and would now give {basis} ones")

    def load(self, image: Image) -> Console:
        self.unload()
        self.avrdude.log = ""
        self.check()
        self.with_programmer(lambda programmer: self._install(programmer, image))
        return self._connect()

    def restart(self) -> Console | None:
        self.unload()
        if not self.programmer.is_bootloader:
            self.avrdude.reset(self.programmer, self.device)
        return self._connect()

    def unload(self) -> None:
        if self._console:
            self._console.close()
        self._console = None

    def log(self) -> str:
        return self.avrdude.log

    def with_programmer(self, action: Callable[[Programmer], Result]) -> Result:
        """Try it a few times, with each programmer that the board may have. The last to work goes first."""
        candidates = sorted(self._programmers.values(), key=lambda candidate: candidate != self.programmer)
        failures: list[FlashFailed] = []
        for programmer in (candidates * _FLASH_TRIES)[: _FLASH_TRIES + len(candidates) - 1]:
            try:
                result = action(programmer)
            except FlashFailed as failure:
                failures.append(failure)
                self._examine_ports()
            else:
                self.programmer = programmer
                return result
        telling = [failure for failure in failures if not isinstance(failure, NoAnswer)]
        if telling:
            raise telling[-1]
        tried = " or ".join(
            f"{name} at {known.baud} baud" if known.baud else name
            for name, known in self._programmers.items()
        )
        raise LabFault(
            f"{failures[-1]} as {tried}, in {len(failures)} tries; check the port, the board type and the "
            f"programmer ({', '.join(avr_of(self.type).programmers)})"
        )

    def read_backup(self, programmer: Programmer) -> Backup:
        names = ["flash"] if programmer.is_bootloader else ["lock", "flash", "eeprom", *_FUSES]
        memories = self.avrdude.read(programmer, self.device, names)
        if memories.get("lock") and not memories["lock"][0] & _READ_LOCK_BITS:
            raise LabFault(f"the chip on {self.device} is locked against reading")
        # The line has no checksum of its own.
        if memories != self.avrdude.read(programmer, self.device, names):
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

    def protect(self, programmer: Programmer) -> None:
        """Save what the board holds, unless that is our own last image. Call it before every write.

        Between any two runs, somebody may have plugged in another board or flashed their application.
        """
        last = _last_flashed(self.device) or self._flashed
        if self.may_erase or (last and self.avrdude.holds(programmer, self.device, _head(last))):
            return
        try:
            backup = self.read_backup(programmer)
            if backup.is_blank:
                return
            path = keep(backup, self.device)
        except (NoAnswer, WrongChip):
            raise
        except (LabFault, OSError) as error:
            kind = FlashFailed if isinstance(error, FlashFailed) else LabFault
            raise kind(
                f"nothing was written to the board, because what it holds could not be saved: {error}. "
                "If it may be erased, set may_erase = true for it in the lab's file, or pass --may-erase"
            ) from error
        port = (self.wiring and self.wiring.device) or self.device
        command = shlex.join(["cipherbed", "agent", "restore", port, str(path)])
        _log.warning(
            "Saved the board's %s before writing to it. To restore them: %s", backup.summary, command
        )

    def note_flashed(self, image: bytes) -> None:
        """A cache that is full or read-only costs one more flashing or backup, and no run."""
        self._flashed = image
        with contextlib.suppress(OSError):
            _note_file(self.device).write_bytes(image)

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

    def _install(self, programmer: Programmer, image: Image) -> None:
        """What was written last is only a hint. The proof is the flash as the programmer reads it back.

        An image could report any build that it liked, so its own word is not taken.
        """
        last = _last_flashed(self.device) or self._flashed
        if last == image.data and self.avrdude.holds(programmer, self.device, image.data):
            return
        self.protect(programmer)
        # Noted first: a board that is left with half of this image holds nothing worth saving.
        self.note_flashed(image.data)
        try:
            self.avrdude.flash(programmer, self.device, image.data)
        except LabFault:
            if self.avrdude.writes == self.flashes:
                self.note_flashed(last)
            raise
        finally:
            self.flashes = self.avrdude.writes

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
    pseudo-terminals could reach all the others too.
    """

    may_erase = True

    def __init__(self, direct: DirectBoard, name: str, programmer: Programmer, pace: float | None) -> None:
        self._direct, self._pace, self._diverted = direct, pace, False
        self.twin = Twin(direct.type, programmer, pace)
        super().__init__(direct.type, {name: programmer}, self.twin.device, self.twin.data_device)
        self.slowdown = max(direct.slowdown, _REAL_SLOWDOWN / pace if pace else 0)
        self.real_time = pace is not None
        self.note_flashed(b"")

    def upload_refusal(self) -> str | None:
        self._direct.uploads = self.uploads
        return self._direct.upload_refusal()

    def load(self, image: Image) -> Console:
        self.unload()
        self._diverted = image.uploaded
        if self._diverted:
            return self._direct.load(image)
        if not self.twin.running:
            self.twin.close()
            self.twin = Twin(self.type, self.programmer, self._pace)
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

    def close(self) -> None:
        super().close()
        self.twin.close()

    def _clock(self) -> float:
        return self.twin.process.clock()
