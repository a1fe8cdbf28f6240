"""Security belongs to a variant, and is shown wherever one is named."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.bench.result import Processor, RunRecord
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.listing import describe_catalog
from cipherbed.catalog.security import security_of
from cipherbed.cli.main import application
from cipherbed.cli.reporting import print_runs
from cipherbed.compare.cell import Cell
from cipherbed.export.formats import FORMATS
from cipherbed.export.reassess import reassessed
from cipherbed.export.report import Report


def security(slug, key_bits, **workload):
    return security_of(load_catalog().algorithms[slug], key_bits, workload)


@pytest.mark.parametrize("slug", ["rsa", "dh", "dsa", "kcdsa"])
def test_a_modulus_has_the_strength_that_nist_gives_it(slug):
    found = [security(slug, bits) for bits in (512, 768, 1024, 1536, 2048, 3072, 4096)]
    assert [one.bits for one in found] == [57, 69, 80, 80, 112, 128, 128]
    best = "legacy" if slug == "dsa" else "sound"
    assert [one.status for one in found] == ["broken"] * 2 + ["legacy"] * 2 + [best] * 3


@pytest.mark.parametrize(
    ("slug", "key_bits", "workload", "expected"),
    [
        ("trivium", 80, {}, (80, "legacy", False)),
        ("pomaranch", 128, {}, (None, "broken", False)),
        ("present-cbc", 80, {}, (80, "legacy", False)),
        ("aes-ctr", 256, {}, (256, "sound", False)),
        ("sosemanuk", 256, {}, (128, "sound", False)),
        ("ascon-aead128", 128, {}, (128, "sound", True)),
        ("phelix", 128, {}, (None, "broken", True)),
        ("sha-1", None, {}, (63, "broken", None)),
        ("sha-256", None, {}, (128, "sound", None)),
        ("hmac-sha-1", 256, {}, (128, "legacy", True)),
        ("hmac-sha-256", 512, {}, (256, "sound", True)),
        ("hmac-sha-256", 32, {}, (32, "broken", True)),
        ("kcdsa", 2048, {"q": 160}, (80, "legacy", None)),
        ("kcdsa", 2048, {"q": 128}, (64, "broken", None)),
        ("dh", 3072, {"exponent": 160}, (80, "legacy", None)),
        ("dh", 3072, {"exponent": "full"}, (128, "sound", None)),
    ],
)
def test_strength_status_and_integrity(slug, key_bits, workload, expected):
    found = security(slug, key_bits, **workload)
    assert (found.bits, found.status, found.authenticated) == expected


def test_nothing_under_112_bits_is_sound_and_every_algorithm_has_advice():
    for algorithm in describe_catalog(everything=True).algorithms:
        advice = " ".join(algorithm.usage)
        assert advice, algorithm.slug
        assert "IV" in advice or not algorithm.iv_bits, algorithm.slug
        for size in algorithm.key_sizes:
            if size.security.status == "sound" and algorithm.kind != "bignum":
                assert size.security.bits >= 112, algorithm.slug
            if algorithm.kind != "transfer":
                assert ("no integrity" in advice) == (size.security.authenticated is False), algorithm.slug


def test_an_uploaded_algorithm_is_unstudied_at_best(cell):
    found = [cell("mine", key_bits=bits, kind="aead").security for bits in (64, 128)]
    assert [(one.bits, one.status, one.authenticated) for one in found] == [
        (None, "broken", True),
        (None, "unstudied", True),
    ]


def test_a_stored_cell_has_the_status_of_today(cell):
    stored = cell("rsa", key_bits=512).model_dump(mode="json")
    stored["security"]["status"] = "sound"
    assert Cell.model_validate(stored).model_dump()["security"]["status"] == "broken"


def test_the_commands_give_the_status_of_each_size(capsys):
    text = CliRunner().invoke(application("list"), ["list", "rsa"]).stdout
    assert all(fact in text for fact in ("512-bit: broken", "2048-bit: sound, 112 bits", "OAEP"))
    (spec,) = expand(Selection(algorithms=["kcdsa-2048"], boards=["uno"], implementations=["portable"]))
    print_runs([RunRecord.of(spec, Processor(basis=None), None, None)])
    assert "security: legacy. Its 160-bit subgroup" in capsys.readouterr().out


@pytest.fixture
def report(cell, compare):
    cells = [
        cell("rsa", bits * cost, length=None, key_bits=bits, operation="sign", implementation=name)
        for bits in (512, 1024, 2048)
        for name, cost in (("portable", 2), ("assembly", 1))
    ]
    view = {"algorithm": ["rsa"], "implementation": ["portable", "assembly"], "operation": "sign"}
    return Report(
        comparison=compare(cells, view="sweep", x="key_bits", **view),
        cells={one.key: one for one in cells},
        runs={},
        made_at=datetime(2020, 1, 2, tzinfo=UTC),
        version="1.0",
    )


def test_headlines_and_exports_follow_the_status_along_the_key_size(report):
    assert report.comparison.findings[0].endswith(
        ": RSA (assembly; broken) at 512; RSA (assembly; legacy) at 1024; RSA (assembly) at 2048."
    )
    texts = {name: FORMATS[name].write(report, "").decode() for name in ("svg", "csv", "json", "md", "tex")}
    assert texts["svg"].count("broken at 512; legacy at 1024") == 2
    assert "| RSA (broken) | assembly | 512 |" in texts["md"]
    assert "RSA (legacy) & assembly & 1024" in texts["tex"]
    expected = [("broken", 57), ("legacy", 80), ("sound", 112)] * 2
    assert [
        (r["status"], int(r["security_bits"])) for r in csv.DictReader(io.StringIO(texts["csv"]))
    ] == expected
    assert [
        (r["status"], r["security_bits"]) for r in json.loads(texts["json"])["comparison"]["rows"]
    ] == expected


def test_a_frozen_report_keeps_its_figures_and_gets_the_status_of_today(report):
    assert reassessed(report) == report
    stored = report.model_dump(mode="json")
    for row in stored["comparison"]["rows"]:
        row["status"] = "sound"
        del row["security_bits"], row["authenticated"], row["status_reason"]
    today = reassessed(Report.model_validate(stored)).comparison
    assert today.rows == report.comparison.rows
    assert "RSA (assembly, 512) is broken" in today.findings[-1]
