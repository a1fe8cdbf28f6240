"""A board that is an emulator, started anew for each image."""

import signal
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.process import ProcessBoard
from cipherbed_agent.consoles import Console
from cipherbed_agent.contract import Function, Observation
from cipherbed_agent.emulators.probe import FaultReport, ProbeChannel, profile_of
from cipherbed_agent.emulators.process import EmulatorProcess


class EmulatedBoard(ProcessBoard):
    def __init__(self, board_type: BoardType, unsandboxed: bool = False) -> None:
        super().__init__(board_type, unsandboxed)
        self.channel = ProbeChannel()
        self._functions: Sequence[Function] = ()

    @abstractmethod
    def emulator_command(self, image: Path) -> Sequence[str | Path]:
        """Without the arguments of probe.h."""

    def command(self, image: Path) -> Sequence[str | Path]:
        return [*self.emulator_command(image), *self.channel.arguments(self._functions)]

    def start(self, command: Sequence[str | Path], sandboxed: bool) -> EmulatorProcess:
        return EmulatorProcess(command, self.channel, sandboxed)

    def set_profiled(self, functions: Sequence[Function]) -> None:
        self._functions = functions

    def take_profile(self) -> Observation:
        return profile_of(self.channel.take_calls(), self._functions) if self._functions else Observation()

    def detail(self) -> FaultReport | None:
        return next(reversed(self.channel.faults()), None)

    def close(self) -> None:
        super().close()
        self.channel.close()


class EmulatedChip(EmulatedBoard):
    """One whose emulator has a reset pin, as pipes.h describes."""

    def restart(self) -> Console | None:
        if self.console:
            self.console.send_signal(signal.SIGUSR1)
        return self.console
