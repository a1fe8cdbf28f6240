import csv
import io
import json
import re
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from cipherbed.bench.result import Measurement, Spread
from cipherbed.compare.cell import Provenance
from cipherbed.export.formats import FORMATS
from cipherbed.export.report import Report

HOSTILE = r"=1+2|<b>&amp;$x^2$ \input{a}%_*[c](d)`"
URL = "http://127.0.0.1/?kind=block"


@pytest.fixture
def export(cell, compare):
    cells = [
        cell("mine", name=HOSTILE, implementation="@a\x1b\nb", source="ab" * 32, check="round-trip"),
        cell("rc4", 3200),
        cell("rc4", 800, "pxa255"),
        cell("hight", None, outcome="does-not-fit", reason="-by 212 bytes"),
    ]
    run = Provenance(
        flags=["-Os"], source_digest="5" * 64, image_digest="1" * 64, seed=7, lab="attic", unit="a"
    )
    samples = Measurement.model_construct(values=[1, 3], spread=Spread.model_construct(unit="cycles"))

    def export(extension, **view):
        report = Report(
            comparison=compare(cells, {one.key: samples for one in cells}, **view),
            cells={one.key: one for one in cells},
            runs={one.run_id: run for one in cells},
            made_at=datetime(2020, 1, 2, tzinfo=UTC),
            version="1.0",
        )
        return FORMATS[extension].write(report, URL)

    return export


def test_csv_has_raw_figures_provenance_and_no_formula(export):
    rows = list(csv.DictReader(io.StringIO(export("csv").decode())))
    assert [row["Cycles per byte [cycles/byte]"] for row in rows] == ["100.0", "", "200.0", "50.0", "", ""]
    assert [rows[0][name] for name in ("name", "unverified", "compiler", "seed", "image_digest")] == [
        *(f"'{HOSTILE}", "true", "gcc 12", "7", "1" * 64)
    ]
    assert [row["reason"] for row in rows[4:]] == ["'-by 212 bytes", "not run"]
    assert not [field for row in rows for field in row.values() if field.startswith(tuple("=+-@\t\r"))]


def test_json_is_the_whole_report(export):
    document = json.loads(export("json"))
    assert (document["url"], document["runs"]["1"]["flags"]) == (URL, ["-Os"])
    assert Report.model_validate(document).cells["1"].name == HOSTILE


def test_markdown_renders_names_as_text(export):
    html = MarkdownIt("commonmark").enable("table").render(export("md").decode())
    page = ElementTree.fromstring(f"<p>{html}</p>")
    rows = [[field.text for field in row] for row in page.iter("tr")]
    assert rows[1][0] == f"{HOSTILE} (unstudied, no integrity, unverified)"
    assert rows[2] == ["RC4 (broken, no integrity)", "128-bit, portable, 16 B", "200", "50"]
    notes = " ".join(item.text for item in page.iter("li"))
    assert all(fact in notes for fact in ("gcc 12 -Os", "modelled", "Different bases", URL))


def test_latex_has_no_command_but_ours(export):
    text = export("tex", view="table").decode()
    # Long fields are wrapped, as small tables of their own.
    text = re.sub(r"\\begin\{tabular\}\[.\]\{@\{\}.@\{\}\}(.*?)\\end\{tabular\}", r"\1", text).replace(
        r" \\ ", ""
    )
    text = re.sub(r"\\multicolumn\{3\}\{r\}", "& &", text).replace("\\addlinespace[2pt]\n", "")
    assert (
        r"=1+2\textbar{}\textless{}b\textgreater{}\&amp;\$x\textasciicircum{}2\$"
        r"\textbackslash{}input\{a\}\%\_" in text.replace(" ", "")
    )
    assert r"\input" not in text
    body = text.partition("\\midrule\n")[2].partition("\\bottomrule")[0].splitlines()
    assert [len(re.findall(r"(?<!\\)&", line)) for line in body] == [7, 7, 7]


@pytest.mark.parametrize(
    "view", ["bars", "heat", "setup", "length", "sweep", "pareto", "slowdown", "histogram"]
)
def test_every_view_is_drawn_and_tabulated(export, view):
    picture = ElementTree.fromstring(export("svg", view=view))
    texts = " ".join(text.text or "" for text in picture.iter("{http://www.w3.org/2000/svg}text"))
    assert all(fact in texts for fact in ("RC4 (broken, no integrity)", "gcc 12 -Os", URL))
    assert HOSTILE in texts
    table = list(csv.reader(io.StringIO(export("csv", view=view).decode())))
    assert len({len(row) for row in table}) == 1
    lines = [line for line in export("md", view=view).decode().splitlines() if line.startswith("|")]
    assert len({len(re.findall(r"(?<!\\)\|", line)) for line in lines}) == 1


def test_a_png_carries_its_provenance(export):
    picture = export("png")
    assert picture.startswith(b"\x89PNG")
    assert URL.encode() in picture
