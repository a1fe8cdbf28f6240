import pytest

from cipherbed_agent.board_types import board_types
from cipherbed_agent.consoles.process import ProcessConsole
from cipherbed_agent.families.avr.emulator import direct_command


@pytest.fixture(scope="session")
def first_line():
    """Runs an Intel HEX file that has no harness on an emulated board, until it has printed a line."""

    def run(image, board):
        console = ProcessConsole(direct_command(board_types()[board], image))
        printed, deadline = b"", console.clock() + 60
        try:
            while b"\n" not in printed:
                assert console.clock() < deadline, f"it printed only {printed!r}. {console.log()}"
                printed += console.read(1)
        finally:
            console.close()
        return printed.decode(errors="replace").splitlines()[0]

    return run
