"""The five studies that come with Cipherbed."""

import csv
from collections import Counter
from decimal import Decimal

import pytest

from cipherbed.studies import plan, published_figures
from cipherbed.studies.files import PAPERS, built_in, parse_study, read_text
from cipherbed.studies.layout import lay_out
from cipherbed.studies.plan import MEMORY

VARIANTS = {
    "byte-rotate-functions": {"rotations": "functions"},
    "byte-rotate-macros": {"rotations": "inline"},
    "single-state": {"states": "one"},
    "bsafe-3.0": {"limbs": "asm"},
}


def test_there_are_five():
    assert list(PAPERS) == ["hwang-lim", "jung-choe", "kim-shin-kim", "kwon-shin", "yun-et-al"]


def agrees(line, entry):
    """Judged by the cell that the figure was tied to, and not by what the file says of it."""
    target, platform = entry.spot.target, entry.spot.platform
    variant, task = target.like[0].variant, target.like[0].task
    settings = {name: str(value) for name, value in (variant.options | task.workload).items()}
    wanted = VARIANTS.get(line["variant"]) or dict(part.split("=") for part in line["variant"].split())
    wanted = wanted | {name: line[name] for name in ("iv_bits", "bytes") if line[name]}
    memory = target.metric in MEMORY
    if task.operation == "keygen":
        wanted.pop("block", None)
    return (
        variant.algorithm == line["algorithm"]
        and line["key_bits"] in ("", str(variant.key_bits))
        and line["operation"] == (target.metric if memory else task.operation)
        and line["unit"] == ("bytes" if memory else target.metric)
        and line["clock_mhz"] in ("", str(platform.clock_mhz))
        and line["stdev"] == str(entry.figure.stdev or "")
        and all(
            settings.get(name) == value or (memory and name == "iv_bits") for name, value in wanted.items()
        )
    )


@pytest.mark.parametrize("name", PAPERS)
def test_every_published_figure_stands_once_in_its_cell(shared, name):
    with (shared / "papers" / "published.csv").open(newline="") as file:
        lines = [line for line in csv.DictReader(file) if line["paper"] == name]
    ours = {}
    for table, entry in built_in(name).entries():
        ours.setdefault((table.name.split()[1], entry.figure.value), []).append(entry)
    for line in lines:
        alike = ours.get((line["table"].removeprefix("fig. "), Decimal(line["value"])), [])
        found = [entry for entry in alike if entry.spot.place.unmapped or agrees(line, entry)]
        assert found, line
        alike.remove(found[0])
    assert lines
    assert not any(ours.values())


@pytest.mark.parametrize("name", PAPERS)
def test_the_quick_job_decides_every_conclusion(name):
    spots = [spot for tests in built_in(name).tests for test in tests for spot in (test.first, test.second)]
    assert spots
    for spot in filter(None, spots):
        assert any(candidate.size == "quick" for candidate in spot.target.like), spot.place


@pytest.mark.parametrize("name", PAPERS)
def test_the_checks_are_fair_to_the_papers_own_figures(name):
    report = lay_out(built_in(name), [])
    theirs = [(c.label, c.published) for one in report.conclusions for c in one.checks if c.published]
    assert theirs
    assert [(label, one.text) for label, one in theirs if one.standing != "holds"] == []
    assert report.standings == {"no-data": len(report.conclusions)}


def test_memory_with_tinyos_or_the_arduino_core_has_no_ratio():
    places = [entry.spot.place for name in PAPERS for _, entry in built_in(name).entries()]
    assert {bool(place.no_ratio) for place in places if place.metric in ("ram", "flash")} == {True}


def test_figures_for_the_overlay():
    figures = published_figures()
    cells = Counter((f.place, f.cpu, f.variant.label, f.operation, str(f.workload)) for f in figures)
    assert set(cells.values()) == {1}

    def only(place, algorithm, operation):
        (found,) = (
            f for f in figures if (f.place, f.variant.algorithm, f.operation) == (place, algorithm, operation)
        )
        return found

    aes = only("Figure 8", "aes", "encrypt")
    assert (aes.cycles, aes.cpu, aes.workload) == (45_112 * 16, "atmega328p", {"bytes": 16})
    assert aes.variant.options == {"sbox": "computed"}
    assert only("Table 5", "rabbit", "packet").seconds == pytest.approx(87.60e-6 * 128)
    assert only("Table 2", "aes-cfb", "packet").variant.key_bits == 128


def test_our_arithmetic_stands_in_where_gmp_is_not_installed(monkeypatch):
    def lacking(implementation, family):
        return family.architecture == "arm" and implementation.library.links

    monkeypatch.setattr(plan, "missing_library", lacking)
    study = parse_study("jung-choe", read_text(PAPERS["jung-choe"]))
    assert {s.variant.implementation for s in study.plan.runs["full"] if s.board == "pxa255"} == {"assembly"}
    assert "`gmp` is not installed for pxa255" in lay_out(study, []).notices[0]
