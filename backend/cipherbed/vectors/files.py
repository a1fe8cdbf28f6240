"""Read test vectors in any of the formats that users have, as they really save them."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager

from cipherbed.catalog.manifest import MANIFEST
from cipherbed.documents import plain_text
from cipherbed.errors import InputError
from cipherbed.vectors.cases import VectorFile
from cipherbed.vectors.cipherbed_format import read_json, read_manifest
from cipherbed.vectors.felics import felics_case
from cipherbed.vectors.records import has_records, named_algorithms, read_records
from cipherbed_agent.text import decode_text

VECTOR_SUFFIXES = (".json", ".txt", ".rsp", ".kat", ".fax", ".test-vectors")

_FELICS_FILE = "test_vectors.c"


def parse_vectors(path: str, data: bytes) -> VectorFile:
    """Its content decides the format, not its name."""
    data = plain_text(data)
    text = decode_text(data)
    opening = text.lstrip()[:1]
    if "expectedCiphertext" in text:
        with _naming(path):
            return VectorFile(path, [felics_case(data)])
    if opening != "{" and has_records(text):
        with _naming(path):
            return VectorFile(path, read_records(text), hints=named_algorithms(text.replace("\xa0", " ")))
    if opening in ("{", "[") or path.lower().endswith(".json"):
        return read_json(path, text)
    raise InputError(
        f"{path}: it has no test vectors in a format that Cipherbed reads: its own JSON, NIST's KAT and .rsp "
        "files, eSTREAM's .test-vectors or FELICS's test_vectors.c."
    )


def vector_files(files: dict[str, bytes]) -> Iterator[VectorFile]:
    """Those of a source. Other text and JSON files are passed over."""
    for path, data in files.items():
        name = posixpath.basename(path).lower()
        if name == MANIFEST:
            yield read_manifest(path, decode_text(data))
        elif _is_vector_file(name, data):
            yield parse_vectors(path, data)


def _is_vector_file(name: str, data: bytes) -> bool:
    if name == _FELICS_FILE:
        return b"expectedCiphertext" in data
    if name.endswith(".json"):
        return bool(re.search(rb"(?i)\bcases[\"']?\s*+:", data)) or name == "vectors.json"
    if name.endswith(".txt"):
        return has_records(decode_text(data)) and not name.startswith(("readme", "notes"))
    return name.endswith(VECTOR_SUFFIXES)


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
