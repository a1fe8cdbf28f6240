"""A flashed board that is spoken to through a serial port, which is open only while it has an image."""

import time
from abc import abstractmethod

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.boards.flashed import FlashedBoard
from cipherbed_agent.consoles import Console, ConsoleClosed
from cipherbed_agent.consoles.serial import SerialConsole, check_port, is_pseudo_terminal
from cipherbed_agent.contract import Basis, Image

REAL_SLOWDOWN = 1.05
# Behind somebody else's pseudo-terminal we can't see whether the emulator is getting a core.
_FOREIGN_SLOWDOWN = 4.0


class SerialBoard(FlashedBoard):
    def __init__(self, board_type: BoardType, device: str, data_device: str) -> None:
        super().__init__(device)
        self.type = board_type
        self.data_device = data_device
        self._console: SerialConsole | None = None
        self.basis = self._examine_ports()
        self.real_time = self.basis is Basis.MEASURED
        self.slowdown = REAL_SLOWDOWN if self.real_time else _FOREIGN_SLOWDOWN

    @property
    def ports(self) -> list[str]:
        return list(dict.fromkeys((self.device, self.data_device)))

    def check(self) -> None:
        if (basis := self._examine_ports()) is not self.basis:
            raise LabFault(f"{self.device} gave {self.basis} figures, and would now give {basis} ones")

    def load(self, image: Image) -> Console:
        self.unload()
        self.flasher_log.text = ""
        self.check()
        self.with_flasher(lambda flasher: self.install(flasher, image))
        return self._connect()

    def unload(self) -> None:
        if self._console:
            self._console.close()
        self._console = None

    @abstractmethod
    def _connect(self) -> SerialConsole:
        """To the image that the flasher has just started."""

    def _clock(self) -> float:
        return time.monotonic()

    def _examine_ports(self) -> Basis:
        """A program is behind every pseudo-terminal, so none can vouch for real hardware."""
        try:
            for port in self.ports:
                check_port(port)
            return self.type.default_basis if any(map(is_pseudo_terminal, self.ports)) else Basis.MEASURED
        except (ConsoleClosed, OSError) as error:
            raise LabFault(str(error)) from error

    def _open_console(self, baud: int, greeting_delay: float) -> SerialConsole:
        try:
            self._console = SerialConsole(self.data_device, baud, greeting_delay, self._clock)
        except ConsoleClosed as error:
            raise LabFault(str(error)) from error
        return self._console
