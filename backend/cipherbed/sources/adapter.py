"""Write the adapter that gives a library's calls our interface."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.kind import Kind
from cipherbed.errors import InputError
from cipherbed.sources.calls import Function, functions_of, is_one_shot, shape_of, uses
from cipherbed.sources.code import Code
from cipherbed.sources.interface import ONE_SHOT_INTERFACE, OWN_INTERFACE
from cipherbed.sources.limits import Limits
from cipherbed.sources.manifest import MANIFEST_FILE, Settings
from cipherbed.sources.program import SEEDS, Program, Shape
from cipherbed_agent.text import decode_text

FOLDER = ".cipherbed"
"""No source has such a folder, since hidden files are dropped."""

_KEY_MACRO = "CB_SOURCE_KEY_BITS"
_FIRST_CALLS = ("key_setup", "decrypt_key_setup", "init")
_CLASS = re.compile(r"\b(class|namespace)\s++\w++\s*+[:{]|\btemplate\s*+<")


def adapted(code: Code, settings: Settings, kind: Kind, known: Algorithm | None, interface: str) -> Program:
    """Raises `InputError`."""
    one_shot, shape, calls = is_one_shot(kind, settings), shape_of(kind, known, settings), settings.calls
    writer = _Writer(code, settings, shape, one_shot)
    header, unit = f"{FOLDER}/adapter.h", f"{FOLDER}/adapter.{'cpp' if writer.is_cxx else 'c'}"
    texts = " ".join(calls.values())
    return Program(
        interface=interface,
        called_as=ONE_SHOT_INTERFACE if one_shot else OWN_INTERFACE,
        shape=shape,
        folder=settings.folder or posixpath.dirname(next(iter(writer.headers), "")),
        header=header,
        entry_units=(unit,),
        generated=((header, "\n".join(writer.header())), (unit, "\n".join(writer.unit()))),
        algorithm=known.slug if known else None,
        key_macro=_KEY_MACRO if "key" in kind.sizes else None,
        any_key=not shape.key_bits and uses(texts, "key_bytes", "key_bits"),
        decrypt_key_setup="decrypt_key_setup" in calls,
        decrypts="decrypt" in calls or "encrypt" not in calls,
        one_shot=one_shot,
        lacks=tuple(name for name in functions_of(kind, False) if shape.strings and name not in calls),
        takes_seeds=uses(texts, *SEEDS),
        limits=Limits(**dict(settings.limits)),
    )


def with_code(program: Program, settings: Settings) -> Program:
    """For a program that needs no calls from its manifest, but has `code` there."""
    unit = f"{FOLDER}/code.{'cpp' if settings.language == 'c++' else 'c'}"
    text = f'#include "cb_adapter.h"\n{settings.code}\n'
    return replace(
        program, generated=(*program.generated, (unit, text)), entry_units=(*program.entry_units, unit)
    )


class _Writer:
    def __init__(self, code: Code, settings: Settings, shape: Shape, one_shot: bool) -> None:
        self._settings, self._shape, self._one_shot = settings, shape, one_shot
        self._functions = [
            one for one in functions_of(shape.kind, one_shot).values() if one.name in settings.calls
        ]
        self._manifest = decode_text(code.files.get(MANIFEST_FILE, b""))
        self.headers = []
        for name in settings.headers:
            if not (path := code.find(name.strip('<>"'), settings.folder)):
                raise InputError(f"{MANIFEST_FILE}: the source has no header {name}.")
            self.headers.append(path)
        has_class = any(
            _CLASS.search(text) and "__cplusplus" not in text for text in map(code.text, self.headers)
        )
        self.is_cxx = settings.language == "c++" or (not settings.language and has_class)

    def header(self) -> Iterator[str]:
        """The builder finds the size of the context for each board, so only the adapter needs its type."""
        yield '#include "cb_adapter.h"\n#ifdef __cplusplus\nextern "C" {\n#endif'
        yield from (
            f"{_declaration(function)};"
            for function in functions_of(self._shape.kind, self._one_shot).values()
        )
        yield "#ifdef __cplusplus\n}\n#endif\n"

    def unit(self) -> Iterator[str]:
        settings = self._settings
        yield '#include "adapter.h"\n#include <string.h>' + "\n#include <new>" * self.is_cxx
        yield from (f'#include "../{path}"' for path in self.headers)
        yield self._located(settings.code)
        if settings.context:
            yield self._located(settings.context, "typedef {} cb_context;")
            yield self._located(settings.context, "CB_TELL_SIZE(cb_context)")
        if settings.startup:
            yield f"CB_STARTUP\n{{\n{self._located(settings.startup, '{};')}\n}}"
        for function in self._functions:
            text = settings.calls[function.name]
            yield self._located(
                text, f"{_declaration(function)} {{{{ {' '.join(self._locals(function, text))}"
            )
            yield self._located(text, "{};") + (" return 0; }\n" if function.result == "int" else " }\n")

    def _locals(self, function: Function, text: str) -> Iterator[str]:
        """The variables that a call uses, and that are no parameters."""
        shape, given = self._shape, function.variables
        key_bytes = "key_bytes" if "key_bytes" in given else f"{_KEY_MACRO} / 8"
        sizes = {
            "key_bytes": "key" in shape.kind.sizes and key_bytes,
            "key_bits": "key" in shape.kind.sizes and f"8 * ({key_bytes})",
            "iv_bytes": sum(shape.iv_bits) // 8,
            "block_bytes": shape.block_bytes,
            "tag_bytes": shape.tag_bytes,
            "digest_bytes": shape.tag_bytes,
            **{f"{name}_bytes": size for name, size in shape.strings},
        }
        for name, value in sizes.items():
            if value and name not in given and uses(text, name):
                yield f"const size_t {name} = {value};"
        if "ctx" in given:
            make = "new (cb_ctx->object)" if self.is_cxx and function.name in _FIRST_CALLS else None
            place = f"{make} cb_context" if make else "(cb_context *)(void *)cb_ctx->object"
            yield f"cb_context *const ctx __attribute__((unused)) = {place};"
        elif self._settings.context and uses(text + self._settings.code, "ctx"):
            yield "cb_context cb_object, *const ctx __attribute__((unused)) = &cb_object;"
        if {"in", "out"} <= set(given) and uses(text, "data"):
            length = "length" if "length" in given else shape.block_bytes
            yield f"uint8_t *const data = out; if (out != in) memcpy(out, in, {length});"
        if "message" in given and uses(text, "digest"):
            yield "uint8_t digest[32]; cb_sha2_256(digest, message, length);"

    def _located(self, text: str, form: str = "{}") -> str:
        """So that the compiler names the manifest's line, if the text is from there."""
        first = re.split(r'["\\\n]', text)[0]
        found = re.search(rf"""["']\s*+({re.escape(first)})""", self._manifest) if first else None
        line = self._manifest.count("\n", 0, found.start(1)) + 1 if found else None
        return (f'#line {line} "source/{MANIFEST_FILE}"\n' if line else "") + form.format(text)


def _declaration(function: Function) -> str:
    parameters = ("cb_source_ctx *cb_ctx" if one == "ctx" else one for one in function.parameters)
    return f"{function.result} cb_source_{function.name}({', '.join(parameters)})"
