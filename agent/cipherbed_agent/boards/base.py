"""What `play` needs of a board, and how a lab describes one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Literal, Self

from pydantic import ConfigDict, Field

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.consoles import Console
from cipherbed_agent.contract import Basis, Function, Image, Model, Observation
from cipherbed_agent.emulators.probe import FaultReport

_FOR_EVERY_BOARD = ("type", "uploads", "unsandboxed", "power_cycle", "self_test_seconds")


class LabFault(Exception):
    """The board or its tools failed, through no fault of the image."""


@dataclass(frozen=True)
class Diagnosis:
    level: Literal["ok", "note", "problem"]
    text: str


class BoardConfig(Model):
    """What is plugged in where. A board with no device is emulated; the host is always itself."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    type: str
    device: str | None = Field(default=None, description="A serial port, or ssh://USER@HOST:PORT")
    uploads: bool | None = Field(default=None, description="Default: only where the sandbox holds them")
    unsandboxed: bool = Field(default=False, description="Run uploads on this computer with no sandbox")
    power_cycle: str | None = Field(default=None, description="A shell command that switches it off and on")
    self_test_seconds: float = Field(default=6 * 3600, ge=1, le=1e8)
    direct: bool = Field(default=False, description="Load an emulator directly, without its flasher")

    # Boards that are flashed
    data_device: str | None = Field(default=None, description="Where data has a port of its own")
    programmer: str | None = Field(default=None, description="The board type's; on an AVR, any of avrdude's")
    programmer_baud: int | None = Field(default=None, ge=50, le=10**7)
    bit_clock: float | None = Field(default=None, gt=0, description="avrdude's -B, in microseconds")
    trigger_pin: str | None = Field(default=None, description="High during each timed call, such as PB5")
    may_erase: bool = Field(default=False, description="Write to it without saving what it holds")
    pace: float | None = Field(default=None, ge=0.1, le=10, description="Emulate at this times real time")

    # Linux boards
    ssh_key: str | None = None
    ssh_options: list[str] = Field(default=[], description="Each as ssh's -o takes it")
    baud: int = Field(default=115_200, ge=50, le=10**7, description="The serial console's")
    user: str = Field(default="root", description="Who logs in at the serial console")
    password: str = Field(default="", repr=False)
    folder: str = Field(default="/tmp", pattern=r"^/[A-Za-z0-9_./-]*$", description="For images")
    runner: str = Field(default="", pattern=r"^[A-Za-z0-9_./=, -]*$", description="Such as `nice -n -20`")
    clock_hz: int | None = Field(default=None, ge=1, lt=2**53)

    def refuse_all_but(self, names: Collection[str], board: str) -> None:
        """Raises `ValueError` for a setting that this sort of board would ignore."""
        given = self.model_dump(exclude_defaults=True)
        if unsuited := [name for name in given if name not in (*_FOR_EVERY_BOARD, *names)]:
            raise ValueError(f"{' and '.join(unsuited)} cannot be set for {board}")


class Board(ABC):
    type: BoardType
    basis: Basis

    slowdown: float = 1.0
    """The most seconds that the board may need for one second of its type's clock."""
    real_time: bool = False
    """Whether it has a clock of its own that should keep step with this computer's."""
    boot_seconds: float = 20.0
    """The longest that it needs, after a power cycle, before `check` passes."""
    trigger: int = 0
    """What tells the harness which pin to raise during a timed call. 0 is none."""
    flashes: int = 0
    """How often its flash has been written since it was opened."""
    uploads: bool | None = None
    """What its configuration says of users' own code."""
    cancelled: Callable[[], bool] = staticmethod(lambda: False)
    """Asked during slow steps, which then raise `Cancelled`."""

    def processor(self) -> tuple[str, int | None]:
        """The CPU's model and its clock, which keep unlike boards' figures apart."""
        return self.type.cpu, self.type.clock_hz

    def upload_refusal(self) -> str | None:
        """Why it won't run users' own code, if it won't."""
        return None if self.uploads else "this board takes uploads only if its lab sets uploads = true"

    def check(self) -> None:  # noqa: B027 - an emulator is always there
        """Raises `LabFault` unless the board is there."""

    @abstractmethod
    def load(self, image: Image) -> Console:
        """Put the image on the board and start it. The board owns the console. Raises `LabFault`."""

    def restart(self) -> Console | None:
        """Reset the board and keep its RAM, so that the harness can say if its stack guard was broken.

        None where a reset keeps nothing.
        """
        return None

    @abstractmethod
    def unload(self) -> None:
        """Close the console and, where possible, stop whatever the image is doing."""

    @abstractmethod
    def log(self) -> str:
        """What the flasher and the emulator have said since the last `load` began."""

    def set_profiled(self, functions: Sequence[Function]) -> None:
        """Those of the next image that is loaded; none for no profile. Raises `LabFault` if it cannot."""
        if functions:
            raise LabFault("this board cannot make a profile: only the agent's own emulators can")

    def take_profile(self) -> Observation:
        """The `profile` and `counters` of what ran since this was last asked."""
        return Observation()

    def silence_advice(self) -> str | None:
        """What to check if it takes an image, and the harness does not answer."""
        return None

    def detail(self) -> FaultReport | None:
        """The last thing that an emulator saw go wrong since the last `load`."""
        return None

    def diagnose(self) -> Iterator[Diagnosis]:
        """For `cipherbed agent doctor`. It may reset the board, but writes nothing. Raises `LabFault`."""
        yield Diagnosis("ok", f"{self.processor()[0]}, giving {self.basis} figures")

    def close(self) -> None:
        self.unload()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()
