"""A running emulator."""

from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent.consoles.process import ProcessConsole
from cipherbed_agent.emulators.probe import ProbeChannel


class EmulatorProcess(ProcessConsole):
    def __init__(self, command: Sequence[str | Path], channel: ProbeChannel, sandboxed: bool = False) -> None:
        """The command ends with the channel's `arguments`."""
        self.channel = channel
        channel.clear()
        super().__init__(command, sandboxed, pass_fds=[channel.descriptor])

    def log(self) -> str:
        return super().log() + "".join(f"fault: {one.text}\n" for one in self.channel.faults())

    def clear_log(self) -> None:
        super().clear_log()
        self.channel.clear()
