"""Find the programs in a source's code, as its manifest directs if it has one."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from cipherbed.catalog.kind import kinds, source_kinds
from cipherbed.catalog.names import fold, listed
from cipherbed.errors import InputError
from cipherbed.sources.adapter import adapted, with_code
from cipherbed.sources.code import Code, is_aside, is_under
from cipherbed.sources.interface import OWN_INTERFACE, interfaces
from cipherbed.sources.limits import Limits, declared_limits
from cipherbed.sources.macros import Macros
from cipherbed.sources.manifest import MANIFEST_FILE, Settings, SourceManifest
from cipherbed.sources.program import Program, calling_kind, slugify
from cipherbed.vectors.scope import catalogued

CALLS_INTERFACE = "manifest"
_MAX_NAMED = 8


class SeveralAlgorithms(InputError):
    def __init__(self, found: Sequence[str]) -> None:
        more = ", ..." if len(found) > _MAX_NAMED else ""
        super().__init__(
            f"The source holds {len(found)} algorithms: {listed(found[:_MAX_NAMED])}{more}. "
            f"Name one as `algorithm` in a {MANIFEST_FILE}, or give its folder."
        )


@dataclass(frozen=True)
class Found:
    programs: list[Program]
    foreign: tuple[str, ...] = ()
    """The folders of the other algorithms, which are no part of these programs."""


def find_programs(code: Code, manifest: SourceManifest | None) -> Found:
    """Raises `InputError`."""
    manifest = manifest or SourceManifest()
    chosen, others = list[Program](), list[Program]()
    for name, stated in manifest.each().items():
        settings = _with_paths(code, stated)
        own = code.with_defines(settings.defines)
        every = [] if settings.calls else _detected(own, settings.folder)
        found = (
            [_from_calls(own, manifest, settings)] if settings.calls else _chosen(every, manifest, settings)
        )
        if name and len(found) > 1:
            raise InputError(f"{MANIFEST_FILE}: the folder of `{name}` holds {len(found)} implementations.")
        chosen += [_directed(own, program, settings, name) for program in found]
        others += every
    return Found(chosen, tuple(sorted({top for other in others for top in _top_apart(other.folder, chosen)})))


def _detected(code: Code, folder: str) -> list[Program]:
    """A library may test itself against a copy of NaCl or of SUPERCOP's curves, which is not meant."""
    programs: list[Program] = []
    has_more = any(not is_aside(unit) for unit in code.units)

    def is_meant(program: Program) -> bool:
        is_common = interfaces()[program.interface].is_last_resort or program.shape.kind.vector_fields
        is_copy = is_common and program.interface != OWN_INTERFACE and is_aside(program.folder)
        return not (is_copy and has_more and not is_aside(folder))

    for interface in interfaces().values():
        if programs and interface.is_last_resort:
            break
        taken = {program.folder for program in programs}
        programs += [one for one in interface.programs(code) if one.folder not in taken and is_meant(one)]
        if programs and interface.wraps_others:
            break
    if programs:
        return programs
    if near_miss := next(filter(None, (one.near_miss(code) for one in interfaces().values())), None):
        raise InputError(near_miss)
    raise InputError(
        "The source has none of the interfaces that Cipherbed knows: "
        f"{listed(one.description for one in interfaces().values() if one.description)}. "
        f"For any other, a {MANIFEST_FILE} names its calls: `cipherbed new --adapter` drafts one."
    )


def _from_calls(code: Code, manifest: SourceManifest, settings: Settings) -> Program:
    known = catalogued(manifest.algorithm or "")
    kind = calling_kind(known) if known else kinds().get(manifest.kind or "")
    if not kind or not kind.source:
        raise InputError(
            f"{MANIFEST_FILE}: name one of the catalogue's algorithms as `algorithm`, or give the `kind` of "
            f"a new one: {listed(kind.name for kind, _ in source_kinds())}."
        )
    return adapted(code, settings, kind, known, CALLS_INTERFACE)


