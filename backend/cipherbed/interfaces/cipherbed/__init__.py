"""Recognise our own interface: cb_NAME_ctx and the functions of a kind."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from pydantic import BaseModel, Field

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.kind import source_kinds
from cipherbed.catalog.library import LIBRARY, load_catalog
from cipherbed.catalog.manifest import MANIFEST
from cipherbed.documents import parse_toml, validated
from cipherbed.errors import InputError
from cipherbed.sources.code import Code, is_under
from cipherbed.sources.interface import OWN_INTERFACE, Interface
from cipherbed.sources.macros import Macros
from cipherbed.sources.program import MAX_SIZE_BYTES, Program, Shape, calling_kind, checked_strings, slugify
from cipherbed_agent.family import Architecture, families
from cipherbed_agent.text import decode_text

_CONTEXT = re.compile(r"\bcb_(\w{1,60})_ctx\s*+;")
_UNENDED_CONTEXT = re.compile(r"\bcb_(\w{1,60})_ctx\b")
_KEY_SIZE = re.compile(r"#\s*+define\s++CB_(\w{1,60})_PUBLIC_KEY_BYTES\b")
_MAX_CONTEXTS = 8
_SETUP = re.compile(r"cb_(\w+?)_(?:key_setup|init)")


class _Listed(BaseModel):
    """What is read of an implementation in a library folder's manifest. Its options and macros are not."""

    extends: str | None = None
    sources: list[str] = []
    header: str | None = None
    architectures: list[Architecture] = Field(default_factory=lambda: list(families()))
    key_bits: list[int] | None = None


class _Manifest(BaseModel):
    implementations: dict[str, _Listed]


class Own(Interface):
    name = OWN_INTERFACE
    description = "its own (cb_NAME_ctx or cb_NAME_keygen)"
    precedence = 10
    wraps_others = True
    states_name = True

    def programs(self, code: Code) -> Iterator[Program]:
        headers = _headers(code, _CONTEXT, "key_setup|init") or _headers(code, _KEY_SIZE, "keygen")
        # The compiler can say where a semicolon is missing.
        headers = headers or _headers(code, _UNENDED_CONTEXT, "key_setup|init")
        if not headers:
            yield from _without_header(code)
        for name, paths in headers.items():
            if manifests := code.named(MANIFEST):
                yield from _listed_programs(code, manifests[0], name)
                continue
            units = _entry_units(code, name)
            folders = list(
                dict.fromkeys(map(posixpath.dirname, code.defining(f"cb_{name}_{_work(code, name)}")))
            )
            for folder in folders or [posixpath.dirname(paths[0])]:
                header = code.find(posixpath.basename(paths[0]), folder) or paths[0]
                own = [path for path in code.units if len(folders) < 2 or is_under(path, folder)]
                program = _program(code, name, header, folder, tuple(path for path in units if path in own))
                yield _with_optional_calls(code, program, own)


def _headers(code: Code, naming: re.Pattern[str], first_calls: str) -> dict[str, list[str]]:
    """By the name of each algorithm."""
    headers: dict[str, list[str]] = {}
    for path in code.containing("cb_", code.headers):
        for name in dict.fromkeys(naming.findall(code.text(path))[:_MAX_CONTEXTS]):
            own = name.lower() if naming is _KEY_SIZE else name
            if re.search(rf"\bcb_{own}_({first_calls})\b", code.text(path)):
                headers.setdefault(own, []).append(path)
    return headers


def _work(code: Code, name: str) -> str:
    return next((call for call in ("update", "keygen") if code.defining(f"cb_{name}_{call}")), "encrypt")


def _entry_units(code: Code, name: str) -> tuple[str, ...]:
    calls = ("key_setup", "init", "encrypt", "update", "keygen")
    return tuple(dict.fromkeys(path for call in calls for path in code.defining(f"cb_{name}_{call}")))


def _library() -> dict[str, Algorithm]:
    return {one.identifier: one for one in load_catalog().algorithms.values() if not one.base}


def _without_header(code: Code) -> Iterator[Program]:
    """Such code may use the header of the library's algorithm."""
    library, calls = _library(), (code.defined_in(unit) for unit in code.containing("cb_", code.units))
    names = sorted({found[1] for call in chain(*calls) if (found := _SETUP.fullmatch(call))})
    for name in (name for name in names if not name.endswith("_decrypt")):
        units = _entry_units(code, name)
        if name not in library:
            raise InputError(
                f"{units[0]} has functions named cb_{name}_*, but no header defines cb_{name}_ctx."
            )
        algorithm = library[name]
        calling_kind(algorithm)
        header = f"{name}.h"
        borrowed = Code({header: (algorithm.folder / header).read_bytes()})
        program = _program(borrowed, name, header, posixpath.dirname(units[0]), units)
        program = replace(program, header=None, library_header=algorithm.folder / header)
        yield _with_optional_calls(code, program, code.units)


