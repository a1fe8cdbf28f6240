"""A study against real runs."""

from dataclasses import replace
from pathlib import Path

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.studies.files import parse_study
from cipherbed.studies.layout import lay_out
from cipherbed.studies.results import of_run
from cipherbed_agent.contract import Basis, Outcome

XTEA = Path(__file__).parents[3] / "firmware" / "lib" / "block" / "xtea"


@pytest.fixture(scope="module")
def readings(example):
    specs = parse_study("mine", example).plan.runs["quick"]
    with LocalBoards(["uno"], Wiring()) as local_boards:
        return [reading for spec in specs for reading in of_run(spec, local_boards.bench(spec))]


def microseconds(readings, algorithm, implementation="portable"):
    wanted = (algorithm, implementation, "encrypt")
    (one,) = (
        r for r in readings if (r.variant.algorithm, r.variant.implementation, r.task.operation) == wanted
    )
    return one.cell.cycles / 16


def test_the_table(example, readings):
    (table,) = lay_out(parse_study("mine", example), readings).tables
    (time, flash), (misprint, blank), (unmapped, _) = (row.figures for row in table.rows)
    assert time.published_text == "400.0"
    assert time.ours.ratio == pytest.approx(microseconds(readings, "hight") / 400)
    assert time.best.value == pytest.approx(microseconds(readings, "hight", "avr-fast"))
    assert (flash.ours.ratio, flash.best.implementation) == (None, "avr-small")
    assert misprint.ours.ratio == pytest.approx(microseconds(readings, "xtea") / 900)
    assert (misprint.published_text, misprint.best, blank) == ("9,000 [900]", None, None)
    assert (unmapped.ours, unmapped.gap) == (None, "has no figure of ours to compare with")

    def noted(part):
        return [table.footnotes[mark - 1] for mark in part.marks]

    assert noted(table.columns[1]) == ["It includes the Arduino core."]
    assert noted(table.rows[1]) == ["A misprint."]
    assert noted(table.rows[2]) == ["The library has no Skipjack."]
    assert noted(flash) == noted(unmapped) == []


def conclusion(example, readings, old="", new=""):
    return lay_out(parse_study("mine", example.replace(old, new)), readings).conclusions[0]


def test_a_conclusion_follows_the_figures(example, readings):
    hight, xtea = microseconds(readings, "hight"), microseconds(readings, "xtea")
    ratio = hight / xtea
    (check,) = conclusion(example, readings).checks
    assert check.ours.value == pytest.approx(ratio)
    assert check.published.value == pytest.approx(400 / 900)
    for bounds, standing in {
        f"above = {ratio * 0.99:.4f}, below = {ratio * 1.01:.4f}": "holds",
        f"above = {ratio * 1.01:.4f}": "does-not-hold",
        f"below = {ratio * 0.99:.4f}": "does-not-hold",
    }.items():
        assert conclusion(example, readings, "below = 1", bounds).standing == standing
    (check,) = conclusion(example, readings, "over.", "minus.").checks
    assert check.ours.value == pytest.approx(hight - xtea)


def test_a_failed_run_decides_nothing_but_a_counter_example_does(example, readings):
    def failed(reading):
        return replace(
            reading, cell=reading.cell.model_copy(update={"outcome": Outcome.CRASHED, "reason": "reset"})
        )

    later = readings + [failed(reading) for reading in readings if reading.variant.algorithm == "xtea"]
    found = conclusion(example, later)
    assert (found.standing, found.checks[0].ours.text) == ("no-data", "crashed: reset")
    pair = lay_out(parse_study("mine", example), later).tables[0].rows[1].figures[0]
    assert (pair.ours, pair.gap, pair.pending) == (None, "crashed: reset", False)
    too_large = 'below = 1 }, { label = "Size", algorithm = "hight", outcome = "does-not-fit"'
    assert conclusion(example, later, "below = 1", too_large).standing == "does-not-hold"


def test_no_ratio_spans_two_bases(example, readings):
    real = [
        replace(reading, cell=reading.cell.model_copy(update={"basis": Basis.MEASURED}))
        for reading in readings
    ]
    study = parse_study("mine", example)
    assert lay_out(study, real + readings).boards[0].basis == "measured"
    halves = [r for r in readings if r.variant.algorithm == "xtea"]
    halves += [r for r in real if r.variant.algorithm == "hight"]
    assert lay_out(study, halves).conclusions[0].checks[0].ours.text == "not run yet"


def test_the_command_runs_a_file(cli, example, readings, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(example.replace("below = 1", "below = 0.001").replace("One block", "[red]One"), "utf-8")
    done = cli("study", path, "--local")
    assert done.returncode == 0
    assert "DOES NOT HOLD: HIGHT encrypts faster than XTEA." in done.stdout
    assert "Table 1: [red]One" in done.stdout
    assert "3 of 5 figures have our result beside them; uno is simulated." in done.stdout


def test_a_source_is_swapped_in(cli, example, readings, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(example, "utf-8")
    done = cli("study", path, "--local", "--source", XTEA, "--replaces", "XTEA", "--json")
    assert done.returncode == 0
    ours = [row["figures"][0]["ours"] for row in done.json["tables"][0]["rows"][:2]]
    assert [one["implementation"] for one in ours] == ["portable", "source (swapped in)"]
    assert "xtea" in done.json["notices"][0]


def test_the_command_knows_the_papers(cli):
    done = cli("study", "Kim_Shin_Kim", "--local", "--show", "--json")
    assert (done.returncode, done.json["runs"], done.json["published_figures"]) == (0, [], 8)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["kwon-shim"], "Did you mean kwon-shin?"),
        (["kwon-shin", "--local", "--basis", "real"], "--device names a real one"),
    ],
)
def test_bad_usage(cli, arguments, complaint):
    done = cli("study", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
