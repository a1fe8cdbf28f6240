"""JSON in Wycheproof's layout, where each test is `valid`, `invalid` or `acceptable`."""

from dataclasses import replace
from typing import Any

from cipherbed.catalog.cases import ByteStringCase, Case
from cipherbed.errors import InputError
from cipherbed.vectors.cases import Scope, Unusable, VectorFile
from cipherbed.vectors.groups import Fields, tests_of

_CURVES = {"secp256r1": "P-256", "edwards25519": "Ed25519", "curve25519": "X25519"}


def read_wycheproof(path: str, document: dict[str, Any]) -> VectorFile:
    file = VectorFile.of(path, ((_scope(test), _case(test)) for test in tests_of(document)))
    return replace(file, hints=list(dict.fromkeys(scope.name for scope in file.scopes if scope.name)))


def _scope(test: Fields) -> Scope:
    algorithm, curve = (
        test.text("algorithm"),
        test.text("curve") or test.inner("publickey", "key").text("curve"),
    )
    curve = _CURVES.get(curve, curve)
    names = {"ECDSA": f"ECDSA {curve}", "ECDH": f"ECDH {curve}", "EDDSA": curve, "XDH": curve}
    return Scope(name=names.get(algorithm, algorithm) or None, heading=test.text("sha"))


def _case(test: Fields) -> Case | Unusable:
    result, sort, key = test.text("result").lower(), test.text("type"), test.inner("publickey", "key")
    if result == "acceptable":
        return Unusable("it may be either accepted or refused")
    if result not in ("valid", "invalid"):
        raise InputError(f"{test.label}: `result` should be valid, invalid or acceptable.")
    valid = result == "valid"
    match sort.lower():
        case "aeadtest":
            fields = {name: test.hex(name) for name in ("key", "iv", "aad", "tag")}
            return Case(
                **fields, input=test.hex("msg") if valid else None, output=test.hex("ct"), valid=valid
            )
        case "mactest":
            return Case(key=test.hex("key"), input=test.hex("msg"), tag=test.hex("tag"), valid=valid)
        case "xdhcomp":
            return _exchange(test.hex("private"), test.hex("public"), test, valid)
        case "ecdhecpointtest":
            secret = test.hex("private").lstrip(b"\0").rjust(32, b"\0")
            return _exchange(secret, test.hex("public").removeprefix(b"\4"), test, valid)
        case "eddsaverify":
            return _signature(key.hex("pk"), test, valid)
        case "ecdsap1363verify":
            return _signature(key.hex("uncompressed")[1:], test, valid)
        case "mldsaverify" if not test.optional("ctx"):
            return _signature(test.hex("publickey"), test, valid)
    return Unusable(f"it is of the type `{sort[:40]}`, or has a context, which Cipherbed does not run")


def _exchange(secret: bytes, peer: bytes, test: Fields, valid: bool) -> Case:
    strings = {"secret": secret, "peer": peer} | ({"shared": test.hex("shared")} if valid else {})
    return ByteStringCase(strings=strings, valid=valid)


def _signature(public: bytes, test: Fields, valid: bool) -> Case:
    return ByteStringCase(
        strings={"public": public, "signature": test.hex("sig")}, input=test.hex("msg"), valid=valid
    )
