"""CPU families, as firmware/families/*/family.toml describes them. Code asks for traits, never names."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from cipherbed_agent.contract import Basis, Model
from cipherbed_agent.paths import FIRMWARE

FAMILIES = FIRMWARE / "families"


class Table(Model):
    """A table of a manifest. A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid")


class CompilerSettings(Table):
    """Flags may name a board type's keys, as in `{cpu}`. Paths are patterns, from the family's folder."""

    program: str
    packages: str = Field(description="What to install if the program is missing")
    sysroot: str | None = Field(default=None, description="A folder that the sandbox must let it read")
    optimisation: str = Field(description="The default level, as after -O")
    flags: list[str]
    linker_script: str | None = None
    link_flags: list[str] = Field(description="For an image")
    alone_flags: list[str] = Field(description="For the implementation linked alone")
    clang_flags: list[str] = Field(default=[])
    objcopy: list[str] = Field(default=[], description="The command that turns an ELF file into an image")
    platform: list[str] = Field(description="The sources that supply harness/platform.h")
    platform_defines: list[str] = Field(default=[])
    runtime: list[str] = Field(default=[], description="Our C library, where the compiler brings none")
    includes: list[str] = Field(default=[], description="That library's headers")
    data_addresses: tuple[int, int] | None = Field(
        default=None, description="On a Harvard CPU, the range in which an ELF file has its RAM"
    )
    startup_symbols: list[str] = Field(default=[], description="In any program, and so in no footprint")


class ExternalLibraries(Table):
    """Where to look for a library such as GMP. `{cache}` and `{machine}` are filled in."""

    prefixes: list[str] = Field(default=[])
    triple: str = ""


class UploadSettings(Table):
    """For users' code: what other harnesses call this family, and how it gets a heap."""

    objcopy: str
    heap_bytes: int = Field(description="The most. On bare metal, the inspector's alone has that much")
    supercop_architectures: list[str]
    felics_macro: str = Field(description="It may name a board type's key")


class SelfTestSettings(Table):
    source: str = Field(description="It has the entries `delay` and `push`")
    frame_bytes: int = Field(description="The most stack that an entry's wrapper and its call add")
    delay_base_cycles: int | None = Field(
        default=None, description="What a delay of 0 takes, if that is known"
    )


class InspectorSettings(Table):
    """For the checks that are made where an image is built. docs/checks.md has the method."""

    addr2line: str
    lines_flags: list[str] = Field(default=[], description="For the link from which source lines are read")
    sources: list[str] = Field(
        default=[], description="If it runs within the image, as on the host: what takes the platform's place"
    )
    arena: tuple[int, int] | None = Field(
        default=None,
        description="Addresses that only its emulator has RAM for. Without them, it is a variable",
    )
    alignment: int = Field(description="The most bytes that an instruction needs a pointer to be aligned to")
    masked_call_cycles: int | None = Field(
        default=None, description="If its timer needs interrupts: the longest call that it can time without"
    )


class Costs(Table):
    """Rough figures, for estimates and time limits."""

    setup_cycles: int = Field(description="Of a typical symmetric algorithm")
    byte_cycles: int
    product_cycles: dict[str, int] = Field(description="One step of a 1024-bit power, by the option `limbs`")
    emulated_hz: float = Field(description="With no hardware but this computer")
    real_start_seconds: float = Field(description="To build an image and load it on real hardware")
    real_sample_seconds: float = Field(description="For the link's frames around one sample")
    quick_blocks: int = Field(default=3, description="How many blocks of an RSA transfer `--quick` times")
    short_exponent_for_stack: bool = Field(
        default=False, description="A short exponent takes the same stack as a long one, and saves minutes"
    )


class Package(Table):
    """A Debian package. It is present if `files` match under /usr, or `program` runs and finds `header`."""

    name: str
    purpose: str
    program: str | None = None
    header: str | None = None
    condition: str = Field(default="1", description="For #if, after the header")
    files: str | None = None


class Family(Table):
    folder: Path
    architecture: str = Field(description="Its name in manifests, JSON and stored data")
    title: str
    emulated_basis: Basis = Field(description="Of figures taken with no hardware but this computer")
    image_format: Literal["ihex", "elf"]
    flasher: str | None = None

    exact_cycles: bool = Field(description="A real board counts cycles, the same on every run")
    bare_metal: bool = Field(description="An image is written to flash, and has little RAM")
    harvard: bool = Field(description="Constants in flash need instructions of their own")
    has_cache: bool
    one_core: bool = Field(default=False, description="All of its chips take about the same cycles")
    native: bool = Field(default=False, description="Its images run on the computer that built them")

    compiler: CompilerSettings
    external_libraries: ExternalLibraries = ExternalLibraries()
    uploads: UploadSettings
    self_test: SelfTestSettings
    inspector: InspectorSettings
    costs: Costs
    packages: list[Package]

    def paths(self, patterns: list[str]) -> tuple[Path, ...]:
        return tuple(path.resolve() for pattern in patterns for path in sorted(self.folder.glob(pattern)))


@cache
def families() -> dict[str, Family]:
    """By architecture, those with the smallest CPUs first."""
    found = [
        Family(folder=path.parent, **tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted(FAMILIES.glob("*/family.toml"))
    ]
    found.sort(key=lambda family: -family.costs.byte_cycles)
    return {family.architecture: family for family in found}


def _known(architecture: str) -> str:
    if architecture not in families():
        raise ValueError(f"must be one of {', '.join(families())}, not {architecture!r}")
    return architecture


Architecture = Annotated[str, AfterValidator(_known)]