def _chosen(programs: list[Program], manifest: SourceManifest, settings: Settings) -> list[Program]:
    within = [program for program in programs if is_under(program.folder, settings.folder)]
    within = within or [program for program in programs if is_under(settings.folder, program.folder)]
    if not within:
        folders = list(dict.fromkeys(program.folder or "." for program in programs))
        raise InputError(
            f"{MANIFEST_FILE}: no code is in {settings.folder}, but in {listed(folders[:_MAX_NAMED])}."
        )
    if not manifest.algorithm:
        return within
    wanted = _identity(manifest.algorithm)
    by_folder = [one for one in within if wanted in map(_identity, one.folder.split("/"))]
    if named := by_folder or [one for one in within if wanted == _identity(one.algorithm or "")]:
        return named
    if len({(one.shape, one.algorithm) for one in within}) == 1:
        return within
    names = sorted({one.algorithm or posixpath.dirname(one.folder) or one.folder for one in within})
    raise InputError(
        f"The source has no {manifest.algorithm}, but {listed(names[: 2 * _MAX_NAMED])}"
        f"{', ...' * (len(names) > 2 * _MAX_NAMED)}. If it has another name "
        f"there, give its `folder` in a {MANIFEST_FILE}."
    )


def _identity(name: str) -> str:
    known = catalogued(name) if name else None
    return fold(known.slug if known else name)


def _directed(code: Code, program: Program, settings: Settings, name: str | None) -> Program:
    own_files = (path for path in (program.header, *program.entry_units) if path and path in code.files)
    limits = program.limits.joined(declared_limits(Macros(code, own_files)))
    if settings.code and not settings.calls:  # Such as a function that the library needs from its user.
        program = with_code(program, settings)
    units = tuple(settings.files) or program.units
    if settings.calls and settings.folder and not units:
        units = tuple(path for path in code.standalone if is_under(path, settings.folder))
    return replace(
        program,
        name=slugify(name) if name else program.name,
        units=units,
        entry_units=tuple(u for u in program.entry_units if not units or u in units or u not in code.files),
        include=tuple(settings.include),
        defines=(*program.defines, *(f"-D{define}" for define in settings.defines)),
        architectures=tuple(settings.architectures) or program.architectures,
        limits=limits.joined(Limits(**dict(settings.limits))),
    )


def _with_paths(code: Code, settings: Settings) -> Settings:
    """With its folders as the source spells them, and its patterns as lists of files."""
    folders = {path[:at] for path in code.files for at, letter in enumerate(path) if letter == "/"}

    def folder(text: str) -> str:
        if found := [path for name in _spellings(text) for path in ("", *folders) if path.lower() == name]:
            return found[0]
        raise InputError(f"{MANIFEST_FILE}: the source has no folder {text}.")

    own, files = folder(settings.folder), []
    for pattern in settings.files:
        names = (*_spellings(posixpath.join(own, pattern)), *_spellings(pattern))
        each = ([path for path in code.units if fnmatchcase(path.lower(), name)] for name in names)
        if not (matches := next(filter(None, each), None)):
            raise InputError(f"{MANIFEST_FILE}: no C, C++ or assembly file is called {pattern}.")
        files += matches
    include = [folder(text) for text in settings.include]
    return settings.model_copy(
        update={"folder": own, "files": list(dict.fromkeys(files)), "include": include}
    )


def _spellings(text: str) -> Iterator[str]:
    """A folder that wraps all of a source is not kept, so a path is also tried without its first folders."""
    parts = posixpath.normpath(text.replace("\\", "/")).lower().split("/")
    if parts == ["."]:
        yield ""
    elif ".." not in parts:
        yield from ("/".join(parts[start:]) for start in range(len(parts)))


def _top_apart(folder: str, chosen: Sequence[Program]) -> list[str]:
    """The highest folder around this one that has nothing of the chosen programs, if there is one."""
    parts = folder.split("/") if folder else []
    tops = ("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))
    return [top for top in tops if not any(is_under(program.folder, top) for program in chosen)][:1]
