"""The calls that a manifest gives, checked against those of a kind, and the sizes that go with them."""

import re
from dataclasses import dataclass

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.kind import Kind
from cipherbed.catalog.names import listed, unknown
from cipherbed.errors import InputError
from cipherbed.sources.manifest import MANIFEST_FILE, Settings
from cipherbed.sources.program import SEEDS, Shape, checked_strings

_MUST_JUDGE = ("verify", "decrypt")
"""If they have a status, that is all that they are for."""


@dataclass(frozen=True)
class Function:
    """One of an adapter's."""

    result: str
    name: str
    parameters: tuple[str, ...]
    """As C declares them, but for `ctx`."""

    @property
    def variables(self) -> list[str]:
        return [re.findall(r"\w+", parameter)[-1] for parameter in self.parameters]


def functions_of(kind: Kind, one_shot: bool) -> dict[str, Function]:
    assert kind.source
    found = {}
    for prototype in kind.source.one_shot_calls if one_shot else kind.source.calls:
        result, name, parameters = re.split(r"[ (]", prototype.removesuffix(")"), maxsplit=2)
        found[name] = Function(result, name, tuple(parameters.split(", ")))
    return found


def uses(text: str, *variables: str) -> bool:
    """Not as the name of a member."""
    return bool(re.search(rf"(?<![.>\w])({'|'.join(variables)})\b", text))


def is_one_shot(kind: Kind, settings: Settings) -> bool:
    """Raises `InputError` unless the calls are those of one of the kind's forms."""
    assert kind.source
    calls, whole = settings.calls, functions_of(kind, one_shot=True)
    one_shot = calls.keys() <= whole.keys()
    functions = whole if one_shot else functions_of(kind, one_shot=False)
    for name, text in calls.items():
        if name not in functions and name in whole:
            raise InputError(f"{MANIFEST_FILE}: `{name}` takes a whole message, so it must be the only call.")
        if name not in functions:
            raise InputError(
                f"{MANIFEST_FILE}: {unknown(f'call for {kind.noun}:', name[:40], functions | whole)}"
            )
        if name in _MUST_JUDGE and functions[name].result == "int" and not uses(text, "return"):
            raise InputError(
                f"{MANIFEST_FILE}: `{name}` must `return` 0 for what is genuine, and else another number."
            )
    optional = functions if kind.source.strings else () if one_shot else kind.source.optional_calls
    if lacking := [name for name in functions if name not in (*calls, *optional)]:
        raise InputError(f"{MANIFEST_FILE}: [calls] lacks {listed(lacking)}.")
    if not settings.context and any("ctx" in function.variables for function in functions.values()):
        raise InputError(
            f'{MANIFEST_FILE} needs the type that holds the state, as in context = "struct aes_ctx".'
        )
    return one_shot


def shape_of(kind: Kind, known: Algorithm | None, settings: Settings) -> Shape:
    """What the manifest does not state is as the catalogue has it. Raises `InputError`."""
    assert kind.source
    sizes, ours = settings.sizes, known.manifest if known else None
    if kind.source.strings:
        stated = {name: getattr(sizes, f"{name}_bytes") for name in kind.source.strings}
        strings = {
            name: size if size is not None else ours and ours.sizes[name] for name, size in stated.items()
        }
        needed = [
            name for name in strings if name not in SEEDS or uses(" ".join(settings.calls.values()), *SEEDS)
        ]
        _require([f"{name}_bytes" for name in needed if strings[name] is None])
        return Shape(
            kind, strings=checked_strings(kind, {name: strings[name] or 0 for name in needed}, MANIFEST_FILE)
        )

    iv_bits = sizes.iv_bits
    if iv_bits is None and known:
        iv_bits = known.default_iv_bits(next(iter(sizes.key_bits or known.default_key_bits), None))
    shape = Shape(
        kind,
        key_bits=tuple(sizes.key_bits),
        iv_bits=(iv_bits or 0,),
        block_bytes=(sizes.block_bytes or (ours.block_bytes if ours else None))
        if "block" in kind.sizes
        else None,
        tag_bytes=sizes.tag_bytes or sizes.digest_bytes or (ours.tag_bytes if ours else None),
    )
    lacks = {
        "key": not known and not shape.key_bits and "key_bits",
        "iv": iv_bits is None and "iv_bits",
        "block": not shape.block_bytes and "block_bytes",
        "tag": not shape.tag_bytes and f"{kind.tag_name}_bytes",
    }
    _require([name for size in kind.sizes if (name := lacks[size])])
    return shape


def _require(lacking: list[str]) -> None:
    if lacking:
        raise InputError(f"{MANIFEST_FILE}: a new algorithm states its [sizes]. It lacks {listed(lacking)}.")
