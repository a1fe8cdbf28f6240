"""Every algorithm against its own known answers and the outside vectors.

The host runs every case. To be quick, the emulated CPUs run `portable` on the short cases of one key size
each, and each template over one base. The assembly has tests of its own, and the script verify_all runs
everything everywhere.
"""

from dataclasses import replace

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import sort_cases, verify
from cipherbed.catalog.library import load_catalog

ALGORITHMS = [pytest.param(a, id=a.slug) for a in load_catalog().featured if not a.kind.numeric]
SHORT_BYTES = 1024
ON_AVR = ("x25519", "ed25519", "ml-kem-512")


@pytest.fixture(scope="module")
def check():
    with LocalBoards(["host", "micaz", "pxa255"], Wiring()) as local_boards:

        def run(vectors, board):
            batches, skipped = sort_cases(vectors, [board], [] if board == "host" else ["portable"], {})
            assert skipped == {}
            verdicts = [verify(batch, local_boards) for batch in batches]
            assert [(v.variant.label, board, v.reasons) for v in verdicts if v.outcome != "passed"] == []
            assert len({number for v in verdicts for number in v.passed}) == len(vectors.cases) > 0

        yield run


def short_cases(vectors, choose_size):
    cases = [case for case in vectors.cases if case.length <= SHORT_BYTES]
    if not vectors.algorithm.kind.is_symmetric:
        return replace(vectors, cases=[cases[0], cases[-1]])
    if not vectors.algorithm.manifest.most_key_bits:
        size = choose_size(case.key_bits for case in cases)
        cases = [case for case in cases if case.key_bits == size]
    return replace(vectors, cases=cases)


def check_on_every_cpu(vectors, check):
    algorithm = vectors.algorithm
    check(vectors, "host")
    if algorithm.base and algorithm.base.slug not in ("aes", "sha-256"):
        return
    check(short_cases(vectors, min), "pxa255")
    # HC-128 does not fit.
    if algorithm.slug in ON_AVR or (algorithm.kind.is_symmetric and algorithm.slug != "hc-128"):
        check(short_cases(vectors, max), "micaz")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_known_answers_pass_and_cover_every_size(algorithm, check):
    for key_bits in algorithm.default_key_bits or [None]:
        cases = algorithm.known_answers(key_bits)
        assert {len(case.iv) * 8 for case in cases} >= set(algorithm.iv_bits(key_bits) or [0])
        assert all(case.source for case in cases)
    own = [case for case in algorithm.manifest.known_answers if case.algorithm in (None, algorithm.slug)]
    if algorithm.kind.is_symmetric:
        assert max(case.length for case in own) > (algorithm.manifest.block_bytes or 64)
    check_on_every_cpu(read_vectors(algorithm.slug), check)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_outside_vectors_pass(algorithm, shared, check):
    path = shared / "vectors" / f"{algorithm.slug}.json"
    if not path.exists():
        pytest.skip("there are no outside vectors for it")
    check_on_every_cpu(read_vectors(str(path)), check)
