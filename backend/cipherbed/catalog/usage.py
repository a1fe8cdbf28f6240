"""What a user of an algorithm must get right, in plain words."""

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import KindName
from cipherbed.catalog.security import security_of

_VERIFY_FIRST = "Use nothing that was decrypted until `verify` has accepted the tag."
_BY_KIND: dict[KindName, list[str]] = {
    "block": [
        "It encrypts one block. Do not encrypt a message block by block (ECB): equal blocks then look equal. "
        "Use a mode, or better an AEAD."
    ],
    "hash": [
        "A hash has no key, so anyone can compute it. To authenticate a message, use a MAC such as HMAC."
    ],
    "mac": [
        "It does not hide the message. Give it a secret key that is used for nothing else.",
        "Compare tags in constant time, with `cb_differ` and not `memcmp`.",
        "A recorded message stays valid. To refuse replays, put a counter in each message.",
    ],
}
_UNIQUE_IV = (
    "Never use a nonce (IV) twice with one key, not even after a reset: that reveals the messages. "
    "A counter that is kept in non-volatile memory will do."
)
_NO_IV = "It takes no IV, so each key may encrypt only one stream."
_NO_INTEGRITY = (
    "It gives no integrity: an attacker can change a message without being noticed. Use an AEAD, or add a "
    "MAC over the IV and the ciphertext with a second key, and check it before you decrypt."
)
_MAX_BLOCKS_LOG2 = 20
"""NIST SP 800-67, revision 2, sets this limit for the 64-bit block of TDEA."""


def usage_of(algorithm: Algorithm) -> list[str]:
    """The manifest's own advice, then what holds for every algorithm of its kind."""
    manifest, kind = algorithm.manifest, algorithm.kind
    authenticated = security_of(algorithm, None).authenticated
    advice = [*manifest.security.usage, *_BY_KIND.get(kind, [])]
    if kind in ("stream", "aead"):
        advice.append(_UNIQUE_IV if manifest.iv_bits else _NO_IV)
        advice += [_VERIFY_FIRST] if authenticated else []
    if kind in ("block", "mode", "stream") and not authenticated:
        advice.append(_NO_INTEGRITY)
    if (algorithm.base or algorithm).kind == "block" and (manifest.block_bytes or 16) <= 8:
        advice.append(
            f"Its block is short, so change the key before it has processed 2^{_MAX_BLOCKS_LOG2} blocks."
        )
    return advice
