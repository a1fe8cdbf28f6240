"""GHASH's integer products at their fullest, where a carry could reach the next coefficient."""

import ctypes
import itertools
import subprocess

import pytest

from cipherbed.catalog.library import LIBRARY

ONES = 2**128 - 1
# Karatsuba's sums are all ones where one half of a factor is.
EDGES = [0, 1, 2**127, ONES, *(ONES // (2**width + 1) for width in (1, 2, 16, 32, 64)), 2**32 - 1, 2**16 - 1]


def product(x, y):
    """NIST SP 800-38D, algorithm 1."""
    z = 0
    for place in reversed(range(128)):
        z ^= y * (x >> place & 1)
        y = y >> 1 ^ (y & 1) * (0xE1 << 120)
    return z


@pytest.mark.parametrize("has_mul64", [0, 1])
def test_edge_values_multiply_as_the_standard_says(has_mul64, tmp_path):
    flags = ["-O1", "-shared", "-fPIC", f"-DCB_HAS_MUL64={has_mul64}", f"-I{LIBRARY}"]
    subprocess.run(["gcc", *flags, LIBRARY / "aead/gcm/ghash.c", "-o", tmp_path / "ghash.so"], check=True)
    multiply = ctypes.CDLL(str(tmp_path / "ghash.so")).cb_ghash_multiply
    for x, y in itertools.product(EDGES, repeat=2):
        block, key = (ctypes.create_string_buffer(one.to_bytes(16, "big"), 16) for one in (x, y))
        multiply(block, key)
        assert int.from_bytes(block.raw, "big") == product(x, y), (hex(x), hex(y))
