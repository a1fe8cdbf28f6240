"""What the arithmetic is expected to cost, for time limits, estimates and scaling."""

import math

from cipherbed.catalog.variant import Variant
from cipherbed_agent.board_types import BoardType

_EULER_GAMMA = 0.5772156649

SETUP_PRODUCTS = 12
"""Preparing a modulus takes about as long as so many multiplications."""


def product_cycles(variant: Variant, board: BoardType) -> float:
    """One modular multiplication at the variant's key size: the unit of all other costs."""
    limbs = str(variant.options.get("limbs", "asm"))
    cycles = board.family.costs.product_cycles
    return cycles.get(limbs, cycles["asm"]) * ((variant.key_bits or 0) / 1024) ** 2


def power_products(exponent_bits: float) -> float:
    return 1.25 * exponent_bits


def sieves_per_prime(bits: int) -> float:
    """The passes of the library's sieve, each over 1,024 numbers, that finding one prime takes on average."""
    return 1 / -math.expm1(-1_024 / (bits * math.log(2)))


def rounds_per_prime(bits: int, variant: Variant) -> float:
    """The rounds of Miller-Rabin that finding one prime takes on average.

    One number in ln(2^bits) is prime, and a sieve to B leaves one in e^gamma * ln(B) (Mertens). Each
    composite that is left costs a round, and the prime costs several.
    """
    if variant.implementation == "gmp":
        sieve_bound, last_rounds = 1_000, 4.5  # It ends with a Lucas test.
    else:
        sieve_bound, last_rounds = min(bits**2 // 32, 61_250), 8  # As in firmware/lib/bignum/prime.
    return bits * math.log(2) / (math.exp(_EULER_GAMMA) * math.log(sieve_bound)) - 1 + last_rounds
