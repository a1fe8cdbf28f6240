"""Compile a source's files, and pick those that the entries need, as a linker picks from a library.

So a stray test, or assembly for another CPU, does no harm. No Makefile is ever read.
"""

import errno
import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbed.sources.code import nearness
from cipherbed.sources.interface import ADAPTERS
from cipherbed.sources.tree import ASSEMBLY_SUFFIXES, CXX_SUFFIXES, has_suffix
from cipherbed.toolchain.binding import HARNESS, SOURCE_FOLDER
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver, OverLimit
from cipherbed.toolchain.elf import Elf
from cipherbed.toolchain.files import BuildSpec, Files
from cipherbed.toolchain.harness import RUNTIME, entry_symbol

_HEAP = re.compile(r"(m|c|re)alloc|_Zn[wa][jm]")
_FIND_SIZE = "CB_FIND_OBJECT_SIZE"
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


class UploadedFiles(Files):
    def __init__(self, driver: CompilerDriver, spec: BuildSpec) -> None:
        super().__init__(driver, spec)
        implementation = spec.implementation
        assert implementation.source
        self._source, self._program = implementation.source, implementation.program
        self._family = spec.board.family
        self._mains = set(self._source.code.defining("main"))
        self._untried = self._source.units(self._program)
        self._objects: list[_Object] = []
        self._failures: dict[str, BuildFailed] = {}
        self._lay_out()
        self._sizes = self._object_sizes()
        # Our own headers first, and none of the source's code hidden in an entry.
        self.support_flags = [f"-iquote{HARNESS}", *self._search_flags(), *C_DIALECT, *self._sizes]
        self.entry_flags = [*self.support_flags, "-fno-inline"]
        # The interfaces of others do not promise to leave a key as it was.
        self.changed_buffers = ["key", "input"] if implementation.called_as.in_place else ["key"]

    def compile(self, entries: Path, support: list[Path]) -> list[Path]:
        callers, ours = Elf(entries, self._family), [Elf(path, self._family) for path in support]
        if inlined := callers.local_functions():
            raise BuildFailed(
                f"a header defines {inlined[0]}. Move it to a .c file, so that its flash is counted"
            )
        roots = callers.needed_by(map(entry_symbol, self._spec.entries))
        roots |= {symbol for one in ours for symbol in one.needed_by(roots)}
        own = self._compile_needed(roots, supplied={symbol for one in ours for symbol in one.offers})
        return [*support, *own, self._driver.compile_shared(RUNTIME / "cxx.c", self._spec.harness_flags, [])]

    def startup(self) -> list[Path | str]:
        if not self._family.compiler.runtime:  # The compiler's own C library runs the constructors.
            return []
        constructors = self._driver.compile_shared(RUNTIME / "constructors.c", self._spec.harness_flags, [])
        return [constructors, "-Wl,--wrap=cb_serve"]

    def _search_flags(self) -> list[str]:
        """The source's headers come before those that we supply, but never before the C library's."""
        own = [posixpath.join(SOURCE_FOLDER, name) for name in self._source.include_folders(self._program)]
        flags = [f"-iquote{folder}" for folder in (".", *own)]
        if self._family.compiler.runtime:
            flags.append(f"-isystem{RUNTIME / 'freestanding'}")
        flags += [f"-idirafter{folder}" for folder in (*own, ADAPTERS / "arduino")]
        if not self._family.harvard:
            flags.append(f"-idirafter{RUNTIME / 'pgmspace'}")
        return flags

    def _object_sizes(self) -> list[str]:
        """An adapter's context holds an object whose size only the compiler knows, so it is asked first."""
        units = (unit for unit in self._program.entry_units if _FIND_SIZE in self._source.code.text(unit))
        if not (unit := next(units, None)):
            return []
        flags = [*self._spec.flags, *self._search_flags(), *self._language_flags(unit), f"-D{_FIND_SIZE}"]
        path = self._driver.compile(
            Path(SOURCE_FOLDER, unit), flags, self._spec.binding.include_folders, implementation=True
        )
        sizes = Elf(path, self._family).defined("cb_object_")
        return [
            f"-DCB_OBJECT_{name.upper()}={sizes[name]}" for name in ("bytes", "alignment") if name in sizes
        ]

    def _compile_needed(self, roots: set[str], supplied: set[str]) -> list[Path]:
        entry_units = self._program.entry_units
        self._compile([unit for unit in self._untried if unit not in self._mains or unit in entry_units])
        picked: dict[str, _Object] = {}
        pending, seen = sorted(roots), set(roots)
        while pending:
            symbol = pending.pop()
            if not self._candidates(symbol):
                self._compile(self._source.code.defining(symbol))
            found = self._provider(symbol)
            if found is None:
                if _HEAP.fullmatch(symbol) and symbol not in supplied:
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
                file = self._driver.folder / SOURCE_FOLDER / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            raise BuildFailed(f"an #include takes {path} for both a file and a folder") from error
        except OSError as error:
            if error.errno != errno.ENAMETOOLONG:
                raise
            raise BuildFailed(f"a file's name is too long: {path[:100]}") from error

    def _compile(self, units: Sequence[str]) -> None:
        flags, folders = self._spec.flags, self._spec.binding.include_folders
        for unit in [unit for unit in units if unit in self._untried]:
            self._untried.remove(unit)
            assembly = has_suffix(unit, ASSEMBLY_SUFFIXES)
            own = [*flags, *self._search_flags(), *self._language_flags(unit), *self._sizes]
            try:
                path = self._driver.compile(Path(SOURCE_FOLDER, unit), own, folders, implementation=True)
            except BuildFailed as failure:
                if isinstance(failure, OverLimit) or (unit in self._program.entry_units and not assembly):
                    raise
                self._failures[unit] = failure
                self._driver.remark(f"{unit} is left out, unless something needs it.")
            else:
                self._objects.append(_Object(unit, path, Elf(path, self._family)))

    def _language_flags(self, unit: str) -> list[str]:
        if has_suffix(unit, ASSEMBLY_SUFFIXES):
            # A compiler's own listing may bring line tables, and the assembler refuses a second set.
            has_lines = re.search(r"\.(loc|file)\s+\d", self._source.code.text(unit))
            return ["-xassembler-with-cpp", *(["-g0"] if has_lines else [])]
        if has_suffix(unit, CXX_SUFFIXES):
            flags = ["-xc++", *_CXX, "-fno-sized-deallocation"]
        else:
            flags = ["-xc", *C_DIALECT, *self._spec.implementation.interface.c_flags]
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
