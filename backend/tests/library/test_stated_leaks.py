"""Each implementation keeps every promise, and leaks what its manifest says: no more, and no less."""

from contextlib import suppress

import pytest

from cipherbed.bench.matrix import expand
from cipherbed.bench.prepare import prepare
from cipherbed.bench.request import Selection
from cipherbed.catalog.library import load_catalog
from cipherbed.errors import InputError

BOARDS = ("pxa255", "mega")
# The larger sets of parameters run the same code. scripts/benchmarks/key_costs.py has them all.
LARGER_SETS = ("ml-kem-1024", "ml-dsa-65", "ml-dsa-87")
ON_AVR = ("x25519", "ed25519", "ml-kem-512")
IMPLEMENTATIONS = [
    (algorithm.slug, name)
    for algorithm in load_catalog().algorithms.values()
    for name, implementation in algorithm.manifest.implementations.items()
    # GMP is not ours, and how it was compiled decides what it leaks.
    if not (implementation.library and implementation.library.links)
    and algorithm.slug not in LARGER_SETS
    and (
        not algorithm.base
        or (algorithm.base.slug, name) in (("speck-64", "portable"), ("sha-1", "portable"))
        or (algorithm.slug, name) in (("speck-128-gcm", "portable"), ("speck-128-ccm", "portable"))
    )
]


def leaks_with(algorithm, name, options):
    choices = {"algorithms": [algorithm.slug], "implementations": [name], "options": options, "samples": 1}
    choices |= {"key_bits": algorithm.manifest.key_bits[:1], "quick": algorithm.kind.can_scale}
    kinds = set()
    for board in BOARDS[:1] if algorithm.kind.vector_fields and algorithm.slug not in ON_AVR else BOARDS:
        with suppress(InputError):  # It is not for this board.
            prepared = prepare(expand(Selection(boards=[board], **choices))[0])
            if prepared.expected:
                assert prepared.expected.findings.failure is None
                kinds |= {leak.kind for leak in prepared.expected.findings.assessment.leaks}
    return kinds


@pytest.mark.parametrize(("slug", "name"), IMPLEMENTATIONS)
def test_it_leaks_what_it_states(slug, name):
    algorithm = load_catalog().algorithms[slug]
    manifest = algorithm.manifest.implementations[name]
    assert manifest.leaks is not None
    found = leaks_with(algorithm, name, {})
    others = [{option: [value]} for option, one in manifest.options.items() for value in one.values[1:]]
    while others and found < set(manifest.leaks):
        found |= leaks_with(algorithm, name, others.pop(0))
    assert found == set(manifest.leaks)
