import json
import sys

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.cli.main import main
from cipherbed.compare import fits_runs
from cipherbed.compare.fits import BOUND_MARGIN_BYTES, fit
from cipherbed.compare.fits_budget import Constraints
from cipherbed.compare.fits_runs import missing_runs, required_runs


def names(candidates):
    return [candidate.algorithm for candidate in candidates]


def budget(**given):
    return Constraints(**{"board": "uno", "purpose": "encrypt", "bytes": 16} | given)


def left_out(fitting):
    return {one.reason: one.count for one in fitting.left_out}


def test_ranked_with_headroom_and_near_misses_with_what_they_lack(cell):
    cells = [
        cell("rabbit", 16_000, ram_bytes=300),
        cell("aes-ctr", 8_000, ram_bytes=400),
        cell("salsa20", 40_000, ram_bytes=412),
        cell("sosemanuk", 1_000, ram_bytes=410),
        cell("hc-128", None, ram_bytes=4_300, outcome="does-not-fit"),
        cell("chacha20", None, outcome="wrong-output"),
        cell("rc4", 1),
        cell("trivium", 1, key_bits=80),
    ]
    asked = {"board": "Arduino Uno", "ram": 400, "ms": 2, "key_bits": 128}
    fitting = fit(budget(**asked), cells)
    assert names(fitting.fits) == ["aes-ctr", "rabbit"]
    best = fitting.fits[0]
    assert (best.ram.headroom, best.flash.headroom, best.time.headroom_text) == (0, 31_256, "1.5 ms")
    assert [one.lacks for one in fitting.near_misses] == [["10 B of RAM"], ["500 µs of time", "12 B of RAM"]]
    assert left_out(fitting) == {"broken": 1, "short-key": 1, "far-miss": 1, "failed": 1}
    assert (fitting.far_misses, fitting.broken, fitting.failed) == (1, 1, 1)
    assert names(fit(budget(**asked, broken=True, rank="ram"), cells).fits) == ["rc4", "rabbit", "aes-ctr"]


def test_by_default_only_authenticated_encryption_is_asked_for():
    assert Constraints(board="uno").operations == {"aead": ["encrypt"]}


def test_only_sound_variants_are_listed_unless_more_are_asked_for(cell):
    cells = [cell("rsa", n, key_bits=n, operation="sign", length=None) for n in (512, 768, 1024, 2048)]
    cells.append(cell("kcdsa", 1, key_bits=2048, operation="sign", workload={"q": 160}))

    def listed(**given):
        return [(one.key_bits, one.status) for one in fit(budget(purpose="sign", **given), cells).fits]

    fitting = fit(budget(purpose="sign"), cells)
    assert [(one.algorithm, one.key_bits, one.security_bits) for one in fitting.fits] == [("rsa", 2048, 112)]
    assert [(one.count, one.option) for one in fitting.left_out] == [(2, "broken"), (2, "weak")]
    assert listed(weak=True) == [(2048, "legacy"), (1024, "legacy"), (2048, "sound")]
    assert listed(broken=True)[1:3] == [(512, "broken"), (768, "broken")]


def test_a_row_says_whether_it_gives_integrity(cell):
    cells = [cell("aes-ctr"), cell("ascon-aead128", 3_200), cell("my-cipher", kind="stream", source="0" * 64)]
    fitting = fit(budget(), cells)
    assert [(one.algorithm, one.authenticated) for one in fitting.fits] == [
        ("aes-ctr", False),
        ("ascon-aead128", True),
    ]
    assert left_out(fitting) == {"unstudied": 1}


def test_half_of_a_key_exchange_meets_no_budget(cell):
    cells = [
        cell("dh", cycles, key_bits=2048, operation="exponentiate", workload={"exponent": 256, "base": base})
        for base, cycles in (("fixed", 16_000), ("variable", 160_000))
    ]
    assert fit(budget(purpose="key-exchange", ms=2), cells).fits == []


