"""The sources that a study names. The caller says where they come from: a server never reads a path."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.names import fold
from cipherbed.catalog.variant import Variant
from cipherbed.documents import read_bytes
from cipherbed.errors import InputError
from cipherbed.sources.algorithms import implementing, new_algorithm
from cipherbed.sources.archives import read_path
from cipherbed.sources.manifest import MAX_MANIFEST_BYTES
from cipherbed.sources.source import Source, recognise, with_manifest
from cipherbed.studies.format import SourceEntry

SourceLoader = Callable[[str, SourceEntry], Source]
"""Takes a source's name in the study file, and what the file says about it."""


@dataclass(frozen=True)
class NamedSource:
    name: str
    source: Source
    algorithm: Algorithm
    """A new one, or the catalogue's with this source's implementations."""
    key_bits: int | None
    """If the entry's `algorithm` has a size, as `aes-128` does."""


class StudySources:
    def __init__(self, entries: Mapping[str, SourceEntry], load: SourceLoader | None) -> None:
        self._by_name: dict[str, NamedSource] = {}
        for name, entry in entries.items():
            try:
                self._add(name, entry, load)
            except InputError as error:
                raise InputError(f"sources.{name}: {error}") from error

    def __iter__(self) -> Iterator[NamedSource]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    def find(self, name: str) -> NamedSource | None:
        """A source hides an algorithm of the same name, so a larger catalogue never changes a study."""
        return self._by_name.get(fold(name))

    def of(self, variant: Variant) -> NamedSource | None:
        wanted = variant.source, variant.algorithm
        return next((one for one in self if (one.source.digest, one.algorithm.slug) == wanted), None)

    def name_of(self, variant: Variant) -> str:
        """What the study file calls its algorithm."""
        named = self.of(variant)
        return named.name if named else variant.algorithm

    def _add(self, name: str, entry: SourceEntry, load: SourceLoader | None) -> None:
        if load is None:
            raise InputError("its code is not loaded.")
        if other := self.find(name):
            raise InputError(f"its name is too much like {other.name}. Rename one of them.")
        source = load(name, entry)
        if wanted := entry.algorithm or source.implements:
            known, key_bits = load_catalog().find(wanted)
            named = NamedSource(name, source, implementing(source, known), key_bits)
        else:
            named = NamedSource(name, source, new_algorithm(source), None)
        for other in self:
            if (other.source.digest, other.algorithm.slug) == (source.digest, named.algorithm.slug):
                raise InputError(f"it is the same code and algorithm as {other.name}. Remove one of them.")
        self._by_name[fold(name)] = named


def local_path(folder: Path, written: str) -> Path:
    """`folder` is the study file's. The path may have been typed on Windows."""
    path = Path(written.replace("\\", "/"))
    with suppress(RuntimeError):  # There is no such home folder.
        path = path.expanduser()
    return Path(os.path.realpath(folder / path))


def from_folder(folder: Path, confined: bool = False) -> SourceLoader:
    """Paths start at `folder`. If `confined`, as for somebody else's artifact, none may leave it."""

    def located(written: str) -> Path:
        path = local_path(folder, written)
        if confined and not path.is_relative_to(folder.resolve()):
            raise InputError(f"{written!r} is outside the artifact, so it was not read.")
        return path

    def load(name: str, entry: SourceEntry) -> Source:
        # Code that states no name gets the study's name for it. Its folder's would change with each copy.
        tree = replace(read_path(located(entry.path)), around=(name,))
        if entry.manifest:
            tree = with_manifest(tree, read_bytes(located(entry.manifest), MAX_MANIFEST_BYTES))
        return recognise(tree, [entry.algorithm or name])

    return load
