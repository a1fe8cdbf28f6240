"""SUPERCOP's interfaces, which NIST's lightweight competition used too."""

import posixpath
from collections.abc import Iterator

from cipherbed.catalog.kind import Kind, SupercopRules, source_kinds
from cipherbed.sources.code import Code
from cipherbed.sources.interface import ADAPTERS, Adapter, Interface, stated_size
from cipherbed.sources.macros import Macros
from cipherbed.sources.program import Program, Shape
from cipherbed_agent.family import Family


def _rules() -> list[tuple[Kind, SupercopRules]]:
    return [(kind, rules.supercop) for kind, rules in source_kinds() if rules.supercop]


class Supercop(Interface):
    name = "supercop"
    description = f"SUPERCOP's ({' or '.join(rules.call for _, rules in _rules())}, with api.h)"
    precedence = 40  # It may wrap code in eSTREAM's.
    # It reads bytes as words, and SUPERCOP lets signed numbers wrap.
    flags = ("-fno-strict-aliasing", "-fwrapv")

    def programs(self, code: Code) -> Iterator[Program]:
        for header in code.named("api.h"):
            folder, macros = posixpath.dirname(header), Macros(code, [header])
            scope = folder if len(code.named("api.h")) > 1 else ""
            kind, rules = next(
                ((k, r) for k, r in _rules() if macros.number(r.size_macro) is not None), (None, None)
            )
            if not kind or not rules or not code.mentions(rules.call, scope):
                continue
            shape = _shape(kind, rules, macros, header)
            yield Program(
                interface=self.name,
                shape=shape,
                folder=folder,
                header=header,
                entry_units=tuple(code.defining(rules.call, scope)),
                defines=_defines(shape),
                algorithm=macros.string("CRYPTO_ALGNAME"),
                architectures=code.architectures(folder),
                one_shot=True,
            )

    def near_miss(self, code: Code) -> str | None:
        for _, rules in _rules():
            if paths := code.defining(rules.call):
                return f"{paths[0]} defines {rules.call}, but no api.h beside it gives its CRYPTO_* sizes."
        return None

    def adapter(self, header: str, family: Family) -> Adapter:
        return Adapter(header, ADAPTERS / self.name)


def _shape(kind: Kind, rules: SupercopRules, macros: Macros, header: str) -> Shape:
    if "key" not in kind.sizes:
        return Shape(kind, tag_bytes=stated_size(macros, header, rules.size_macro))
    tag_bytes = stated_size(macros, header, "CRYPTO_ABYTES") if "tag" in kind.sizes else None
    key_bytes = stated_size(macros, header, "CRYPTO_KEYBYTES")
    iv_bytes = stated_size(macros, header, rules.size_macro, minimum=0)
    return Shape(kind, (8 * key_bytes,), (8 * iv_bytes,), tag_bytes=tag_bytes)


def _defines(shape: Shape) -> tuple[str, ...]:
    stated = {"KEY": sum(shape.key_bits) // 8, "IV": sum(shape.iv_bits) // 8, "TAG": shape.tag_bytes or 0}
    return (
        *("-DSUPERCOP", "-DCRYPTO_NAMESPACE(name)=name", "-D_CRYPTO_NAMESPACE(name)=_##name"),
        "-DCRYPTO_ALIGN(n)=__attribute__((aligned(n)))",
        f"-DCB_SUPERCOP_{shape.kind.name.upper()}",
        *(f"-DCB_API_{name}_BYTES={size}" for name, size in stated.items()),
    )


INTERFACE = Supercop()
