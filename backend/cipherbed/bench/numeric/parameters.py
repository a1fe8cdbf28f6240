"""The stored keys, primes and groups, made by scripts/validation/make_parameters.py. They protect nothing."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cipherbed.bench.keys import DH_GENERATOR, RSA_EXPONENT

FILE = Path(__file__).with_name("parameters.json")
SIZES = (512, 768, 1024, 1536, 2048, 3072, 4096)
Q_SIZES = (128, 160, 192, 224, 256)


@dataclass(frozen=True)
class RsaKey:
    p: int
    q: int
    e: int = RSA_EXPONENT

    @property
    def n(self) -> int:
        return self.p * self.q

    @property
    def d(self) -> int:
        return pow(self.e, -1, (self.p - 1) * (self.q - 1))

    def swapped(self) -> "RsaKey":
        """With the short exponent as the private one."""
        return RsaKey(self.p, self.q, self.d)


@dataclass(frozen=True)
class Group:
    """`g` has the prime order `q` modulo the prime `p`."""

    p: int
    q: int
    g: int


def rsa_keys(bits: int) -> list[RsaKey]:
    return [RsaKey(int(key["p"], 16), int(key["q"], 16)) for key in _stored()["rsa"][str(bits)]]


def oakley_group(bits: int) -> Group:
    """A safe prime whose top and bottom 64 bits are ones."""
    p = int(_stored()["oakley"][str(bits)]["p"], 16)
    return Group(p, p // 2, DH_GENERATOR)


def group(bits: int, q_bits: int) -> Group:
    stored = _stored()["groups"][str(bits)][str(q_bits)]
    return Group(**{name: int(value, 16) for name, value in stored.items()})


@cache
def _stored() -> Any:
    return json.loads(FILE.read_bytes())
