"""Seeded samples on the emulated boards, where the assembly runs, int has 16 bits, and time is exact."""

import random

import gmpy2
import pytest

BUILDS = {
    "avr-assembly": ("micaz", "BACKEND_ASSEMBLY"),
    "avr-unrolled": ("micaz", "BACKEND_UNROLLED"),
    "avr-wide": ("micaz", "BACKEND_WIDE KARATSUBA=1 KARATSUBA_SQUARE=1"),
    "avr-plain-l2": ("micaz", "BACKEND_PLAIN REDUCTION_L2 FOLDS=2"),
    "arm-assembly": ("pxa255", "BACKEND_ASSEMBLY KARATSUBA=1 KARATSUBA_SQUARE=1"),
    "m0-assembly": ("zero", "BACKEND_ASSEMBLY"),
    "m4-assembly": ("nucleo-l4r5", "BACKEND_ASSEMBLY"),
    "arm-plain": ("pxa255", "BACKEND_PLAIN"),
}
STEADY = [name for name in BUILDS if "l2" not in name]


def opened(calculator, name):
    return calculator(*BUILDS[name])


def awkward(rng, bits):
    """Runs of ones, zeros and noise, which begin and end where the assembly's blocks do."""
    run = rng.choice([8, 32, 64, 128, bits])
    kinds = rng.choice([(0, 1), (0, 1, 2), (1, 1, 2), (2,)])
    runs = ((0, 2**run - 1, rng.getrandbits(run))[rng.choice(kinds)] << i for i in range(0, bits, run))
    return (sum(runs) ^ rng.choice([0, 0, 1, 1 << rng.randrange(bits)])) % 2**bits


def sizes(name):
    """Bits, and samples of each: lengths that suit no strip, then each that has a path of its own."""
    if "assembly" in name or "unrolled" in name:
        return {32: 2, 96: 2, 64: 3, 128: 10, 160: 2, 256: 12, 384: 3, 512: 12, 1024: 5, 2048: 1}
    return {32: 2, 96: 3, 256: 3}


@pytest.mark.parametrize("name", BUILDS)
def test_integers(calculator, name):
    bn, rng = opened(calculator, name), random.Random(name)
    for bits, samples in sizes(name).items():
        n, ones = bn.limbs(bits), 2**bits - 1
        for a, b in [(ones, ones), *((awkward(rng, bits), awkward(rng, bits)) for _ in range(samples))]:
            assert bn("multiply", (ones, 2 * n), (a, n), (b, n)).result == a * b
            assert bn("square", (ones, 2 * n), (a, n)).result == a * a
        total, difference = bn("add", (a, n), (b, n)), bn("subtract", (a, n), (b, n))
        assert total.numbers[0] + (total.status << bits) == a + b
        assert difference.numbers[1] - (difference.status << bits) == a - b
        division = bn("divide", (0, 2 * n), (a * ones, 2 * n), (b | 1, n))
        assert (division.result, division.numbers[1]) == divmod(a * ones, b | 1)


@pytest.mark.parametrize("name", BUILDS)
def test_reduction(calculator, name):
    bn, rng = opened(calculator, name), random.Random(name)
    for bits, samples in sizes(name).items():
        for _ in range(samples):
            modulus = awkward(rng, bits) | 1 | 1 << (bits - rng.choice([1, 1, 1, 7]))
            if bits >= 128 and rng.random() < 0.3:
                modulus |= 2**64 - 1
            # Either the low half is awkward, or the multiple of the modulus that clears it.
            low = awkward(rng, bits) * rng.choice([1, modulus]) % 2**bits
            wide = awkward(rng, bits) << bits | low
            assert bn.modular("mod_reduce", modulus, 0, (wide, 2 * bn.limbs(bits))).result == wide % modulus


@pytest.mark.parametrize("bits", [256, 512, 1024, 2048])
def test_the_unrolled_reduction_where_its_estimate_is_furthest_out(calculator, bits):
    """The products that it leaves out are largest when q and N are all ones."""
    bn, ones = opened(calculator, "avr-unrolled"), 2**bits - 1
    for modulus, q in [(ones, ones), (ones - 2 ** (bits // 2), ones - 1)]:
        wide = q * modulus % 2**bits
        assert bn.modular("mod_reduce", modulus, 0, (wide, 2 * bn.limbs(bits))).result == wide % modulus


@pytest.mark.parametrize("name", BUILDS)
def test_exponentiation_inversion_and_primes(calculator, fast, name):
    bn, rng = opened(calculator, name), random.Random(name)
    modulus, bits = int(gmpy2.next_prime(rng.getrandbits(64))), 21
    y, g, s, t = rng.randrange(modulus), rng.randrange(modulus), rng.getrandbits(bits), rng.getrandbits(bits)
    for method, *shape in [("binary",), ("sliding", 3), ("fixed", 4), ("comb", 3, 2)]:
        assert bn.power(method, modulus, y, s, bits, *shape).result == pow(y, s, modulus)
    assert bn.modular("joint", modulus, y, s, g, t, arguments=[bits, 2]).result == (
        pow(y, s, modulus) * pow(g, t, modulus) % modulus
    )
    assert bn.modular("public", modulus, 0, y, arguments=[65537]).result == pow(y, 65537, modulus)
    assert bn.modular("invert", modulus, y).result == pow(y, -1, modulus)

    here, there = (
        each("generate_prime", (0, each.limbs(40)), bytes(32), arguments=[40, 3, 2]) for each in (bn, fast)
    )
    assert (here.result, here.exponentiations) == (there.result, there.exponentiations)


@pytest.mark.parametrize("name", ["avr-assembly", "avr-plain-l2", "arm-assembly"])
def test_a_comb_table_is_read_from_flash(calculator, name):
    bn, modulus = opened(calculator, name), 251
    scale = pow(2, -bn.width, modulus) if bn.montgomery else 1
    # The columns of 0b0110_0101, from the top, select nothing, 6, 3 and 2.
    expected = (6 * scale) ** 4 * (3 * scale) ** 2 * (2 * scale) % modulus
    assert bn.modular("stored_comb", modulus, 0, 0b0110_0101).result == expected


def cost(name, answer):
    assert answer.status == 0
    return answer.instructions if name.startswith("arm") else answer.cycles


@pytest.mark.parametrize("name", STEADY)
def test_the_fixed_window_takes_one_time_for_every_exponent_base_and_modulus(calculator, name):
    """The call includes the modulus's set-up and both conversions."""
    bn, rng = opened(calculator, name), random.Random(name)
    for bits in {"avr-unrolled": [256, 512, 1024], "arm-assembly": [96, 512]}.get(name, [96, 128]):
        costs = set()
        for exponent in (0, 1, 2**11 - 1, rng.getrandbits(11)):
            modulus = (awkward(rng, bits) | 1 | 1 << (bits - 1)) & ~2
            costs.add(cost(name, bn.power("fixed", modulus, awkward(rng, bits), exponent, 11, 2)))
        assert len(costs) == 1


@pytest.mark.parametrize("name", ["avr-assembly", "arm-assembly"])
def test_the_same_measure_sees_the_sliding_window_vary(calculator, name):
    bn = opened(calculator, name)
    assert len({cost(name, bn.power("sliding", 2**127 - 1, 3, e, 11, 2)) for e in (1025, 2047)}) == 2
