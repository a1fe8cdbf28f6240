import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from cipherbed.gate.formats import bencher, bencher_v1, github_action_benchmark, junit, markdown

HOSTILE = "a|b \\| `` <img src=x> </details> [x](y) @team #1 **z** ]]> &amp; \x1b[2J \x00 \ufffe\n# end`"


@pytest.fixture
def verdict(run, judge):
    new = [
        run(1001),
        run(seconds=[1e-6, 2e-6, 4e-6]),
        run(key_bits=192, outcome="lab-fault", reason="the cable fell out"),
        run(key_bits=256, outcome="does-not-fit"),
        run(implementation=HOSTILE, outcome="build-failed", reason=HOSTILE),
    ]
    return judge(run(), new, name="<b>`x` @all")


def test_markdown_keeps_users_text_in_code_spans(verdict):
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown(verdict))
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert not any(mark in child.content for child in inline if child.type == "text" for mark in "@#<[|")
    assert [token.content.strip() for token in tokens if token.type == "html_block"] == [
        "<details><summary>2 other figures</summary>",
        "</details>",
    ]
    assert sum(token.type == "tr_open" for token in tokens) == len(verdict.checks) + 2
    assert sum("<img src=x> </details> [x](y) @team" in child.content for child in inline) == 2


def test_a_comment_stays_within_github_s_limit_and_keeps_the_failures(run, judge):
    old = [run(implementation=f"i{number}") for number in range(400)]
    text = markdown(judge(old, [*old[:-1], run(1001, implementation="i399")]))
    assert len(text) < 65_536
    assert "**regressed**" in text
    assert " more.\n\n</details>" in text


def test_junit_tells_failures_from_faults(verdict):
    (suite,) = ElementTree.fromstring(junit(verdict).encode())
    cases = suite.findall("testcase")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["9", "2", "1", "1"]
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == 9
    assert [case[0].tag for case in cases if case[0].tag != "system-out"] == [
        "failure",
        "error",
        "skipped",
        "failure",
    ]
    assert "now 1,001 cycles, baseline 1,000 cycles, +1 cycle" in cases[0][0].text
    assert "<img src=x> </details> [x](y) @team #1 **z** ]]> &amp;" in cases[-1][0].text


def test_trackers_get_each_figure_once_under_its_basis(verdict):
    assert json.loads(bencher(verdict)) == {
        "aes-128/portable/uno/simulated/encrypt/bytes=16": {
            "cycles": {"value": 1001, "lower_value": 1001, "upper_value": 1001}
        },
        "aes-128/portable/uno/simulated": {"ram": {"value": 200}, "flash": {"value": 2000}},
        "aes-128/portable/host/measured/encrypt/bytes=16": {
            "latency": {"value": 2000, "lower_value": 1000, "upper_value": 4000}
        },
        "aes-128/portable/host/measured": {"ram": {"value": 200}, "flash": {"value": 2000}},
    }
    as_lists = {name: [{"measures": measures}] for name, measures in json.loads(bencher(verdict)).items()}
    assert json.loads(bencher_v1(verdict)) == as_lists
    entries = json.loads(github_action_benchmark(verdict))
    assert len({entry["name"] for entry in entries}) == 6
    assert [(entry["value"], entry["unit"]) for entry in entries[:4]] == [
        (1001, "cycles"),
        (200, "bytes"),
        (2000, "bytes"),
        (2000, "ns"),
    ]
