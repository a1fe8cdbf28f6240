"""Tables with settings as columns, and exports that can go into a paper."""

import itertools
import math
import re
import subprocess
from datetime import UTC, datetime

import pytest

from cipherbed.compare.arrange import arrange
from cipherbed.compare.missing import missing_runs
from cipherbed.compare.view import View
from cipherbed.export.formats import FORMATS
from cipherbed.export.plots import curve_style, number_offsets
from cipherbed.export.report import Report

BOARDS = ("uno", "micaz", "zero", "nucleo-l4r5", "pxa255")
AEADS = {"aes-gcm": 300, "ascon-aead128": 150, "chacha20-poly1305": 200}


@pytest.fixture
def aead(cell):
    def make(slug, length, aad=0, **own):
        workload = {"bytes": length, "iv_bits": 128 if slug == "ascon-aead128" else 96} | (
            {"aad_bytes": aad} if aad else {}
        )
        cycles = own.pop("cycles", AEADS.get(slug, 900) * (length + aad))
        return cell(
            slug,
            cycles,
            workload=workload,
            wire_bytes={"tag": 16},
            variant={"operations": ["encrypt"]},
            **own,
        )

    return make


def texts(row):
    return [[figure and figure.text for figure in entry.figures] or entry.gap for entry in row.entries]


def test_lengths_as_columns_relative_to_one_row(aead, compare):
    cells = [
        aead(slug, *sizes) for slug in ("aes-gcm", "ascon-aead128") for sizes in [(8, 0), (8, 16), (64, 0)]
    ]
    cells += [aead("aes-gcm", 8, implementation="avr-fast", cycles=600, ram_bytes=400)]
    table = compare(cells, view="table", columns=["bytes", "aad_bytes"], relative_to="aes-gcm/128/portable")
    assert [one.setting for one in table.columns] == [
        "8 B, 0 B AAD",
        "8 B, 16 B AAD",
        "64 B, 0 B AAD",
        "RAM",
        "Flash",
    ]
    # AES-GCM's rows stay together, though Ascon ranks between them.
    assert [row.id for row in table.rows] == [
        "aes-gcm/128/avr-fast",
        "aes-gcm/128/portable",
        "ascon-aead128/128/portable",
    ]
    assert [entry.figures[0].value for entry in table.rows[2].entries] == [1200, 3600, 9600, 200, 1000]
    assert [[entry.figures[1].value for entry in row.entries if entry.figures] for row in table.rows] == [
        [0.25, 2, 1],
        [1] * 5,
        [0.5, 0.5, 0.5, 1, 1],
    ]
    assert "lengths" not in [warning.code for warning in table.warnings]
    assert any("has no results" in note for note in compare(cells, view="table", relative_to="aes").notes)


def test_a_setup_stands_in_the_row_of_its_messages(cell, compare):
    cells = [cell("rabbit", cycles, length=length) for cycles, length in [(100, 16), (400, 64)]]
    cells += [cell("rabbit", 7, length=None, operation="key-setup"), cell("rabbit", 90, operation="decrypt")]
    table = compare(cells, view="table", columns=["operation"])
    assert [column.setting for column in table.columns][:3] == ["key setup", "encrypt", "decrypt"]
    assert [texts(row)[:3] for row in table.rows] == [[["7"], ["100"], ["90"]], [["7"], ["400"], "no result"]]


def test_a_tables_gaps_and_a_slow_downs_second_board_are_missing_runs(aead):
    cells = [aead("ascon-aead128", 8), aead("ascon-aead128", 64), aead("chacha20-poly1305", 8, key_bits=256)]
    (gap,) = missing_runs(arrange(View(view="table", operation="encrypt", columns=["bytes"]), cells))
    assert (gap.spec.variant.algorithm, [task.length for task in gap.tasks]) == ("chacha20-poly1305", [64])
    (second,) = missing_runs(arrange(View(view="slowdown", operation="encrypt"), cells[:1]))
    assert (second.spec.variant.algorithm, second.spec.board) == ("ascon-aead128", "pxa255")


def test_every_latex_table_compiles_and_fits_the_page(aead, compare, tmp_path):
    hostile = "W" * 90 + r" 50%_#\{} 密码"
    names = [*AEADS, "a" * 60]
    cells = [
        aead(
            slug,
            length,
            aad,
            board=board,
            implementation=way,
            **({"name": hostile} if slug not in AEADS else {}),
        )
        for slug, board, length, aad in itertools.product(names, BOARDS, (8, 1536), (0, 16))
        for way in ("portable", "cortex-m-fast")
    ]
    cells += [aead("aes-ccm", 8, board=board, outcome="does-not-fit") for board in BOARDS]
    views = [
        *({"view": name} for name in ("bars", "heat", "table", "length", "pareto", "slowdown")),
        {"view": "table", "best": True, "relative_to": "aes-gcm"},
        {"view": "table", "columns": ["bytes", "aad_bytes"]},
        {"view": "table", "columns": ["bytes"], "relative_to": "aes-gcm", "best": True, "metric": "time"},
    ]
    tables = []
    for view, count in itertools.product(views, (1, 2, 5)):
        own = [one for one in cells if one.board in BOARDS[-count:]]
        comparison = compare(own, **view)
        report = Report(
            comparison=comparison,
            cells={c.key: c for c in own},
            runs={},
            made_at=datetime.now(UTC),
            version="1",
        )
        tables.append(FORMATS["tex"].write(report, "http://localhost/").decode())
        rows = len(comparison.rows)
        assert len(re.findall(r"\\multicolumn\{\d+\}\{c\}", tables[-1])) >= count * bool(rows) - (
            view["view"] == "slowdown"
        )
    start = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (tmp_path / "paper.tex").write_text(start + "\n\\clearpage\n".join(["", *tables, r"\end{document}"]))
    for _ in range(2):  # longtable settles its widths in the second pass.
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", "paper"],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert re.findall(r"Overfull .*|Float too large.*", log) == []


def test_curves_differ_without_colour():
    styles = [curve_style(number, False) for number in range(200)]
    assert len({(one["marker"], str(one["linestyle"]), one["markersize"]) for one in styles}) == 200
    assert len({one["marker"] for one in styles[:10]}) == 10


def test_the_numbers_of_a_crowded_front_cover_nothing():
    front = [(100 + 3 * at, 100 - 2 * at) for at in range(12)]
    places = [
        (x + dx, y + dy) for (x, y), (dx, dy) in zip(front, number_offsets(front, front, False), strict=True)
    ]
    assert (
        min(
            itertools.starmap(
                math.dist, [*itertools.combinations(places, 2), *itertools.product(places, front)]
            )
        )
        >= 10
    )


def test_a_pdf_has_its_text_in_fonts_that_publishers_take(aead, compare):
    cells = [aead(slug, length) for slug in AEADS for length in (8, 64)]
    report = Report(
        comparison=compare(cells, view="length"), cells={}, runs={}, made_at=datetime.now(UTC), version="1"
    )
    data = FORMATS["pdf"].write(report, "http://localhost/")
    assert (data[:5], b"/FontFile2" in data, b"/Type3" in data) == (b"%PDF-", True, False)
