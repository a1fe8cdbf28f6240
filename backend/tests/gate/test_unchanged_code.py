"""Unchanged code passes its gate: with several runs for one benchmark, and in a clone of any name."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from cipherbed.gate import formats
from cipherbed.gate.history import series_of
from cipherbed.sources.source import read_source

MISFIT = {"outcome": "does-not-fit", "reason": "does not fit, by 3 bytes of RAM", "basis": None}
HASH = """int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {
    for (int i = 0; i < 32; i++) out[i] = i;
    for (unsigned i = 0; i < length; i++) out[i % 32] += in[i] ^ i;
    return 0;
}
"""


def write_hash(folder):
    folder.mkdir(parents=True)
    (folder / "api.h").write_text("#define CRYPTO_BYTES 32\n")
    (folder / "hash.c").write_text(HASH)
    return folder


@pytest.fixture
def part(run):
    def make(length, cycles=1000, **changes):
        timed = {"operation": "hash", "workload": {"bytes": length}, "cycles": cycles, "seconds": 1}
        return run(**{"measurements": [timed], "ram_bytes": 100 + length} | changes)

    return make


def said(verdict):
    return verdict.exit_status, [(c.figure, c.finding) for c in verdict.checks if c.finding != "ok"]


def test_each_length_is_compared_with_its_own_run(part, judge):
    old = [part(256), part(64)]
    assert said(judge(old, [part(64), part(256)])) == (0, [])
    assert said(judge(old, [part(64, ram_bytes=165), part(256)])) == (1, [("ram/bytes=64", "regressed")])
    assert said(judge(old, [part(64), part(256, 1001)])) == (1, [("hash/bytes=256", "regressed")])
    assert said(judge(old, [part(256)])) == (1, [("bytes=64", "vanished")])
    status, added = said(judge([part(256)], [part(64), part(256)]))
    assert (status, added) == (0, [(f"{name}/bytes=64", "new") for name in ("hash", "ram", "flash")])


def test_a_length_that_does_not_fit_leaves_the_others_alone(run, part, judge):
    runs = [part(64), run(**MISFIT), run(**MISFIT)]
    expected = [("run 2 of 3", "does-not-fit"), ("run 3 of 3", "does-not-fit")]
    assert said(judge(runs[::-1], runs)) == (0, expected)
    assert said(judge(runs, runs, budget=[{"bytes": 64, "cycles": 1000}])) == (0, expected)
    assert said(judge(runs, runs, budget=[{"bytes": 4096, "cycles": 1000}])) == (1, expected)
    shrunk = judge([run(**MISFIT), part(64), part(256)], runs)
    assert said(shrunk) == (1, [("run 2 of 3", "no-longer-fits"), expected[1]])


def test_exports_and_the_history_keep_the_runs_apart(part, judge):
    runs = [part(64), part(256)]
    verdict = judge(runs, runs)
    assert len({case.get("name") for case in ElementTree.XML(formats.junit(verdict)).iter("testcase")}) == 6
    assert len({entry["name"] for entry in json.loads(formats.github_action_benchmark(verdict))}) == 6
    assert sum(map(len, json.loads(formats.bencher(verdict)).values())) == 6
    series = series_of([[(1, runs[1])], list(enumerate(runs))])
    ram = {one.task: [point.value for point in one.points] for one in series if one.metric == "ram"}
    assert ram == {"bytes=64": [164], "bytes=256": [356, 356]}


def test_a_new_algorithm_is_the_same_under_any_name(run, judge):
    old, new = run(algorithm="sc"), run(algorithm="source")
    assert said(judge(old, new, budget=[{"algorithm": "sc", "cycles": 1000}])) == (0, [])
    assert said(judge(old, run(1001, algorithm="clone"))) == (1, [("encrypt/bytes=16", "regressed")])
    assert ("", "vanished") in said(judge(run(), new))[1]
    assert said(judge(None, new, budget=[{"algorithm": "aes", "cycles": 1000}])) == (1, [("", "vanished")])
    assert {len(one.points) for one in series_of([[(1, old)], [(2, new)]])} == {2}
    assert {len(one.points) for one in series_of([[(1, old)], [(2, run(algorithm="other"))]])} == {1}


@pytest.mark.parametrize(
    ("inside", "name"), [("src", "source"), (".", "source"), ("a/src", "a"), ("crypto_hash/sc/ref", "sc")]
)
def test_only_folders_within_the_checkout_name_a_source(tmp_path, inside, name):
    clones = [tmp_path / "one", tmp_path / "deeper" / "two"]
    first, second = (read_source(write_hash(clone / inside), checkout=clone) for clone in clones)
    assert (first.name, first.digest) == (name, second.digest)


def test_a_one_shot_hash_passes_again_in_another_clone(cli, tmp_path):
    first = write_hash(tmp_path / "sc" / "src").parent
    (first / "cipherbed-gate.toml").write_text(
        'version = 1\njob = { source = "src", boards = "uno", bytes = [64, 256], samples = 1 }\n'
        'baseline.file = "baseline.json"\n'
    )
    before = cli("gate", "--accept", "--json", cwd=first)
    assert before.returncode == 0, before.stderr
    after = cli("gate", "--json", cwd=shutil.copytree(first, tmp_path / "clone"))
    assert after.returncode == 0, after.stderr
    assert [check["finding"] for check in after.json["checks"]] == ["ok"] * 6
    assert {check["benchmark"] for done in (before, after) for check in done.json["checks"]} == {
        "source/source/uno"
    }
