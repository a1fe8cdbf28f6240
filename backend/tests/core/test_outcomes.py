"""Each way to go wrong has its own outcome and a plain reason, and harms no later run."""

import re

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection

pytestmark = pytest.mark.usefixtures("faulty")


def spec(board, fault):
    choices = {"implementations": ["portable"], "options": {"fault": [fault]}}
    return expand(Selection(algorithms=["faulty"], boards=[board], **choices))[0]


@pytest.mark.parametrize("board", ["uno", "micaz", "pxa255", "host"])
def test_each_fault_has_its_outcome_and_the_next_run_passes(board):
    faults = [
        (
            "wrong",
            "wrong-output",
            "the ciphertext of known answer 1 is wrong from byte 5: 171718, not 161718",
        ),
        ("wrong-for-some-keys", "wrong-output", "the ciphertext of random input"),
        ("wrong-decrypt", "wrong-output", "the plaintext of known answer 1 is wrong from byte 7"),
        ("hang", "timed-out", "does not end: the call did not return"),
        ("crash", "crashed", "crashes: "),
        ("recursion", "stack-overflow", "stack"),
        ("syntax", "build-failed", 'portable.c:6:2: error: #error "this one does not build"'),
    ]
    with LocalBoards([board], Wiring()) as local_boards:
        for fault, outcome, reason in faults:
            run = local_boards.bench(spec(board, fault))
            assert (run.outcome, run.measurements, run.check) == (outcome, [], None), (fault, run.reason)
            assert reason in run.reason
            assert local_boards.bench(spec(board, "none")).outcome == "passed", f"after {fault}"


def test_what_does_not_fit_says_by_how_much(measure):
    choices = {"implementations": ["portable"], "options": {"fault": ["huge-context", "huge-table"]}}
    ram, flash = measure("faulty", "uno", **choices)
    assert (ram.outcome, flash.outcome) == ("does-not-fit", "does-not-fit")
    assert ram.context_bytes == 5008

    lack = flash.build.footprint.image_flash_bytes - 32_256
    assert f"by {lack:,} bytes of flash" in flash.reason
    figures = re.search(
        r"by ([\d,]+) bytes of RAM: it needs ([\d,]+) and the harness ([\d,]+), but the board has 2,048",
        ram.reason,
    )
    lack, own, harness = (int(figure.replace(",", "")) for figure in figures.groups())
    assert (own, own + harness - lack) == (5008, 2048)

    assert [run.outcome for run in measure("faulty", "micaz", **choices)] == ["does-not-fit", "passed"]


def test_exit_status_tells_failures_from_misfits(cli):
    def status(faults):
        done = cli("bench", "faulty", "--board", "uno", "--impl", "portable", "--option", faults, "--json")
        return done.returncode, [run["outcome"] for run in done.json["runs"]]

    assert status("fault=none,huge-context") == (0, ["passed", "does-not-fit"])
    assert status("fault=wrong,leaky") == (1, ["wrong-output", "passed"])


@pytest.mark.parametrize(
    ("board", "steady", "leaky"),
    [
        ("uno", "no-variation", "varies"),
        ("pxa255", "no-variation", "varies"),
        ("host", *["not-assessed"] * 2),
    ],
)
def test_timing_that_depends_on_the_key_is_flagged(measure, board, steady, leaky):
    (run,) = measure("faulty", board, implementations=["portable"], options={"fault": ["leaky"]})
    assert {m.operation: m.timing for m in run.measurements} == {
        "key-setup": steady,
        "encrypt": leaky,
        "decrypt": steady,
    }


@pytest.mark.parametrize("algorithm", ["faulty", "faulty-cbc"])
def test_optional_setups_are_called_measured_and_counted(measure, algorithm):
    (run,) = measure(algorithm, "uno", implementations=["tabled"])
    assert run.outcome == "passed", run.reason
    assert [m.operation for m in run.measurements][:3] == ["table-setup", "key-setup", "decrypt-key-setup"]
    assert run.static_ram_bytes == 256
    assert run.measurements[0].cycles > 256
