"""A verdict for other tools. Names and reasons come from users' code, and stay text in each format."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree import ElementTree

from cipherbed import units
from cipherbed.gate.verdict import Check, Verdict

FormatName = Literal["markdown", "junit", "bencher", "bencher-v1", "github-action-benchmark"]

MAX_COMMENT_BYTES = 60_000
"""GitHub takes 65,536 characters in a comment."""

_MAX_CELL = 500
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_HEADINGS = (
    "| Benchmark | Figure | Now | Baseline | Change | Budget | Result |\n|---|---|--:|--:|--:|--:|---|"
)


def printable(text: str) -> str:
    """XML 1.0 cannot hold most control characters, and a terminal obeys them."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _code(text: str) -> str:
    """Only in a code span is an @name, a #12 or an address left alone."""
    text = one_line(text)
    text = text if len(text) <= _MAX_CELL else text[:_MAX_CELL] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else text and f"`{text}`"


def _cell(text: str) -> str:
    # Parsers disagree on a pipe after a backslash, so those two are kept apart.
    return _code(text.replace("\\|", "\\ |")).replace("|", "\\|")


def _row(check: Check) -> str:
    finding = units.words(check.finding)
    result = {"passed": finding, "accepted": f"{finding}, accepted"}.get(check.effect, f"**{finding}**")
    cells = [
        f"{_cell(check.benchmark)} {check.standing}",
        _cell(check.figure),
        check.shown(check.value),
        check.shown(check.baseline),
        check.change,
        check.shown(check.budget),
        f"{result}: {_cell(check.detail)}" if check.detail else result,
    ]
    return f"| {' | '.join(cells)} |"


def _table(checks: Sequence[Check], room: int) -> str:
    rows = [_HEADINGS]
    for check in checks:
        row = _row(check)
        room -= len(row.encode()) + 1
        if room < 0:
            return "\n".join(rows) + f"\n\nAnd {len(checks) - len(rows) + 1:,} more."
        rows.append(row)
    return "\n".join(rows)


def markdown(verdict: Verdict) -> str:
    """What needs a look comes first, and the rest is folded away."""
    name = "" if verdict.gate == "default" else f" {_code(verdict.gate)}"
    facts = [f"{verdict.summary}."]
    facts += [f"Job {verdict.job}."] if verdict.job else []
    facts += [f"Baseline: {_code(verdict.baseline)}."] if verdict.baseline else []
    parts = [f"### Cipherbed gate{name}: {verdict.status}", " ".join(facts)]
    parts += [f"**Warning:** {_code(warning)}" for warning in verdict.warnings[:10]]

    def room() -> int:
        return MAX_COMMENT_BYTES - len("".join(parts).encode())

    if notable := [check for check in verdict.checks if check.remarkable]:
        parts.append(_table(sorted(notable, key=lambda check: check.effect != "failed"), room()))
    if rest := [check for check in verdict.checks if not check.remarkable]:
        title = units.counted(len(rest), "other figure" if notable else "figure")
        parts += [f"<details><summary>{title}</summary>", _table(rest, room()), "</details>"]
    return "\n\n".join(parts) + "\n"


def _account(check: Check) -> str:
    numbers = {"now": check.value, "baseline": check.baseline, "budget": check.budget}
    facts = [f"{name} {check.shown(value)}" for name, value in numbers.items() if value is not None]
    said = ", ".join(filter(None, [*facts, check.change, check.standing]))
    return printable(f"{check.result} [{said}]" if said else check.result)


def junit(verdict: Verdict) -> str:
    """A case for each check. GitLab shows an element's text and Jenkins its message, so both are set."""
    effects = [check.effect for check in verdict.checks]
    counts = {
        "name": printable(f"cipherbed gate {verdict.gate}"),
        "tests": str(len(effects)),
        "failures": str(effects.count("failed")),
        "errors": str(effects.count("undecided")),
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts)
    skipped = 0
    for check in verdict.checks:
        case = ElementTree.SubElement(
            suite, "testcase", classname=printable(check.benchmark), name=printable(_case_name(check))
        )
        tag = {"failed": "failure", "undecided": "error"}.get(check.effect)
        if tag is None and check.finding == "does-not-fit":
            tag, skipped = "skipped", skipped + 1
        account = _account(check)
        attributes = {"type": check.finding, "message": account} if tag else {}
        ElementTree.SubElement(case, tag or "system-out", attributes).text = account
    suite.set("skipped", str(skipped))
    if verdict.warnings:
        ElementTree.SubElement(suite, "system-err").text = printable("\n".join(verdict.warnings))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _case_name(check: Check) -> str:
    """GitLab drops a case whose name it has seen."""
    return " ".join(filter(None, [check.task, check.metric])) or "run"


def _tracked(verdict: Verdict) -> Iterable[tuple[str, Check]]:
    """The basis is in the name, so that a tracker never draws one line through two."""
    for check in verdict.checks:
        if check.value is not None:
            yield "/".join(filter(None, [check.benchmark, check.basis, check.task])), check


def _reading(check: Check, value: float | None) -> float | None:
    """Both trackers show few decimals, so times are in nanoseconds."""
    if value is None:
        return None
    return round(value * 1e9, 3) if check.metric == "seconds" else round(value)


def _bencher_measure(check: Check) -> dict[str, object]:
    """`latency` is Bencher's own measure, in nanoseconds."""
    values = {"value": check.value, "lower_value": check.minimum, "upper_value": check.maximum}
    metrics = {key: _reading(check, value) for key, value in values.items() if value is not None}
    return {"latency" if check.metric == "seconds" else str(check.metric): metrics}


def _bencher_measures(verdict: Verdict) -> dict[str, dict[str, object]]:
    benchmarks: dict[str, dict[str, object]] = {}
    for name, check in _tracked(verdict):
        benchmarks.setdefault(name, {}).update(_bencher_measure(check))
    return benchmarks


def bencher(verdict: Verdict) -> str:
    """Bencher Metric Format, version 0. A Bencher project takes one version, and refuses the other."""
    return json.dumps(_bencher_measures(verdict), indent=2) + "\n"


def bencher_v1(verdict: Verdict) -> str:
    """Version 1, in which a benchmark has a list of entries."""
    benchmarks = {name: [{"measures": measures}] for name, measures in _bencher_measures(verdict).items()}
    return json.dumps(benchmarks, indent=2) + "\n"


def github_action_benchmark(verdict: Verdict) -> str:
    """For its tool `customSmallerIsBetter`, which matches figures by name alone."""
    entries = []
    for name, check in _tracked(verdict):
        entry = {
            "name": f"{name}/{check.metric}" if check.metric in ("ram", "flash") else name,
            "unit": {"cycles": "cycles", "seconds": "ns"}.get(str(check.metric), "bytes"),
            "value": _reading(check, check.value),
        }
        if check.minimum != check.maximum:
            entry["range"] = f"{_reading(check, check.minimum)} to {_reading(check, check.maximum)}"
        if extra := ", ".join(filter(None, [check.compiler, "unverified" if check.unverified else None])):
            entry["extra"] = extra
        entries.append(entry)
    return json.dumps(entries, indent=2) + "\n"


@dataclass(frozen=True)
class Format:
    write: Callable[[Verdict], str]
    media_type: str


FORMATS: dict[FormatName, Format] = {
    "markdown": Format(markdown, "text/markdown"),
    "junit": Format(junit, "application/xml"),
    "bencher": Format(bencher, "application/json"),
    "bencher-v1": Format(bencher_v1, "application/json"),
    "github-action-benchmark": Format(github_action_benchmark, "application/json"),
}
