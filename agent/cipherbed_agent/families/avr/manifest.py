"""The table [avr] of a board type's manifest."""

from typing import Literal

from pydantic import Field

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.family import Table

_BOOTLOADER_PROTOCOLS = ("arduino", "wiring", "urclock", "avr109", "butterfly")


class Bootloader(Table):
    """A board with a bootloader is reset by opening its port."""

    file: str = Field(description="For the emulated board: a path among the Arduino core's bootloaders")
    address: int
    leaves_when_asked: bool = Field(default=False, description="STK500's `Q` ends its wait after a reset")


class Programmer(Table):
    """One way to flash an AVR board type."""

    description: str
    protocol: str = Field(description="avrdude's -c")
    baud: int | None = Field(description="Without it, avrdude's own choice")
    bit_clock: float | None = Field(default=None, description="avrdude's -B, in microseconds")
    bootloader: Bootloader | None = None
    ports: Literal[1, 2] = Field(
        default=1, description="With two, the first programs and the second has data"
    )
    usb_ids: list[str] = Field(default=[], description="Its usual adapters, as VENDOR:PRODUCT")
    no_sync_advice: str | None = Field(default=None, description="For when avrdude gets no answer")
    silence_advice: str | None = Field(default=None, description="For when avrdude does, and the harness not")
    hangs_on: str | None = Field(default=None, description="Old bootloaders hang on an image that holds this")

    @property
    def is_bootloader(self) -> bool:
        """Such a programmer can neither erase the chip nor read its fuses."""
        return self.bootloader is not None or self.protocol in _BOOTLOADER_PROTOCOLS


class FuseRule(Table):
    """A setting under which images can't run. Jobs write no fuse, so `cipherbed agent doctor` explains it."""

    fuse: Literal["lfuse", "hfuse", "efuse"]
    mask: int
    wrong: list[int] = Field(description="Values of the masked bits")
    right: int
    problem: str


class AvrSettings(Table):
    part: str = Field(description="avrdude's -p")
    baud: int = Field(description="The speed of the harness's UART")
    ports: str = Field(default="", pattern="^[A-G]*$", description="The I/O ports that can give a trigger")
    reserved_pins: list[str] = Field(default=[], description="Those of their pins that can't")
    fuse_rules: list[FuseRule] = Field(default=[])
    programmers: dict[str, Programmer] = Field(description="The first is the default")


def avr_of(board_type: BoardType) -> AvrSettings:
    return AvrSettings.model_validate(board_type.settings)
