"""A source: its files, its digest, and the programs that are recognised in it."""

import hashlib
import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from cipherbed.catalog.names import listed
from cipherbed.errors import InputError
from cipherbed.sources.archives import pack, read_archive, read_path
from cipherbed.sources.code import Code, is_under, nearness
from cipherbed.sources.interface import interfaces
from cipherbed.sources.limits import Limits, declared_limits
from cipherbed.sources.macros import Macros
from cipherbed.sources.program import Program, slugify
from cipherbed.sources.tree import MAX_ARCHIVE_BYTES, Tree
from cipherbed.vectors.cases import VectorFile
from cipherbed.vectors.files import vector_files

ONLY_IMPLEMENTATION = "source"
"""Whatever its folder is called, so that a gate finds it again in another checkout."""
UNNAMED = "source"
"""The name of a new algorithm whose code and folders give it none."""
MAX_UNITS = 200
MAX_IMPLEMENTATIONS = 50

_SAYS_NOTHING = re.compile(
    r"(src|sources?|lib|code|c|e|implementations?|ref(erence)?|opt\d*|avr|crypto-\w+)?"
)
_MAX_NAMED = 6


@dataclass(frozen=True, eq=False)
class Source:
    digest: str
    name: str
    """Its algorithm's, as the code or its folders give it."""
    code: Code
    programs: dict[str, Program]
    given_vectors: VectorFile | None = None
    """To be used in place of its own."""
    trusted: bool = False
    """Whether its user has asked for it to be built and run without the sandbox."""

    @cached_property
    def vectors(self) -> list[VectorFile]:
        """Raises `InputError` for a file that is meant as vectors and cannot be read."""
        return [self.given_vectors] if self.given_vectors else list(vector_files(self.code.files))

    def archive(self) -> bytes:
        packed = pack(self.name, self.code.files)
        if len(packed) > MAX_ARCHIVE_BYTES:
            raise InputError(f"Packed, the source is larger than the limit of {MAX_ARCHIVE_BYTES >> 20} MB.")
        return packed

    def units(self, program: Program) -> list[str]:
        """What may be compiled for it, nearest first. The linker gets only what is needed."""
        units = program.units or self._reachable(program, self.code.standalone)
        return sorted(units, key=lambda path: nearness(path, program.folder))

    def include_folders(self, program: Program) -> list[str]:
        headers = sorted(
            self._reachable(program, self.code.headers), key=lambda h: nearness(h, program.folder)
        )
        folders = [program.folder, *map(posixpath.dirname, headers)]
        return list(dict.fromkeys([*folders, *map(posixpath.dirname, folders)]))[:MAX_UNITS]

    def _reachable(self, program: Program, paths: Sequence[str]) -> list[str]:
        """All but what lies in the folders of the other programs."""
        others = [p.folder for p in self.programs.values() if not is_under(program.folder, p.folder)]
        return [path for path in paths if not any(is_under(path, folder) for folder in others)]


def read_source(path: Path, checkout: Path | None = None) -> Source:
    """From a folder, a zip or a tar.gz. Raises `InputError`.

    The folder `checkout` and those above it differ from clone to clone, so they do not name the source.
    """
    tree = read_path(path)
    if checkout and path.is_dir():
        shared = Path(os.path.commonpath([path.resolve(), checkout.resolve()]))
        tree = replace(tree, around=tree.around[len(shared.parts) - 1 :])
    return recognise(tree)


def restore(archive: bytes, name: str, digest: str) -> Source:
    """From what `Source.archive` gave."""
    code = Code(read_archive(name, archive).files)
    return Source(digest, name, code, _by_name(_programs(code)))


def recognise(tree: Tree) -> Source:
    code = Code(tree.files)
    if not code.units:
        raise InputError("The source has no C, C++ or assembly files.")
    programs = _programs(code)
    algorithms = {(_algorithm_name(p, tree.around, len(programs)), p.shape.kind): p for p in programs}
    if len(algorithms) > 1:
        found = [f"{slug} in {program.folder or '.'}" for (slug, _), program in algorithms.items()]
        more = ", ..." if len(found) > _MAX_NAMED else ""
        raise InputError(
            f"The source holds {len(found)} algorithms: {listed(found[:_MAX_NAMED])}{more}. "
            "Give the folder of one."
        )
    if len(programs) > MAX_IMPLEMENTATIONS:
        raise InputError(
            f"The source has {len(programs)} implementations; the limit is {MAX_IMPLEMENTATIONS}."
        )
    name = next(iter(algorithms))[0]
    lines = [name, *(f"{hashlib.sha256(data).hexdigest()} {path}" for path, data in tree.files.items())]
    source = Source(hashlib.sha256("\n".join(lines).encode()).hexdigest(), name, code, _by_name(programs))
    for program in programs:
        if (count := len(source.units(program))) > MAX_UNITS:
            raise InputError(f"The source has {count:,} files to compile; the limit is {MAX_UNITS}.")
    return source


def _programs(code: Code) -> list[Program]:
    programs: list[Program] = []
    for interface in interfaces().values():
        taken = {program.folder for program in programs}
        programs += [program for program in interface.programs(code) if program.folder not in taken]
        if programs and interface.wraps_others:
            break
    if programs:
        return [replace(program, limits=_limits(code, program)) for program in programs]
    if near_miss := next(filter(None, (one.near_miss(code) for one in interfaces().values())), None):
        raise InputError(near_miss)
    raise InputError(
        "The source has none of the interfaces that Cipherbed knows: "
        f"{listed(one.description for one in interfaces().values())}. "
        "`cipherbed new --adapter` wraps any other."
    )


def _limits(code: Code, program: Program) -> Limits:
    return declared_limits(Macros(code, filter(None, (program.header, *program.entry_units))))


def _algorithm_name(program: Program, around: Sequence[str], programs: int) -> str:
    folders = [*around, *filter(None, program.folder.split("/"))]
    if interfaces()[program.interface].states_name and (stated := slugify(program.algorithm or "")):
        return stated
    for place, folder in reversed(list(enumerate(folders))):
        if felics := re.fullmatch(r"(.+_\d+_\d+)_v\d+", folder):
            return slugify(felics[1])
        if place and re.fullmatch(r"crypto_(aead|stream|hash)(_hash)?", folders[place - 1]):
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
