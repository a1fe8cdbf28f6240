"""Save what a board holds before jobs overwrite it, and put it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.backup import Backup, checksum
from cipherbed_agent.boards.base import BoardConfig, LabFault
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.boards.flashed import FlashedBoard
from cipherbed_agent.lab.file import BadLab
from cipherbed_agent.lab.ports import holders

_MAX_BYTES = 8 << 20


def back_up(config: BoardConfig, path: Path) -> Backup:
    if path.exists():
        raise BadLab(f"{path} exists, and may be the only copy of an application; choose another name")
    if not path.absolute().parent.is_dir():
        raise BadLab(f"there is no folder {path.parent}")
    with _opened(config) as board:
        backup = board.back_up()
    try:
        path.touch(exist_ok=False)
        try:
            path.write_text(backup.to_json(), encoding="utf-8")
        except OSError:
            path.unlink()
            raise
    except OSError as error:
        raise BadLab(f"{path} cannot be written: {error.strerror}") from error
    return backup


def restore(config: BoardConfig, path: Path) -> Backup:
    backup = read_backup(path)
    with _opened(config) as board:
        if backup.cpu != board.type.cpu:
            raise BadLab(f"{path} is from the CPU {backup.cpu}, and this board has {board.type.cpu}")
        board.restore(backup)
    return backup


def read_backup(path: Path) -> Backup:
    try:
        with path.open("rb") as file:
            backup = Backup.model_validate_json(file.read(_MAX_BYTES))
    except OSError as error:
        raise BadLab(f"{path} cannot be read: {error.strerror}") from error
    except ValidationError:
        raise BadLab(f"{path} is not a backup in format 1, as `cipherbed agent backup` writes") from None
    if backup.checksum != checksum(backup.flash, backup.eeprom):
        raise BadLab(f"{path} is damaged: its checksum does not match")
    return backup


@contextmanager
def _opened(config: BoardConfig) -> Iterator[FlashedBoard]:
    if not config.device or not board_types()[config.type].family.flasher:
        raise BadLab(
            "only a flashed board on a device can be backed up: jobs overwrite nothing on the others"
        )
    if busy := holders(config.device):
        raise LabFault(f"{config.device} is held by {', '.join(busy)}")
    with open_board(config) as board:
        assert isinstance(board, FlashedBoard)
        yield board
