"""Runs on a terminal, and the exit status that they come to."""

from collections.abc import Iterable, Sequence

from rich.console import Console

from cipherbed import units
from cipherbed.bench.request import SCALED
from cipherbed.bench.result import NON_FAILURES, SELF_CHECKS, Measurement, RunRecord
from cipherbed.catalog.basis import basis_meaning, basis_text
from cipherbed.catalog.variant import variant_label
from cipherbed.cli.terminal import console, table
from cipherbed.sources.manifest import credited
from cipherbed.toolchain.compilers import built_with
from cipherbed_agent.contract import Outcome

_LONG_SECONDS = 1e-4
"""From here on, the mean and the standard deviation are shown beside the median."""
_MAX_LEAKS = 5
_STATUS_STYLES = {"sound": "dim", "broken": "red"}


def exit_status(outcomes: Iterable[Outcome | None]) -> int:
    """A failure of the code outranks one of the lab: it stands whatever a second try would bring."""
    failures = set(outcomes).difference(NON_FAILURES)
    if not failures:
        return 0
    return 3 if failures <= {Outcome.LAB_FAULT, None} else 1


def print_runs(runs: Sequence[RunRecord]) -> None:
    output = console()
    for run in runs:
        _print_run(output, run)
        output.print()
    counts = [f"{n} {outcome}" for outcome in Outcome if (n := sum(run.outcome == outcome for run in runs))]
    output.print(f"{units.counted(len(runs), 'run')}: {', '.join(counts) or 'none has ended'}.")
    places = [(run.basis, run.board) for run in runs if run.basis and run.measurements]
    for line in dict.fromkeys(f"{basis_text(*place)}: {basis_meaning(*place)}." for place in places):
        output.print(line, style="dim")


def outcome_style(outcome: Outcome | None) -> str:
    if outcome == Outcome.PASSED:
        return "green"
    return "yellow" if outcome in (None, Outcome.DOES_NOT_FIT) else "red"


def _print_run(output: Console, run: RunRecord) -> None:
    label = variant_label(run.algorithm, run.key_bits, credited(run.implementation, run.credit), run.options)
    label += built_with(run.compiler, run.optimisation, run.board)
    basis = f" ({basis_text(run.basis, run.board)})" if run.basis else ""
    output.print(f"{label} on {run.board}{basis}: ", style="bold", end="")
    output.print(run.outcome or "not ended", style=outcome_style(run.outcome))
    if tags := run.security.tags:
        why = "" if run.security.status == "sound" else f". {run.security.reason}"
        output.print(
            f"security: {', '.join(tags)}{why}", style=_STATUS_STYLES.get(run.security.status, "yellow")
        )
    if run.unverified:
        output.print(f"unverified: {SELF_CHECKS[run.check or '']}", style="yellow")
    if run.reason:
        output.print(run.reason)
    if not run.measurements:
        return
    heap = "" if run.heap_bytes is None else f" + heap {run.heap_bytes:,}"
    output.print(
        f"flash {run.flash_bytes:,} B, RAM {run.ram_bytes:,} B "
        f"(static {run.static_ram_bytes:,} + context {run.context_bytes:,} "
        f"+ stack {run.stack_bytes or 0:,}{heap})"
    )
    if run.wire_bytes:
        output.print(f"sends: {units.sizes(run.wire_bytes)}")
    figures = table("operation", right=("bytes", "cycles", "cycles/B", "time", "stack"), last=("remarks",))
    for measurement in run.measurements:
        length, cycles = measurement.workload.get("bytes"), measurement.cycles
        figures.add_row(
            _operation(measurement, run.measurements),
            _number(length),
            _number(cycles),
            f"{cycles / int(length):,.1f}" if cycles and length else "",
            units.seconds(measurement.seconds),
            _number(measurement.stack_bytes),
            _remarks(measurement, assessed=run.leaks is not None),
        )
    output.print(figures)
    _print_findings(output, run)
    for measurement in run.measurements:
        if measurement.profile:
            _print_profile(output, measurement, _operation(measurement, run.measurements))


def _print_findings(output: Console, run: RunRecord) -> None:
    if run.limits:
        output.print(f"limits: {'; '.join(run.limits)}", style="yellow")
    if run.checked:
        output.print(f"checked: {', '.join(run.checked)}", style="dim")
    if not run.leaks:
        output.print(f"leaks: {'not assessed' if run.leaks is None else 'none found'}", style="dim")
        return
    lines = list(dict.fromkeys(leak.text for leak in run.leaks))
    for text in lines[:_MAX_LEAKS]:
        output.print(f"leak: {text}", style="yellow")
    if rest := lines[_MAX_LEAKS:]:
        output.print(f"and {units.counted(len(rest), 'more leak')}: --json lists them", style="yellow")


def _print_profile(output: Console, measurement: Measurement, operation: str) -> None:
    length = measurement.workload.get("bytes")
    rows = table(operation if length is None else f"{operation}, {length} bytes", right=("cycles", "share"))
    for function, cycles in measurement.profile.items():
        rows.add_row(function, _number(cycles), f"{cycles / (measurement.cycles or 1):.1%}")
    output.print()
    output.print(rows)


def _operation(measurement: Measurement, beside: Sequence[Measurement]) -> str:
    """With the parts of its workload that tell it from the run's others."""
    telling = [
        f"{name}={value}"
        for name, value in measurement.workload.items()
        if name not in ("bytes", SCALED)
        and (name != "iv_bits" or any(m.workload.get(name, value) != value for m in beside))
    ]
    if measurement.scaled:
        telling.append("(scaled)")
    return " ".join([measurement.operation, *telling])


def _remarks(measurement: Measurement, assessed: bool) -> str:
    """Equal counts for some inputs say nothing once the code has been assessed for leaks."""
    is_news = measurement.timing == "varies" or (measurement.timing == "no-variation" and not assessed)
    remarks = [measurement.timing_text] if is_news else []
    spread = measurement.spread
    mean, deviation, worst = (
        units.seconds(measurement.in_seconds(n))
        for n in (spread.mean, spread.standard_deviation, spread.maximum)
    )
    if measurement.retries:
        remarks = [f"it tries until it succeeds: mean {mean}, worst of {measurement.samples} samples {worst}"]
    elif spread.standard_deviation and measurement.seconds >= _LONG_SECONDS:
        remarks.append(f"mean {mean} ± {deviation}")
    remarks += [
        f"{mean:,.1f} {name}"
        for name, mean in measurement.mean_counters.items()
        if mean and name != "instructions"
    ]
    if measurement.chunk_bytes:
        remarks.append(f"in chunks of {measurement.chunk_bytes} bytes")
    return "; ".join([*remarks, *filter(None, [measurement.note])])


def _number(value: int | str | None) -> str:
    return f"{value:,}" if isinstance(value, int) else value or ""
