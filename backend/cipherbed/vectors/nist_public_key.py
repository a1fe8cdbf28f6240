"""The records of NIST's files for post-quantum KEMs and signatures, and for ECDSA."""

from cipherbed.catalog.cases import ByteStringCase, Case
from cipherbed.errors import InputError
from cipherbed.vectors.cases import Unusable
from cipherbed.vectors.records import Record

_KEM = {"pk": "public", "sk": "secret", "ct": "ciphertext", "ss": "shared"}
_SIGNED = {"pk": "public", "sk": "secret", "sm": "signed_message"}
_ECDSA = ("msg", "qx", "qy", "r", "s")
_OTHERS = {"count", "seed", "msg", "mlen", "smlen"}
_P256_BYTES = 32


def is_case(record: Record) -> bool:
    return any(name in record for name in ("pk", "sk", "ss", "sm", "qx"))


def case_of(record: Record) -> Case | Unusable:
    names = _ECDSA if "qx" in record else (*_SIGNED, "msg") if "sm" in record else tuple(_KEM)
    if lacking := [name for name in names if name not in record]:
        raise InputError(f"the case at line {record.line} has no `{lacking[0]}`.")
    if "qx" in record:
        return _ecdsa(record)
    if others := sorted(record.values.keys() - {*names, *_OTHERS}):
        return Unusable(f"it has `{others[0]}`, which Cipherbed does not understand")
    strings = {role: record.hex(name) for name, role in (_SIGNED if "sm" in record else _KEM).items()}
    message = record.hex("msg")[: record.number("mlen") if "mlen" in record else None]
    return ByteStringCase(
        strings=strings, input=message if "sm" in record else None, drbg_seed=record.hex("seed") or None
    )


def _ecdsa(record: Record) -> Case:
    """Its nonce was random, so it can only be verified."""

    def number(name: str) -> bytes:
        """Its leading zeros may be left out."""
        digits = record.text(name).zfill(2 * _P256_BYTES)
        return Record(record.line, {name: ["0" * (len(digits) % 2), digits]}, record.lines).hex(name)

    strings = {"public": number("qx") + number("qy"), "signature": number("r") + number("s")}
    valid = not record.text("result").upper().startswith("F")
    return ByteStringCase(strings=strings, input=record.hex("msg"), valid=valid)
