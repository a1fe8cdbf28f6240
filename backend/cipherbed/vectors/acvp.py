"""NIST's ACVP: an internalProjection.json, or a prompt.json with its expectedResults.json."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cipherbed.catalog.cases import ByteStringCase, Case
from cipherbed.errors import InputError
from cipherbed.vectors.cases import ODD_BITS, MonteCarloCase, Scope, Unusable, VectorFile
from cipherbed.vectors.groups import Fields, tests_of

ANSWERS = "expectedResults.json"

_RESULTS = ("md", "mac", "testpassed", "resultsarray", "k", "signature", "ek", "pk", "z", "tag")
_BIT_LENGTHS = (
    "len",
    "msglen",
    "payloadlen",
    "aadlen",
    "adlen",
    "ivlen",
    "taglen",
    "maclen",
    "outlen",
    "keylen",
)
_PLAIN = {
    "context": ("",),
    "prehash": ("pure", "False", "none"),
    "externalmu": ("False",),
    "mctversion": ("standard",),
    "ivgen": ("external",),
    "supportsnoncemasking": ("False",),
    "conformance": (),
    "component": ("False",),
}
"""Settings that change the algorithm, unless they have one of these values."""


def read_acvp(path: str, document: dict[str, Any], answers: dict[str, Any] | None) -> VectorFile:
    results = {test.text("tcid"): test.fields for test in tests_of(answers)} if answers else {}
    tests = [Fields(results.get(one.text("tcid"), {}) | one.fields, one.label) for one in tests_of(document)]
    if tests and not any(_has_result(test) for test in tests):
        raise InputError(
            f"it has questions only. Put its {ANSWERS} beside it, or give internalProjection.json."
        )
    file = VectorFile.of(path, ((_scope(test), case) for test in tests for case in _cases(test)))
    return replace(file, hints=list(dict.fromkeys(scope.name for scope in file.scopes if scope.name)))


def _has_result(test: Fields) -> bool:
    if test.text("mode") == "sigVer" or test.text("direction") == "ver":
        return "testpassed" in test
    return any(name in test for name in _RESULTS) or ("pt" in test and "ct" in test)


def _scope(test: Fields) -> Scope:
    algorithm, curve = test.text("algorithm"), test.text("curve")
    names = {"ECDSA": f"ECDSA {curve}", "EDDSA": curve, "XECDH": curve, "Ascon": f"Ascon-{test.text('mode')}"}
    heading = test.text("hashalg") if algorithm == "ECDSA" else ""
    return Scope(name=test.text("parameterset") or names.get(algorithm, algorithm), heading=heading)


def _cases(test: Fields) -> Iterator[Case | Unusable]:
    sort = test.text("testtype").upper()
    if odd := next((n for n, plain in _PLAIN.items() if n in test and test.text(n) not in plain), None):
        yield Unusable(f"it sets `{odd}`, which Cipherbed does not run")
    elif any(test.number(name) % 8 for name in _BIT_LENGTHS if name in test):
        yield ODD_BITS
    elif sort == "MCT":
        yield from _monte_carlo(test)
    elif sort not in ("AFT", "VAL", "VOT", "BFT"):
        yield Unusable(f"it is of the type `{sort[:20]}`, which Cipherbed does not run")
    elif "parameterset" in test or "curve" in test:
        yield _public_key(test)
    else:
        yield _symmetric(test)


def _is_valid(test: Fields) -> bool:
    return test.text("testpassed").lower() != "false"


def _message(test: Fields, name: str) -> bytes:
    """An empty one may be written as 00."""
    length = next((test.number(one) // 8 for one in ("len", "msglen") if one in test), None)
    return test.optional(name)[:length]


def _symmetric(test: Fields) -> Case | Unusable:
    fields: dict[str, Any] = {"key": test.optional("key"), "valid": _is_valid(test)}
    if digest := next((name for name in ("md", "mac") if name in test), None):
        message = _message(test, "message" if "message" in test else "msg")
        return Case(**fields, input=message, output=test.hex(digest))
    if "ct" not in test or ("pt" not in test and _is_valid(test)):
        return Unusable("it has neither a digest, nor a plaintext with its ciphertext")
    fields |= {"iv": test.optional("iv") or test.optional("nonce"), "output": test.hex("ct")}
    fields |= {"aad": test.optional("aad") or test.optional("ad")}
    if "tag" in test:
        fields["tag"] = test.hex("tag")
    elif "taglen" in test:  # CCM's follows its ciphertext.
        cut = len(fields["output"]) - test.number("taglen") // 8
        fields["output"], fields["tag"] = fields["output"][:cut], fields["output"][cut:]
    return Case(**fields, input=test.hex("pt") if _is_valid(test) else None)


def _monte_carlo(test: Fields) -> Iterator[Case | Unusable]:
    start = test.optional("msg")
    for step in test.each("resultsarray"):
        if "md" not in step:
            fields = {"key": step.optional("key"), "iv": step.optional("iv"), "input": step.hex("pt")}
            yield MonteCarloCase(
                **fields, output=step.hex("ct"), backward=test.text("direction") == "decrypt"
            )
        elif "maxoutlen" in test:
            least, most = (test.number(name) // 8 for name in ("minoutlen", "maxoutlen"))
            yield MonteCarloCase.of_xof(
                start, step.hex("md"), (least, most), is_first=start == test.hex("msg")
            )
        else:
            yield MonteCarloCase(input=start, output=step.hex("md"))
        start = step.optional("md")


def _public_key(test: Fields) -> Case | Unusable:
    algorithm, mode, strings = test.text("algorithm"), test.text("mode"), dict[str, bytes]()
    if algorithm == "ML-DSA" and mode != "keyGen" and test.text("signatureinterface") != "external":
        return Unusable("it is for the internal interface, which signs a message without its prefix")
    if algorithm == "ML-KEM" and mode == "keyGen":
        strings = {"secret": test.hex("d") + test.hex("z"), "public": test.hex("ek")}
    elif algorithm == "ML-KEM" and test.text("function") == "encapsulation":
        strings = _strings(test, public="ek", coins="m", ciphertext="c", shared="k")
    elif algorithm == "ML-KEM" and test.text("function") == "decapsulation":
        strings = _strings(test, secret="dk", ciphertext="c", shared="k")
    elif algorithm == "ML-DSA" and mode == "keyGen":
        strings = _strings(test, secret="seed", public="pk")
    elif algorithm == "ML-DSA" and mode == "sigGen" and test.text("deterministic") == "True":
        strings = _strings(test, secret="sk", signature="signature")
    elif algorithm in ("ML-DSA", "EDDSA") and mode.startswith("sig") and ("pk" in test or "q" in test):
        strings = _strings(test, public="pk" if "pk" in test else "q", signature="signature")
    elif algorithm == "ECDSA" and mode.startswith("sig"):
        strings = {"public": test.hex("qx") + test.hex("qy"), "signature": test.hex("r") + test.hex("s")}
    if not strings:
        return Unusable(f"it is a test of {algorithm[:20]} {mode[:20]} that Cipherbed does not run")
    message = test.hex("message") if strings.get("signature") is not None else None
    return ByteStringCase(strings=strings, input=message, valid=_is_valid(test))


def _strings(test: Fields, **names: str) -> dict[str, bytes]:
    return {role: test.hex(name) for role, name in names.items()}
