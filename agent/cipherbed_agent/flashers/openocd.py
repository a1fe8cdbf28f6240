"""Flash a Cortex-M with OpenOCD 0.12 or later.

It erases and writes only between `Chip.start` and `Chip.end`. It never erases the whole chip and never
unlocks it, so a bootloader and the option bytes stay as they are.
"""

import re
import shlex
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.flashers import (
    Flasher,
    FlasherLog,
    FlashFailed,
    Mismatch,
    NoAnswer,
    WrongChip,
    run_flasher,
)
from cipherbed_agent.link import Cancelled

_BASE_SECONDS = 30
_MIN_BYTES_PER_SECOND = 300
"""A third of what a Bus Pirate manages."""

_NO_PORTS = ("gdb_port disabled", "tcl_port disabled", "telnet_port disabled")
_LEAVE_DEBUG_MODE = "mww 0xe000edf0 0xa05f0000"
"""Or a BKPT in an image would halt the core, where it should be reported as a fault."""
_DATA, _SEGMENT, _UPPER_ADDRESS = 0, 2, 4

_WRONG_CHIP = re.compile(r"^wrong chip (0x\w+)", re.MULTILINE)
_NO_ADAPTER = re.compile(
    r"unable to find a matching|open failed|could not open serial|buspirate (error|did)", re.IGNORECASE
)
_NO_CHIP = re.compile(r"error connecting DP|init mode failed|could not find MEM-AP", re.IGNORECASE)


@dataclass(frozen=True)
class Chip:
    name: str
    target: str
    """One of OpenOCD's files in target/."""
    identity: tuple[int, int, int]
    """An address, a mask, and the value that those bits have."""
    start: int
    end: int
    bootloader_flag: int | None = None
    """A word of RAM with which the bootloader notices two quick resets. It then starts no application."""


def usb_adapter(driver: str, usb_ids: Sequence[str], serial_number: str) -> list[str]:
    """OpenOCD's commands for one probe, among any others of its kind."""
    ids = " ".join(f"0x{half}" for usb_id in usb_ids for half in usb_id.split(":"))
    own = [f"st-link vid_pid {ids}", "transport select dapdirect_swd"]
    return [
        f"adapter driver {driver}",
        f"adapter serial {_tcl_word(serial_number)}",
        *(own if driver == "st-link" else ["transport select swd"]),
    ]


def bus_pirate(device: str) -> list[str]:
    """With a work area, OpenOCD would run its own code from RAM, which the emulated boards do not allow."""
    return [
        "adapter driver buspirate",
        f"buspirate port {_tcl_word(device)}",
        "transport select swd",
        "set WORKAREASIZE 0",
    ]


