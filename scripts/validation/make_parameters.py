"""Make the stored keys, primes and groups of the public-key benchmarks. All follows from the seed.

    .venv/bin/python -m scripts.validation.make_parameters [--check]

It rewrites the stored file, in half a minute. With --check it only compares.
"""

import argparse
import hashlib
import itertools
import json
import math
import sys

import gmpy2  # type: ignore[import-untyped]

from cipherbed.bench.keys import RSA_EXPONENT
from cipherbed.bench.numeric.parameters import FILE, Q_SIZES, SIZES

SEED = "cipherbed parameters 1"
KEYS_PER_SIZE = 4

# The least offsets that give safe primes, from RFC 2409 and RFC 3526. Finding them again would take hours.
PUBLISHED_OFFSETS = {768: 149686, 1024: 129093, 1536: 741804, 2048: 124476, 3072: 1690314, 4096: 240904}

_SMALL_PRIMES = gmpy2.primorial(20_000)


def is_prime(number: int) -> bool:
    return gmpy2.gcd(number, _SMALL_PRIMES) == 1 and bool(gmpy2.is_prime(number, 32))


def draw(bits: int, *label: object) -> int:
    """A number with its top two bits set, so that a product of two has all its bits."""
    stream = hashlib.shake_256("/".join(map(str, (SEED, *label))).encode())
    return int.from_bytes(stream.digest(bits // 8)) | 3 << (bits - 2)


def prime(bits: int, *label: object) -> int:
    """The first from a drawn start that also suits RSA's public exponent."""
    return next(
        n for n in itertools.count(draw(bits, *label) | 1, 2) if n % RSA_EXPONENT != 1 and is_prime(n)
    )


def rsa_key(bits: int, number: int) -> dict[str, str]:
    q, p = sorted(prime(bits // 2, "rsa", bits, number, name) for name in "pq")
    return {"p": f"{p:x}", "q": f"{q:x}"}


def group(bits: int, q_bits: int) -> dict[str, str]:
    q = prime(q_bits, "q", bits, q_bits)
    start = draw(bits, "p", bits, q_bits)
    p = next(filter(is_prime, itertools.count(start - start % (2 * q) + 1, 2 * q)))
    g = next(g for base in itertools.count(2) if (g := gmpy2.powmod(base, (p - 1) // q, p)) != 1)
    return {"p": f"{p:x}", "q": f"{q:x}", "g": f"{g:x}"}


def oakley(bits: int) -> dict[str, object]:
    """2^k - 2^(k-64) - 1 + 2^64 * (floor(2^(k-130) * pi) + offset), as in RFC 3526."""
    with gmpy2.context(precision=bits + 64):
        pi = math.floor(gmpy2.const_pi() * 2 ** (bits - 130))
    for offset in itertools.count(PUBLISHED_OFFSETS.get(bits, 0)):
        p = int(2**bits - 2 ** (bits - 64) - 1 + 2**64 * (pi + offset))
        if gmpy2.gcd(p * (p // 2), 3 * 5 * 7 * 11 * 13 * 17 * 19) == 1 and is_prime(p // 2) and is_prime(p):
            return {"offset": offset, "p": f"{p:x}"}
        assert bits not in PUBLISHED_OFFSETS, f"the published offset gives no safe prime of {bits} bits"
    raise AssertionError


def document() -> str:
    parameters = {
        "version": 1,
        "seed": SEED,
        "rsa": {bits: [rsa_key(bits, n) for n in range(KEYS_PER_SIZE)] for bits in SIZES},
        "oakley": {bits: oakley(bits) for bits in SIZES},
        "groups": {bits: {q_bits: group(bits, q_bits) for q_bits in Q_SIZES} for bits in SIZES},
    }
    return json.dumps(parameters, indent=1) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        FILE.write_text(document(), encoding="utf-8")
    elif document() != FILE.read_text(encoding="utf-8"):
        sys.exit(f"{FILE.name} is not what the seed gives")


if __name__ == "__main__":
    main()