def _listed_programs(code: Code, path: str, name: str) -> Iterator[Program]:
    folder = posixpath.dirname(path)
    listed = validated(_Manifest, path, parse_toml(path, decode_text(code.files[path])))

    known = _library().get(name)

    def borrowed(file: str) -> Path | None:
        """A copy of a library folder still lists the files that it shares with others."""
        inside = posixpath.normpath(posixpath.join(folder, file)) in code.files
        found = (known.folder / file).resolve() if known and not inside and file.startswith("../") else None
        return found if found and found.is_relative_to(LIBRARY.resolve()) and found.is_file() else None

    def located(file: str) -> str:
        found = posixpath.normpath(posixpath.join(folder, file))
        if found not in code.files:
            raise InputError(f"{path} names {file}, which is not in the source.")
        return found

    for label, one in listed.implementations.items():
        if base := listed.implementations.get(one.extends or ""):
            one = base.model_copy(update=one.model_dump(exclude_unset=True))
        units = tuple(located(file) for file in one.sources if not borrowed(file))
        program = _program(code, name, located(one.header or f"{name}.h"), folder, units)
        program = _with_optional_calls(code, program, units)
        program = replace(program, library_units=tuple(filter(None, map(borrowed, one.sources))))
        if known and known.kind.digests:  # Their calls may be macros.
            shape = replace(
                program.shape, kind=known.kind, tag_bytes=program.shape.tag_bytes or known.manifest.tag_bytes
            )
            program = replace(program, shape=shape)
        if one.key_bits:
            program = replace(
                program, shape=replace(program.shape, key_bits=tuple(one.key_bits)), any_key=False
            )
        yield replace(program, name=slugify(label), units=units, architectures=tuple(one.architectures))


def _program(code: Code, name: str, header: str, folder: str, units: tuple[str, ...]) -> Program:
    text = "\n".join(map(code.text, code.with_included(header)))
    macros, upper = Macros(code, [header]), f"CB_{name.upper()}"

    def parameters(call: str) -> list[str]:
        found = re.search(rf"\bcb_{name}_{call}\s*+\(((?:[^();]|\([^();]{{0,99}}+\)){{0,600}}+)\)", text)
        return found[1].split(",") if found else []

    def size(macro: str, call: str, place: int, in_bits: bool = False) -> int | None:
        """In bytes: from its macro, or from an array among a function's parameters."""
        number = macros.number(f"{upper}_{macro}_BYTES")
        if number is None and in_bits and (bits := macros.number(f"{upper}_{macro}_BITS")) is not None:
            number = bits // 8 if bits % 8 == 0 else -1
        array = re.search(r"\[([^]]+)\]", "".join(parameters(call)[place : place + 1]))
        if number is None and array:
            number = macros.number(array[1])
        if number is not None and not 0 < number <= MAX_SIZE_BYTES:
            raise InputError(
                f"{header}: the {macro.lower()} should have 1 to {MAX_SIZE_BYTES:,} whole bytes."
            )
        return number

    def has(signature: dict[str, int]) -> bool:
        return all(len(parameters(call)) >= n if n else not parameters(call) for call, n in signature.items())

    is_keyed_pair = macros.number(f"{upper}_PUBLIC_KEY_BYTES") is not None
    kind, rules = next(
        (kind, rules)
        for kind, rules in source_kinds()
        if (is_keyed_pair or not rules.strings) and any(map(has, rules.signatures))
    )
    common = Program(OWN_INTERFACE, Shape(kind), folder, header, units, algorithm=name, prefix=f"cb_{name}")
    if rules.strings:
        stated = {one: macros.number(f"{upper}_{one.upper()}_BYTES") for one in rules.strings}
        if lacking := [f"{upper}_{one.upper()}_BYTES" for one, size in stated.items() if size is None]:
            raise InputError(f"{header} should define {lacking[0]} as a number.")
        strings = checked_strings(kind, {one: size or 0 for one, size in stated.items()}, header)
        return replace(common, shape=Shape(kind, strings=strings))

    places = rules.size_parameters
    key = size("KEY", *places["key"], in_bits=True) if "key" in places else None
    iv = size("IV", *places["iv"], in_bits=True) if "iv" in places else None
    has_iv = "iv" in places and bool(parameters(places["iv"][0]))
    block = size("BLOCK", *places["block"]) if "block" in places else None
    tag = None if "block" in places else size("DIGEST", "final", 1) or size("TAG", "tag", 1)
    key_macro = f"{upper}_KEY_BITS"
    chosen = bool(re.search(rf"#\s*+(ifndef\s++|if\s*+!\s*+defined[\s(]++){key_macro}\b", text)) or (
        key is None and any(key_macro in code.text(path) for path in (header, *units) if path in code.files)
    )
    return replace(
        common,
        shape=Shape(
            kind,
            key_bits=(8 * key,) if key else (),
            iv_bits=((8 * iv,) if iv else ()) if has_iv else (0,),
            block_bytes=block,
            tag_bytes=tag,
        ),
        defines=("-DARDUINO=10819",),  # Such code is often an adapter around an Arduino library.
        key_macro=key_macro if chosen else None,
        any_key=chosen or (kind.digests and "key" in places and key is None),
        decrypts="block" not in places or f"cb_{name}_decrypt" in re.findall(r"\w+", text),
    )


def _with_optional_calls(code: Code, program: Program, units: Sequence[str]) -> Program:
    def has(call: str) -> bool:
        return any(path in units for path in code.defining(f"{program.prefix}_{call}"))

    return replace(program, table_setup=has("table_setup"), decrypt_key_setup=has("decrypt_key_setup"))


INTERFACE = Own()
