"""The cycles that the fast implementations have reached. Each file in ceilings/ has those of one group."""

import csv
from collections import defaultdict
from pathlib import Path

import pytest

from cipherbed.catalog.library import load_catalog
from scripts.benchmarks.targets import cycles

RUNS = defaultdict(list)
for path in sorted(Path(__file__).with_name("ceilings").glob("*.csv")):
    for row in csv.DictReader(path.read_text().splitlines()):
        RUNS[row["algorithm"], row["key_bits"], row["implementation"], row["board"]].append(row)


@pytest.mark.parametrize(("slug", "key_bits", "implementation", "board"), RUNS)
def test_it_passes_within_its_ceilings(
    slug, key_bits, implementation, board, measure, require_pinned_compiler
):
    rows, algorithm = RUNS[slug, key_bits, implementation, board], load_catalog().algorithms[slug]
    (run,) = measure(
        slug,
        board,
        implementations=[implementation],
        key_bits=[int(key_bits)] if key_bits else [],
        operations=[row["operation"] for row in rows],
        bytes=sorted(
            {int(row["bytes"]) for row in rows if row["bytes"] and algorithm.kind.messages == "any"}
        ),
        samples=1,
    )
    assert run.outcome == "passed", run.reason
    assert {leak.kind for leak in run.leaks} <= set(algorithm.manifest.implementations[implementation].leaks)
    require_pinned_compiler(run)
    for row in rows:
        assert cycles(run, row["operation"]) <= int(row["cycles"]), row["operation"]
