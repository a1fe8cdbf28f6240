"""Compile a source's files, with what we supply to them."""

import errno
import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from cipherbed.sources.code import Code, nearness
from cipherbed.sources.interface import ADAPTERS
from cipherbed.sources.tree import ASSEMBLY_SUFFIXES, CXX_SUFFIXES, has_suffix
from cipherbed.toolchain.binding import HARNESS, SOURCE_FOLDER
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver
from cipherbed.toolchain.elf import Elf
from cipherbed.toolchain.files import BuildSpec, Files
from cipherbed.toolchain.harness import RUNTIME, entry_symbol
from cipherbed.toolchain.runtime import ALLOCATING, FREEING, Runtime
from cipherbed.toolchain.unit_picker import Compiled, UnitPicker

_FIND_SIZE = "CB_FIND_OBJECT_SIZE"
_SYSTEM_HEADERS = re.compile(
    r"(?i)(^|/)(assert|ctype|endian|errno|features|float|inttypes|limits|math|memory|setjmp|signal|std\w{2,5}|strings?"
    r"|time|unistd|(avr|bits|sys)/\w+)\.h$"
)
_OLD_HABITS = (
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
)
"""Warnings that GCC 14 and Clang 16 turned into errors, and that much code of the competitions draws."""
C_DIALECT = ("-std=gnu11", *(f"-Wno-error={habit}" for habit in _OLD_HABITS))
_CXX = ("-std=gnu++14", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-fno-use-cxa-atexit")


class UploadedFiles(Files):
    def __init__(self, driver: CompilerDriver, spec: BuildSpec) -> None:
        super().__init__(driver, spec)
        implementation = spec.implementation
        assert implementation.source
        source, program = self._source, self._program = implementation.source, implementation.program
        self._family = spec.board.family
        self._code = Code(source.code.files | {path: text.encode() for path, text in program.generated})
        self._mains = 0
        self._defined: set[str] = set()
        units = source.units(program)
        own_files = sorted([*source.reachable(program, source.code.headers), *units], key=self._nearness)
        self._lay_out(own_files)
        self._search_flags = self._searched(own_files)
        self._sizes = self._object_sizes()
        self._runtime = Runtime(driver, spec, self._code, own_files)
        self._picker = UnitPicker(self._code, program, units, self._family, self._compile, self._runtime)
        # Our own headers first, and none of the source's code hidden in an entry.
        self.support_flags = [f"-iquote{HARNESS}", *self._search_flags, *C_DIALECT, *self._sizes]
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
        supplied = {symbol for one in ours for symbol in one.offers} | {
            "cb_current",
            "cb_status",
            "cb_random_state",
        }
        picked = self._picker.pick(roots, supplied)
        self.has_heap = bool(self._picker.missing & ALLOCATING.keys())
        self.language = (
            "assembly" if any(has_suffix(one.unit or "", ASSEMBLY_SUFFIXES) for one in picked) else "c"
        )
        self._defined = {symbol for one in picked for symbol in one.elf.offers}
        objects = [*support, *self._without_clashes(picked)]
        cxx = self._driver.compile_shared(RUNTIME / "cxx.c", self._spec.harness_flags, [])
        return [*(self._runtime.around_heap(objects) if self.has_heap else objects), cxx]

    def share_variables(self, entries: Path) -> None:
        self._weaken(entries, Elf(entries, self._family).tentative & self._defined)

    def startup(self) -> list[Path | str]:
        if not self._family.compiler.runtime:  # The compiler's own C library runs the constructors.
            return []
        constructors = self._driver.compile_shared(RUNTIME / "constructors.c", self._spec.harness_flags, [])
        return [constructors, "-Wl,--wrap=cb_serve"]

    def explained(self, failure: BuildFailed) -> BuildFailed:
        """A symbol is most often missing because its file did not compile."""
        missing = re.search(r"undefined reference to [`'](?:\w+::)*(\w+)", str(failure))
        failures = self._picker.failures
        if not missing:
            return failure
        parts = missing[1].split("_")
        names = {"_".join(parts[start:]) for start in range(len(parts))}
        defining = [unit for unit in failures if names & self._code.defined_in(unit)]
        if units := defining or self._code.containing(missing[1], failures):
            return failures[units[0]]
        if str(failure).startswith("entries.c"):
            return BuildFailed(
                f'nothing in the source defines {missing[1]} for this board (C++ needs extern "C")'
            )
        return failure

    def _without_clashes(self, picked: Sequence[Compiled]) -> Iterator[Path]:
        """Files that define one variable share it, and our randombytes and heap replace others."""
        definitions = Counter(symbol for one in picked if one.unit for symbol in one.elf.offers)
        replaced = {symbol for one in picked if not one.unit for symbol in one.elf.offers}
        heap = {name: ours for name, ours in (ALLOCATING | FREEING).items() if name not in definitions}
        for one in picked:
            path = one.path
            if one.unit:
                # Not for all files, since the linker cannot leave out a common variable that is unused.
                if any(definitions[symbol] > 1 for symbol in one.elf.tentative):
                    path = self._compile(one.unit, "-fcommon")
                self._weaken(path, replaced & one.elf.offers.keys())
                # One by one, since objcopy gives no two symbols the same name at once.
                for name in sorted(one.elf.undefined & heap.keys()) if self.has_heap else ():
                    self._objcopy(path, f"--redefine-sym={name}={heap[name]}")
            yield path

    def _weaken(self, path: Path, symbols: Collection[str]) -> None:
        if symbols:
            self._objcopy(path, *(f"--weaken-symbol={symbol}" for symbol in sorted(symbols)))

    def _objcopy(self, path: Path, *options: str) -> None:
        self._driver.run_tool([self._family.uploads.objcopy, *options, path.name])

    def _nearness(self, path: str) -> tuple[int, int]:
        return nearness(path, self._program.folder)

    def _searched(self, own_files: Sequence[str]) -> list[str]:
        """The source's headers come before those that we supply, but never before the C library's.

        Only a folder that must come after those is a system folder, since avr-g++ takes all in one for C.
        """
        program, folders = self._program, self._source.include_folders(self._program)
        shadowing = {path[: found.start()] for path in own_files if (found := _SYSTEM_HEADERS.search(path))}
        flags = ["-iquote.", *(f"-iquote{posixpath.join(SOURCE_FOLDER, name)}" for name in folders)]
        if self._family.compiler.runtime:
            flags.append(f"-isystem{RUNTIME / 'freestanding'}")
        for name in folders:
            is_late = name in shadowing and name not in program.include
            flags.append(f"{'-idirafter' if is_late else '-I'}{posixpath.join(SOURCE_FOLDER, name)}")
        ours = [ADAPTERS / "arduino", ADAPTERS / "calls", RUNTIME / "helpers"]
        return flags + [
            f"-idirafter{f}" for f in (*ours, *[RUNTIME / "pgmspace"] * (not self._family.harvard))
        ]

    def _object_sizes(self) -> list[str]:
        """An adapter's context holds an object whose size only the compiler knows, so it is asked first."""
        units = self._program.entry_units
        if not (
            asking := self._code.containing(_FIND_SIZE, units) or self._code.containing("CB_TELL_SIZE", units)
        ):
            return []
        self._sizes = [f"-D{_FIND_SIZE}"]
        sizes = Elf(self._compile(asking[0]), self._family).defined("cb_object_")
        return [
            f"-DCB_OBJECT_{name.upper()}={sizes[name]}" for name in ("bytes", "alignment") if name in sizes
        ]

    def _lay_out(self, own_files: Sequence[str]) -> None:
        files = dict(self._code.files)
        for spelt, meant in self._source.code.respellings(own_files).items():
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

    def _compile(self, unit: str, *more: str) -> Path:
        flags = [*self._spec.flags, *self._search_flags, *self._language_flags(unit), *self._sizes, *more]
        try:
            return self._driver.compile(
                Path(SOURCE_FOLDER, unit), flags, self._spec.binding.include_folders, implementation=True
            )
        except BuildFailed:
            self._driver.remark(f"{unit} is left out, unless something needs it.")
            raise

    def _language_flags(self, unit: str) -> list[str]:
        if has_suffix(unit, ASSEMBLY_SUFFIXES):
            # A compiler's own listing may bring line tables, and the assembler refuses a second set.
            has_lines = re.search(r"\.(loc|file)\s+\d", self._code.text(unit))
            return ["-xassembler-with-cpp", *(["-g0"] if has_lines else [])]
        if has_suffix(unit, CXX_SUFFIXES):
            flags = ["-xc++", *_CXX, "-fno-sized-deallocation"]
        else:
            flags = ["-xc", *C_DIALECT, *self._spec.implementation.interface.c_flags]
        if self._code.has_main(unit):
            self._mains += 1
            flags.append(f"-Dmain=cb_stray_main_{self._mains}")
        return flags
