"""The functions and methods that headers declare, as far as a pattern can tell. It is only for drafts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cipherbed.sources.code import Code

_DIRECTIVE = re.compile(r"(?m)^[ \t]*+#.*")
_FUNCTION = re.compile(
    r"\b(\w++)[\s*&]++(\w++)\s*+\(([^(){};]{0,600}+)\)\s*+(?:const\s*+)?(?:=\s*+0\s*+)?[;{]"
)
_CLASS = re.compile(r"\b(?:class|struct)\s++(\w++)\s*+(?::\s*+(?:public\s++)?(\w++)[^{;]{0,200}+)?\{")
_PLAIN_TYPE = re.compile(r"\b(void|char|byte|u8|u?int\d*(_t)?|unsigned|long|size_t|u32|u64)\b")
_KEYWORDS = ("return", "else", "new", "define", "typedef")


@dataclass(frozen=True)
class Parameter:
    type: str
    """Without const and without its pointer."""
    name: str
    is_pointer: bool
    is_const: bool

    @property
    def is_plain(self) -> bool:
        return bool(_PLAIN_TYPE.search(self.type))


@dataclass(frozen=True)
class Declaration:
    header: str
    owner: str | None
    """Its class."""
    result: str
    name: str
    parameters: tuple[Parameter, ...]
    is_base: bool = False
    """Whether other classes build on its class, which may then be abstract."""

    @property
    def context(self) -> str | None:
        """The type that holds its state."""
        states = (one.type for one in self.parameters if one.is_pointer and not one.is_plain)
        return self.owner or next(states, None)


def declarations(code: Code, headers: list[str]) -> list[Declaration]:
    """A class also has the methods of its bases."""
    bases: dict[str, tuple[str, str | None]] = {}
    found = [one for header in headers for one in _declared(header, code.text(header), bases)]
    inherited = []
    for owner, (header, base) in bases.items():
        for _ in range(4):
            inherited += [
                replace(one, owner=owner, header=header) for one in found if base and one.owner == base
            ]
            base = bases[base][1] if base in bases else None
    extended = {base for _, base in bases.values() if base}
    return [replace(one, is_base=one.owner in extended) for one in (*found, *inherited)]


def _declared(header: str, text: str, bases: dict[str, tuple[str, str | None]]) -> Iterator[Declaration]:
    text, spans = _DIRECTIVE.sub("", text), []
    for found in _CLASS.finditer(text):
        bases[found[1]] = header, found[2]
        spans.append((found[1], range(found.end(), _closing(text, found.end()))))
    for found in _FUNCTION.finditer(text):
        if found[1] not in _KEYWORDS:
            owner = next((name for name, span in reversed(spans) if found.start() in span), None)
            parameters = tuple(
                _parameter(part) for part in found[3].split(",") if part.strip() not in ("", "void")
            )
            yield Declaration(header, owner, found[1], found[2], parameters)


def _closing(text: str, start: int) -> int:
    depth = 1
    for brace in re.compile(r"[{}]").finditer(text, start, start + 20_000):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return start


def _parameter(text: str) -> Parameter:
    words = re.findall(r"\w+", re.sub(r"\[.*|=.*", "", text, flags=re.DOTALL))
    *kind, name = [word for word in words if word != "const"] or [""]
    return Parameter(
        " ".join(kind) or name, name if kind else "", bool(re.search(r"[*\[]", text)), "const" in words
    )
