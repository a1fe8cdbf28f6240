"""cipherbed emulate"""

import contextlib
import sys
from typing import Annotated

import typer

from cipherbed.catalog.library import find_board
from cipherbed.catalog.names import listed
from cipherbed.cli.local_options import Programmer
from cipherbed.errors import InputError, SetupError
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.boards.driver import driver_of
from cipherbed_agent.consoles import ProgramEnded
from cipherbed_agent.emulators.twin import Twin

_RELAY_SECONDS = 0.5


def command(
    board: Annotated[str, typer.Argument(metavar="TYPE", help="A board type that is flashed.")],
    programmer: Programmer = None,
) -> None:
    """Run an emulated board until Ctrl-C, and print its serial ports: for --device, or for its flasher."""
    board_type = find_board(board)
    valid = [slug for slug, known in board_types().items() if driver_of(known.family).programmers(known)]
    if board_type.slug not in valid:
        raise InputError(f"{board_type.slug} has no serial port to emulate. Valid: {listed(valid)}.")
    try:
        twin = driver_of(board_type.family).start_twin(board_type, programmer)
    except ValueError as error:
        raise InputError(str(error)) from error
    except LabFault as error:
        raise SetupError(str(error)) from error

    with contextlib.closing(twin), contextlib.suppress(KeyboardInterrupt):
        ports = {"--device": twin.device}
        if twin.data_device != twin.device:
            ports["--data-device"] = twin.data_device
        print(*ports.values(), sep="\n", flush=True)
        flags = " ".join(f"{flag} {port}" for flag, port in ports.items())
        print(
            f"An emulated {board_type.name} is running until Ctrl-C. In another terminal, try:\n"
            f"  cipherbed bench aes --board {board_type.slug} {flags} --programmer {twin.programmer}",
            file=sys.stderr,
        )
        _relay_log(twin)


def _relay_log(twin: Twin) -> None:
    while True:
        try:
            twin.process.read(_RELAY_SECONDS)
        except ProgramEnded as error:
            raise SetupError(f"The emulator stopped: {error}. {twin.process.log()}".strip()) from error
        if said := twin.process.log():
            twin.process.clear_log()
            print(said, end="", file=sys.stderr)
