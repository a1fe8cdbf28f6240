"""A board whose flash holds the image. What it held before is saved first."""

import contextlib
import hashlib
import logging
import os
import shlex
from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from cipherbed_agent.boards.backup import Backup, keep
from cipherbed_agent.boards.base import Board, BoardConfig, LabFault
from cipherbed_agent.contract import Image
from cipherbed_agent.flashers import Flasher, FlasherLog, FlashFailed, NoAnswer, WrongChip
from cipherbed_agent.paths import cache_dir

Result = TypeVar("Result")

_log = logging.getLogger(__name__)

_HEAD_RECORDS = 48
"""Of Intel HEX: 768 bytes, which reach well past the vector table."""
_END_OF_HEX = b":00000001FF"


class FlashedBoard(Board):
    may_erase = False
    """Whether to write to it without saving what it holds."""
    wiring: BoardConfig | None = None

    def __init__(self, device: str) -> None:
        self.device = device
        self.flasher_log = FlasherLog()
        self._flashed = b""

    @abstractmethod
    def with_flasher(self, action: Callable[[Flasher], Result]) -> Result:
        """Try it a few times, with each flasher that may suit the board."""

    @abstractmethod
    def read_backup(self, flasher: Flasher) -> Backup: ...

    @abstractmethod
    def memories_to_restore(self, backup: Backup) -> dict[str, bytes]:
        """For the flasher that is being tried. Raises `ValueError` if that cannot write them."""

    def log(self) -> str:
        return self.flasher_log.text

    def back_up(self) -> Backup:
        return self.with_flasher(self.read_backup)

    def restore(self, backup: Backup) -> None:
        def write(flasher: Flasher) -> None:
            memories = self.memories_to_restore(backup)
            self._protect(flasher)
            self.note_flashed(b"")
            flasher.write(memories)

        self.with_flasher(write)

    def install(self, flasher: Flasher, image: Image) -> None:
        """What was written last is only a hint. The proof is the flash as the flasher reads it back.

        An image could report any build that it liked, so its own word is not taken.
        """
        last = self._last_flashed()
        if last == image.data and flasher.holds(image.data):
            return
        self._protect(flasher)
        # Noted first: a board that is left with half of this image holds nothing worth saving.
        self.note_flashed(image.data)
        try:
            flasher.flash(image.data)
        except LabFault:
            if self.flasher_log.writes == self.flashes:
                self.note_flashed(last)
            raise
        finally:
            self.flashes = self.flasher_log.writes

    def note_flashed(self, image: bytes) -> None:
        """A cache that is full or read-only costs one more flashing or backup, and no run."""
        self._flashed = image
        with contextlib.suppress(OSError):
            self._note_file().write_bytes(image)

    def _protect(self, flasher: Flasher) -> None:
        """Save what the board holds, unless that is our own last image. Call it before every write.

        Between any two runs, somebody may have plugged in another board or flashed their application.
        """
        last = self._last_flashed()
        if self.may_erase or (last and flasher.holds(_head(last))):
            return
        try:
            backup = self.read_backup(flasher)
            if backup.is_blank:
                return
            path = keep(backup, self.device)
        except (NoAnswer, WrongChip):
            raise
        except (LabFault, OSError) as error:
            failure = FlashFailed if isinstance(error, FlashFailed) else LabFault
            raise failure(
                f"nothing was written to the board, because what it holds could not be saved: {error}. "
                "If it may be erased, set may_erase = true for it in the lab's file, or pass --may-erase"
            ) from error
        port = (self.wiring and self.wiring.device) or self.device
        command = shlex.join(["cipherbed", "agent", "restore", port, str(path)])
        _log.warning(
            "Saved the board's %s before writing to it. To restore them: %s", backup.summary, command
        )

    def _note_file(self) -> Path:
        """A board of another type may have had this port before."""
        name = os.fsencode(f"{self.type.cpu} {self.device}")
        return cache_dir("flashed") / hashlib.sha256(name).hexdigest()[:32]

    def _last_flashed(self) -> bytes:
        """The image that was last written through this port, or nothing if that is not known."""
        with contextlib.suppress(OSError):
            if (note := self._note_file().read_bytes()).rstrip().endswith(_END_OF_HEX):
                return note
        return self._flashed


def _head(image: bytes) -> bytes:
    return b"\n".join([*image.splitlines()[:-1][:_HEAD_RECORDS], _END_OF_HEX, b""])
