"""Key generation, and the judging of keys by their properties."""

import gmpy2
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from cipherbed.bench.judge import judge
from cipherbed.bench.keys import flaw, is_prime
from cipherbed.bench.numeric import parameters
from cipherbed.bench.numeric.calls import packed


def generated(observe, algorithm, implementation, seed):
    expected, observations = observe(algorithm, implementation, operations=["keygen"], seed=seed)
    assert judge(expected, observations).outcome == "passed"
    return observations.steps[next(check for check in expected.checks if check.key).observations[0]].output


@pytest.mark.parametrize("algorithm", ["rsa", "dh-rc4-transfer"])
def test_a_seed_gives_one_key(observe, algorithm):
    first, again, other = (generated(observe, algorithm, "assembly", seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("implementation", ["assembly", "gmp"])
def test_openssl_accepts_a_generated_rsa_key(observe, implementation):
    key = generated(observe, "rsa", implementation, 1)
    n, d = int.from_bytes(key[:64]), int.from_bytes(key[64:128])
    p, q, *crt = (int.from_bytes(key[start : start + 32]) for start in range(128, len(key), 32))
    assert rsa.RSAPrivateNumbers(p, q, d, *crt, rsa.RSAPublicNumbers(65_537, n)).private_key().key_size == 512


@pytest.mark.parametrize("algorithm", ["rsa", "dh-rc4-transfer"])
def test_a_quick_keygen_is_one_test_scaled_up(observe, algorithm):
    expected, observations = observe(algorithm, operations=["keygen"], quick=True)
    (measurement,) = judge(expected, observations).measurements
    test, sieved = (step.seconds for step in observations.steps if step.seconds)
    assert (measurement.scaled, measurement.workload) == (True, {"scaled": "prime-test"})
    # About 30 tests a key, of which 1 or 2 follow a pass of the sieve.
    assert 20 * test + sieved < measurement.seconds < 50 * test + 2.1 * sieved


def test_the_judge_knows_primes():
    assert [n for n in range(3000) if is_prime(n)] == [n for n in range(3000) if gmpy2.is_prime(n)]
    assert not is_prime(3_215_031_751)  # A strong pseudoprime to the bases 2, 3, 5 and 7.


def test_each_flaw_of_a_key_is_named():
    key = parameters.rsa_keys(512)[0]

    def rsa_flaw(p=key.p, q=key.q, n=None, d=key.d, more=0):
        crt = (d % (p - 1), d % (q - 1), pow(q, -1, p) + more)
        return flaw("rsa", 512, packed(64, n or p * q, d) + packed(32, p, q, *crt))

    assert rsa_flaw() is None
    assert "511 bits" in rsa_flaw(n=key.n >> 1)
    assert "not the product" in rsa_flaw(n=key.n + 2)
    assert "not prime" in rsa_flaw(q=key.q + 1)
    assert "is not the inverse of 65537" in rsa_flaw(d=key.d + 2)
    assert "CRT" in rsa_flaw(more=1)

    def dh_flaw(p, x, more=0):
        return flaw("dh", 512, packed(64, p, x, pow(2, x, p) + more))

    assert dh_flaw(parameters.oakley_group(512).p, key.d) is None
    assert "not prime" in dh_flaw(key.n, key.d)
    assert "only 2 bits" in dh_flaw(parameters.oakley_group(512).p, 3)
    assert "public value" in dh_flaw(parameters.oakley_group(512).p, key.d, more=1)
    assert "has 0 bytes" in flaw("dh", 512, b"")
