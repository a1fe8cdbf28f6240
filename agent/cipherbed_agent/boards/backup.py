"""A copy of what a board holds, and the folder where one is kept before a run overwrites it."""

import hashlib
import re
import time
from pathlib import Path
from typing import Literal
from zlib import crc32

from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.contract import Blob, Model
from cipherbed_agent.files import write_atomically
from cipherbed_agent.paths import state_dir


class Backup(Model):
    format: Literal[1]
    cpu: str
    flash: Blob
    eeprom: Blob | None
    """None through a bootloader: Optiboot can't read it, and a job through one leaves it alone."""
    fuses: dict[str, int]
    """For the record. Neither a job nor `restore` writes them."""
    checksum: int
    board: BoardConfig | None = None
    """How the board was connected, so that `restore` needs no lab file."""

    @property
    def summary(self) -> str:
        eeprom = "" if self.eeprom is None else f" and {len(self.eeprom):,} of EEPROM"
        return f"{len(self.flash):,} bytes of flash{eeprom}"

    @property
    def is_blank(self) -> bool:
        return not (self.flash + (self.eeprom or b"")).strip(b"\xff")

    def to_json(self) -> str:
        return self.model_dump_json(indent=2, exclude_defaults=True) + "\n"


def checksum(flash: bytes, eeprom: bytes | None) -> int:
    return crc32(flash + (eeprom or b""))


def keep(backup: Backup, device: str) -> Path:
    """Save it in the state folder, unless the same copy is there already. Raises `OSError`."""
    data = backup.to_json().encode()
    folder, digest = state_dir() / "backups", hashlib.sha256(data).hexdigest()[:12]
    earlier = (path for path in folder.glob(f"*-{digest}.json") if path.read_bytes() == data)
    if same := next(earlier, None):
        return same
    port = re.sub(r"[^\w.-]", "_", Path(device).name)[-60:]
    path = folder / f"{time.strftime('%Y-%m-%d')}-{port}-{digest}.json"
    write_atomically(path, data)
    return path
