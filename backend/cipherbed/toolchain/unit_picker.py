"""Compile only those of a source's files that the entries need, as a linker picks from a library.

So a stray test, assembly for another CPU, or the rest of a large library does no harm. No Makefile is ever
read.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from cipherbed.sources.code import Code, nearness
from cipherbed.sources.program import Program
from cipherbed.sources.tree import ASSEMBLY_SUFFIXES, CXX_SUFFIXES, has_suffix
from cipherbed.toolchain.compiler_driver import BuildFailed, OverLimit
from cipherbed.toolchain.elf import Elf
from cipherbed.toolchain.runtime import Runtime, is_system_symbol
from cipherbed_agent.family import Family

MAX_COMPILED = 400
_MAX_GUESSES = 200
_MAX_GUESSES_IN_LARGE = 20
"""Units that are compiled in search of a symbol that nothing points to. A small source is searched whole."""


@dataclass(frozen=True)
class Compiled:
    unit: str | None
    """None for ours."""
    path: Path
    elf: Elf


class UnitPicker:
    def __init__(
        self,
        code: Code,
        program: Program,
        units: Sequence[str],
        family: Family,
        compile_unit: Callable[[str], Path],
        runtime: Runtime,
    ) -> None:
        """`units` come nearest first."""
        self._code, self._program, self._family = code, program, family
        self._units = list(dict.fromkeys([*(u for u in program.entry_units if u not in units), *units]))
        self._compile_unit, self._runtime = compile_unit, runtime
        self._objects: dict[str, Compiled] = {}
        self._ours: dict[Path, Compiled] = {}
        self._guesses = _MAX_GUESSES if len(units) <= _MAX_GUESSES else _MAX_GUESSES_IN_LARGE
        self.failures: dict[str, BuildFailed] = {}
        self.missing: set[str] = set()
        """What is left to the system's libraries."""

    def pick(self, roots: Iterable[str], supplied: set[str]) -> list[Compiled]:
        """In the order of the link. Raises `BuildFailed`."""
        self._compile(self._program.entry_units)
        picked: dict[Path, Compiled] = {}
        pending, seen = sorted(roots), set(roots)
        while pending:
            symbol = pending.pop()
            if not (found := self._provider(symbol, symbol in supplied)):
                self.missing |= {symbol} - supplied
                continue
            needs = found.elf.needed_by([symbol])
            if found.unit and picked.get(found.path) is None:
                needs |= {name for name in found.elf.tentative if self._find_initial_value(name)}
            picked[found.path] = found
            pending += sorted(needs - seen)
            seen |= needs
        every = [
            *(self._objects[unit] for unit in self._units if unit in self._objects),
            *self._ours.values(),
        ]
        return [one for one in every if one.path in picked]

    def _provider(self, symbol: str, is_supplied: bool) -> Compiled | None:
        if not self._runtime.replaces(symbol):
            definers = [
                u for u in self._code.containing(symbol, self._units) if symbol in self._code.defined_in(u)
            ]
            for _, alike in groupby(sorted(definers, key=self._unit_rank), key=self._unit_rank):
                self._compile(list(alike))
                if any(one.elf.offers[symbol] for one in self._offering(symbol)):
                    break
            is_ours = (
                is_supplied
                or is_system_symbol(symbol)
                or (self._program.library_units and self._from_us(symbol))
            )
            if not is_ours and not self._offering(symbol):
                self._search(symbol)
            if found := self._best(symbol):
                return found
        return None if is_supplied else self._from_us(symbol)

    def _from_us(self, symbol: str) -> Compiled | None:
        for path in self._runtime.offering(symbol):
            if path not in self._ours:
                self._ours[path] = Compiled(None, path, Elf(path, self._family))
            if symbol in self._ours[path].elf.offers:
                return self._ours[path]
        return None

    def _search(self, symbol: str) -> None:
        """For a variable, a method, or a function whose name comes from a macro."""
        for unit in self._likely(symbol):
            self._compile([unit])
            if self._offering(symbol):
                return

    def _likely(self, symbol: str) -> Iterator[str]:
        code = self._code
        units = [unit for unit in self._units if not self._was_tried(unit) and not code.has_main(unit)]
        if symbol.startswith("_Z"):
            names, classes = _identifiers(symbol), [unit for unit in units if has_suffix(unit, CXX_SUFFIXES)]
            for name in names:
                classes = code.containing(name, classes)
            yield from sorted(
                classes, key=lambda unit: posixpath.splitext(posixpath.basename(unit))[0] not in names
            )
        mentioning = code.mentioning(symbol, units)
        yield from sorted(mentioning, key=lambda unit: not _initialises(code, unit, symbol))
        parts = symbol.split("_")
        for inner in ("_".join(parts[start:]) for start in range(1, len(parts))):
            yield from (u for u in code.containing(inner, units) if inner in code.defined_in(u))
        for unit in units:
            if self._guesses and not self._was_tried(unit):
                self._guesses -= 1
                yield unit

    def _find_initial_value(self, variable: str) -> bool:
        """A header may define a variable that one file gives its value."""
        code = self._code
        units = [u for u in code.containing(variable, self._units) if _initialises(code, u, variable)]
        if not units or not code.mentioning(variable, code.headers):
            return False
        self._compile([unit for unit in units if not code.has_main(unit)])
        return any(variable not in one.elf.tentative for one in self._offering(variable))

    def _best(self, symbol: str) -> Compiled | None:
        def rank(one: Compiled) -> tuple[object, ...]:
            return not one.elf.offers[symbol], symbol in one.elf.tentative, self._unit_rank(one.unit or "")

        if not (ranked := sorted(self._offering(symbol), key=rank)):
            return None
        first, *others = ranked
        is_sole = first.elf.offers[symbol] and symbol not in first.elf.tentative
        if is_sole and others and rank(first) == rank(others[0]):
            raise BuildFailed(
                f"{first.unit} and {others[0].unit} both define {symbol}. "
                "Remove one, give each implementation a folder of its own, "
                "or list the `files` in a cipherbed.toml"
            )
        return first

    def _unit_rank(self, unit: str) -> tuple[object, ...]:
        is_written = unit in dict(self._program.generated)
        return not is_written, self._code.has_main(unit), nearness(unit, self._program.folder)

    def _offering(self, symbol: str) -> list[Compiled]:
        return [one for one in self._objects.values() if symbol in one.elf.offers]

    def _was_tried(self, unit: str) -> bool:
        return unit in self._objects or unit in self.failures

    def _compile(self, units: Iterable[str]) -> None:
        for unit in (unit for unit in units if not self._was_tried(unit)):
            if len(self._objects) + len(self.failures) >= MAX_COMPILED:
                raise OverLimit(f"it needs more than {MAX_COMPILED} files to be compiled, which is the limit")
            try:
                path = self._compile_unit(unit)
            except BuildFailed as failure:
                is_needed = unit in self._program.entry_units and not has_suffix(unit, ASSEMBLY_SUFFIXES)
                if is_needed or isinstance(failure, OverLimit):
                    raise
                self.failures[unit] = failure
            else:
                self._objects[unit] = Compiled(unit, path, Elf(path, self._family))


def _initialises(code: Code, unit: str, variable: str) -> bool:
    return bool(re.search(rf"\b{re.escape(variable)}\b[\w\s\[\]*+/()-]{{0,120}}+=(?!=)", code.text(unit)))


def _identifiers(mangled: str) -> list[str]:
    """In a name of C++, each has its length before it."""
    names, rest = [], mangled
    while found := re.search(r"(?<![ST])[1-9]\d?", rest):
        end = found.end() + int(found[0])
        names.append(rest[found.end() : end])
        rest = re.sub(r"^[CD]\d", "", rest[end:])
    return names[:2]
