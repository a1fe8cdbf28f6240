"""Board types, as the manifests in firmware/families/*/boards describe them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field

from cipherbed_agent.contract import Basis
from cipherbed_agent.family import Architecture, Family, Table, families


class Power(Table):
    """What the processor alone draws while it computes, at the board type's clock."""

    volts: float
    milliamps: float
    source: str


class BoardType(Table):
    slug: str
    name: str
    aliases: list[str] = Field(default_factory=list)
    architecture: Architecture
    cpu: str = Field(description="As the compiler spells it")
    clock_hz: int | None = None
    flash_bytes: int | None = Field(default=None, description="What an application may use")
    ram_bytes: int | None = None
    message_bytes: int = Field(description="Longer messages are processed in chunks of this size")
    model_error: float | None = Field(
        default=None, description="How far its modelled cycles may be from the silicon's: 0.01 is 1%"
    )
    power: Power | None = None
    settings: dict[str, Any] = Field(description="The table named after its family, for that family's driver")

    @property
    def family(self) -> Family:
        return families()[self.architecture]

    def filled(self, template: str) -> str:
        """Text of a family's manifest, with this board type's keys put in."""
        return template.format_map(self.settings | dict(self))

    @property
    def core(self) -> str:
        """Board types that share it take about the same cycles."""
        return self.architecture if self.family.one_core else self.cpu

    @property
    def default_basis(self) -> Basis:
        """The basis of figures taken with no hardware but this computer."""
        return self.family.emulated_basis


@cache
def board_types() -> dict[str, BoardType]:
    """By slug, smallest first."""
    found = [
        _read(path, family) for family in families().values() for path in family.paths(["boards/*.toml"])
    ]
    found.sort(key=lambda board: (board.ram_bytes or 2**63, -(board.flash_bytes or 0), board.slug))
    return {board.slug: board for board in found}


def host_board_type() -> BoardType:
    """This computer."""
    return next(board for board in board_types().values() if board.family.native)


def _read(path: Path, family: Family) -> BoardType:
    fields = tomllib.loads(path.read_text(encoding="utf-8"))
    settings = fields.pop(family.folder.name, {})
    return BoardType(slug=path.stem, architecture=family.architecture, settings=settings, **fields)
