"""Text from the files that people save. Nothing else decodes one."""

import json

from bs4.dammit import UnicodeDammit


def _read(data: bytes) -> UnicodeDammit:
    # `detect_encoding` also knows UTF-16 with no byte-order mark. Latin-1 takes any bytes.
    return UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252", "latin-1"])


def decode_text(data: bytes) -> str:
    return _read(data).unicode_markup or "" if data else ""  # It would log a warning for no bytes.


def ascii_compatible(data: bytes) -> bytes:
    """For a compiler. An 8-bit encoding stays as it is, since its bytes may be in a string literal."""
    if not data:
        return data
    text = _read(data)
    encoding = text.original_encoding or "utf-8"
    return (text.unicode_markup or "").encode("utf-8" if encoding.startswith("utf") else encoding)
