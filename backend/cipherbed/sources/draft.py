"""Draft a cipherbed.toml from a library's headers. The user and the compiler have the last word."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cipherbed.catalog.kind import Kind, kinds, source_kinds
from cipherbed.catalog.names import fold, listed
from cipherbed.errors import InputError
from cipherbed.sources.calls import Function, functions_of
from cipherbed.sources.code import Code, is_aside
from cipherbed.sources.declarations import Declaration, Parameter, declarations
from cipherbed.sources.program import calling_kind
from cipherbed.sources.source import first_lines, recognise, with_manifest
from cipherbed.sources.tree import Tree
from cipherbed.vectors.scope import catalogued
from cipherbed_agent.text import decode_text

_MAX_HEADERS = 300
_NAMES = {
    "key_setup": r"set_?key(_enc)?$|key_?(setup|schedule|expan)|(init|init_ctx|enc_init)$",
    "decrypt_key_setup": r"set_?key_dec$|dec_init$|dec\w*key",
    "iv_setup": r"set_?(iv|nonce)|iv_?setup",
    "encrypt": r"enc(rypt)?(_?block|_buffer)?$|xcrypt|crypt_ecb|crypt_and_tag|_lock$|seal$",
    "decrypt": r"dec(rypt)?(_?block|_buffer)?$|xcrypt|crypt_ecb|unlock$|open$",
    "init": r"init$|starts?$|reset$|begin$|set_?key$",
    "update": r"update$|absorb$|write$",
    "final": r"final(i[sz]e)?$|finish$|_out$|done$",
    "squeeze": r"squeeze$|extend$|out$",
    "lengths": r"set_?lengths",
    "aad": r"aad|auth_?data|update_ad$",
    "tag": r"(get|compute)_?tag|finish$",
    "verify": r"verify$|check(_?tag)?$",
    "keygen": r"key_?(gen|pair)|public_?key$|_base$",
    "exchange": r"shared|exchange|agree|x25519$|scalarmult$",
    "sign": r"sign$",
    "encapsulate": r"enc(aps\w*)?$",
    "decapsulate": r"dec(aps\w*)?$",
}
"""What libraries call each of our calls. One for a whole message has only the algorithm's name."""
_ROLES = {
    "peer_key": r"their|peer|other|pub",
    "public_key": r"pub|^pk$",
    "secret_key": r"priv|secret_?key|^sk$",
    "shared": r"shared|secret|^ss$",
    "ciphertext": r"cipher|^ct$",
    "signature": r"sig",
    "seed": r"seed",
    "coins": r"coins|rand",
    "digest": r"hash|digest",
    "message": r"^m$|msg|message",
    "key": r"key|^k$",
    "iv": r"^iv|nonce|^n(pub)?$",
    "aad": r"^a?ad|^add$",
    "tag": r"tag|mac",
}
_SIZES = {"key": "key_bytes", "iv": "iv_bytes", "aad": "aad_length", "tag": "tag_bytes", "digest": "32"}
_USUAL_SIZES = {
    "key": "key_bits = 128",
    "iv": "iv_bits = 128",
    "block": "block_bytes = 16",
    "tag": "tag_bytes = 16",
}


def draft(tree: Tree, algorithm: str | None, kind_name: str | None) -> str:
    """Raises `InputError`."""
    known = catalogued(algorithm or "")
    lines = first_lines(tree, known.slug if known else algorithm).splitlines()
    lines[1:1] = [f"version = {_quoted(version)}" for version in _version(tree.files)]
    with suppress(InputError):  # It may have an interface that needs no calls.
        recognise(with_manifest(tree, "\n".join(lines).encode()))
        return "\n".join([*lines, ""])
    kind = calling_kind(known) if known else kinds()[kind_name or "block"]
    kind = next((one for one, rules in source_kinds() if kind.name in rules.also_implements), kind)
    if not kind.source:
        raise InputError(
            f"A source cannot be {kind.noun}. It can be: {listed(k.name for k, _ in source_kinds())}."
        )
    if not known:
        sizes = [_USUAL_SIZES[size] for size in kind.sizes] + [
            f"{name}_bytes = 32" for name in kind.source.strings
        ]
        lines += [f'kind = "{kind.name}"', f"sizes = {{ {', '.join(sizes)} }}  # Check these."]
    name = known.slug if known else algorithm or ""
    words = [fold(word) for word in (name, *name.split("-"), *re.findall(r"[a-z]{4,}", name)) if word]
    return "\n".join(
        [
            *lines,
            *_calls(Code(tree.files), kind, words + ["ecb"] * (kind.messages == "one-block"), bool(known)),
            "",
        ]
    )


def _version(files: dict[str, bytes]) -> list[str]:
    texts = (decode_text(files[name]) for name in ("library.properties", "library.json") if name in files)
    return re.findall(r'\bversion"?\s*[=:]\s*"?([\w.+-]{1,40})', "\n".join(texts))[:1]


