"""Whether a file's cases are for an algorithm. Code is never judged by a case that is for another."""

import re
from contextlib import suppress
from functools import lru_cache

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.cases import Case
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.names import fold, listed
from cipherbed.errors import InputError
from cipherbed.vectors.cases import Scope, Unusable, VectorFile

_FAMILIES = (
    r"AES|LEA|HIGHT|ARIA|SEED|TDES|3DES",
    r"ECB|CBC|CFB\d*|OFB|CTR|[GC]CM|[GC]MAC|XTS|OCB|SIV|EAX",
    r"SHA[-_]?3[-_]\d+|SHAKE-?\d+|SHA[-_]?(?:2-)?(?:1|224|256|384|512(?:[/_]2\d\d)?)|MD5|RIPEMD-?160",
    r"[PKB]-\d{3}|SECP\d+[RK]1|ED-?(?:25519|448)|(?:X|CURVE)-?(?:25519|448)",
    r"ML[-_]?KEM[-_]?\d+|KYBER-?\d+|ML[-_]?DSA[-_]?\d+|DILITHIUM-?\d",
)
"""An algorithm has at most one word of each. NIST runs modes into other words, as in CBCMMT128."""
_SAME = {"secp256r1": "p256", "curve25519": "x25519", "sha2256": "sha256", "sha2512": "sha512"}


@lru_cache(maxsize=4096)
def catalogued(name: str) -> Algorithm | None:
    """By a name such as `AES/CBC`, `ACVP-AES-ECB`, `CMAC(AES)` or `HMAC-SHA2-256`."""
    name = re.sub(r"(?i)^ACVP-|[-/]ECB$|(?<=CFB)128$", "", name.strip())
    name = re.sub(r"(?i)^CMAC\W(\w+)\)?$", r"\1-CMAC", name)
    name = re.sub(r"(?i)SHA2-", "SHA-", re.sub(r"(?i)^Rijndael", "AES", name))
    with suppress(InputError):
        return load_catalog().find(name)[0]
    return None


def cases_for(file: VectorFile, algorithm: Algorithm) -> list[Case | Unusable]:
    """Raises `InputError` if the whole file is for another algorithm."""
    if other := _other_word(file.title, algorithm):
        raise InputError(f"its name or its header says {other}, so it is not for {algorithm.slug}.")
    reasons = {scope: _mismatch(scope, algorithm, len(file.names) == 1) for scope in set(file.scopes)}
    scopes = file.scopes or [Scope()] * len(file.cases)
    return [
        Unusable(reason) if (reason := reasons.get(scope)) else case
        for scope, case in zip(scopes, file.cases, strict=True)
    ]


def _mismatch(scope: Scope, algorithm: Algorithm, has_one_name: bool) -> str | None:
    if scope.name and not _is_called(algorithm, scope.name, has_one_name):
        return f"it is for {scope.name[:60]}"
    if other := _other_word(scope.heading, algorithm):
        return f"it is for {other}"
    size = algorithm.manifest.tag_bytes
    if (
        scope.digest_bytes
        and not algorithm.kind.extendable
        and size not in (scope.digest_bytes, scope.digest_bytes / 8)
    ):
        return f"it is for the hash with L={scope.digest_bytes}"
    return None


def _is_called(algorithm: Algorithm, name: str, is_only_name: bool) -> bool:
    if algorithm.slug in load_catalog().algorithms:
        named = catalogued(name)
        return named is not None and named.slug == algorithm.slug
    return is_only_name or fold(name).removesuffix("ecb") == fold(algorithm.manifest.name)


def _other_word(text: str, algorithm: Algorithm) -> str | None:
    if algorithm.slug not in load_catalog().algorithms:
        return None
    manifest = algorithm.manifest
    own = f"{algorithm.slug} {manifest.name} {'ECB' if algorithm.is_block_cipher else ''}".upper()
    own += f" CFB{8 * (manifest.block_bytes or 0)}" if "CFB" in own else ""
    own += " SHA-256" if "ECDSA" in own else ""
    for family in _FAMILIES:
        ours, theirs = _words(family, own), _words(family, text)
        if ours and theirs and not ours.keys() & theirs.keys():
            return listed(theirs.values())
    return None


def _words(family: str, text: str) -> dict[str, str]:
    """In capitals, or anyhow if they have a number in them: `seed` and `lea` are also plain words."""
    found = re.findall(rf"(?i)(?<![a-z])(?:{family})", text)
    named = (word for word in found if word.isupper() or re.search(r"\d", word))
    return {_SAME.get(fold(word), fold(word)): word for word in named}
