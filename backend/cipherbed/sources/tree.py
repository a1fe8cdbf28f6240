"""A source's files in memory: within the limits, without clutter, and the same however they were saved."""

import io
import posixpath
import re
import unicodedata
from bisect import bisect_left, insort
from collections.abc import Callable
from dataclasses import dataclass

from cipherbed.documents import plain_text
from cipherbed.errors import InputError
from cipherbed.vectors.files import VECTOR_SUFFIXES

MAX_ARCHIVE_BYTES = 64 << 20
MAX_UNPACKED_BYTES = 128 << 20
MAX_FILES = 20_000
MAX_ENTRIES = 50_000
"""With folders and clutter."""

C_SUFFIXES = (".c",)
CXX_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++")
ASSEMBLY_SUFFIXES = (".s", ".sx")
HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".inc", ".i", ".macros")
UNIT_SUFFIXES = (*C_SUFFIXES, *CXX_SUFFIXES, *ASSEMBLY_SUFFIXES)

_TEXT_SUFFIXES = (*UNIT_SUFFIXES, *HEADER_SUFFIXES, *VECTOR_SUFFIXES, ".toml")
_CLUTTER_NAMES = ("__macosx", "__pycache__", "node_modules", "cmakefiles", "thumbs.db", "desktop.ini")
_ARCHIVE_SUFFIXES = (".zip", ".gz", ".tgz")
_CLUTTER_SUFFIXES = (
    *("~", ".bak", ".orig", ".o", ".obj", ".a", ".lib", ".so", ".dll", ".exe", ".elf", ".pdb"),
    *(".pdf", ".png", ".jpg", ".docx", ".pptx", *_ARCHIVE_SUFFIXES),
)
_MAX_PATH_BYTES = 240
_MAX_LINK_HOPS = 16


@dataclass(frozen=True)
class Tree:
    files: dict[str, bytes]
    """By their paths from the first folder that holds more than one other folder."""
    around: tuple[str, ...]
    """The names of what held the files, outermost first. Some interfaces keep a cipher's name there alone."""


def has_suffix(path: str, suffixes: tuple[str, ...]) -> bool:
    return path.lower().endswith(suffixes)


def is_clutter(path: str) -> bool:
    parts = path.lower().split("/")
    hidden = any(part.startswith(".") or part in _CLUTTER_NAMES for part in parts)
    return hidden or has_suffix(path, _CLUTTER_SUFFIXES)


def too_large() -> InputError:
    return InputError(f"Unpacked, the source is larger than the limit of {MAX_UNPACKED_BYTES >> 20} MB.")


class Collector:
    """Takes the entries of a folder or an archive one by one, and stops at the first limit that is passed."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}
        self._links: dict[str, str] = {}
        self._archives: list[str] = []
        self._entries = 0
        self._bytes = 0

    def admit(self, name: str) -> str | None:
        """An entry's path, or None if it is clutter. Every entry comes here first, folders too."""
        self._entries += 1
        if self._entries > MAX_ENTRIES:
            raise InputError(
                f"The source has more than {MAX_ENTRIES:,} entries, counting those that are ignored."
            )
        path = _inside(unicodedata.normalize("NFC", name))
        if path is None:
            raise InputError(f"The path {name[:200]!r} leaves the source.")
        if is_clutter(path):
            self._archives += [path] * has_suffix(path, _ARCHIVE_SUFFIXES)
            return None
        if len(path.encode(errors="replace")) > _MAX_PATH_BYTES:
            raise InputError(f"The path {path[:60]!r}... is longer than {_MAX_PATH_BYTES} bytes.")
        return "".join(letter if letter.isprintable() and letter != '"' else "_" for letter in path)

    def add_file(self, path: str, size: int, read: Callable[[int], bytes]) -> None:
        """`size` is only a claim, so `read` is told the most bytes to give."""
        room = MAX_UNPACKED_BYTES - self._bytes
        if size > room or len(data := read(room + 1)) > room:
            raise too_large()
        self._bytes += len(data)
        if has_suffix(path, _TEXT_SUFFIXES):
            data = plain_text(data)
        if self._files.setdefault(path, data) != data:
            raise InputError(f"The source has {path} twice, with different contents.")
        self._count()

    def add_link(self, path: str, target: str) -> None:
        """`target` is relative to the link's folder."""
        inside = None if _is_absolute(target) else _inside(posixpath.join(posixpath.dirname(path), target))
        if inside is None:
            raise InputError(f"The link {path} leaves the source: it points to {target[:200]!r}.")
        self._links[path] = inside
        self._count()

    def finish(self, around: tuple[str, ...]) -> Tree:
        self._copy_links()
        files = dict(sorted(self._files.items()))
        if self._archives and not any(has_suffix(path, UNIT_SUFFIXES) for path in files):
            names = ", ".join(repr(path[-60:]) for path in self._archives[:3])
            raise InputError(
                f"The source has no code outside its archives ({names}). A "
                "source is one archive or one folder: "
                "give each archive by itself, or unpack them into one folder."
            )
        if not files:
            raise InputError("The source has no files.")
        folders = {path[:at] for path in files for at, letter in enumerate(path) if letter == "/"}
        if clashes := sorted(folders & files.keys()):
            raise InputError(f"The source has {clashes[0]} both as a file and as a folder.")
        wrapper = posixpath.commonpath([posixpath.dirname(path) for path in files])
        if not wrapper:
            return Tree(files, around)
        inner = {path.removeprefix(f"{wrapper}/"): data for path, data in files.items()}
        return Tree(inner, (*around, *wrapper.split("/")))

    def _count(self) -> None:
        if len(self._files) + len(self._links) > MAX_FILES:
            raise InputError(f"The source has more than the limit of {MAX_FILES:,} files.")

    def _copy_links(self) -> None:
        """Each becomes a copy of its target. One that points to nothing, or above itself, is dropped."""
        links, self._links = self._links, {}
        targets = {link: _followed(link, links) for link in links}
        paths = sorted(self._files)
        # Links to files go first, so that the copy of a folder has them.
        for link, target in sorted(targets.items(), key=lambda item: item[1] not in self._files):
            if not target or link.startswith(f"{target}/"):
                continue
            for path in [target] if target in self._files else _within(paths, target):
                if copy := self.admit(link + path.removeprefix(target)):
                    self.add_file(copy, len(self._files[path]), io.BytesIO(self._files[path]).read)
                    insort(paths, copy)


def _within(paths: list[str], folder: str) -> list[str]:
    """`paths` are sorted, and 0 comes right after the slash."""
    return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]


def _followed(path: str, links: dict[str, str]) -> str:
    for _ in range(_MAX_LINK_HOPS):
        parts = path.split("/")
        heads = ("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))
        link = next((head for head in heads if head in links), None)
        if link is None:
            return path
        path = (links[link] + path.removeprefix(link)).lstrip("/")
    raise InputError(f"The links around {path[:200]} form a loop.")


def _is_absolute(name: str) -> bool:
    return bool(re.match(r"[/\\]|[A-Za-z]:[/\\]", name))


def _inside(name: str) -> str | None:
    """Old Windows tools write backslashes into archives."""
    path = posixpath.normpath(name.replace("\\", "/"))
    if _is_absolute(name) or f"{path}/".startswith("../"):
        return None
    return "" if path == "." else path
