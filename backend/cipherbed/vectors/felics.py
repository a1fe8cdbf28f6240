"""FELICS's test_vectors.c."""

import re

from cipherbed.c_text import without_comments
from cipherbed.catalog.cases import Case
from cipherbed.errors import InputError
from cipherbed.vectors.cases import ShortCase


def felics_case(data: bytes) -> Case:
    text = without_comments(data)

    def array(name: str) -> bytes:
        found = re.findall(rf"\bexpected{name}\s*+\[[^][]*+\][^=;]{{0,80}}+=\s*+\{{([^{{}}]*+)\}}", text)
        if len(found) != 1:
            raise InputError(f"it should define expected{name} once, and does {len(found)} times.")
        words = [word.strip().rstrip("uU") for word in found[0].split(",") if word.strip()]
        try:
            return bytes(int(re.sub(r"^0(?=\d)", "0o", word), 0) for word in words)
        except ValueError:
            raise InputError(f"expected{name} should be a list of bytes.") from None

    return ShortCase(key=array("Key"), input=array("Plaintext"), output=array("Ciphertext"))