def _calls(code: Code, kind: Kind, words: Sequence[str], is_known: bool) -> Iterator[str]:
    assert kind.source
    headers = [path for path in code.headers if path.endswith((".h", ".hpp")) and not is_aside(path)]
    by_context = defaultdict(list)
    for one in declarations(code, headers[:_MAX_HEADERS]):
        by_context[one.context, one.header].append(one)

    best: tuple[float, str | None, dict[Function, Declaration | None]] = (
        0, None, dict.fromkeys(functions_of(kind, one_shot=False).values())
    )  # fmt: skip
    for (context, _), offered in by_context.items():
        functions = functions_of(kind, one_shot=context is None and not kind.source.strings).values()
        scored = {
            f: max(((_score(f, one, words), one) for one in offered), key=lambda pair: pair[0])
            for f in functions
        }
        needed = [score for f, (score, _) in scored.items() if f.name not in kind.source.optional_calls]
        if needed and (mean := sum(needed) / len(needed) + 0.1 * bool(context)) > best[0] and any(needed):
            best = mean, context, {f: one if score else None for f, (score, one) in scored.items()}

    _, context, chosen = best
    yield (
        f"headers = {_quoted(next((one.header for one in chosen.values() if one), next(iter(headers), '')))}"
    )
    if context or any("ctx" in function.variables for function in chosen):
        yield f"context = {_quoted(context or '')}"
    if (
        "key" in kind.sizes
        and (bits := re.search(r"(?<!\d)(128|192|256)$", context or ""))
        and not kind.digests
        and is_known
    ):
        yield f"sizes.key_bits = {bits[1]}"
    yield from ("", "[calls]")
    for function, match in chosen.items():
        if match:
            yield (
                f"{function.name} = {_quoted(_call(function, match) + _iv_call(function, match, by_context))}"
            )
        elif function.name not in kind.source.optional_calls:
            yield f'# {function.name} = ""  # Write it with: {listed(function.variables)}'


def _score(function: Function, one: Declaration, words: Sequence[str]) -> float:
    """0 if it is not this call."""
    likeness = sum(word in fold(f"{one.owner or ''} {one.name}") for word in words)
    pattern = _NAMES.get(function.name)
    if not (re.search(pattern, one.name, re.IGNORECASE) if pattern else likeness):
        return 0
    arguments = set(_arguments(function, one))
    used = arguments | ({"in", "out"} if "data" in arguments else set()) | ({"ctx"} if one.owner else set())
    used |= {"message", "length"} if "digest" in arguments else set()
    unknown = arguments - {
        *function.variables,
        *_SIZES.values(),
        "data",
        "digest",
        "key_bits",
        "digest_bytes",
    }
    lacking = set(function.variables) - used - {"iv_bytes", "seed", "coins"}
    return max(
        0.1, 4 + 2 * likeness - len(unknown) / 2 - len(lacking) - len(one.name) / 100 - one.is_base / 4
    )


def _call(function: Function, one: Declaration) -> str:
    call = f"{'ctx->' * bool(one.owner)}{one.name}({', '.join(_arguments(function, one))})"
    if function.result == "int" and one.result != "void":
        call = f"return {'!' * (one.result == 'bool')}{call}"
    if any(parameter.name == "seed" and not parameter.is_const for parameter in one.parameters):
        return f"uint8_t copy[seed_bytes]; memcpy(copy, seed, seed_bytes); {call.replace('seed', 'copy')}"
    return call


def _iv_call(function: Function, one: Declaration, offered: Mapping[Any, list[Declaration]]) -> str:
    """A library may take the nonce in a call of its own."""
    if "iv" not in function.variables or "iv" in _arguments(function, one):
        return ""
    setters = (
        other
        for other in offered[one.context, one.header]
        if re.search(_NAMES["iv_setup"], other.name, re.IGNORECASE)
    )
    return next((f"; {_call(function, other)}" for other in setters), "")


def _arguments(function: Function, one: Declaration) -> Iterator[str]:
    """A parameter that is not understood keeps its name, so that the compiler points to it."""
    free, last = [*function.variables, *["digest"] * ("message" in function.variables)], ""
    has_input = any(p.is_pointer and p.is_const and p.is_plain for p in one.parameters)
    for parameter in one.parameters:
        if parameter.is_pointer and parameter.type == one.context:
            yield "ctx"
        elif parameter.is_pointer and parameter.is_plain:
            last = _buffer(parameter, free, has_input)
            free = [name for name in free if name != last]
            yield last
        elif parameter.is_plain and re.search(r"(?i)len|size|bits|bytes|^n$|^$", parameter.name):
            size = _SIZES.get(last, "length" if "length" in function.variables else "digest_bytes")
            yield "key_bits" if "bits" in parameter.name and last == "key" else size
        else:
            yield parameter.name or parameter.type


def _buffer(parameter: Parameter, free: Sequence[str], has_input: bool) -> str:
    named = (
        role
        for role, names in _ROLES.items()
        if role in free and re.search(names, parameter.name, re.IGNORECASE)
    )
    plain = "in" if parameter.is_const else "out" if has_input or "in" not in free else "data"
    return next(named, plain if plain in (*free, "data") else parameter.name)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