@dataclass(frozen=True)
class OpenOcd(Flasher):
    chip: Chip
    adapter: Sequence[str]
    device: str
    """For messages."""
    log: FlasherLog = field(default_factory=FlasherLog)
    cancelled: Callable[[], bool] = lambda: False

    def flash(self, image: bytes) -> None:
        self._run([self._write("erase"), self._verify], self._start_image, self._bytes_of(image))

    def holds(self, image: bytes) -> bool:
        try:
            self._run([self._verify], self._start_image, self._bytes_of(image))
        except Mismatch:
            return False
        return True

    def read(self, memories: Sequence[str]) -> dict[str, bytes]:
        """It knows only flash, which comes without the erased bytes at its end."""
        action = f"dump_image flash.bin {self.chip.start:#x} {self._room}"
        flash = self._run([action], self._boot, moved_bytes=self._room).rstrip(b"\xff")
        if flash:
            self._run([self._verify], self._boot, flash)
        return {"flash": flash}

    def write(self, memories: Mapping[str, bytes]) -> None:
        if len(flash := memories["flash"]) > self._room:
            raise LabFault(f"{len(flash):,} bytes do not fit the flash of the {self.chip.name}")
        actions = [f"flash erase_address {self.chip.start:#x} {self._room}"]
        self._run(
            [*actions, *([self._write(), self._verify] if flash else [])], self._boot, flash, self._room
        )

    def reset(self) -> None:
        self._run([], self._boot)

    def restart_image(self) -> None:
        self._run([], self._start_image)

    @property
    def _room(self) -> int:
        return self.chip.end - self.chip.start

    def _write(self, option: str = "") -> str:
        return f"echo {{writing flash}}; flash write_image {option} flash.bin {self.chip.start:#x} bin"

    @property
    def _verify(self) -> str:
        return f"verify_image_checksum flash.bin {self.chip.start:#x} bin"

    @property
    def _start_image(self) -> str:
        """Past the bootloader, so that the chip is as a reset leaves it, whichever bootloader it has."""
        vectors = f"lassign [read_memory {self.chip.start:#x} 32 2] stack entry"
        return f"reset halt; {vectors}; reg msp $stack; reg pc $entry; reg xPSR 0x01000000; resume"

    @property
    def _boot(self) -> str:
        flag = self.chip.bootloader_flag
        return f"mww {flag:#x} 0; reset run" if flag else "reset run"

    def _bytes_of(self, intel_hex: bytes) -> bytes:
        """From `Chip.start` on."""
        flash, base = bytearray(), 0
        try:
            for record in (bytes.fromhex(line[1:]) for line in intel_hex.decode().split()):
                kind, data, offset = (
                    record[3],
                    record[4:-1],
                    base + int.from_bytes(record[1:3]) - self.chip.start,
                )
                if kind in (_SEGMENT, _UPPER_ADDRESS):
                    base = int.from_bytes(data) << (4 if kind == _SEGMENT else 16)
                elif kind == _DATA and not 0 <= offset <= self._room - len(data):
                    address = self.chip.start + offset
                    raise LabFault(f"the image has data at {address:#x}, outside the flash for applications")
                elif kind == _DATA:
                    flash += b"\xff" * (offset - len(flash))
                    flash[offset : offset + len(data)] = data
        except (ValueError, IndexError) as error:
            raise LabFault("the image is not a valid Intel HEX file") from error
        return bytes(flash)

    def command(self, actions: Sequence[str], ending: str) -> list[str]:
        address, mask, value = self.chip.identity
        steps = [
            *_NO_PORTS,
            *self.adapter,
            f"source [find target/{self.chip.target}.cfg]",
            # It would only set the adapter's speed again, which a Bus Pirate answers with errors.
            "[target current] configure -event reset-start {}",
            "init",
            f"if {{[catch {{read_memory {address:#x} 32 1}} found]}} {{set found 0x0}}",
            f'if {{($found & {mask:#x}) != {value:#x}}} {{error "wrong chip $found"}}',
            "reset halt",
            # Whatever fails, the board is not left halted.
            f"if {{[catch {{{'; '.join(actions)}}} problem]}} {{{self._boot}; error $problem}}",
            ending,
            _LEAVE_DEBUG_MODE,
            "shutdown",
        ]
        return ["openocd", *(word for step in steps for word in ("-c", step))]

    def _run(self, actions: Sequence[str], ending: str, data: bytes = b"", moved_bytes: int = 0) -> bytes:
        """With `data` in flash.bin. Returns that file as OpenOCD left it."""
        command = self.command(actions, ending)
        seconds = _BASE_SECONDS + (len(data) + moved_bytes) // _MIN_BYTES_PER_SECOND
        self.log.text += f"$ {shlex.join(command)}\n"
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "flash.bin")
            file.write_bytes(data)
            status, output = run_flasher(command, seconds, self.cancelled, Path(folder))
            self.log.text += output
            self.log.writes += "\nwriting flash" in output
            if status is None and self.cancelled():
                raise Cancelled
            if status is None:
                raise FlashFailed(f"OpenOCD did not finish with {self.device} within {seconds} s")
            if status:
                raise self._explain(output)
            return file.read_bytes()

    def _explain(self, output: str) -> LabFault:
        if "LIBUSB_ERROR_ACCESS" in output:
            return LabFault(
                f"no permission to use the probe of {self.device}; see `cipherbed agent udev-rules`"
            )
        if _NO_ADAPTER.search(output):
            return NoAnswer(f"OpenOCD found no adapter that answers for {self.device}")
        if found := _WRONG_CHIP.search(output):
            return WrongChip(
                f"the chip on {self.device} is not an {self.chip.name}: its identity is {found[1]}"
            )
        if _NO_CHIP.search(output):
            return NoAnswer(
                f"the chip on {self.device} did not answer OpenOCD; check its power and its SWD wires"
            )
        if "checksum mismatch" in output:
            return Mismatch(f"the flash of the board on {self.device} did not read back as it should")
        errors = [line for line in output.splitlines() if line.startswith("Error")]
        return FlashFailed(f"OpenOCD failed on {self.device}: {errors[-1] if errors else 'see its log'}")


def _tcl_word(text: str) -> str:
    return re.sub(r"[^\w/.:-]", r"\\\g<0>", text)
