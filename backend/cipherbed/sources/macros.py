"""The sizes that a header states, read with no compiler.

The real preprocessor cannot do this. The sizes are needed to accept a job, by an API or a `cipherbed submit`
that may have neither a compiler nor a sandbox, and a preprocessor leaves `(128 / 8)` unevaluated. The
adapters assert each size again when they are compiled, so a misreading here cannot go unseen.
"""

import ast
import operator
import posixpath
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from cipherbed.sources.code import Code

_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(\w+)[ \t]*+(.*)", re.MULTILINE)
_DEFINE = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)")
_USE = re.compile(r"\b([A-Za-z_]\w*+)(?:\s*+\(([^()]*+)\))?")
_DEFINED = re.compile(r"\bdefined\s*+(?:\(\s*(\w+)\s*\)|(\w+))")
_CAST = re.compile(r"\(\s*(?:(?:unsigned|int|long|size_t|u?int\d+_t|u\d+)\s*+)+\)")
_NUMBER = re.compile(r"\b(0[xX][0-9a-fA-F]+|\d+)[uUlL]*\b")

# These bound the work, whatever the macros would expand to.
_MAX_LETTERS = 500
_MAX_PASSES = 12
_MAX_CONDITIONS = 2_000
_MAX_DEPTH = 20

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.LShift: lambda value, places: value << min(places, 64),
}


class Macros:
    def __init__(self, code: Code, headers: Iterable[str]) -> None:
        self._code = code
        self._macros: dict[str, tuple[list[str] | None, str]] = {}
        for name, sign, value in (define.partition("=") for define in code.defines):
            self._macros[name] = (None, value if sign else "1")
        self._seen: set[str] = set()
        self._conditions = 0
        for header in headers:
            self._read(header, 0)

    def number(self, expression: str) -> int | None:
        return self._value(expression, unknown=None)

    def names(self, prefix: str) -> list[str]:
        return [name for name in self._macros if name.startswith(prefix)]

    def string(self, name: str) -> str | None:
        found = re.match(r'\s*"([^"]*)"', self._macros.get(name, (None, ""))[1])
        return found[1] if found else None

    def _read(self, path: str | None, depth: int) -> None:
        if path is None or path in self._seen or depth > _MAX_DEPTH:
            return
        self._seen.add(path)
        # For each open #if: whether we are in a live branch, and whether none that follows can be.
        branches = [(True, True)]
        for word, rest in _DIRECTIVE.findall(self._code.text(path)):
            live = branches[-1][0]
            if word in ("if", "ifdef", "ifndef"):
                holds = live and self._holds(word, rest)
                branches.append((holds, holds or not live))
            elif word in ("elif", "else") and len(branches) > 1:
                settled = branches[-1][1]
                holds = not settled and (word == "else" or self._holds("if", rest))
                branches[-1] = (holds, holds or settled)
            elif word == "endif" and len(branches) > 1:
                branches.pop()
            elif live and word == "define" and (found := _DEFINE.match(rest)):
                self._macros[found[1]] = (
                    None if found[2] is None else re.findall(r"\w+", found[2]),
                    found[3],
                )
            elif live and word == "undef":
                self._macros.pop(rest.strip(), None)
            elif live and word == "include":
                self._read(self._code.find(rest.strip().strip('"<>'), posixpath.dirname(path)), depth + 1)

    def _holds(self, word: str, condition: str) -> bool:
        if word != "if":
            return (condition.strip() in self._macros) == (word == "ifdef")
        self._conditions += 1
        if self._conditions > _MAX_CONDITIONS:
            return False
        plain = _DEFINED.sub(lambda found: str(int((found[1] or found[2]) in self._macros)), condition)
        return bool(self._value(plain, unknown=0))

    def _value(self, text: str, unknown: int | None) -> int | None:
        for _ in range(_MAX_PASSES):
            if len(text) > _MAX_LETTERS:
                return None
            text, before = _USE.sub(self._expansion, text), text
            if text == before:
                break
        else:
            return None
        text = _NUMBER.sub(lambda found: re.sub(r"^0(?=\d)", "0o", found[1]), _CAST.sub("", text))
        text = re.sub(r"!(?!=)", " not ", text.replace("&&", " and ").replace("||", " or "))
        with suppress(SyntaxError, ValueError, KeyError, ArithmeticError, RecursionError, MemoryError):
            return int(_evaluate(ast.parse(text.strip(), mode="eval").body, unknown))
        return None

    def _expansion(self, use: re.Match[str]) -> str:
        parameters, body = self._macros.get(use[1], (None, use[1]))
        body = body[: _MAX_LETTERS + 1]
        if parameters is None:
            return body + use[0].removeprefix(use[1])
        if use[2] is None:
            return use[0]
        arguments = dict(zip(parameters, use[2].split(","), strict=False))
        return re.sub(r"\w+", lambda word: arguments.get(word[0], word[0]), body)


def _evaluate(node: ast.expr, unknown: int | None) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name() if unknown is not None:
            return unknown
        case ast.UnaryOp(op=op, operand=operand):
            return int(_OPERATORS[type(op)](_evaluate(operand, unknown)))
        case (
            ast.BinOp(left=left, op=how, right=right) | ast.Compare(left=left, ops=[how], comparators=[right])
        ):
            return int(_OPERATORS[type(how)](_evaluate(left, unknown), _evaluate(right, unknown)))
        case ast.BoolOp(op=joint, values=values):
            return (all if isinstance(joint, ast.And) else any)(_evaluate(value, unknown) for value in values)
    raise ValueError
