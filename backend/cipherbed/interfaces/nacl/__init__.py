"""NaCl's C interface (nacl.cr.yp.to): each primitive has its functions, and its sizes as macros."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cipherbed.catalog.kind import kinds
from cipherbed.sources.adapter import adapted
from cipherbed.sources.code import Code
from cipherbed.sources.interface import Interface
from cipherbed.sources.keys import public_key_program
from cipherbed.sources.manifest import Settings, Sizes
from cipherbed.sources.program import Program, Shape


@dataclass(frozen=True)
class _Primitive:
    algorithm: str
    kind: str
    function: str
    size_macro: str
    sizes: dict[str, int]
    call: dict[str, str] | None = None
    """None if the harness calls it as it calls SUPERCOP's code."""


def _hash(algorithm: str, name: str, size: int) -> _Primitive:
    return _Primitive(
        algorithm, "hash", name, f"{name}_BYTES", {"digest_bytes": size}, {"hash": f"{name}(out, in, length)"}
    )


def _stream(algorithm: str, name: str, iv_bits: int) -> _Primitive:
    sizes, call = {"key_bits": 256, "iv_bits": iv_bits}, {"packet": f"{name}_xor(out, in, length, iv, key)"}
    return _Primitive(algorithm, "stream", f"{name}_xor", f"{name}_KEYBYTES", sizes, call)


def _mac(algorithm: str, name: str, size: int) -> _Primitive:
    sizes = {"key_bits": 256, "tag_bytes": size}
    return _Primitive(
        algorithm, "mac", name, f"{name}_BYTES", sizes, {"mac": f"{name}(out, in, length, key)"}
    )


_PRIMITIVES = (
    _Primitive(
        "x25519", "key-exchange", "crypto_scalarmult", "crypto_scalarmult_BYTES",
        {"public_key": 32, "secret_key": 32, "shared": 32},
    ),
    _Primitive(
        "ed25519", "signature", "crypto_sign_open", "crypto_sign_BYTES",
        {"public_key": 32, "secret_key": 64, "signature": 64},
    ),
    _hash("sha-512", "crypto_hash", 64),
    _hash("sha-256", "crypto_hash_sha256", 32),
    _stream("salsa20", "crypto_stream_salsa20", 64),
    _stream("xsalsa20", "crypto_stream", 192),
    _mac("poly1305", "crypto_onetimeauth", 16),
    _mac("hmac-sha-256", "crypto_auth_hmacsha256", 32),
    _mac("hmac-sha-512-256", "crypto_auth", 32),
)  # fmt: skip


class Nacl(Interface):
    name = "nacl"
    description = "NaCl's (crypto_sign with crypto_sign_BYTES, and so on)"
    precedence = 50
    is_last_resort = True
    states_name = True
    flags = ("-fwrapv",)

    def programs(self, code: Code) -> Iterator[Program]:
        for primitive in _PRIMITIVES:
            headers = code.mentioning(primitive.size_macro, code.headers)
            units = code.defining(primitive.function) if headers else []
            if not units:
                continue
            kind, folder, sizes = kinds()[primitive.kind], posixpath.dirname(units[0]), primitive.sizes
            header = (code.mentioning(primitive.function, headers) or headers)[0]
            if primitive.call:
                settings = Settings(headers=[header], sizes=Sizes.model_validate(sizes), calls=primitive.call)
                program = adapted(code, settings, kind, None, self.name)
            else:
                program = Program(
                    self.name, Shape(kind, strings=tuple(sizes.items())), folder, header, (units[0],)
                )
                program = public_key_program(program, [header], "", {})
                # A port to a board with no random generator often leaves it out.
                if program.signs_in_message and not code.defining("crypto_sign_keypair"):
                    program = replace(program, lacks=("keygen",))
            yield replace(program, algorithm=primitive.algorithm, folder=folder)


INTERFACE = Nacl()
