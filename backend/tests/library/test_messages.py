"""Modes, hashes, MACs and AEADs as users run them: long messages, tags, and the pairs in the catalogue."""

import hashlib
import hmac
import json

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import sort_cases, verify
from cipherbed.catalog.library import LIBRARY, load_catalog

ASCON = LIBRARY / "aead" / "ascon-aead128"


@pytest.mark.parametrize(
    ("slug", "operation"),
    [("aes-128-ctr", "decrypt"), ("sha-1", "hash"), ("aes-128-cmac", "mac"), ("ascon-aead128", "decrypt")],
)
def test_lengths_past_an_unos_ram_go_in_chunks_and_say_so(slug, operation, measure):
    choices = {"bytes": [0, 128, 1025, 2049, 3073], "operations": [operation], "samples": 1}
    (run,) = measure(slug, "uno", implementations=["avr-fast"], **choices)
    assert run.outcome == "passed", run.reason
    found = {m.workload["bytes"]: m for m in run.measurements if m.operation == operation}
    assert {n: m.chunk_bytes for n, m in found.items()} == {
        0: None,
        128: None,
        1025: 128,
        2049: 128,
        3073: 128,
    }
    assert found[0].cycles < found[128].cycles < found[1025].cycles
    assert found[3073].cycles - found[2049].cycles == found[2049].cycles - found[1025].cycles > 0


@pytest.mark.parametrize(
    ("comparison", "complaint"),
    [
        ("tag == 0", "bit 0 of byte 0 flipped, cb_lax_verify accepts it"),
        (
            "cb_differ(right, tag, 5) | cb_differ(right + 6, tag + 6, 10)",
            "byte 5 flipped, cb_lax_verify accepts it",
        ),
        ("tag != 0", "was rejected"),
    ],
    ids=["accepts-all", "skips-a-byte", "rejects-all"],
)
def test_an_implementation_that_misjudges_a_tag_fails(comparison, complaint, measure, tmp_path, monkeypatch):
    folder = tmp_path / "aead" / "lax"
    folder.mkdir(parents=True)
    for path in ASCON.iterdir():
        text = path.read_text().replace("ascon_aead128", "lax").replace("Ascon-AEAD128", "Lax")
        (folder / path.name.replace("ascon_aead128", "lax")).write_text(text)
    (folder / "lax.c").write_text(
        (folder / "duplex.c").read_text().replace("cb_differ(right, tag, 16)", comparison)
    )
    with (folder / "algorithm.toml").open("a") as manifest:
        manifest.write('[implementations.lax]\ndescription = ""\nsources = ["lax.c", "portable.c"]\n')
    monkeypatch.setenv("CIPHERBED_LIBRARY", str(tmp_path))
    (run,) = measure("lax", "host", implementations=["lax"], samples=1)
    assert (run.outcome, run.measurements) == ("wrong-output", [])
    assert complaint in run.reason


def verdict_on(algorithm, cases, folder):
    (folder / "vectors.json").write_text(json.dumps({"algorithm": algorithm, "cases": cases}))
    (batch,), skipped = sort_cases(read_vectors(str(folder / "vectors.json")), ["host"], [], {})
    with LocalBoards(["host"], Wiring()) as local_boards:
        verdict = verify(batch, local_boards)
    return verdict.passed, verdict.failed, skipped


def test_a_macs_tag_may_be_cut_short(tmp_path):
    key = bytes(range(32))
    tag = hmac.digest(key, b"abc", "sha256")
    given = [{"output": tag[:16]}, {"tag": tag}, {"output": tag[1:17]}, {"output": b""}, {"tag": tag + b"\0"}]
    cases = [
        {name: value.hex() for name, value in ({"key": key, "input": b"abc"} | g).items()} for g in given
    ]
    assert verdict_on("hmac-sha-256", cases, tmp_path) == (
        [1, 2],
        [3],
        {4: "its tag has 0 bytes; hmac-sha-256 makes 32", 5: "its tag has 33 bytes; hmac-sha-256 makes 32"},
    )


@pytest.mark.parametrize("slug", ["sha-1", "sha-256"])
def test_a_long_case_of_a_hash_gives_its_digest_or_the_sha_256_of_that(slug, tmp_path):
    digest = hashlib.new(slug.replace("-", ""), bytes(70_000)).digest()
    given = [
        ("output", digest),
        ("sha256", hashlib.sha256(digest).digest()),
        ("sha256", bytes(32)),
        ("output", digest[:8]),
    ]
    cases = [{"zeros": 70_000, name: value.hex()} for name, value in given]
    too_short = f"its digest has 8 bytes; {slug} makes {len(digest)}"
    assert verdict_on(slug, cases, tmp_path) == ([1, 2], [3], {4: too_short})


def test_all_has_only_the_pairs_that_a_base_features():
    catalog = load_catalog().algorithms
    in_all = {spec.variant.algorithm for spec in expand(Selection(algorithms=["all"], boards=["host"]))}
    assert {slug for slug in in_all if catalog[slug].base} == {
        *("aes-cbc", "aes-cfb", "aes-ctr", "aes-cmac", "hmac-sha-256"),
        *("aes-gcm", "aes-ccm", "hight-cbc", "lea-cbc", "present-cbc"),
    }
    assert {"sea-ctr", "xtea-cfb", "present-cmac", "hmac-sha-1"} <= catalog.keys()
    assert not {"sea-cmac", "hmac-ascon-hash256"} & catalog.keys()
