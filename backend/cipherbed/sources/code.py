"""What can be told of C, C++ and assembly by reading them. The compiler has the last word on all of it."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property

from cipherbed.c_text import without_comments
from cipherbed.sources.tree import ASSEMBLY_SUFFIXES, HEADER_SUFFIXES, UNIT_SUFFIXES, has_suffix
from cipherbed_agent.family import families
from cipherbed_agent.text import decode_text

_INCLUDE = re.compile(r'^[ \t]*+[#.][ \t]*+include[ \t]*+["<]([^">\n]{1,240})[">]', re.MULTILINE)
_DEFINITION = re.compile(
    r"\b(\w++)[\s*]++(?=(\w++)\s*+\((?:[^(){};]|\([^(){};]{0,99}+\)){0,600}+\)\s*+(?:\{|#\s*+e[ln]))"
)
_MAX_INCLUDES = 200
_WORD = re.compile(r"[A-Za-z_]\w*")


def is_under(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def nearness(path: str, folder: str) -> tuple[int, int]:
    """Sorts first what shares the most folders with `folder`, and of that the least deep."""
    shared = posixpath.commonpath([posixpath.dirname(path), folder])
    return -len(shared), path.count("/")


class Code:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self.units = [path for path in files if has_suffix(path, UNIT_SUFFIXES)]
        self.headers = [path for path in files if has_suffix(path, HEADER_SUFFIXES)]
        self._texts: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in files:
            self._by_name[posixpath.basename(path).lower()].append(path)

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = without_comments(self.files[path])
        return self._texts[path]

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

    def defining(self, function: str, folder: str = "") -> list[str]:
        """Assembly often defines by way of macros, so there any mention counts."""
        return [path for path in self.definitions.get(function, []) if is_under(path, folder)]

    def mentions(self, word: str, folder: str) -> bool:
        paths = (path for path in (*self.units, *self.headers) if is_under(path, folder))
        return any(re.search(rf"\b{word}\b", self.text(path)) for path in paths if word in self.text(path))

    def architectures(self, folder: str) -> tuple[str, ...]:
        """SUPERCOP's file `architectures` names the only machines that an implementation is for."""
        listed = set(decode_text(self.files.get(posixpath.join(folder, "architectures"), b"")).split())
        return tuple(
            name
            for name, family in families().items()
            if not listed or listed.intersection(family.uploads.supercop_architectures)
        )

    @cached_property
    def definitions(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.units:
            text = self.text(path)
            if has_suffix(path, ASSEMBLY_SUFFIXES):
                names = set(_WORD.findall(text))
            else:
                names = {name for before, name in _DEFINITION.findall(text) if before != "define"}
            for name in sorted(names):
                found[name].append(path)
        return found

    @cached_property
    def standalone(self) -> list[str]:
        """The units that are no part of another file. A test with its own main() may include anything."""
        mains = set(self.defining("main"))
        included = {
            self.find(name, posixpath.dirname(path))
            for path in (*self.units, *self.headers)
            if path not in mains
            for name in self.includes(path)
            if has_suffix(name, UNIT_SUFFIXES)
        }
        return [path for path in self.units if path not in included]

    def respellings(self) -> dict[str, str]:
        """Paths that an #include spells in another case or with backslashes, and the files meant."""
        found = {}
        for path in (*self.units, *self.headers):
            folder = posixpath.dirname(path)
            for name in self.includes(path):
                meant, spelt = self.find(name, folder), posixpath.normpath(posixpath.join(folder, name))
                exact = meant is None or spelt in self.files or f"/{meant}".endswith(f"/{name}")
                if meant and not exact and name.isprintable() and not spelt.startswith(("../", "/")):
                    found[spelt] = meant
        return found
