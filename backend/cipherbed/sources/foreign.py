"""Recognise the interfaces of eSTREAM, SUPERCOP (which NIST's lightweight competition used) and FELICS."""

import posixpath
import re
from collections.abc import Iterator

from cipherbed.catalog.manifest import KindName
from cipherbed.errors import InputError
from cipherbed.sources.code import Code, is_under
from cipherbed.sources.macros import Macros
from cipherbed.sources.program import MAX_SIZE_BYTES, Program, Shape
from cipherbed_agent.board_types import Architecture

SUPERCOP_CALLS: dict[KindName, str] = {
    "aead": "crypto_aead_encrypt",
    "stream": "crypto_stream_xor",
    "hash": "crypto_hash",
}
_SUPERCOP_SIGNS: dict[KindName, str] = {
    "aead": "CRYPTO_NPUBBYTES",
    "stream": "CRYPTO_NONCEBYTES",
    "hash": "CRYPTO_BYTES",
}
"""The macro of api.h that tells each kind. It is the size of the IV, or of a hash's digest."""
_SUPERCOP_MACHINES: dict[Architecture, tuple[str, ...]] = {
    "avr": ("avr",),
    "arm": ("arm", "armeabi"),
    "host": ("amd64", "aarch64", "riscv64"),
}
_MAX_SIZES = 256


def estream_programs(code: Code) -> Iterator[Program]:
    for folder in dict.fromkeys(map(posixpath.dirname, code.defining("ECRYPT_keysetup"))):
        header = code.find("ecrypt-sync.h", folder) or _with_context(code, folder)
        if header is None:
            raise InputError(f"{folder or 'The source'} has ECRYPT_keysetup, but no ecrypt-sync.h.")
        macros, units = Macros(code, [header]), code.defining("ECRYPT_keysetup", folder)
        # SUPERCOP keeps the submitted files in a folder `e`, and includes them from the one above.
        if posixpath.basename(folder) == "e" and posixpath.join(folder[:-1], "api.h") in code.files:
            folder = posixpath.dirname(folder)
        blocks = any(code.defining(f"ECRYPT_{verb}_blocks", folder) for verb in ("process", "encrypt"))
        yield Program(
            interface="estream",
            shape=Shape("stream", _series(macros, header, "KEY"), _series(macros, header, "IV")),
            folder=folder,
            header=header,
            entry_units=tuple(units),
            algorithm=macros.string("ECRYPT_NAME"),
            architectures=_architectures(code, folder),
            table_setup=bool(code.defining("ECRYPT_init", folder)),
            chunk_unit=max(1, min(macros.number("ECRYPT_BLOCKLENGTH") or 1, 1 << 16)),
            block_calls=blocks,
        )


def supercop_programs(code: Code) -> Iterator[Program]:
    for header in code.named("api.h"):
        folder, macros = posixpath.dirname(header), Macros(code, [header])
        kind = next((kind for kind, sign in _SUPERCOP_SIGNS.items() if macros.number(sign) is not None), None)
        scope = folder if len(code.named("api.h")) > 1 else ""
        if kind is None or not _mentions(code, scope, SUPERCOP_CALLS[kind]):
            continue
        yield Program(
            interface="supercop",
            shape=_supercop_shape(kind, macros, header),
            folder=folder,
            header=header,
            entry_units=tuple(code.defining(SUPERCOP_CALLS[kind], scope)),
            algorithm=macros.string("CRYPTO_ALGNAME"),
            architectures=_architectures(code, folder),
        )


def _supercop_shape(kind: KindName, macros: Macros, header: str) -> Shape:
    if kind == "hash":
        return Shape(kind, tag_bytes=_size(macros, header, _SUPERCOP_SIGNS[kind]))
    tag_bytes = _size(macros, header, "CRYPTO_ABYTES") if kind == "aead" else None
    key_bytes = _size(macros, header, "CRYPTO_KEYBYTES")
    iv_bytes = _size(macros, header, _SUPERCOP_SIGNS[kind], least=0)
    return Shape(kind, (8 * key_bytes,), (8 * iv_bytes,), tag_bytes=tag_bytes)


def felics_programs(code: Code) -> Iterator[Program]:
    for folder in dict.fromkeys(map(posixpath.dirname, code.defining("RunEncryptionKeySchedule"))):
        header = code.find("constants.h", folder)
        if header is None:
            raise InputError(f"{folder or 'The source'} has FELICS's functions, but no constants.h.")
        macros = Macros(code, [header])
        key_bytes, block_bytes = (_size(macros, header, name) for name in ("KEY_SIZE", "BLOCK_SIZE"))
        yield Program(
            interface="felics",
            shape=Shape("block", (8 * key_bytes,), block_bytes=block_bytes),
            folder=folder,
            header=header,
            entry_units=(
                *code.defining("RunEncryptionKeySchedule", folder),
                *code.defining("Encrypt", folder),
            ),
            decrypt_key_setup=bool(code.defining("RunDecryptionKeySchedule", folder)),
            decrypts=_mentions(code, folder, "Decrypt"),
        )


def _mentions(code: Code, folder: str, word: str) -> bool:
    paths = (path for path in (*code.units, *code.headers) if is_under(path, folder))
    return any(re.search(rf"\b{word}\b", code.text(path)) for path in paths if word in code.text(path))


def _with_context(code: Code, folder: str) -> str | None:
    """Some rename ecrypt-sync.h after their cipher."""
    headers = (path for path in code.headers if is_under(path, folder))
    return next((path for path in headers if re.search(r"\bECRYPT_ctx\s*+;", code.text(path))), None)


def _size(macros: Macros, header: str, name: str, least: int = 1) -> int:
    size = macros.number(name)
    if size is None:
        raise InputError(f"{header} should define {name} as a number.")
    if not least <= size <= MAX_SIZE_BYTES:
        raise InputError(f"{header} gives {name} as {size}. It may be {least} to {MAX_SIZE_BYTES:,}.")
    return size


def _series(macros: Macros, header: str, what: str) -> tuple[int, ...]:
    """eSTREAM lists sizes as ECRYPT_KEYSIZE(0), ECRYPT_KEYSIZE(1) and on, up to ECRYPT_MAXKEYSIZE."""
    most = macros.number(f"ECRYPT_MAX{what}SIZE")
    sizes: list[int] = []
    for place in range(_MAX_SIZES):
        bits = macros.number(f"ECRYPT_{what}SIZE({place})")
        if most is None or bits is None or bits in sizes or not 0 <= bits <= min(most, 8 * MAX_SIZE_BYTES):
            break
        sizes.append(bits)
    whole = tuple(bits for bits in sizes if bits % 8 == 0 and (bits or what == "IV"))
    if not whole:
        raise InputError(
            f"{header} should give sizes in bits, as ECRYPT_{what}SIZE(i) up to ECRYPT_MAX{what}SIZE."
        )
    return whole


def _architectures(code: Code, folder: str) -> tuple[Architecture, ...]:
    """SUPERCOP's file `architectures` names the only machines that an implementation is for."""
    listed = code.files.get(posixpath.join(folder, "architectures"), b"").decode("latin-1").split()
    return tuple(
        architecture
        for architecture, names in _SUPERCOP_MACHINES.items()
        if not listed or set(names) & set(listed)
    )
