"""A C interface that users' code may have. Each is a folder of cipherbed/interfaces."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from cipherbed.errors import InputError
from cipherbed.sources.code import Code
from cipherbed.sources.limits import Limits
from cipherbed.sources.macros import Macros
from cipherbed.sources.program import MAX_SIZE_BYTES, Program
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.paths import FIRMWARE

ADAPTERS = FIRMWARE / "adapters"
OWN_INTERFACE = "cipherbed"
"""That of the library."""
ONE_SHOT_INTERFACE = "supercop"
"""That which takes a whole message in one call."""


@dataclass(frozen=True)
class Adapter:
    """What stands between the harness and a program."""

    header: str
    """It declares the program in our interface, where that can be done."""
    folder: Path | None = None
    """With the headers that the program's own harness has."""
    defines: tuple[str, ...] = ()
    has_entries: bool = True
    """Whether the folder's entries.c takes the place of the kind's."""


class Interface(ABC):
    name: str
    description: str
    """For the message that lists them."""
    precedence: int
    """Interfaces are tried in this order. A folder belongs to the first that finds a program in it."""
    wraps_others = False
    """If it is found, no other is looked for."""
    is_last_resort = False
    """It is looked for only if no other is found."""
    states_name = False
    """Whether the name in its code counts before those of its folders."""
    in_place = False
    """Whether its output is left in the buffer of its input."""
    flags: tuple[str, ...] = ()
    c_flags: tuple[str, ...] = ()

    @abstractmethod
    def programs(self, code: Code) -> Iterator[Program]:
        """Raises `InputError` for code that has this interface but cannot be used."""

    def near_miss(self, code: Code) -> str | None:
        """Where no interface was found: what the code lacks to have this one, if it comes close."""
        return None

    def limits(self, program: Program) -> Limits:
        """With those that the interface's own rules set."""
        return program.limits

    def adapter(self, program: Program, header: str, board: BoardType) -> Adapter:
        """`header` is the program's, as an #include names it."""
        return Adapter(header)


@cache
def interfaces() -> dict[str, Interface]:
    folder = Path(__file__).parents[1] / "interfaces"
    names = [module.name for module in pkgutil.iter_modules([str(folder)])]
    found: list[Interface] = [import_module(f"cipherbed.interfaces.{name}").INTERFACE for name in names]
    return {one.name: one for one in sorted(found, key=lambda one: one.precedence)}


def stated_size(macros: Macros, header: str, name: str, minimum: int = 1) -> int:
    size = macros.number(name)
    if size is None:
        raise InputError(f"{header} should define {name} as a number.")
    if not minimum <= size <= MAX_SIZE_BYTES:
        raise InputError(f"{header} gives {name} as {size}. It may be {minimum} to {MAX_SIZE_BYTES:,}.")
    return size
