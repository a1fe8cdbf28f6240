"""Poly1305 on the largest keys and sums, and around its modulus. The AEAD's vectors cannot choose those."""

import json
import shutil
from itertools import product
from pathlib import Path

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import sort_cases, verify
from cipherbed.catalog.library import load_catalog

PROBE = Path(__file__).with_name("poly1305_probe")
AEAD = load_catalog().algorithms["chacha20-poly1305"]
P = 2**130 - 5
ONES = 2**128 - 1
MAX_R = 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
MAX_SUM = 5 * 2**128 - 1
KEYS = (0, 1, 2, MAX_R, MAX_R >> 96 << 96, 0x0FFFFFFF)
SUMS = (0, ONES, P - 2**128 - 1, P - 2**128, P - 1, P, 2**130 - 1, MAX_SUM)
MESSAGES = ((), (0,), (ONES,), (ONES, ONES, ONES))
CASES = list(product(KEYS, SUMS, MESSAGES))

MANIFEST = """
name = "P"
summary = "Poly1305."
designers = ["Daniel J. Bernstein"]
year = 2005
specification = "RFC 8439"
block_bytes = 16
tag_bytes = 16
security = { status = "broken", note = "Its key is in its message.", source = "Its definition" }
evidence = { strength = "weak", note = "Python's integers." }
"""


def known_answer(r, total, blocks):
    numbers = [(r, 16), (ONES, 16), (total, 32), *((block, 16) for block in blocks)]
    message = b"".join(number.to_bytes(size, "little") for number, size in numbers)
    for block in blocks:
        total = (total + block + 2**128) * r
    tag = ((total % P + ONES) % 2**128).to_bytes(16, "little")
    return f'[[known_answers]]\ninput = "{message.hex()}"\noutput = "{tag.hex()}"\nsource = "RFC 8439, 2.5"\n'


@pytest.mark.parametrize(
    ("implementation", "board"),
    [
        ("portable", "pxa255"),
        ("portable", "uno"),
        ("arm-fast", "pxa255"),
        ("avr-fast", "uno"),
        ("cortex-m-fast", "nucleo-l4r5"),
    ],
)
def test_edge_values(implementation, board, tmp_path, monkeypatch):
    folder = shutil.copytree(PROBE, tmp_path / "hash" / "probe")
    own = [name for name in AEAD.manifest.implementations[implementation].sources if name.startswith("poly")]
    for name in own:
        (folder / name).write_text(f'#include "{AEAD.folder / name}"\n')
    sources = f'[implementations.portable]\ndescription = ""\nsources = {json.dumps(["probe.c", *own])}\n'
    (folder / "algorithm.toml").write_text(MANIFEST + sources + "".join(known_answer(*one) for one in CASES))
    monkeypatch.setenv("CIPHERBED_LIBRARY", str(tmp_path))

    (batch,), skipped = sort_cases(read_vectors("probe"), [board], [], {})
    with LocalBoards([board], Wiring()) as local_boards:
        verdict = verify(batch, local_boards)
    assert (verdict.outcome, verdict.reasons, skipped) == ("passed", [], {})
    assert len(verdict.passed) == len(CASES)
