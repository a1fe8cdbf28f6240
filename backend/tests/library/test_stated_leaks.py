"""Each implementation keeps every promise, and leaks what its manifest says: no more, and no less.

To be quick, it stops at the first CPU that shows all of those leaks. The script stated_leaks tries every CPU.
"""

import csv
from pathlib import Path

import pytest

from scripts.validation.stated_leaks import BOARDS, found_leaks, implementations

# They run the same code as the smaller sets of parameters.
LARGER_SETS = ("ml-kem-768", "ml-kem-1024", "ml-dsa-65", "ml-dsa-87", "sha3-512", "shake256")
# test_ceilings.py checks these, and test_micaz_study.py the stream ciphers on an AVR.
WITH_CEILINGS = {
    (row["algorithm"], row["implementation"])
    for path in Path(__file__).with_name("ceilings").glob("*.csv")
    for row in csv.DictReader(path.read_text().splitlines())
}
CASES = [
    pytest.param(algorithm, name, id=f"{algorithm.slug}-{name}")
    for algorithm, name in implementations()
    if algorithm.slug not in LARGER_SETS and (algorithm.slug, name) not in WITH_CEILINGS
]


@pytest.mark.parametrize(("algorithm", "name"), CASES)
def test_it_leaks_what_it_states(algorithm, name):
    stated = algorithm.manifest.implementations[name].leaks
    assert found_leaks(algorithm, name, BOARDS, everywhere=False) == set(stated)
