"""Flash an AVR with avrdude."""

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

_BYTEWISE = 'part parent "{part}"\n  id = "bytewise";\n  memory "eeprom"\n    page_size = 1;\n  ;\n;\n'
_BASE_SECONDS = 30
_WHOLE_CHIP_SECONDS = 600
# A tenth of what the slowest bootloader writes and verifies, in bytes of Intel HEX.
_MIN_BYTES_PER_SECOND = 500

_NO_ANSWER = re.compile(r"not in sync|not responding|timeout|unable to open (programmer|port)", re.IGNORECASE)
_WRONG_CHIP = re.compile(r"expected signature for (\S+) is", re.IGNORECASE)
# avrdude 7 prints `0x1e950f (probably m328p)`, and 8 `1E 95 0F (ATmega328P, ATA6614Q)`.
_SIGNATURE = re.compile(r"device signature = ((?:0x\w{6}|\w\w \w\w \w\w)(?: \([^)\n]+\))?)", re.IGNORECASE)
_WRITING = re.compile(r"writing (\d+ bytes (to )?)?flash", re.IGNORECASE)
_MISMATCH = re.compile(r"verification (error|mismatch)", re.IGNORECASE)


def known_programmers() -> list[str]:
    """All that the installed avrdude takes for -c."""
    _, listing = run_flasher(["avrdude", "-c", "?"], _BASE_SECONDS, lambda: False)
    lines = re.findall(r"^ +(\S[^=\n]*?) += ", listing, re.MULTILINE)
    return [name.strip().lower() for line in lines for name in line.split(",")]


@dataclass(frozen=True)
class Avrdude(Flasher):
    part: str
    protocol: str
    device: str
    baud: int | None
    bit_clock: float | None
    is_bootloader: bool
    log: FlasherLog = field(default_factory=FlasherLog)
    cancelled: Callable[[], bool] = lambda: False

    def flash(self, image: bytes) -> None:
        self._run([self._erasing, "-U", "flash:w:image.hex:i"], {"image.hex": image})

    def holds(self, image: bytes) -> bool:
        try:
            self._run(["-U", "flash:v:image.hex:i"], {"image.hex": image})
        except Mismatch:
            return False
        return True

    def read(self, memories: Sequence[str]) -> dict[str, bytes]:
        """Flash comes without the erased bytes at its end."""
        actions = [word for name in memories for word in ("-U", f"{name}:r:{name}:r")]
        files = self._run(actions, dict.fromkeys(memories, b""), _WHOLE_CHIP_SECONDS)
        return {name: files[name] for name in memories}

    def write(self, memories: Mapping[str, bytes]) -> None:
        actions = [word for name, data in memories.items() if data for word in ("-U", f"{name}:w:{name}:r")]
        self._run([self._erasing, *actions], memories, _WHOLE_CHIP_SECONDS)

    def reset(self) -> None:
        self._run([], {})

    @property
    def _erasing(self) -> str:
        """A bootloader erases page by page, and can't erase the chip."""
        return "-D" if self.is_bootloader else "-e"

    def _run(
        self, actions: Sequence[str], files: Mapping[str, bytes], seconds: int | None = None
    ) -> dict[str, bytes]:
        """In a folder with these files. Returns them as avrdude left them."""
        command, device = [*self.command(), *actions], self.device
        if self.protocol == "mib510" and "eeprom" in files:
            # avrdude moves 256 bytes a page through a MIB510, which overruns its buffers for the EEPROM's 8.
            files = {**files, "bytewise.conf": _BYTEWISE.format(part=self.part).encode()}
            command[command.index("-p") + 1 : command.index("-p") + 2] = ["bytewise", "-C", "+bytewise.conf"]
        self.log.text += f"$ {shlex.join(command)}\n"
        seconds = seconds or _BASE_SECONDS + sum(map(len, files.values())) // _MIN_BYTES_PER_SECOND

        def gone() -> bool:
            """avrdude would spin on the dead port until its time was up."""
            return device.startswith("/") and not Path(device).exists()

        with tempfile.TemporaryDirectory() as folder:
            for name, data in files.items():
                Path(folder, name).write_bytes(data)
            status, output = run_flasher(command, seconds, lambda: self.cancelled() or gone(), Path(folder))
            self.log.text += output
            self.log.writes += bool(_WRITING.search(output))
            if status is None and self.cancelled():
                raise Cancelled
            if status != 0 and gone():
                raise LabFault(f"{device} is gone: it was unplugged while avrdude was running")
            if status is None:
                raise FlashFailed(f"avrdude did not finish with {device} within {seconds} s")
            # Only the status counts: on a pseudo-terminal avrdude prints errors about DTR, and succeeds.
            if status:
                raise _explain(output, device)
            return {name: Path(folder, name).read_bytes() for name in files}

    def command(self) -> list[str]:
        words = ["avrdude", "-q", "-c", self.protocol, "-p", self.part, "-P", self.device]
        if self.baud:
            words += ["-b", str(self.baud)]
        if self.bit_clock:
            words += ["-B", f"{self.bit_clock:g}"]
        if self.protocol == "arduino":
            # Its own ten tries take 50 s and may never reset the board; a new command always does.
            words += ["-x", "attempts=1"]
        return words


def _explain(output: str, device: str) -> LabFault:
    if expected := _WRONG_CHIP.search(output):
        found = _SIGNATURE.search(output)
        return WrongChip(
            f"the chip on {device} is not an {expected[1]}"
            + (f": its signature is {found[1]}" if found else "")
        )
    if _MISMATCH.search(output):
        return Mismatch(f"the memory of the board on {device} did not read back as it was written")
    if _NO_ANSWER.search(output):
        return NoAnswer(f"the board on {device} did not answer avrdude")
    errors = [line for line in output.splitlines() if "error" in line.lower() and "TIOCM" not in line]
    return FlashFailed(f"avrdude failed on {device}: {errors[0] if errors else 'see its log'}")
