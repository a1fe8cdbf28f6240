"""Compile a source's files, and pick those that the entries need, as a linker picks from a library.

So a stray test, or assembly for another CPU, does no harm. No Makefile is ever read.
"""

import errno
import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbed.sources.code import nearness
from cipherbed.sources.program import Program
from cipherbed.sources.source import Source
from cipherbed.sources.tree import ASSEMBLY_SUFFIXES, CXX_SUFFIXES, has_suffix
from cipherbed.toolchain.adapters import ADAPTERS, OLD_DIALECT, SOURCE_FOLDER
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver, OverLimit
from cipherbed.toolchain.elf import Elf
from cipherbed_agent.board_types import BoardType

_HEAP = re.compile(r"(m|c|re)alloc|_Zn[wa][jm]")
_OLD_HABITS = (
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
)
"""Warnings that GCC 14 and Clang 16 turned into errors, and that much code of the competitions draws."""
C_DIALECT = ("-std=gnu11", *(f"-Wno-error={habit}" for habit in _OLD_HABITS))
_CXX = ("-std=gnu++14", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-fno-use-cxa-atexit")


@dataclass(frozen=True)
class _Object:
    unit: str
    path: Path
    elf: Elf


class SourceBuild:
    def __init__(self, driver: CompilerDriver, source: Source, program: Program, board: BoardType) -> None:
        self._workshop, self._source, self._program = driver, source, program
        self._architecture = board.architecture
        self._mains = set(source.code.defining("main"))
        self._untried = source.units(program)
        self._objects: list[_Object] = []
        self._failures: dict[str, BuildFailed] = {}
        self._lay_out()

    def search_flags(self) -> list[str]:
        """The source's headers come before those that we supply, but never before the C library's."""
        own = [
            posixpath.join(SOURCE_FOLDER, folder) for folder in self._source.include_folders(self._program)
        ]
        flags = [f"-iquote{folder}" for folder in (".", *own)]
        if self._architecture == "arm":
            flags.append(f"-isystem{ADAPTERS / 'arm'}")
        flags += [f"-idirafter{folder}" for folder in (*own, ADAPTERS / "arduino")]
        if self._architecture != "avr":
            flags.append(f"-idirafter{ADAPTERS / 'off-avr'}")
        return flags

    def compile_needed(
        self, roots: Iterable[str], flags: Sequence[str], folders: Sequence[Path]
    ) -> list[Path]:
        entry_units = self._program.entry_units
        self._compile([u for u in self._untried if u not in self._mains or u in entry_units], flags, folders)
        picked: dict[str, _Object] = {}
        pending, seen = sorted(roots), set(roots)
        while pending:
            symbol = pending.pop()
            if not self._candidates(symbol):
                self._compile(self._source.code.defining(symbol), flags, folders)
            found = self._provider(symbol)
            if found is None:
                if _HEAP.fullmatch(symbol):
                    raise BuildFailed(f"it uses the heap ({symbol}), whose RAM could not be counted")
                continue
            picked[found.unit] = found
            needs = found.elf.needed_by([symbol]) - seen
            seen |= needs
            pending += sorted(needs)
        return [one.path for one in self._objects if one.unit in picked]

    def explained(self, failure: BuildFailed) -> BuildFailed:
        """A symbol is most often missing because its file did not compile."""
        missing = re.search(r"undefined reference to [`'](?:\w+::)*(\w+)", str(failure))
        texts = {unit: self._source.code.text(unit) for unit in self._failures}
        unit = next((unit for unit, text in texts.items() if missing and missing[1] in text), None)
        if unit:
            return self._failures[unit]
        if missing and str(failure).startswith("entries.c"):
            return BuildFailed(
                f'nothing in the source defines {missing[1]} for this board (C++ needs extern "C")'
            )
        return failure

    def _lay_out(self) -> None:
        files = dict(self._source.code.files)
        for spelt, meant in self._source.code.respellings().items():
            files[spelt] = f'#include "{os.path.relpath(meant, posixpath.dirname(spelt) or ".")}"\n'.encode()
        try:
            for path, data in files.items():
                file = self._workshop.folder / SOURCE_FOLDER / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            raise BuildFailed(f"an #include takes {path} for both a file and a folder") from error
        except OSError as error:
            if error.errno != errno.ENAMETOOLONG:
                raise
            raise BuildFailed(f"a file's name is too long: {path[:100]}") from error

    def _compile(self, units: Sequence[str], flags: Sequence[str], folders: Sequence[Path]) -> None:
        for unit in [unit for unit in units if unit in self._untried]:
            self._untried.remove(unit)
            assembly = has_suffix(unit, ASSEMBLY_SUFFIXES)
            own = [*flags, *self.search_flags(), *self._language_flags(unit)]
            try:
                path = self._workshop.compile(Path(SOURCE_FOLDER, unit), own, folders, implementation=True)
            except BuildFailed as failure:
                if isinstance(failure, OverLimit) or (unit in self._program.entry_units and not assembly):
                    raise
                self._failures[unit] = failure
                self._workshop.remark(f"{unit} is left out, unless something needs it.")
            else:
                self._objects.append(_Object(unit, path, Elf(path)))

    def _language_flags(self, unit: str) -> list[str]:
        if has_suffix(unit, ASSEMBLY_SUFFIXES):
            return ["-xassembler-with-cpp"]
        if has_suffix(unit, CXX_SUFFIXES):
            flags = ["-xc++", *_CXX, "-fno-sized-deallocation"]
        else:
            flags = ["-xc", *C_DIALECT]
            if self._program.interface in OLD_DIALECT:
                flags.append("-fgnu89-inline")
        if unit in self._mains:
            flags.append(f"-Dmain=cb_stray_main_{len(self._objects)}")
        return flags

    def _candidates(self, symbol: str) -> list[_Object]:
        return [one for one in self._objects if symbol in one.elf.offers]

    def _provider(self, symbol: str) -> _Object | None:
        def rank(one: _Object) -> tuple[object, ...]:
            return (
                not one.elf.offers[symbol],
                one.unit in self._mains,
                nearness(one.unit, self._program.folder),
            )

        ranked = sorted(self._candidates(symbol), key=rank)
        if len(ranked) > 1 and ranked[0].elf.offers[symbol] and rank(ranked[0]) == rank(ranked[1]):
            raise BuildFailed(
                f"{ranked[0].unit} and {ranked[1].unit} both define {symbol}. "
                "Remove one, or give each implementation a folder of its own"
            )
        return ranked[0] if ranked else None
