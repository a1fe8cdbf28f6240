"""A source: its files, its digest, and the programs that are recognised in it."""

import hashlib
import json
import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from cipherbed.catalog.names import fold
from cipherbed.documents import plain_text, read_bytes
from cipherbed.errors import InputError
from cipherbed.sources.archives import pack, read_archive, read_path
from cipherbed.sources.code import Code, is_under, nearness
from cipherbed.sources.interface import interfaces
from cipherbed.sources.manifest import (
    MANIFEST_FILE,
    MAX_MANIFEST_BYTES,
    Credit,
    SourceManifest,
    read_manifest,
)
from cipherbed.sources.program import ONLY_IMPLEMENTATION, Program, slugify
from cipherbed.sources.recognition import SeveralAlgorithms, find_programs
from cipherbed.sources.tree import MAX_ARCHIVE_BYTES, Tree
from cipherbed.vectors.cases import VectorFile
from cipherbed.vectors.files import vector_files
from cipherbed.vectors.scope import catalogued

UNNAMED = "source"
"""The name of a new algorithm whose code and folders give it none."""
_MAX_INCLUDE_FOLDERS = 200
MAX_IMPLEMENTATIONS = 50

_SAYS_NOTHING = re.compile(
    r"(src|sources?|lib|code|c|e|clean|implementations?|ref(erence)?|opt\d*|avr|crypto-\w+)?"
)


@dataclass(frozen=True, eq=False)
class Source:
    digest: str
    name: str
    """Its algorithm's, as the code or its folders give it."""
    code: Code
    programs: dict[str, Program]
    manifest: SourceManifest | None = None
    foreign: tuple[str, ...] = ()
    """The folders of other algorithms."""
    given_vectors: VectorFile | None = None
    """To be used in place of its own."""
    trusted: bool = False
    """Whether its user has asked for it to be built and run without the sandbox."""
    _units: dict[Program, list[str]] = field(default_factory=dict)

    @cached_property
    def implements(self) -> str | None:
        """The catalogue's algorithm that its manifest names."""
        known = catalogued(self.manifest.algorithm) if self.manifest and self.manifest.algorithm else None
        return known.slug if known else None

    @property
    def credit(self) -> Credit | None:
        return self.manifest.credit if self.manifest else None

    @cached_property
    def vectors(self) -> list[VectorFile]:
        """Raises `InputError` for a file that is meant as vectors and cannot be read."""
        if self.given_vectors:
            return [self.given_vectors]
        return list(
            vector_files({path: self.code.files[path] for path in _outside(self.code.files, self.foreign)})
        )

    def archive(self) -> bytes:
        packed = pack(self.name, self.code.files)
        if len(packed) > MAX_ARCHIVE_BYTES:
            raise InputError(f"Packed, the source is larger than the limit of {MAX_ARCHIVE_BYTES >> 20} MB.")
        return packed

    def units(self, program: Program) -> list[str]:
        """What may be compiled for it, nearest first. Only what is needed will be."""
        if program not in self._units:
            units = program.units or self.reachable(program, self.code.standalone)
            self._units[program] = sorted(units, key=lambda path: nearness(path, program.folder))
        return self._units[program]

    def include_folders(self, program: Program) -> list[str]:
        headers = sorted(
            self.reachable(program, self.code.headers), key=lambda h: nearness(h, program.folder)
        )
        folders = [program.folder, *map(posixpath.dirname, headers)]
        every = [*program.include, *folders, *map(posixpath.dirname, folders)]
        return list(dict.fromkeys(every))[:_MAX_INCLUDE_FOLDERS]

    def reachable(self, program: Program, paths: Iterable[str]) -> list[str]:
        """All but what lies in the folders of the other programs."""
        others = [p.folder for p in self.programs.values() if not is_under(program.folder, p.folder)]
        return _outside(paths, [*others, *self.foreign])


def _outside(paths: Iterable[str], folders: Iterable[str]) -> list[str]:
    prefixes = tuple(f"{folder}/" for folder in folders)
    return [path for path in paths if not path.startswith(prefixes)]


def read_source(
    path: Path, manifest: Path | None = None, algorithms: Sequence[str] = (), checkout: Path | None = None
) -> Source:
    """From a folder, a zip or a tar.gz. Raises `InputError`.

    The folder `checkout` and those above it differ from clone to clone, so they do not name the source.
    """
    tree = read_path(path)
    if checkout and path.is_dir():
        shared = Path(os.path.commonpath([path.resolve(), checkout.resolve()]))
        tree = replace(tree, around=tree.around[len(shared.parts) - 1 :])
    return recognise(
        with_manifest(tree, read_bytes(manifest, MAX_MANIFEST_BYTES)) if manifest else tree, algorithms
    )


