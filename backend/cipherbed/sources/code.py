"""What can be told of C, C++ and assembly by reading them. The compiler has the last word on all of it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import Self

from cipherbed.c_text import without_comments
from cipherbed.sources.tree import ASSEMBLY_SUFFIXES, HEADER_SUFFIXES, UNIT_SUFFIXES, has_suffix
from cipherbed_agent.family import families
from cipherbed_agent.text import decode_text

_INCLUDE = re.compile(r'^[ \t]*+[#.][ \t]*+include[ \t]*+["<]([^">\n]{1,240})[">]', re.MULTILINE)
_DEFINITION = re.compile(
    r"\b(\w++)[\s*]++(?=(\w++)\s*+\((?:[^(){};]|\([^(){};]{0,99}+\)){0,600}+\)\s*+(?:\{|#\s*+e[ln]))"
)
_MAY_INCLUDE_UNIT = re.compile(rb'include[ \t]*+["<][^">\n]{1,240}\.(?i:c|cc|cpp|cxx|c\+\+|s|sx)[">]')
_ASIDE = re.compile(
    r"(?i)(^|/)(tests?|examples?|samples?|programs|docs?|tools|framework|externals?|vendor|(third|3rd)[-_]?party)/"
)
_MAX_INCLUDES = 200
_WORD = re.compile(r"[A-Za-z_]\w*")


def is_under(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def is_aside(path: str) -> bool:
    """Whether it lies where a library keeps its tests, its examples and the code of others."""
    return bool(_ASIDE.search(f"{path}/"))


def nearness(path: str, folder: str) -> tuple[int, int]:
    """Sorts first what shares the most folders with `folder`, and of that the least deep."""
    shared = posixpath.commonpath([posixpath.dirname(path), folder])
    return -len(shared), path.count("/")


class Code:
    """A whole repository is large, so a file is read only once its bytes are seen to have the word in
    question.
    """

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self.units = [path for path in files if has_suffix(path, UNIT_SUFFIXES)]
        self.headers = [path for path in files if has_suffix(path, HEADER_SUFFIXES)]
        self.defines: tuple[str, ...] = ()
        """As after -D: what the compiler will be told."""
        self._texts: dict[str, str] = {}
        self._definitions: dict[str, set[str]] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in files:
            self._by_name[posixpath.basename(path).lower()].append(path)

    def with_defines(self, defines: Iterable[str]) -> Self:
        other = copy(self)
        other.defines = tuple(defines)
        return other

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = without_comments(self.files[path])
        return self._texts[path]

    def with_included(self, path: str) -> list[str]:
        """It, and the source's files that it includes."""
        found = [path]
        for one in found:
            names = (self.find(name, posixpath.dirname(one)) for name in self.includes(one))
            found += [
                name
                for name in dict.fromkeys(names)
                if name and name not in found and len(found) < _MAX_INCLUDES
            ]
        return found

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name.lower(), [])

    def includes(self, path: str) -> list[str]:
        names = _INCLUDE.findall(self.text(path))[:_MAX_INCLUDES]
        return list(dict.fromkeys(name.encode("latin-1").decode(errors="replace") for name in names))

    def find(self, name: str, folder: str) -> str | None:
        """The file that an #include in this folder means, on a system that may ignore case."""
        name = re.sub(r"\\+", "/", name).lower()
        beside = posixpath.normpath(posixpath.join(folder.lower(), name))
        paths = self.named(posixpath.basename(name))
        found = [path for path in paths if path.lower() == beside] or [
            path for path in paths if f"/{path.lower()}".endswith(f"/{name}")
        ]
        return min(found, key=lambda path: nearness(path, folder), default=None)

    def containing(self, part: str, paths: Iterable[str]) -> list[str]:
        """In a comment too, or within a longer word."""
        data = part.encode()
        return [path for path in paths if data in self.files[path]]

    def mentioning(self, word: str, paths: Iterable[str]) -> list[str]:
        pattern = re.compile(rf"\b{re.escape(word)}\b")
        return [path for path in self.containing(word, paths) if pattern.search(self.text(path))]

    def mentions(self, word: str, folder: str) -> bool:
        return bool(self.mentioning(word, (p for p in (*self.units, *self.headers) if is_under(p, folder))))

    def defining(self, function: str, folder: str = "") -> list[str]:
        paths = self.containing(function, (path for path in self.units if is_under(path, folder)))
        return [path for path in paths if function in self.defined_in(path)]

    def defined_in(self, unit: str) -> set[str]:
        """Its functions. Assembly often defines by way of macros, so there any mention counts."""
        if unit not in self._definitions:
            text = self.text(unit)
            self._definitions[unit] = (
                set(_WORD.findall(text))
                if has_suffix(unit, ASSEMBLY_SUFFIXES)
                else {name for before, name in _DEFINITION.findall(text) if before != "define"}
            )
        return self._definitions[unit]

    def architectures(self, folder: str) -> tuple[str, ...]:
        """SUPERCOP's file `architectures` names the only machines that an implementation is for."""
        listed = set(decode_text(self.files.get(posixpath.join(folder, "architectures"), b"")).split())
        # PQClean lists platforms only for code that needs the extensions of a desktop CPU.
        parent, name = posixpath.split(folder)
        meta = decode_text(self.files.get(posixpath.join(parent, "META.yml"), b""))
        entries = re.split(r"-\s++name:\s*+", meta)[1:]
        if any(one.split()[:1] == [name] and "supported_platforms" in one for one in entries):
            return ()
        return tuple(
            name
            for name, family in families().items()
            if not listed or listed.intersection(family.uploads.supercop_architectures)
        )

    @cached_property
    def standalone(self) -> list[str]:
        """The units that are no part of another file. A test with its own main() may include anything."""
        included = {
            self.find(name, posixpath.dirname(path))
            for path in (*self.units, *self.headers)
            if _MAY_INCLUDE_UNIT.search(self.files[path]) and not self.has_main(path)
            for name in self.includes(path)
            if has_suffix(name, UNIT_SUFFIXES)
        }
        return [path for path in self.units if path not in included]

    def has_main(self, path: str) -> bool:
        return (
            has_suffix(path, UNIT_SUFFIXES)
            and b"main" in self.files[path]
            and "main" in self.defined_in(path)
        )

    def respellings(self, paths: Iterable[str]) -> dict[str, str]:
        """Paths that an #include in these files spells in another case or with backslashes, and the files
        meant.
        """
        found = {}
        for path in paths:
            folder = posixpath.dirname(path)
            for name in self.includes(path):
                meant, spelt = self.find(name, folder), posixpath.normpath(posixpath.join(folder, name))
                exact = meant is None or spelt in self.files or f"/{meant}".endswith(f"/{name}")
                if meant and not exact and name.isprintable() and not spelt.startswith(("../", "/")):
                    found[spelt] = meant
        return found