def test_what_could_not_run_never_fits(cell):
    cells = [cell("py", None, ram_bytes=1_900, outcome="does-not-fit", reason="by 12 bytes of RAM")]
    fitting = fit(budget(broken=True, bytes=99), cells)
    assert (fitting.fits, fitting.near_misses[0].lacks) == ([], ["by 12 bytes of RAM"])


def test_a_crash_at_this_length_outweighs_a_pass_at_another(cell):
    fitting = fit(budget(), [cell("rabbit", None, outcome="crashed"), cell("rabbit", length=128)])
    assert (fitting.fits, fitting.failed) == ([], 1)


def test_real_hardware_goes_before_emulation_if_it_has_this_length(cell):
    for length, basis in ((16, "measured"), (8, "simulated")):
        cells = [cell("rabbit"), cell("rabbit", basis="measured", length=length)]
        assert [one.basis for one in fit(budget(), cells).fits] == [basis]


@pytest.mark.parametrize(
    ("measured", "length", "cycles", "certainty"),
    [
        ((16, 128), 128, 2_280, "measured"),
        ((16, 128, 256), 64, 2_280, "at-most"),
        ((16, 128, 256), 127, 3_560, "at-most"),
        ((16, 128), 127, None, None),
        ((50, 64), 512, None, None),
        ((128,), 200, None, None),
    ],
)
def test_a_time_is_a_measurement_or_an_upper_bound(cell, measured, length, cycles, certainty):
    cells = [cell("rabbit", 1_000 + 10 * n, length=n) for n in measured]
    (one,) = fit(budget(bytes=length), cells).fits
    assert (one.time and round(one.time.value * 16e6), one.certainty) == (cycles, certainty)
    timed = fit(budget(bytes=length, ms=2), cells)
    assert (len(timed.fits), len(timed.undecided)) == ((1, 0) if cycles else (0, 1))


def test_a_bound_over_the_budget_is_no_miss_and_an_upload_or_a_clock_gives_none(cell):
    for board, long in (
        ("uno", cell("rabbit", 48_000, length=1024)),
        ("uno", cell("rabbit", length=1024, source="0" * 64)),
        ("host", cell("rabbit", length=1024, board="host")),
    ):
        fitting = fit(budget(board=board, ms=2), [long])
        assert (fitting.fits, fitting.near_misses, names(fitting.undecided)) == ([], [], ["rabbit"])


def test_the_bound_holds_on_a_board_where_a_slightly_longer_packet_is_faster():
    lengths = [15, 16, 63, 64, 79, 80, 127, 128]
    selection = Selection(
        algorithms=["aes-128-cmac"], implementations=["avr-fast"], boards=["uno"], bytes=lengths, samples=1
    )
    with LocalBoards(["uno"], Wiring()) as local_boards:
        (run,) = [local_boards.bench(spec) for spec in expand(selection)]
    cycles = {one.workload["bytes"]: one.cycles for one in run.measurements if one.operation == "mac"}
    assert cycles[127] > cycles[128]
    assert all(cycles[n] < cycles[m] for n in lengths for m in lengths if m >= n + BOUND_MARGIN_BYTES)


def test_the_runs_cover_every_cipher_and_mode_that_the_filters_admit():
    def algorithms(**given):
        return {spec.variant.algorithm for spec in required_runs(budget(**given))}

    assert {"aes-ctr", "lea-ctr", "clefia-cfb", "speck-128-cbc", "ascon-aead128"} <= algorithms()
    assert not {"present-ctr", "trivium", "rc4"} & algorithms()
    assert {"present-ctr", "trivium"} <= algorithms(weak=True)
    assert {"kasumi-cbc", "rc4"} <= algorithms(broken=True) - algorithms(weak=True)
    assert {spec.variant.key_bits for spec in required_runs(budget(key_bits=130))} == {192, 256}


