"""The text files of Crypto++: fields of `Name: value`, of which each `Test` uses the last."""

import re
from collections.abc import Iterator

from cipherbed.catalog.cases import Case, from_hex
from cipherbed.errors import InputError
from cipherbed.vectors.cases import MAX_MESSAGE_BYTES, KeystreamCase, Scope, Unusable, VectorFile

_FIELD = re.compile(r"(\w+)\s*+:(.*)")
_PIECE = re.compile(r'(?i)(?:r(\d{1,9})\s++)?(?:"([^"]*+)"|(\S++))')
_BEFORE_COMMENT = re.compile(r'(?:"[^"]*+"|[^#])*+')
_COMMENTARY = {"algorithmtype", "name", "source", "comment", "test", "rounds", "seek", "ciphertextxordigest"}
_USUAL_ROUNDS = {"salsa20": "20", "chacha": "20", "xtea/ecb": "32"}
_ROLES = {
    "key": "key",
    "iv": "iv",
    "header": "aad",
    "plaintext": "input",
    "message": "input",
    "ciphertext": "output",
    "digest": "output",
    "mac": "tag",
}
_TESTS = {
    "symmetriccipher": {"encrypt": True},
    "authenticatedsymmetriccipher": {"encrypt": True, "notverify": False},
    "messagedigest": {"verify": True, "verifytruncated": True},
    "mac": {"verify": True, "verifytruncated": True, "notverify": False},
}
"""Those that can be run, each with whether its answer is right."""


def is_cryptopp(text: str) -> bool:
    return bool(re.search(r"(?im)^\s*+AlgorithmType\s*+:", text))


def read_cryptopp(path: str, text: str) -> VectorFile:
    return VectorFile.of(path, _tests(text))


def _tests(text: str) -> Iterator[tuple[Scope, Case | Unusable]]:
    fields: dict[str, tuple[int, str]] = {}
    for number, line in _joined_lines(text):
        if not (found := _FIELD.fullmatch(line)):
            raise InputError(f"line {number} is not of the form `Name: value`.")
        name = found[1].lower()
        fields = ({} if name == "algorithmtype" else fields) | {name: (number, found[2].strip())}
        if name == "test":
            yield Scope(name=_name(fields)), _case(fields)


def _name(fields: dict[str, tuple[int, str]]) -> str:
    """With other rounds it is another algorithm."""
    name, rounds = (fields.get(one, (0, ""))[1] for one in ("name", "rounds"))
    name = name.removesuffix("WithIV") or "an algorithm with no name"
    return name if rounds in ("", _USUAL_ROUNDS.get(name.lower())) else f"{name} with {rounds} rounds"


def _joined_lines(text: str) -> Iterator[tuple[int, str]]:
    parts: list[str] = []
    first = 0
    for number, whole in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        line = _BEFORE_COMMENT.match(whole)[0].strip()  # type: ignore[index]
        if line:
            first, parts = first if parts else number, [*parts, line.removesuffix("\\")]
        if line and not line.endswith("\\"):
            yield first, " ".join(parts)
            parts = []


def _case(fields: dict[str, tuple[int, str]]) -> Case | Unusable:
    sort, test = (fields.get(name, (0, ""))[1] for name in ("algorithmtype", "test"))
    if sort.lower() == "filelist":
        raise InputError(f"it only lists other files, such as {test[:100]}. Give one of those.")
    valid = _TESTS.get(sort.lower(), {}).get(test.lower())
    if valid is None:
        return Unusable(f"it is a test `{test[:40]}` of a {sort[:40]}, which Cipherbed does not run")
    if others := [
        name for name, (_, value) in fields.items() if name not in {*_ROLES, *_COMMENTARY} and value
    ]:
        return Unusable(f"it sets `{others[0]}`, which Cipherbed does not understand")
    values = {role: _bytes(name, *fields[name]) for name, role in _ROLES.items() if name in fields}
    if None in values.values():
        return Unusable(f"its message is longer than {MAX_MESSAGE_BYTES:,} bytes")
    if sort.lower().startswith("authenticated"):
        values = {"input": b"", "output": b""} | values
    if "input" not in values or not {"output", "tag"} & values.keys():
        raise InputError(f"the test at line {fields['test'][0]} has no message, or no answer.")
    if start := _seek(*fields.get("seek", (0, "0"))):
        plain, cipher = values["input"] or b"", values.get("output") or b""
        if start + len(plain) > MAX_MESSAGE_BYTES or len(plain) != len(cipher):
            return Unusable("it seeks too far, or its plaintext and its ciphertext differ in length")
        stream = bytes(a ^ b for a, b in zip(plain, cipher, strict=True))
        key, iv = (values.get(name) or b"" for name in ("key", "iv"))
        return KeystreamCase(key=key, iv=iv, zeros=start + len(stream), parts={start: stream})
    return Case.model_validate(values | {"valid": valid})


def _seek(line: int, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise InputError(f"line {line}: `seek` should be a whole number.")
    return int(text)


def _bytes(name: str, line: int, text: str) -> bytes | None:
    """None if it is too long."""
    data = b""
    for times, quoted, digits in _PIECE.findall(text.rstrip(")};")):  # Some were pasted from C.
        try:
            part = from_hex(digits) if digits else quoted.encode()
        except ValueError as problem:
            raise InputError(f"line {line}: `{name}` has {problem}.") from None
        if len(data) + len(part) * int(times or 1) > MAX_MESSAGE_BYTES:
            return None
        data += part * int(times or 1)
    return data
