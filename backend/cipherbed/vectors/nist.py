"""NIST's KAT and .rsp files, and the files of KISA, eSTREAM and NESSIE, which are laid out alike."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from cipherbed.catalog.cases import Case
from cipherbed.errors import InputError
from cipherbed.vectors import nessie, nist_public_key
from cipherbed.vectors.cases import (
    MAX_MESSAGE_BYTES,
    ODD_BITS,
    KeystreamCase,
    MonteCarloCase,
    Scope,
    Unusable,
    VectorFile,
)
from cipherbed.vectors.records import Heading, Record, read_items

_ROLES = {
    "key": ("key", "k"),
    "iv": ("iv", "nonce", "npub", "ctr", "n"),
    "aad": ("ad", "aad", "adata", "a"),
    "input": ("pt", "plaintext", "plain", "payload", "msg", "message", "m", "p"),
    "output": ("ct", "ciphertext", "cipher", "md", "hash", "output", "c"),
    "tag": ("tag", "mac", "t"),
}
_ROLE = {name: role for role, names in _ROLES.items() for name in names}
_LENGTHS = {
    "input": {"len": 1, "inputlength": 1, "ptlen": 1, "mlen": 8, "plen": 8},
    "aad": {"aadlen": 1, "alen": 8},
}
"""With the bits in their units."""
_XOF_RANGE = ("minimumoutputlength(bits)", "maximumoutputlength(bits)")
_SETTINGS = {"l", "klen", "tlen", "nlen", "keylen", "ivlen", "taglen", "outputlen", *_XOF_RANGE}
_SETTINGS |= {name for names in _LENGTHS.values() for name in names}
_COMMENTARY = re.compile(r"count|result|seed|decrypted|encrypted|iterated\d+times")
_ANSWER = re.compile(
    r"(?im)^[ \t\xa0]*+(ct|ciphertext|cipher|md|hash|output|mac|tag|[ct]|ss|sm|qx|stream\[[\d. ]++\])"
    r"[ \t\xa0]*+=[ \t\xa0]*+[0-9a-f]"
)
_SLICE = re.compile(r"stream\[(\d{1,9})\.\.(\d{1,9})\]")
_MONTE_CARLO = re.compile(r"MCT|(?i:monte)")
_HEADER_LETTERS = 2_000


def has_records(text: str) -> bool:
    return bool(_ANSWER.search(text))


def read_records(path: str, text: str) -> VectorFile:
    text = text.replace("\xa0", " ")
    header = re.match(r"(?:[ \t]*+(?:#.*+|[^=\n]*+|=++)\n)*+", text[:_HEADER_LETTERS])[0]  # type: ignore[index]
    title = f"{posixpath.basename(path)} " + re.sub(r"(?m)^[ \t]*+\[.*", "", header)
    records = list(_with_sections(text))
    is_chained = bool(_MONTE_CARLO.search(title)) or _has_chained_keys([record for record, _ in records[:2]])
    file = VectorFile.of(path, _cases(records, is_chained), title)
    return replace(file, hints=_named_algorithms(title))


def _named_algorithms(title: str) -> list[str]:
    names = re.findall(r"Primitive Name: *([^(\n]+)", title)
    names += [f"aes-{mode}" for mode in re.findall(r"AESVS.* for ([A-Z]{3}\d*)", title)]
    names += re.findall(r'(?i)"(SHA[-\w/]+) \w+"', title)
    names += [f"aes-{mode}" for mode in re.findall(r'"(CCM)-\w+"', title)]
    names += ["aes-gcm"] * bool(re.search(r"GCM (En|De)crypt", title))
    names += ["aes-cmac"] * bool(re.search(r"CMAC.*AES|AES.*CMAC", title, re.S))
    names += [
        f"{cipher}-{mode}" for cipher, mode in re.findall(r"^([A-Za-z]+)-?\d*[(_](\w{3,6}?)[)_]", title)
    ]
    names += re.findall(r"(?m)#\s*(ML-\w+-\d+)\s*$", title)
    return [name.strip() for name in names]


def _with_sections(text: str) -> Iterator[tuple[Record, list[Heading]]]:
    """Each case with the values that were given once before it, and the headings that it stands under."""
    given, headings, has_cases = Record(0), list[Heading](), False
    for item in read_items(text):
        if isinstance(item, Heading):
            if has_cases:
                given, headings, has_cases = given.only(*given.values.keys() & _SETTINGS), [], False
            given = item.settings.over(given)
            headings.append(item)
        elif _is_case(item):
            case, has_cases = item.over(given), True
            yield case, list(headings)
            given = case.only(*(name for name in case.values if _ROLE.get(name) in ("key", "iv"))).over(given)
        else:
            given = item.over(given)


def _is_case(record: Record) -> bool:
    """A record with no number and no answer only gives values to those that follow."""
    answers = (
        name for name in record.values if _ROLE.get(name) in ("output", "tag") or _SLICE.fullmatch(name)
    )
    return len(record.values) > ("count" in record) and (
        "count" in record or any(answers) or nist_public_key.is_case(record) or _has_key_and_message(record)
    )


def _has_key_and_message(record: Record) -> bool:
    return {"key", "input"} <= {_ROLE.get(name) for name in record.values}


def _has_chained_keys(records: list[Record]) -> bool:
    """In a Monte Carlo test, the end of each key is that of the last one plus the last answer."""
    if (
        len(records) < 2
        or any(map(nist_public_key.is_case, records))
        or any("message" in one for one in records)
    ):
        return False
    first, second = map(_fields, records)
    output, keys = first.get("output", b""), [one.get("key", b"") for one in (first, second)]
    ends = (int.from_bytes(key[-len(output) :]) for key in keys)
    return bool(output and all(keys)) and next(ends) ^ next(ends) == int.from_bytes(output)


def _cases(
    records: list[tuple[Record, list[Heading]]], is_chained: bool
) -> Iterator[tuple[Scope, Case | Unusable]]:
    previous: Case | Unusable | None = None
    previous_headings = None
    for record, headings in records:
        words = " ".join(heading.text for heading in headings)
        scope = Scope(heading=words, digest_bytes=record.number("l") if "l" in record else None)
        unknown = [one for one in headings if one.settings.values.keys() - _SETTINGS]
        case: Case | Unusable
        if unknown:
            case = Unusable(f"it stands under [{unknown[0].text[:60]}], which Cipherbed does not understand")
        elif nist_public_key.is_case(record):
            case = nist_public_key.case_of(record)
        elif is_chained or ("seed" in record and "md" in record):
            case = _chained(
                record, "DECRYPT" in words.upper(), previous if headings == previous_headings else None
            )
        else:
            case = _case(record)
        yield scope, case
        previous, previous_headings = case, headings


def _fields(record: Record) -> dict[str, bytes]:
    return {_ROLE[name]: record.hex(name) for name in record.values if name in _ROLE}


def _case(record: Record) -> Case | Unusable:
    others = [
        n for n in record.values if n not in _ROLE and n not in _SETTINGS and not _COMMENTARY.fullmatch(n)
    ]
    if any(map(_SLICE.fullmatch, others)):
        return _keystream(record)
    if others:
        raise InputError(
            f"line {record.lines[others[0]]}: `{others[0]}` is not a field that Cipherbed knows."
        )
    if nessie.is_described(record.text("message")):
        message = nessie.described_message(record.text("message"))
        if isinstance(message, Unusable):
            return message
        record = replace(record, values=record.values | {"message": [message.hex()]})

    fields, valid = _fields(record), not record.text("result").upper().startswith(("F", "INVALID"))
    if not {"output", "tag"} & fields.keys() or ("input" not in fields and (valid or "output" not in fields)):
        lacking = "message" if {"output", "tag"} & fields.keys() else "answer"
        raise InputError(f"the case at line {record.line} has no {lacking}.")
    # NIST writes an empty string as 00, and says so in its length.
    for role, name, unit in ((r, n, u) for r, names in _LENGTHS.items() for n, u in names.items()):
        if name in record and role in fields:
            length, odd_bits = divmod(record.number(name) * unit, 8)
            if odd_bits:
                return ODD_BITS
            if length and length != len(fields[role]):
                raise InputError(f"line {record.lines[name]}: `{name}` is not the length of its data.")
            fields[role] = fields[role][:length]
    if any(record.number(name) % 8 for name in ("outputlen", "ivlen", "taglen") if name in record):
        return ODD_BITS
    if "aad" in fields and "tag" not in fields:  # The tag follows the ciphertext.
        if "input" not in fields and "plen" not in record:
            return Unusable("it does not say where its tag begins")
        cut = len(fields["input"]) if "input" in fields else record.number("plen")
        fields["output"], fields["tag"] = fields["output"][:cut], fields["output"][cut:]
    return Case.model_validate(fields | {"valid": valid})


def _chained(record: Record, backward: bool, previous: Case | Unusable | None) -> Case | Unusable:
    """A hash's chain goes on from the last answer, and a cipher's record has all that it needs."""
    if any(_ROLE.get(name) == "key" for name in record.values):
        case = _case(record)
        return MonteCarloCase(**dict(case), backward=backward) if isinstance(case, Case) else case
    fields = _fields(record)
    start = previous.output if isinstance(previous, Case) else fields.get("input") or record.hex("seed")
    if not start or "output" not in fields:
        raise InputError(f"the Monte Carlo case at line {record.line} has no seed, or no answer.")
    if not all(name in record for name in _XOF_RANGE):
        return MonteCarloCase(input=start, output=fields["output"])
    least, most = (record.number(name) // 8 for name in _XOF_RANGE)
    return MonteCarloCase.of_xof(start, fields["output"], (least, most), is_first=previous is None)


def _keystream(record: Record) -> Case:
    parts, fields = {}, _fields(record)
    for name in record.values:
        if span := _SLICE.fullmatch(name):
            start, end = int(span[1]), int(span[2]) + 1
            parts[start] = record.hex(name)
            if len(parts[start]) != end - start or end > MAX_MESSAGE_BYTES:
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
