"""Read test vectors in any of the formats that users have, as they really save them."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from cipherbed.catalog.manifest import MANIFEST
from cipherbed.documents import parse_json, plain_text
from cipherbed.errors import InputError
from cipherbed.vectors import acvp
from cipherbed.vectors.cases import VectorFile
from cipherbed.vectors.cipherbed_format import read_document, read_manifest
from cipherbed.vectors.cryptopp import is_cryptopp, read_cryptopp
from cipherbed.vectors.felics import felics_case
from cipherbed.vectors.nist import has_records, read_records
from cipherbed.vectors.scope import catalogued
from cipherbed.vectors.wycheproof import read_wycheproof
from cipherbed_agent.text import decode_text

VECTOR_SUFFIXES = (".json", ".txt", ".rsp", ".kat", ".fax", ".test-vectors")

_FELICS_FILE = "test_vectors.c"


def parse_vectors(
    path: str, data: bytes, read_answers: Callable[[], bytes | None] = lambda: None
) -> VectorFile:
    """Its content decides the format, not its name. `read_answers` gives ACVP's answers beside it, if any."""
    data = plain_text(data)
    text = decode_text(data)
    opening = text.lstrip()[:1]
    if "expectedCiphertext" in text:
        with _naming(path):
            return VectorFile(path, [felics_case(data)])
    if opening != "{" and (is_cryptopp(text) or has_records(text)):
        with _naming(path):
            file = read_cryptopp(path, text) if is_cryptopp(text) else read_records(path, text)
        names = {named.slug for scope in set(file.scopes) if scope.name and (named := catalogued(scope.name))}
        return replace(file, hints=file.hints or sorted(names))
    if opening in ("{", "[") or path.lower().endswith(".json"):
        return _read_json(path, text, read_answers)
    raise InputError(
        f"{path}: it has no test vectors in a format that Cipherbed "
        "reads. Those are its own JSON, the files of "
        "NIST, KISA, eSTREAM, NESSIE, Crypto++ and FELICS, and JSON in the layout of ACVP or Wycheproof."
    )


def _read_json(path: str, text: str, read_answers: Callable[[], bytes | None]) -> VectorFile:
    document = _document(path, text)
    if not isinstance(document, dict) or "testgroups" not in document:
        return read_document(path, document)
    is_acvp = "vsid" in document or "revision" in document
    answers = read_answers() if is_acvp else None
    results = _document(acvp.ANSWERS, decode_text(plain_text(answers))) if answers else None
    with _naming(path):
        if not is_acvp:
            return read_wycheproof(path, document)
        return acvp.read_acvp(
            path, document, results if isinstance(results, dict) and "testgroups" in results else None
        )


def _document(path: str, text: str) -> object:
    """ACVP's protocol puts its version before the vectors, in a list."""
    document = parse_json(path, text, spelling=lambda key: key.strip().lower())
    if isinstance(document, list):
        return next((one for one in document if isinstance(one, dict) and "testgroups" in one), document)
    return document


def vector_files(files: dict[str, bytes]) -> Iterator[VectorFile]:
    """Those of a source. Other text and JSON files are passed over."""
    for path, data in files.items():
        name = posixpath.basename(path).lower()
        if name == MANIFEST:
            yield read_manifest(path, decode_text(data))
        elif _is_vector_file(name, data):
            yield parse_vectors(
                path, data, partial(files.get, posixpath.join(posixpath.dirname(path), acvp.ANSWERS))
            )


def _is_vector_file(name: str, data: bytes) -> bool:
    if name == _FELICS_FILE:
        return b"expectedCiphertext" in data
    if name.endswith(".json"):
        listed = re.search(rb"(?i)\b(cases|testGroups)[\"']?\s*+:", data)
        return (bool(listed) and name != acvp.ANSWERS.lower()) or name == "vectors.json"
    if name.endswith(".txt"):
        text = decode_text(data)
        return (has_records(text) or is_cryptopp(text)) and not name.startswith(("readme", "notes"))
    return name.endswith(VECTOR_SUFFIXES)


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
