"""SUPERCOP's interfaces, which NIST's competitions, PQClean and pqm4 use too."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from cipherbed.catalog.kind import Kind, SupercopRules, source_kinds
from cipherbed.errors import InputError
from cipherbed.sources.code import Code, is_aside
from cipherbed.sources.interface import ADAPTERS, ONE_SHOT_INTERFACE, Adapter, Interface, stated_size
from cipherbed.sources.keys import public_key_program
from cipherbed.sources.macros import Macros
from cipherbed.sources.program import Program, Shape, checked_strings
from cipherbed_agent.board_types import BoardType

_NAMESPACED = "CRYPTO_PUBLICKEYBYTES"
_HARNESS_DEFINES = (
    *("-DSUPERCOP", "-DCRYPTO_NAMESPACE(name)=name", "-D_CRYPTO_NAMESPACE(name)=_##name"),
    "-DCRYPTO_ALIGN(n)=__attribute__((aligned(n)))",
)


def _rules() -> list[tuple[Kind, SupercopRules]]:
    return [(kind, rules.supercop) for kind, rules in source_kinds() if rules.supercop]


class Supercop(Interface):
    name = ONE_SHOT_INTERFACE
    description = "SUPERCOP's (crypto_aead, crypto_hash, crypto_kem, crypto_sign and so on, with api.h)"
    precedence = 40  # It may wrap code in eSTREAM's.
    # It reads bytes as words, and SUPERCOP lets signed numbers wrap.
    flags = ("-fno-strict-aliasing", "-fwrapv")

    def programs(self, code: Code) -> Iterator[Program]:
        for header in code.named("api.h"):
            folder, macros = posixpath.dirname(header), Macros(code, [header])
            scope = folder if len(code.named("api.h")) > 1 else ""
            # PQClean puts the scheme and the implementation before each name.
            spaces = [
                name.removesuffix(_NAMESPACED) for name in macros.names("") if name.endswith(_NAMESPACED)
            ]
            space = min(spaces, key=len, default="")
            for kind, rules in _rules():
                if macros.names(space + rules.size_macro) and code.mentions(space + rules.call, scope):
                    program = Program(
                        interface=self.name,
                        shape=Shape(kind),
                        folder=folder,
                        header=header,
                        entry_units=tuple(code.defining(space + rules.call, scope)),
                        defines=_HARNESS_DEFINES,
                        algorithm=macros.string(f"{space}CRYPTO_ALGNAME"),
                        architectures=code.architectures(folder),
                    )
                    try:
                        yield _with_sizes(code, program, rules, macros, space)
                    except InputError as error:
                        yield replace(program, problem=str(error))
                    break

    def near_miss(self, code: Code) -> str | None:
        for _, rules in _rules():
            if paths := [path for path in code.defining(rules.call) if not is_aside(path)]:
                return f"{paths[0]} defines {rules.call}, but no api.h beside it gives its CRYPTO_* sizes."
        return None

    def adapter(self, program: Program, header: str, board: BoardType) -> Adapter:
        shape = program.shape
        defines = [f"-DCB_SUPERCOP_{shape.kind.name.upper().replace('-', '_')}"]
        if not shape.strings:
            key = f"({program.key_macro}/8)" if program.key_macro else sum(shape.key_bits) // 8
            stated = {"KEY": key, "IV": sum(shape.iv_bits) // 8, "TAG": shape.tag_bytes or 0}
            defines += [f"-DCB_API_{name}_BYTES={size}" for name, size in stated.items()]
        return Adapter(header, ADAPTERS / self.name, tuple(defines), has_entries=not shape.strings)


def _with_sizes(code: Code, program: Program, rules: SupercopRules, macros: Macros, space: str) -> Program:
    kind, header = program.shape.kind, str(program.header)
    if not rules.strings:
        return replace(program, shape=_shape(kind, rules, macros, header), one_shot=True)
    names = {string: space + macro for string, macro in rules.strings.items()}
    if lacking := [macro for macro in names.values() if macros.number(macro) is None]:
        raise InputError(f"{header} should define {lacking[0]} as a number.")
    strings = checked_strings(
        kind, {string: macros.number(macro) or 0 for string, macro in names.items()}, header
    )
    beside = [path for path in code.headers if posixpath.dirname(path) == program.folder]
    # NIST's packages may rename their functions in another header.
    renaming = [
        path for path in code.mentioning(rules.call, beside) if Macros(code, [path]).names(rules.call)
    ]
    declaring = code.mentioning(space + rules.call, [*renaming, *code.with_included(header), *beside])
    return public_key_program(
        replace(program, shape=Shape(kind, strings=strings)), declaring[:1], space, names
    )


def _shape(kind: Kind, rules: SupercopRules, macros: Macros, header: str) -> Shape:
    key_bits = (8 * stated_size(macros, header, "CRYPTO_KEYBYTES"),) if "key" in kind.sizes else ()
    if kind.digests:
        return Shape(kind, key_bits, tag_bytes=stated_size(macros, header, "CRYPTO_BYTES"))
    tag_bytes = stated_size(macros, header, "CRYPTO_ABYTES") if "tag" in kind.sizes else None
    iv_bytes = stated_size(macros, header, rules.size_macro, minimum=0)
    return Shape(kind, key_bits, (8 * iv_bytes,), tag_bytes=tag_bytes)


INTERFACE = Supercop()
