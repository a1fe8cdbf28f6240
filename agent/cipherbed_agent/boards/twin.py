"""An emulated board of our own, behind the real flasher and a serial port."""

from collections.abc import Callable, Iterator, Sequence

from cipherbed_agent.boards.base import Diagnosis
from cipherbed_agent.boards.emulated import EmulatedBoard
from cipherbed_agent.boards.serial import SerialBoard
from cipherbed_agent.consoles import Console
from cipherbed_agent.contract import Function, Image, Observation
from cipherbed_agent.emulators.probe import FaultReport
from cipherbed_agent.emulators.twin import Twin


class TwinBoard(SerialBoard):
    """It goes before a family's own `SerialBoard` among the bases of a class.

    Like a real board, it keeps flash and RAM from one image to the next. Uploads go to `direct` instead,
    which gives the same figures: a sandbox that could reach the twin's pseudo-terminals could reach all the
    others too. So do runs with a profile, which a twin cannot make.
    """

    may_erase = True
    twin: Twin

    def attach(self, twin: Twin, start_again: Callable[[], Twin], direct: EmulatedBoard) -> None:
        self.twin, self._start_again, self._direct = twin, start_again, direct
        self._profiled = self._diverted = False
        self.slowdown = direct.slowdown
        self.note_flashed(b"")

    def upload_refusal(self) -> str | None:
        self._direct.uploads = self.uploads
        return self._direct.upload_refusal()

    def load(self, image: Image) -> Console:
        self.unload()
        self._diverted = image.uploaded or self._profiled
        if self._diverted:
            return self._direct.load(image)
        if not self.twin.running:
            self.twin.close()
            self.twin = self._start_again()
            self.device, self.data_device = self.twin.device, self.twin.data_device
            self.note_flashed(b"")
        self.twin.process.clear_log()
        return super().load(image)

    def restart(self) -> Console | None:
        return self._direct.restart() if self._diverted else super().restart()

    def unload(self) -> None:
        self._direct.unload()
        super().unload()

    def log(self) -> str:
        return self._direct.log() if self._diverted else super().log() + self.twin.process.log()

    def set_profiled(self, functions: Sequence[Function]) -> None:
        self._profiled = bool(functions)
        self._direct.set_profiled(functions)

    def take_profile(self) -> Observation:
        return self._direct.take_profile()

    def detail(self) -> FaultReport | None:
        channel = self._direct.channel if self._diverted else self.twin.process.channel
        return next(reversed(channel.faults()), None)

    def silence_advice(self) -> None:
        """A twin has no switches."""

    def diagnose(self) -> Iterator[Diagnosis]:
        return self._direct.diagnose()

    def close(self) -> None:
        super().close()
        self._direct.close()
        self.twin.close()

    def _clock(self) -> float:
        return self.twin.process.clock()
