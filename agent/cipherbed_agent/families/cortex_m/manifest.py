"""The table [cortex-m] of a board type's manifest."""

from pydantic import Field

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.family import Table


class Identity(Table):
    """A register by which the chip is known."""

    address: int
    mask: int
    value: int


class Probe(Table):
    """The debug probe on the board. The same USB device has the board's serial port."""

    name: str = Field(description="As a lab's file names it, for `programmer`")
    description: str
    driver: str = Field(description="OpenOCD's")
    usb_ids: list[str] = Field(description="As VENDOR:PRODUCT")


class CortexMSettings(Table):
    chip: str = Field(description="Selects the platform's file and the emulator's")
    part: str
    float_abi: str
    fpu: str
    felics_macro: str
    image_start: int = Field(description="The first address after the bootloader")
    baud: int = Field(description="The speed of the harness's UART")
    target: str = Field(description="One of OpenOCD's files in target/")
    identity: Identity
    bootloader_flag: int | None = None
    ports: str = Field(pattern="^[A-Z]+$", description="The I/O ports that can give a trigger")
    pins_per_port: int
    reserved_pins: list[str] = Field(description="Those of their pins that can't")
    probe: Probe


def cortex_m_of(board_type: BoardType) -> CortexMSettings:
    return CortexMSettings.model_validate(board_type.settings)
