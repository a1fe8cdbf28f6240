"""A verdict that is given never changes when more of the study is run."""

from dataclasses import replace
from itertools import combinations

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.cli.study_text import print_study
from cipherbed.studies.files import built_in
from cipherbed.studies.layout import lay_out
from cipherbed.studies.results import of_run
from cipherbed_agent.contract import Basis, Outcome


@pytest.fixture(scope="module")
def study():
    return built_in("kwon-shin")


@pytest.fixture(scope="module")
def runs(study):
    """The readings of each run with a 128-bit key in the quick job."""
    specs = [
        s.model_copy(update={"samples": 1}) for s in study.plan.runs["quick"] if s.variant.key_bits == 128
    ]
    with LocalBoards(["uno"], Wiring()) as local_boards:
        return [list(of_run(spec, local_boards.bench(spec))) for spec in specs]


def report(study, runs):
    return lay_out(study, [reading for run in runs for reading in run])


def portable(runs):
    return [run for run in runs if run[0].variant.implementation == "portable"]


def test_no_part_of_the_runs_gives_another_verdict_than_all_of_them(study, runs):
    final = report(study, runs).conclusions[2]
    assert (final.standing, final.missing) == ("does-not-hold", [])
    for count in range(len(runs)):
        for some in combinations(runs, count):
            early = report(study, some).conclusions[2]
            assert early.standing == "does-not-hold" or (early.standing == "no-data" and early.missing)
            for check, settled in zip(early.checks, final.checks, strict=True):
                assert check.ours.standing in ("no-data", settled.ours.standing)


def test_a_verdict_and_a_best_figure_name_the_runs_that_they_lack(study, runs, capsys):
    early = report(study, portable(runs))
    assert early.conclusions[2].standing == "no-data"
    assert "lea 128-bit avr-fast" in early.conclusions[2].missing
    figure = early.tables[1].rows[0].figures[1]
    assert (figure.ours.partial, figure.missing) == (False, ["lea 128-bit avr-fast", "lea 128-bit avr-small"])
    print_study(early, [])
    printed = capsys.readouterr().out
    assert "It waits for: aes 128-bit avr-fast" in printed
    assert "may still improve: lea 128-bit avr-fast, lea 128-bit avr-small." in printed

    small = [run for run in runs if run[0].variant.implementation != "portable"]
    assert report(study, small).tables[1].rows[0].figures[1].best.partial
    assert not report(study, runs).tables[1].rows[0].figures[1].best.partial


def test_a_lab_fault_is_no_result(study, runs):
    def faulty(reading):
        return replace(reading, cell=reading.cell.model_copy(update={"outcome": Outcome.LAB_FAULT}))

    faults = [[faulty(reading) for reading in run] for run in runs]
    assert "lea 128-bit avr-fast" in report(study, faults + portable(runs)).conclusions[2].missing
    assert report(study, runs + faults).conclusions[2].standing == "does-not-hold"


def test_the_machine_with_more_variants_gives_the_figures(study, runs):
    real = [
        [replace(r, cell=r.cell.model_copy(update={"basis": Basis.MEASURED})) for r in run]
        for run in portable(runs)
    ]
    assert report(study, runs + real).boards[0].basis == "simulated"
