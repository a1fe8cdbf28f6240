"""Benchmarks that run. scripts/validation/public_key_sweep.py has every option, size and board."""

import pytest

from cipherbed.bench.judge import judge
from cipherbed.catalog.external_libraries import locate
from cipherbed_agent.family import families

MODULI = {"a zero modulus", "an even modulus"}
REFUSALS = {
    "modular": MODULI,
    "dh": {*MODULI, "a peer's value out of range"},
    "rsa": {*MODULI, "a message out of range", "a signature out of range", "a forged signature"},
    "dsa": {
        *MODULI,
        "a nonce out of range",
        "a signature out of range",
        "random input 3 with a changed message",
    },
    "kcdsa": {
        *MODULI,
        "a nonce out of range",
        "a signature out of range",
        "random input 3 with a changed message",
    },
    "rsa-sha1-transfer": {"a file with a changed block", "a block out of range"},
    "dh-rc4-transfer": {"a peer's value out of range"},
}


def with_step(observations, place, **changes):
    steps = list(observations.steps)
    steps[place] = steps[place].model_copy(update=changes)
    return observations.model_copy(update={"steps": steps})


@pytest.mark.parametrize("implementation", ["portable", "gmp"])
@pytest.mark.parametrize("algorithm", REFUSALS)
def test_right_answers_pass_and_bad_input_gets_an_error_code(observe, algorithm, implementation):
    choices = {"bytes": [0, 50, 300]} if "transfer" in algorithm else {}
    expected, observations = observe(algorithm, implementation, **choices)
    result = judge(expected, observations)
    assert (result.outcome, result.reason, result.check) == ("passed", None, "integers")

    refusals = [check for check in expected.checks if check.accepted is False]
    # GMP divides, which an even modulus allows.
    spared = {"an even modulus"} if (algorithm, implementation) == ("modular", "gmp") else set()
    assert {check.subject.partition(" of ")[2] for check in refusals} == REFUSALS[algorithm] - spared
    assert all(observations.steps[check.observations[0]].status < 0 for check in refusals)

    for place, step in enumerate(observations.steps):
        if step.output:
            spoilt = with_step(observations, place, output=step.output[:-1] + bytes([step.output[-1] ^ 1]))
        else:
            spoilt = with_step(observations, place, status=int(not step.status))
        assert judge(expected, spoilt).outcome == "wrong-output", expected.activities[place]


def test_a_transfer_decrypts_by_the_crt_too_in_blocks_of_100_bytes(measure):
    choices = {"options": {"crt": ["on"]}, "workloads": {"block": [100]}, "bytes": [80, 81, 100, 1000]}
    (run,) = measure("rsa-sha1-transfer", "host", implementations=["portable"], samples=1, **choices)
    assert run.outcome == "passed", run.reason


@pytest.mark.parametrize(
    ("method", "published"),
    [("window", 195.9), ("comb-4x4", 45.5), ("comb-8x4", 22.9), ("joint-window", 237.8)],
)
def test_a_job_counts_the_multiplications_of_hwang_and_lims_tables(measure, method, published):
    choices = {"options": {"method": [method]}, "workloads": {"exponent": [160], "base": ["fixed"]}}
    (run,) = measure(
        "dh-512", "host", implementations=["assembly"], operations=["exponentiate"], samples=100, **choices
    )
    assert run.measurements[0].mean_counters["multiplications"] == pytest.approx(published, rel=0.01)


def test_rsa_1024_signs_and_verifies_on_an_uno(measure):
    (run,) = measure("rsa", "uno", implementations=["assembly"], samples=1)
    assert run.outcome == "passed", run.reason
    cycles = {m.operation: m.cycles for m in run.measurements}
    assert 3 < cycles["sign"] / cycles["sign-crt"] < 4.5


def test_a_comb_table_too_large_for_the_board_does_not_fit(measure):
    linked, too_large = measure(
        "dh", "uno", implementations=["assembly"], options={"method": ["comb-4x4", "comb-8x4"]}
    )
    assert (linked.outcome, too_large.outcome) == ("does-not-fit", "does-not-fit")
    assert linked.context_bytes > 60 * 128
    assert "its table alone needs 130,560, but the board has 2,048" in too_large.reason


def test_too_little_ram_for_the_stack_does_not_fit_either(measure):
    (run,) = measure(
        "dsa", "uno", implementations=["assembly"], workloads={"q": [256]}, operations=["verify"], samples=1
    )
    assert run.outcome == "does-not-fit"
    assert "too little RAM is left for the stack" in run.reason


def test_a_scaled_transfer_is_marked_and_close_to_the_full_one(measure):
    (full,), (quick,) = (
        measure(
            "rsa-sha1-transfer-512",
            "pxa255",
            implementations=["assembly"],
            bytes=[600],
            samples=1,
            quick=quick,
        )
        for quick in (False, True)
    )
    assert [m.scaled for m in (*full.measurements, *quick.measurements)] == [False, False, True, True]
    for whole, part in zip(full.measurements, quick.measurements, strict=True):
        assert part.cycles == pytest.approx(whole.cycles, rel=0.03)
        assert part.note == "3 of 10 blocks timed"


@pytest.mark.skipif(not locate("gmp", families()["arm"]), reason="./dev gmp has not been run")
def test_gmp_runs_on_the_pxa255(measure):
    (run,) = measure("rsa-512", "pxa255", implementations=["gmp"], samples=1)
    assert run.outcome == "passed", run.reason
