"""The messages that NESSIE's files for hashes and MACs describe in words."""

import re
import string

from cipherbed.vectors.cases import MAX_MESSAGE_BYTES, ODD_BITS, Unusable

_SHORTENED = {
    "abcdbcde...nopq": "".join(string.ascii_lowercase[start : start + 4] for start in range(14)),
    "A...Za...z0...9": string.ascii_uppercase + string.ascii_lowercase + string.digits,
}
_TEXT = re.compile(r'(?i)(?:(\d{1,7}|1 million) times )?"(.*)"(?: \(empty string\))?')
_ZEROS = re.compile(r"(?i)(\d{1,7}) zero bits")
_PIECES = re.compile(r"(?i)\d+-bit string: *((?:(?:\d{1,4}\*)?[0-9a-f]{2},? *){1,9})")


def is_described(text: str) -> bool:
    return bool(re.search(r'(?i)"|\bbits?\b', text))


def described_message(text: str) -> bytes | Unusable:
    if found := _TEXT.fullmatch(text):
        part, times = (
            _SHORTENED.get(found[2], found[2]),
            int((found[1] or "1").lower().replace(" million", "000000")),
        )
        if "..." not in part and part.isascii() and times * len(part) <= MAX_MESSAGE_BYTES:
            return part.encode() * times
    if found := _ZEROS.fullmatch(text):
        return ODD_BITS if int(found[1]) % 8 else bytes(int(found[1]) // 8)
    if found := _PIECES.fullmatch(text):
        pieces = re.findall(r"(?:(\d+)\*)?(\w\w)", found[1])
        return b"".join(bytes.fromhex(byte) * int(times or 1) for times, byte in pieces)
    return Unusable(f"its message, {text[:40]}, is not written out")
