"""What is kept of a build besides its image."""

from typing import NamedTuple

from pydantic import Field

from cipherbed.catalog.manifest import Language
from cipherbed_agent.contract import Blob, Image, Model


class Footprint(Model):
    """Of the implementation linked alone, and of the whole image with the harness."""

    flash_bytes: int
    static_ram_bytes: int
    context_bytes: int
    image_flash_bytes: int
    image_ram_bytes: int
    heap_room_bytes: int | None = Field(
        default=None, description="Of the image's RAM. None if it has no heap"
    )

    @property
    def fixed_ram_bytes(self) -> int:
        """The implementation's RAM but for its stack, which only a run can tell."""
        return self.static_ram_bytes + self.context_bytes


class SymbolSize(Model):
    name: str
    flash_bytes: int
    ram_bytes: int


class BuildRecord(Model):
    compiler: str = Field(description="The first line of its --version")
    target: str = Field(description="The compiler's target triple")
    flags: list[str]
    language: Language
    source_digest: str = Field(description="SHA-256 over the implementation's sources and headers")
    image_digest: str | None = Field(default=None, description="None if the build failed")
    footprint: Footprint | None = None
    wire_bytes: dict[str, int] = Field(default={}, description="For an algorithm that the catalogue lacks")


class CodeLine(NamedTuple):
    """What the code from an address on was compiled from. Outside the implementation, all is empty."""

    address: int
    function: str
    file: str
    """From the top of the source, or of the library. Empty for the C library's and the compiler's code."""
    line: int


class ImageLayout(Model):
    """Where things lie in a linked program."""

    symbols: dict[str, int] = Field(description="Those that start with cb_, and the interface's functions")
    callees: dict[str, list[str]] = Field(description="For each entry, the functions that it calls")
    variables: list[tuple[int, int]] = Field(description="The start and length of RAM that is no buffer")
    lines: list[CodeLine] = Field(description="By address")


class PointerImage(Model):
    """The same objects, with entries that reach each buffer through a pointer. It never goes to a board."""

    data: Blob
    layout: ImageLayout
    arena: tuple[int, int] = Field(description="The start and length of free RAM, for the buffers")
    pointer_bytes: int
    heap: tuple[int, int] | None = Field(
        default=None, description="The same for its heap, if that is outside RAM"
    )


class Build(Model):
    record: BuildRecord
    log: str
    image: Image | None = Field(description="None if the build failed")
    error: str | None = Field(default=None, description="The compiler's first complaint")
    symbols: list[SymbolSize] = Field(default=[])
    functions: list[tuple[int, str]] = Field(default=[], description="In the image, for a profile")
    layout: ImageLayout | None = Field(default=None, description="If it was built to be inspected")
    pointer_image: PointerImage | None = None
