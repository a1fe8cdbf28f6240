"""An author exports a study, and an evaluator repeats it."""

import csv
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from cipherbed.cli.main import main
from cipherbed.errors import InputError
from cipherbed.studies.artifact.format import read_artifact
from cipherbed.studies.artifact.repeat import repetition
from cipherbed.studies.layout import lay_out
from cipherbed.studies.results import of_runs
from cipherbed_agent import sandbox
from cipherbed_agent.contract import Outcome
from cipherbed_agent.paths import DATA, cache_root

STUDY = """
version = 2
title = "Toy <b>"
sources.mine.path = "private/code"
comparisons = [
  { name = "cycles", query = "view=table&metric=cycles&board=nucleo-l4r5&relative_to=mine" },
  { name = "time", query = "http://localhost:8300/compare?view=bars&metric=time" },
]

[[quick]]
algorithms = ["mine", "xtea"]
boards = "nucleo-l4r5"
implementations = "portable"
operations = "encrypt"
samples = 2

[[quick]]
algorithms = "xtea"
boards = "host"
implementations = "portable"
operations = "encrypt"
samples = 2

[[conclusions]]
claim = "Mine is faster."
platform = "nucleo-l4r5"
operation = "encrypt"
metric = "cycles"
checks = { label = "Cycles", algorithm = "mine", over.algorithm = "xtea", below = 1 }
"""


def study(*arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["cipherbed", "study", *map(str, arguments), "--local"])
        with pytest.raises(SystemExit) as ending:
            main()
    return ending.value.code


@pytest.fixture(scope="module")
def exported(tmp_path_factory, toy_source):
    """The author's own files are gone."""
    author, target = tmp_path_factory.mktemp("author"), tmp_path_factory.mktemp("exported")
    (author / "private").mkdir()
    toy_source(author / "private/code")
    (author / "mine.toml").write_text(STUDY)
    assert study(author / "mine.toml", "--export", target) == 0
    shutil.rmtree(author)
    return target


@pytest.fixture
def copy(exported, tmp_path):
    return shutil.copytree(exported, tmp_path / "copy")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_what_an_artifact_holds(exported):
    files = contents(exported)
    assert files.keys() == {
        *("README.md", "study.toml", "results.json", "artifact.json", "figures/time.pdf", "figures/time.svg"),
        *("sources/mine/cb_toy.c", "sources/mine/cb_toy.h"),
        *(f"tables/{name}.{extension}" for name in ("cycles", "time") for extension in ("md", "csv", "tex")),
    }
    for path in (exported.parent, DATA, cache_root(), Path("private/code")):
        assert [name for name, data in files.items() if bytes(path) in data] == []
    assert files["figures/time.pdf"].startswith(b"%PDF")

    records = {run.record.algorithm: run.record for run in read_artifact(exported).results.runs[:2]}
    toy, xtea = (records[name].measurements[-1].cycles for name in ("toy", "xtea"))
    rows = csv.DictReader(files["tables/cycles.csv"].decode().splitlines())
    assert {row["algorithm"]: float(row["Relative [ratio]"]) for row in rows} == {
        "toy": 1,
        "xtea": xtea / toy,
    }
    readme = files["README.md"].decode()
    assert readme.startswith("# Toy \\<b\\>")
    assert records["toy"].build.compiler in readme
    assert "mine is unverified" in readme


