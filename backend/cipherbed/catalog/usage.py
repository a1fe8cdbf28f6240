"""What a user of an algorithm must get right, in plain words."""

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.security import security_of

_VERIFY_FIRST = "Use nothing that was decrypted until `verify` has accepted the tag."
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
    advice = [*manifest.security.usage, *kind.usage]
    if kind.unique_iv:
        advice.append(_UNIQUE_IV if manifest.iv_bits else _NO_IV)
        advice += [_VERIFY_FIRST] if authenticated else []
    if authenticated is False and not kind.numeric:
        advice.append(_NO_INTEGRITY)
    if (algorithm.base or algorithm).is_block_cipher and (manifest.block_bytes or 16) <= 8:
        advice.append(
            f"Its block is short, so change the key before it has processed 2^{_MAX_BLOCKS_LOG2} blocks."
        )
    return advice
