"""What the builder needs to know of object files and executables."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import Section, Symbol, SymbolTableSection

from cipherbed_agent.family import Family

STAND_INS = ("cb_heap_bounds", "cb_random_state")
"""The harness has these for a source's heap and randombytes. In a link without it, they name a function."""

_NAMING = ("STT_FUNC", "STT_OBJECT", "STT_NOTYPE")
# The marks of the assembler and the linker.
_NOT_A_NAME = re.compile(r"$|[$.]|_*(edata|etext|end|(bss|data|ctors|dtors|trampolines|heap|exidx)_\w+)$")


@dataclass(frozen=True)
class Sizes:
    flash: int
    ram: int


@dataclass(frozen=True)
class Label:
    name: str
    address: int
    size: int
    takes: Sizes
    is_code: bool


def _prominence(symbol: Symbol) -> tuple[bool, ...]:
    """Of several names for one address, the last in this order is shown."""
    is_global = symbol["st_info"]["bind"] == "STB_GLOBAL"
    return symbol.name not in STAND_INS, bool(symbol["st_size"]), not symbol.name.startswith("_"), is_global


class Elf:
    def __init__(self, path: Path, family: Family) -> None:
        self.startup_symbols = family.compiler.startup_symbols
        self._ram = range(*family.compiler.data_addresses) if family.compiler.data_addresses else None
        self._file = ELFFile(io.BytesIO(path.read_bytes()))
        table = self._file.get_section_by_name(".symtab")
        self._symbols: list[Symbol] = (
            list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
        )

    def defined(self, prefix: str) -> dict[str, int]:
        """The sizes of the global symbols with this prefix, by the rest of their names, sorted."""
        found = {
            symbol.name.removeprefix(prefix): symbol["st_size"]
            for symbol in self._symbols
            if symbol.name.startswith(prefix)
            and symbol["st_shndx"] != "SHN_UNDEF"
            and symbol["st_info"]["bind"] == "STB_GLOBAL"
        }
        return dict(sorted(found.items()))

    def addresses(self) -> dict[str, int]:
        """As the CPU sees them. Of two symbols with one name, the global one."""
        defined = (symbol for symbol in self._symbols if symbol["st_shndx"] != "SHN_UNDEF")
        return {symbol.name: self._seen_at(self._address(symbol)) for symbol in defined}

    def code_symbols(self) -> set[str]:
        """By their sections: on a Harvard CPU a variable can have the address of a function."""
        sections = enumerate(self._file.iter_sections())
        code = {index for index, section in sections if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR}
        return {symbol.name for symbol in self._symbols if symbol["st_shndx"] in code}

    def writable_ranges(self) -> list[tuple[int, int]]:
        """The start and length of each section in RAM."""
        return [
            (self._seen_at(section["sh_addr"]), section["sh_size"])
            for section in self._file.iter_sections()
            if self._takes(section, section["sh_size"]).ram
        ]

    def _address(self, symbol: Symbol) -> int:
        """Without the bit that marks a Thumb function."""
        is_arm_code = self._file["e_machine"] == "EM_ARM" and symbol["st_info"]["type"] == "STT_FUNC"
        return int(symbol["st_value"]) & ~int(is_arm_code)

    def _seen_at(self, address: int) -> int:
        return address - self._ram.start if self._ram and address in self._ram else address

    @cached_property
    def offers(self) -> dict[str, bool]:
        """The symbols that other objects can use, and whether each may have only one definition."""
        return {
            symbol.name: symbol["st_info"]["bind"] == "STB_GLOBAL" and symbol["st_shndx"] != "SHN_COMMON"
            for symbol in self._symbols
            if symbol["st_shndx"] != "SHN_UNDEF" and symbol["st_info"]["bind"] != "STB_LOCAL"
        }

    @cached_property
    def tentative(self) -> set[str]:
        """Its global variables with no initial value. An older compiler lets many files define one."""
        empty = {
            n for n, section in enumerate(self._file.iter_sections()) if section["sh_type"] == "SHT_NOBITS"
        }
        variables = (symbol for symbol in self._symbols if symbol["st_shndx"] in (*empty, "SHN_COMMON"))
        return {symbol.name for symbol in variables if symbol["st_info"]["bind"] == "STB_GLOBAL"}

    @cached_property
    def undefined(self) -> set[str]:
        return {symbol.name for symbol in self._symbols if symbol["st_shndx"] == "SHN_UNDEF"}

    def local_functions(self) -> list[str]:
        kinds = ((symbol.name, symbol["st_info"]) for symbol in self._symbols)
        return [name for name, kind in kinds if (kind["bind"], kind["type"]) == ("STB_LOCAL", "STT_FUNC")]

    def needed_by(self, functions: Iterable[str]) -> set[str]:
        """The symbols of other objects that these functions use, directly or through this object's own.

        Constructors of global objects run whenever the object is linked, so they always count.
        """
        uses, pending = dict(self._uses), [*self._constructors]
        pending += [symbol for name in functions for symbol in self._by_name.get(name, ())]
        needed = set()
        while pending:
            symbol = pending.pop()
            if symbol["st_shndx"] == "SHN_UNDEF":
                needed.add(symbol.name)
            else:
                pending += uses.pop(symbol["st_shndx"], [])
        return needed - {""}

    @cached_property
    def _constructors(self) -> list[Symbol]:
        return [symbol for symbol in self._symbols if symbol.name.startswith("_GLOBAL__sub_")]

    @cached_property
    def _by_name(self) -> dict[str, list[Symbol]]:
        found = defaultdict(list)
        for symbol in self._symbols:
            found[symbol.name].append(symbol)
        return found

    @cached_property
    def _uses(self) -> dict[int, list[Symbol]]:
        return {
            section["sh_info"]: [
                self._symbols[relocation["r_info_sym"]] for relocation in section.iter_relocations()
            ]
            for section in self._file.iter_sections()
            if isinstance(section, RelocationSection)
        }

    def sizes(self) -> Sizes:
        parts = [self._takes(section, section["sh_size"]) for section in self._file.iter_sections()]
        return Sizes(sum(part.flash for part in parts), sum(part.ram for part in parts))

    def labels(self) -> list[Label]:
        """By address. One with no size, as in assembly, reaches to the next or to its section's end."""
        at: dict[tuple[int, int], Symbol] = {}
        for symbol in sorted(self._symbols, key=_prominence):
            kind = symbol["st_info"]["type"]
            if isinstance(symbol["st_shndx"], int) and kind in _NAMING and not _NOT_A_NAME.match(symbol.name):
                at[symbol["st_shndx"], self._address(symbol)] = symbol
        labels = []
        for index, group in groupby(sorted(at), key=lambda place: place[0]):
            section = self._file.get_section(index)
            end = section["sh_addr"] + section["sh_size"]
            starts = [address for _, address in group if section["sh_addr"] <= address < end]
            for start, after in pairwise([*starts, end]):
                symbol, code = at[index, start], bool(section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR)
                size = symbol["st_size"] or after - start
                labels.append(Label(symbol.name, start, size, self._takes(section, size), code))
        return sorted(labels, key=lambda label: label.address)

    def _takes(self, section: Section, size: int) -> Sizes:
        """Initialised variables take flash and RAM. On a Harvard CPU, so do constants without CB_ROM."""
        if not section["sh_flags"] & SH_FLAGS.SHF_ALLOC or section.name.startswith((".note", ".eh_frame")):
            return Sizes(0, 0)
        if self._ram and section["sh_addr"] >= self._ram.stop:
            return Sizes(0, 0)  # EEPROM, fuses
        in_ram = section["sh_addr"] in self._ram if self._ram else section["sh_flags"] & SH_FLAGS.SHF_WRITE
        return Sizes(size if section["sh_type"] != "SHT_NOBITS" else 0, size if in_ram else 0)

    def startup_bytes(self) -> int:
        """The C library's start-up code, which any program has already."""
        return sum(symbol["st_size"] for symbol in self._symbols if symbol.name in self.startup_symbols)
