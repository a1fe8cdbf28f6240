"""Vectors as lines of `name = hex`: NIST's KAT and .rsp files, eSTREAM's and NESSIE's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cipherbed.catalog.cases import Case, from_hex
from cipherbed.errors import InputError
from cipherbed.vectors.cases import KeystreamCase, Unusable

MAX_STREAM_BYTES = 1 << 20
MAX_CASES = 50_000

_ROLES = {
    "key": ("key", "k"),
    "iv": ("iv", "nonce", "npub"),
    "aad": ("ad", "aad", "adata"),
    "input": ("pt", "plaintext", "plain", "payload", "msg"),
    "output": ("ct", "ciphertext", "cipher", "md"),
    "tag": ("tag", "mac"),
}
_ROLE = {name: role for role, names in _ROLES.items() for name in names}
_COMMENTARY = re.compile(r"count|klen|tlen|keylen|ivlen|decrypted|encrypted|iterated\d+times|result|len|mlen")

_FIELD = re.compile(r"([A-Za-z][\w .\[\]-]{0,40}?)\s*+=(.*)")
_ANSWER = re.compile(
    r"(?im)^[ \t\xa0]*+(ct|ciphertext|cipher|md|mac|stream\[[\d. ]++\])[ \t\xa0]*+=[ \t\xa0]*+[0-9a-f]"
)
_HEX_LINE = re.compile(r"(?i)(?:0x|[0-9a-f\s:,])++")
_SLICE = re.compile(r"stream\[(\d{1,9})\.\.(\d{1,9})\]")
_HEADER_LETTERS = 2_000


@dataclass
class _Record:
    line: int
    values: dict[str, list[str]] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

    def text(self, name: str) -> str:
        return "".join(self.values.get(name, [])).strip()

    def hex(self, name: str) -> bytes:
        try:
            return from_hex(self.text(name))
        except ValueError as problem:
            raise InputError(f"line {self.lines[name]}: `{name}` has {problem}.") from None

    def number(self, name: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", self.text(name)):
            raise InputError(f"line {self.lines[name]}: `{name}` should be a whole number.")
        return int(self.text(name))


def has_records(text: str) -> bool:
    return bool(_ANSWER.search(text))


def named_algorithms(text: str) -> list[str]:
    header = text[:_HEADER_LETTERS]
    names = re.findall(r"Primitive Name: *([^(\n]+)", header)
    names = ["aes" if name.strip() == "Rijndael" else name for name in names]
    names += [f"aes-{mode}".removesuffix("-ECB") for mode in re.findall(r"AESVS.* for ([A-Z]{3})", header)]
    names += re.findall(r'"(SHA-?\d+) \w+Msg"', header)
    if re.search(r"CMAC.*AES|AES.*CMAC", header, re.S):
        names.append("aes-cmac")
    return [name.strip() for name in names]


def read_records(text: str) -> list[Case | Unusable]:
    if re.search(r"(?im)^#.*\b(MCT|Monte)\b|^seed *=", text[:_HEADER_LETTERS]):
        raise InputError("it is a Monte Carlo test, in which each answer needs many chained calls.")
    cases = []
    for record in _records(text):
        if any(name in _ROLE or _SLICE.fullmatch(name) for name in record.values):
            cases.append(_case(record))
        if len(cases) > MAX_CASES:
            raise InputError(f"it has more than the limit of {MAX_CASES:,} cases.")
    return cases


def _records(text: str) -> Iterator[_Record]:
    """One ends at a heading, or where a name comes again. Not at a blank line: files get double-spaced."""
    record, last = _Record(1), None
    for number, whole in enumerate(text.split("\n"), 1):
        line = re.split(r"#(?<!vector#)|//", whole, maxsplit=1)[0].strip()
        if not line:
            continue
        if found := _FIELD.fullmatch(line):
            last = re.sub(r"\s", "", found[1]).lower()
            if last in record.values or last == "count":
                yield record
                record = _Record(number)
            if not record.values:
                record.line = number
            record.values[last], record.lines[last] = [found[2]], number
        elif last and (_HEX_LINE.fullmatch(line) or re.fullmatch(r"\w{16,}", line)):
            record.values[last].append(line)
        elif line == "FAIL":
            record.values["result"] = ["F"]
        else:
            yield record
            record, last = _Record(number), None
    yield record


def _case(record: _Record) -> Case | Unusable:
    if record.text("result").upper().startswith("F"):
        return Unusable("it is one that must be rejected; Cipherbed forges its own tags")
    fields = {_ROLE[name]: record.hex(name) for name in record.values if name in _ROLE}
    others = [name for name in record.values if name not in _ROLE and not _COMMENTARY.fullmatch(name)]
    if any(map(_SLICE.fullmatch, others)):
        return _keystream(record, fields)
    if others:
        raise InputError(
            f"line {record.lines[others[0]]}: `{others[0]}` is not a field that Cipherbed knows."
        )
    if "input" not in fields or not {"output", "tag"} & fields.keys():
        lacking = "message" if "input" not in fields else "answer"
        raise InputError(f"the case at line {record.line} has no {lacking}.")

    # NIST writes an empty message as 00, and says so in its length.
    for name, unit in (("len", 1), ("mlen", 8)):
        if name in record.values:
            length, odd_bits = divmod(record.number(name) * unit, 8)
            if odd_bits:
                return Unusable("its message is not a whole number of bytes")
            if length and length != len(fields["input"]):
                raise InputError(f"line {record.lines[name]}: the message does not have that length.")
            fields["input"] = fields["input"][:length]
    if "aad" in fields and "tag" not in fields:  # The tag follows the ciphertext.
        cut = len(fields["input"])
        fields["output"], fields["tag"] = fields["output"][:cut], fields["output"][cut:]
    return Case.model_validate(fields)


def _keystream(record: _Record, fields: dict[str, bytes]) -> Case:
    parts = {}
    for name in record.values:
        if span := _SLICE.fullmatch(name):
            start, end = int(span[1]), int(span[2]) + 1
            parts[start] = record.hex(name)
            if len(parts[start]) != end - start or end > MAX_STREAM_BYTES:
                raise InputError(f"line {record.lines[name]}: `{name}` has {len(parts[start])} bytes.")
    if "key" not in fields:
        raise InputError(f"the case at line {record.line} has no key.")
    return KeystreamCase(
        key=fields["key"],
        iv=fields.get("iv", b""),
        zeros=max(start + len(part) for start, part in parts.items()),
        parts=parts,
        folded=record.hex("xor-digest") or None,
    )
