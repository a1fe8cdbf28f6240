"""The kernels of the fast ML-KEM at the ends of their ranges, which no test vector reaches."""

import json
import random
import shutil
import struct
from functools import cache, reduce
from pathlib import Path

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import sort_cases, verify
from cipherbed.catalog.library import load_catalog

Q, RUN, MAX_COEFFICIENT = 3329, 14 * 256, 19 * 3329 // 2
GAMMAS = [pow(17, 2 * int(f"{n:07b}"[::-1], 2) + 1, Q) for n in range(128)]
POWERS = [[pow(gamma, n, Q) for n in range(128)] for gamma in GAMMAS]
INVERSES = [[pow(128 * powers[n], -1, Q) for powers in POWERS] for n in range(128)]
MANIFEST = """
name = "Probe"
summary = "ML-KEM's kernels."
designers = ["The Cipherbed authors"]
year = 2026
specification = "This test"
block_bytes = 2
tag_bytes = 4
security = { status = "broken", note = "It is a checksum.", source = "This test" }
evidence = { strength = "weak", note = "The answers follow from FIPS 203." }
"""


def ntt(f):
    """The remainders modulo X^2 - gamma (FIPS 203, 4.12)."""
    return [sum(map(int.__mul__, f[half::2], powers)) % Q for powers in POWERS for half in (0, 1)]


def inverse_ntt(f):
    return [sum(map(int.__mul__, f[half::2], column)) % Q for column in INVERSES for half in (0, 1)]


def checksum(numbers):
    return reduce(lambda total, number: (33 * total + number) % 2**32, numbers, 0)


def packing_case(width, first):
    values = [a % Q for a in range(first, first + RUN)]
    if width < 12:
        compressed = (((a << width) + Q // 2) // Q % 2**width for a in values)
        values = [(a * Q + 2 ** (width - 1)) >> width for a in compressed]
    return [width, first], checksum(values)


def product_case(f, g):
    transformed, product = ntt(f), []
    for n, gamma in enumerate(GAMMAS):
        (a0, a1), (b0, b1) = transformed[2 * n : 2 * n + 2], g[2 * n : 2 * n + 2]
        product += [4 * (a0 * b0 + a1 * b1 * gamma) % Q, 4 * (a0 * b1 + a1 * b0) % Q]
    return [0, *f, *g], checksum(transformed + product + inverse_ntt(product))


@cache
def known_answers():
    draw, one = random.Random(1), [1] + [0] * 255
    cases = [
        packing_case(width, first)
        for width in (1, 4, 5, 10, 11, 12)
        for first in (-MAX_COEFFICIENT, MAX_COEFFICIENT - RUN + 1)
    ]
    cases += [product_case([a] * 256, [4095] * 256) for a in (Q - 1, 1 - Q)]
    cases += [
        product_case(draw.choices((Q - 1, 1 - Q), k=256), draw.choices((0, 4095), k=256)) for _ in range(2)
    ]
    # Equal products of the largest size, for both values of R, make the inverse's sums grow fastest.
    cases += [product_case(one, [r * a % Q] * 256) for r in (-(2**32), 2**16) for a in (Q // 2, -(Q // 2))]
    return "".join(
        f'[[known_answers]]\ninput = "{struct.pack(f"<{len(job)}h", *job).hex()}"\n'
        f'output = "{answer.to_bytes(4, "little").hex()}"\nsource = "FIPS 203"\n'
        for job, answer in cases
    )


@pytest.mark.parametrize(
    ("name", "board"), [("word32", "host"), ("avr-fast", "mega"), ("cortex-m-fast", "nucleo-l4r5")]
)
def test_extreme_coefficients_give_the_defined_results(name, board, tmp_path, monkeypatch):
    algorithm, folder = load_catalog().algorithms["ml-kem-512"], tmp_path / "hash" / "probe"
    shutil.copytree(Path(__file__).with_name("ml_kem_probe"), folder)
    paths = (algorithm.folder / source for source in algorithm.manifest.implementations[name].sources)
    kernels = [path for path in paths if path.parent.name == "ml_kem_fast" and path.name != "pke.c"]
    for path in kernels:
        (folder / path.name).write_text(f'#include "{path}"\n')
    sources = json.dumps(["probe.c", *(path.name for path in kernels)])
    (folder / "algorithm.toml").write_text(
        f'{MANIFEST}[implementations.portable]\ndescription = ""\nsources = {sources}\n{known_answers()}'
    )
    monkeypatch.setenv("CIPHERBED_LIBRARY", str(tmp_path))
    vectors = read_vectors("probe")
    (batch,), skipped = sort_cases(vectors, [board], [], {})
    with LocalBoards([board], Wiring()) as local_boards:
        verdict = verify(batch, local_boards)
    assert (skipped, verdict.reasons, len(verdict.passed)) == ({}, [], len(vectors.cases))
