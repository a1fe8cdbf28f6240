"""The stored keys, primes and groups are what they claim to be."""

import json

import gmpy2
import pytest

from cipherbed.bench.numeric import parameters
from cipherbed.catalog.library import load_catalog


def is_prime(number):
    return gmpy2.is_strong_prp(number, 3)


@pytest.mark.parametrize("bits", parameters.SIZES)
def test_every_stored_number_has_its_form(bits):
    keys = parameters.rsa_keys(bits)
    assert len({key.n for key in keys}) == 4
    for key in keys:
        assert (key.n.bit_length(), key.p.bit_length(), key.q.bit_length()) == (bits, bits // 2, bits // 2)
        assert all(map(is_prime, (key.p, key.q)))
        assert key.d * key.e % (key.p - 1) == key.d * key.e % (key.q - 1) == 1

    oakley = parameters.oakley_group(bits)
    assert oakley.p >> (bits - 64) == oakley.p % 2**64 == 2**64 - 1
    assert all(map(is_prime, (oakley.p, oakley.q)))

    for q_bits in parameters.Q_SIZES:
        group = parameters.group(bits, q_bits)
        assert (group.p.bit_length(), group.q.bit_length()) == (bits, q_bits)
        assert all(map(is_prime, (group.p, group.q)))
        assert 1 < group.g < group.p
        assert gmpy2.powmod(group.g, group.q, group.p) == 1


def test_every_size_on_offer_is_stored():
    for algorithm in load_catalog().algorithms.values():
        if algorithm.kind.numeric:
            assert algorithm.manifest.key_bits == list(parameters.SIZES)


def test_our_oakley_primes_are_the_published_ones(shared):
    primes = json.loads((shared / "vectors" / "oakley-primes.json").read_bytes())["primes"]
    ours = {prime["bits"]: parameters.oakley_group(prime["bits"]).p for prime in primes}
    assert ours == {prime["bits"]: int(prime["rfc"]["p"], 16) for prime in primes}
    # The paper's own two longer primes come from wrong digits of pi.
    assert [prime["bits"] for prime in primes if ours[prime["bits"]] == int(prime["p"], 16)] == [768, 1024]