def with_manifest(tree: Tree, text: bytes) -> Tree:
    """In place of the one that it may have."""
    return replace(tree, files=dict(sorted((tree.files | {MANIFEST_FILE: plain_text(text)}).items())))


def restore(archive: bytes, name: str, digest: str, kind: str | None = None) -> Source:
    """From what `Source.archive` gave. `kind` is the one found then, when fewer may have been known."""
    code = Code(read_archive(name, archive).files)
    manifest = read_manifest(code.files)
    found = find_programs(code, manifest)
    programs = [program for program in found.programs if kind in (None, program.shape.kind.name)]
    return Source(digest, name, code, _by_name(programs), manifest, found.foreign)


def recognise(tree: Tree, algorithms: Sequence[str] = ()) -> Source:
    """If it holds several algorithms and one is asked for, it gets a manifest that names that one."""
    try:
        return _recognise(tree)
    except SeveralAlgorithms:
        if len(algorithms) != 1 or MANIFEST_FILE in tree.files:
            raise
    return _recognise(with_manifest(tree, first_lines(tree, algorithms[0]).encode()))


def first_lines(tree: Tree, algorithm: str | None) -> str:
    """Of a manifest for it."""
    folders = [
        name for name in tree.around if name.isprintable() and not _SAYS_NOTHING.fullmatch(slugify(name))
    ]
    values = {"name": folders[-1][:60] if folders else None, "algorithm": algorithm}
    return "".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items() if value
    )


def _recognise(tree: Tree) -> Source:
    code, manifest = Code(tree.files), read_manifest(tree.files)
    if not code.units:
        raise InputError("The source has no C, C++ or assembly files.")
    found = find_programs(code, manifest)
    programs = found.programs
    algorithms = {(_algorithm_name(p, tree.around, len(programs)), p.shape.kind): p for p in programs}
    is_chosen = manifest and (manifest.algorithm or manifest.implementations)
    if len({kind for _, kind in algorithms} if is_chosen else algorithms) > 1:
        raise SeveralAlgorithms([f"{slug} in {one.folder or '.'}" for (slug, _), one in algorithms.items()])
    if problem := next((program.problem for program in programs if program.problem), None):
        raise InputError(problem)
    if len(programs) > MAX_IMPLEMENTATIONS:
        raise InputError(
            f"The source has {len(programs)} implementations; the limit is {MAX_IMPLEMENTATIONS}."
        )
    name = (manifest and _stated_name(manifest)) or next(iter(algorithms))[0]
    lines = [name, *(f"{hashlib.sha256(data).hexdigest()} {path}" for path, data in tree.files.items())]
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    return Source(digest, name, code, _by_name(programs), manifest, found.foreign)


def _stated_name(manifest: SourceManifest) -> str:
    """Two libraries' AES are not versions of one source, and neither are two algorithms of one library."""
    known, name = catalogued(manifest.algorithm or ""), manifest.name or ""
    if known and fold(name) != fold(known.slug):
        return slugify(f"{name[:40]} {known.slug}")
    return slugify(manifest.algorithm or name)


def _algorithm_name(program: Program, around: Sequence[str], programs: int) -> str:
    folders = [*around, *filter(None, program.folder.split("/"))]
    if interfaces()[program.interface].states_name and (stated := slugify(program.algorithm or "")):
        return stated
    for place, folder in reversed(list(enumerate(folders))):
        if felics := re.fullmatch(r"(.+_\d+_\d+)_v\d+", folder):
            return slugify(felics[1])
        if place and re.fullmatch(
            r"crypto_(aead|stream|hash|auth|kem|sign|scalarmult)(_hash)?", folders[place - 1]
        ):
            return slugify(folder) or UNNAMED
    # Several implementations each have a folder, so the algorithm's is above theirs.
    names = map(slugify, [*(around if programs > 1 else folders), program.algorithm or ""])
    return next((n for n in reversed(list(names)) if not _SAYS_NOTHING.fullmatch(n)), UNNAMED)


def _by_name(programs: list[Program]) -> dict[str, Program]:
    if len(programs) == 1:
        return {ONLY_IMPLEMENTATION: programs[0]}
    top = posixpath.commonpath([program.folder for program in programs])
    named: dict[str, Program] = {}
    for program in programs:
        folder = program.folder.removeprefix(top).removesuffix("/source")
        name = program.name or slugify(folder) or ONLY_IMPLEMENTATION
        if named.setdefault(name, program) is not program:
            places = f"{named[name].folder or '.'} and {program.folder or '.'}"
            raise InputError(f"The implementations in {places} would both be called {name}.")
    return named