def test_a_copy_repeats_and_stays_as_it_was(copy, capsys):
    for path in (copy / "study.toml", copy / "sources/mine/cb_toy.c", copy / "tables/cycles.tex"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    before = contents(copy)
    assert study(copy, "--json") == 0
    found = json.loads(capsys.readouterr().out)
    assert {run["name"]: run["verdict"] for run in found["runs"]} == {
        "xtea 128-bit portable on nucleo-l4r5": "same",
        "mine 128-bit source on nucleo-l4r5": "same",
        "xtea 128-bit portable on host": "wall-clock",
    }
    assert [part["verdict"] for part in found["comparisons"]] == ["same", "wall-clock"]
    assert found["conclusions"] == [{"name": "Mine is faster.", "verdict": "same", "reason": "holds"}]
    assert contents(copy) == before


def test_changed_code_and_an_edited_table_are_found(copy, toy_source, capsys):
    toy_source(copy / "sources/mine", delay=5)
    (copy / "tables/cycles.tex").write_text("better figures")
    assert study(copy, "--board", "nucleo-l4r5") == 1
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    for start in (
        "same xtea 128-bit portable on nucleo-l4r5",
        "differs mine 128-bit source on nucleo-l4r5",
        "Why: the source was changed",
        "differs Comparison: cycles",
        "not repeated Comparison: time",
        "differs tables/cycles.tex was changed",
        "The runs on host were left out",
    ):
        assert any(line.startswith(start) for line in lines), (start, lines)


def repeated_with(exported, build=None, **changes):
    """As if the first run had come out otherwise."""
    artifact = read_artifact(exported)
    first, *others = artifact.results.runs
    changes["build"] = first.record.build.model_copy(update=build)
    runs = [first.model_copy(update={"record": first.record.model_copy(update=changes)}), *others]
    return repetition(artifact, runs, lay_out(artifact.study, of_runs(runs)), artifact.index.boards, False)


@pytest.mark.parametrize(
    ("build", "changes", "status", "reason"),
    [
        ({"compiler": "gcc 99"}, {"flash_bytes": 1}, 1, "another compiler: gcc 99 here"),
        ({"source_digest": "0"}, {"ram_bytes": 1}, 1, "another library"),
        ({}, {"flash_bytes": 1}, 1, "unknown: the code, compiler, board and inputs are the same"),
        ({}, {"outcome": Outcome.LAB_FAULT, "reason": "no emulator"}, 3, "lab fault: no emulator"),
    ],
)
def test_a_difference_has_its_reason(exported, build, changes, status, reason):
    found = repeated_with(exported, build, **changes)
    assert (found.exit_status, len(found.runs[0].reasons)) == (status, 1)
    assert found.runs[0].reasons[0].startswith(reason)


def test_another_compiler_alone_is_no_difference(exported):
    found = repeated_with(exported, {"compiler": "gcc 99"})
    assert (found.exit_status, list(found.other_tools)) == (0, ["compiler for arm-none-eabi"])


def test_a_run_that_is_gone_is_not_the_same(exported):
    artifact = read_artifact(exported)
    runs, report = artifact.results.runs, artifact.results.report
    assert repetition(artifact, runs[:2], report, artifact.index.boards, False).exit_status == 3
    fewer = replace(artifact, results=artifact.results.model_copy(update={"runs": runs[:2]}))
    assert repetition(fewer, runs, report, artifact.index.boards, False).new_runs == [
        "xtea 128-bit portable on host"
    ]


def test_an_artifacts_code_needs_the_sandbox(exported, monkeypatch, capsys):
    monkeypatch.setattr(sandbox, "problem", lambda: "bubblewrap is missing")
    assert study(exported) == 3
    assert "only in a sandbox" in capsys.readouterr().err


def test_an_artifact_cannot_name_a_source_outside_itself(copy):
    shutil.move(copy / "sources/mine", copy.parent / "outside")
    (copy / "sources/mine").symlink_to(copy.parent / "outside")
    with pytest.raises(InputError, match="'sources/mine' is outside the artifact"):
        read_artifact(copy)
    (copy / "study.toml").write_text(STUDY.replace("private/code", "../outside"))
    with pytest.raises(InputError, match=r"'\.\./outside' is outside the artifact"):
        read_artifact(copy)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("artifact.json", '{"version": 2}', "has version 2"),
        ("artifact.json", "[]", "was not written by"),
        ("results.json", '{"version": 1, "runs": [', "is not JSON"),
    ],
)
def test_a_damaged_artifact_is_named(copy, capsys, name, text, complaint):
    (copy / name).write_text(text)
    assert study(copy) == 2
    assert f"{name} {complaint}" in capsys.readouterr().err
