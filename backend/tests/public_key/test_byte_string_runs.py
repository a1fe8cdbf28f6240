"""Key exchanges, KEMs and signatures on the boards that they are meant for."""

import json

import pytest

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.compare.cell import cell_of
from cipherbed.compare.fits import fit
from cipherbed.compare.fits_budget import Constraints


def test_ml_kem_512_runs_on_a_micaz_with_its_keys_and_ciphertext(measure):
    (run,) = measure("ml-kem-512", "micaz", implementations=["portable"], samples=1)
    assert (run.outcome, run.leaks) == ("passed", [])
    assert [m.operation for m in run.measurements] == ["keygen", "encapsulate", "decapsulate"]
    assert run.context_bytes == 800 + 1632 + 64
    assert run.wire_bytes == {"public_key": 800, "ciphertext": 768}
    assert {"forgeries", "bad-input", "writes"} <= run.checked.keys()


def test_an_operation_has_only_its_own_buffers_and_a_misfit_says_by_how_much(measure):
    (alone,) = measure(
        "ml-kem-768", "micaz", implementations=["portable"], samples=1, operations=["encapsulate"]
    )
    assert (alone.outcome, alone.context_bytes) == ("passed", 1184 + 1088 + 64)
    (whole,) = measure("ml-kem-768", "micaz", implementations=["portable"], samples=1)
    assert (whole.outcome, whole.ram_bytes) == ("does-not-fit", whole.context_bytes + whole.stack_bytes)
    assert abs(whole.stack_bytes - alone.stack_bytes) < 50
    lack = int(whole.reason.split()[4].replace(",", ""))
    assert 0 < lack - (whole.ram_bytes - 4096) < 200
    assert f"it needs {whole.ram_bytes:,} (3,648 for keys and data" in whole.reason


def test_ml_dsa_44_verifies_on_a_mega(measure):
    (run,) = measure("ml-dsa-44", "mega", implementations=["portable"], samples=1, operations=["verify"])
    assert (run.outcome, run.context_bytes, run.wire_bytes["signature"]) == ("passed", 1312 + 2420, 2420)


def test_signing_that_retries_shows_its_mean_and_its_worst_case(cli):
    printed = cli("bench", "ml-dsa-44", "--board", "host", "--operation", "sign").stdout
    assert "worst of 100 samples" in " ".join(printed.split())
    assert "sends: public key 1,312 B, signature 2,420 B" in printed


@pytest.fixture(scope="module")
def cells(measure):
    found = []
    for slug in ("x25519", "ecdh-p256", "ml-kem-512", "ml-dsa-44", "ed25519"):
        (spec,) = expand(Selection(algorithms=[slug], boards=["host"], implementations=["portable"]))
        (run,) = measure(slug, "host", implementations=["portable"])
        found += [cell_of(spec, run, task, run_id=1) for task in spec.tasks]
    return found


def ranked(cells, **asked):
    budget = Constraints(board="host", **asked)
    return fit(budget, [cell for cell in cells if cell.operation in budget.operations.get(cell.kind, ())])


def test_key_exchange_includes_kems_and_can_rank_by_bytes_on_the_air(cells):
    rows = ranked(cells, purpose="key-exchange", rank="air").fits
    assert [(one.algorithm, one.air.value) for one in rows] == [
        ("x25519", 64),
        ("ecdh-p256", 128),
        *[("ml-kem-512", 1568)] * 2,
    ]
    assert {one.detail for one in rows[2:]} == {
        "portable, encapsulating side",
        "portable, decapsulating side",
    }


def test_the_post_quantum_filter_says_what_it_left_out(cells):
    answer = ranked(cells, purpose="verify", post_quantum=True)
    assert [one.algorithm for one in answer.fits] == ["ml-dsa-44"]
    assert [one.text for one in answer.left_out] == ["1 not post-quantum"]
    assert answer.missing == ["ML-DSA-65 portable", "ML-DSA-87 portable"]


def test_a_budget_must_hold_for_the_slowest_signature_and_for_the_keys(cells):
    (cell,) = (one for one in cells if (one.algorithm, one.operation) == ("ml-dsa-44", "sign"))
    assert cell.max_seconds > 1.5 * cell.mean_seconds
    answer = ranked(cells, purpose="sign", post_quantum=True, ms=1e3 * cell.max_seconds * 0.9)
    assert (answer.fits, [one.certainty for one in answer.near_misses]) == ([], ["worst-sample"])
    assert "ml-kem-512" not in {one.algorithm for one in ranked(cells, purpose="key-exchange", ram=3000).fits}


def test_a_vector_is_judged_by_what_it_says(cli, tmp_path):
    secret, zero = "11" * 32, "00" * 32
    cases = [
        {"secret": secret, "peer": zero, "valid": False},
        {"secret": secret, "peer": "09" + zero[2:], "valid": False},
        {"secret": secret, "public": zero},
        {"secret": secret, "peer": zero, "shared": zero},
        {"secret": secret[2:], "public": zero},
        {"secret": secret},
    ]
    (tmp_path / "cases.json").write_text(json.dumps({"algorithm": "x25519", "cases": cases}))
    report = cli("verify", tmp_path / "cases.json", "--board", "host", "--json").json
    assert (report["runs"][0]["passed"], report["runs"][0]["failed"]) == ([1], [2, 3, 4])
    assert report["runs"][0]["reasons"][0] == "case 2, given to `exchange`, was accepted"
    assert [one["reason"] for one in report["skipped"]] == [
        "its secret key has 31 bytes, not 32",
        "it lacks the inputs or the results of keygen, exchange",
    ]
