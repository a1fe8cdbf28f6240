"""From a board's configuration to the open board."""

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import Board, BoardConfig
from cipherbed_agent.boards.driver import driver_of


def open_board(config: BoardConfig) -> Board:
    """Raises `ValueError` for a configuration that makes no sense, `LabFault` for one that doesn't work."""
    board_type = board_types().get(config.type)
    if board_type is None:
        raise ValueError(f"unknown board type {config.type!r}; the types are {', '.join(board_types())}")
    if config.device and config.direct:
        raise ValueError("only an emulator can be loaded directly, not a device")
    if (config.programmer or config.data_device) and not board_type.family.flasher:
        raise ValueError(f"{config.type} is not flashed, so it takes no programmer and no data device")
    if config.data_device and not config.device:
        raise ValueError("a data device also needs a device: the port that programs the board")
    board = driver_of(board_type.family).open(board_type, config)
    board.uploads = config.uploads
    return board
