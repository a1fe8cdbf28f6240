"""An emulated board behind pseudo-terminals, for the tools that would serve a real one."""

from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.consoles import ProgramEnded
from cipherbed_agent.emulators.probe import ProbeChannel
from cipherbed_agent.emulators.process import EmulatorProcess

_START_SECONDS = 30


class Twin:
    """It ends when closed, or when this process does."""

    def __init__(self, command: Sequence[str | Path], programmer: str) -> None:
        """The program prints its ports on one line: the programmer's first, and the one for data last."""
        self.programmer = programmer
        try:
            channel = ProbeChannel()
            self.process = EmulatorProcess([*command, *channel.arguments()], channel)
        except OSError as error:
            raise LabFault(f"the emulated board could not be started: {error}") from error
        try:
            ports = self.process.read(_START_SECONDS).decode().split()
        except ProgramEnded:
            ports = []
        if not ports:
            self.close()
            raise LabFault(f"the emulated board did not start: {self.process.log().strip()}")
        self.device, self.data_device = ports[0], ports[-1]

    @property
    def running(self) -> bool:
        return self.process.process.poll() is None

    def close(self) -> None:
        self.process.close()
        self.process.channel.close()