@pytest.mark.parametrize("purpose", ["sign", "verify", "key-exchange"])
@pytest.mark.parametrize(("key_bits", "size"), [(None, 2048), (2048, 2048), (2049, 3072)])
def test_public_key_runs_have_the_size_that_was_asked_for_and_all_get_listed(cell, purpose, key_bits, size):
    asked = budget(board="pxa255", purpose=purpose, key_bits=key_bits)
    specs = required_runs(asked)
    assert {spec.variant.key_bits for spec in specs} == {size, None}  # A curve has one size.
    cells = [made for spec in specs for made in results_of(cell, asked, spec)]
    fitting = fit(asked, cells)
    assert (len(fitting.fits), fitting.left_out, fitting.missing) == (len(specs), [], [])


def results_of(cell, asked, spec, **own):
    variant = spec.variant.model_dump()
    named = {name: variant[name] for name in ("algorithm", "implementation", "options", "key_bits")}
    operations = {name for names in asked.operations.values() for name in names}
    tasks = [task for task in spec.tasks if task.operation in operations]
    return [cell(board=spec.board, variant=variant, **named, **dict(task), **own) for task in tasks]


def test_missing_is_decided_by_variant_and_length(cell):
    asked = budget(purpose="aead")
    first, *rest = everything = required_runs(asked)
    assert first.variant.algorithm == rest[0].variant.algorithm
    assert missing_runs(asked, results_of(cell, asked, first)) == rest
    assert missing_runs(asked, results_of(cell, asked, first, outcome="does-not-fit")) == rest
    faulty = results_of(cell, asked, first, outcome="lab-fault")
    assert (missing_runs(asked, faulty), fit(asked, faulty).failed) == (everything, 0)
    assert len(missing_runs(budget(purpose="aead", bytes=17), results_of(cell, asked, first))) == len(
        everything
    )


def test_the_command_measures_here_when_there_is_no_server(monkeypatch, capsys):
    def fits(*words):
        monkeypatch.setattr(sys, "argv", ["cipherbed", "fits", "--board", "uno", *words])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or 0, *capsys.readouterr()

    for name in ("CIPHERBED_URL", "CIPHERBED_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    # All of the hashes would take a minute.
    monkeypatch.setattr(fits_runs, "expand", lambda one: expand(one) if one.algorithms == ["sha-256"] else [])
    question = ("--purpose", "hash", "--bytes", "20")
    status, output, _ = fits(*question, "--json")
    answer = json.loads(output)
    first = answer["fits"][0]
    assert (status, answer["missing"], first["implementation"]) == (0, [], "avr-fast")
    assert (first["algorithm"], first["security_bits"], first["certainty"]) == ("sha-256", 128, "measured")
    assert fits(*question, "--ram", "10")[0] == 1
    status, _, errors = fits("--basis", "measured")
    assert (status, "--device names a real board" in errors) == (2, True)


def test_a_variant_that_leaks_is_passed_over_only_for_a_clean_one_that_fits(cell):
    cells = [
        cell("aes-ctr", 1_000, implementation="tables", leak_kinds=["address"]),
        cell("aes-ctr", 9_000, leak_kinds=[], ram_bytes=400),
        cell("rabbit", 2_000, leak_kinds=["duration"]),
        cell("salsa20", 3_000),
    ]
    fitting = fit(budget(), cells)
    assert [(one.algorithm, one.leak_kinds) for one in fitting.fits] == [
        ("rabbit", ["duration"]),
        ("salsa20", None),
        ("aes-ctr", []),
    ]
    assert "leaks through instruction times" in fitting.fits[0].tags
    assert [(one.reason, one.count, one.option) for one in fitting.left_out] == [("leaks", 1, "leaky")]
    for asked in ({"ram": 300}, {"leaky": True}):
        assert fit(budget(**asked), cells).fits[0].implementation == "tables"


def test_a_result_from_before_the_inspector_is_measured_again(cell):
    spec = next(
        one for one in required_runs(budget(purpose="aead")) if one.variant.algorithm == "ascon-aead128"
    )
    same = {"variant": spec.variant.model_dump(), "workload": spec.tasks[0].workload}
    for inspected in (True, False):
        missing = missing_runs(budget(purpose="aead"), [cell("ascon-aead128", inspected=inspected, **same)])
        assert (spec in missing) != inspected
