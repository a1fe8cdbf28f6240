"""decide(rules, runs, baseline) -> Verdict."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from cipherbed import units
from cipherbed.bench.result import DOES_NOT_FIT, NO_VERDICT, NON_FAILURES
from cipherbed.errors import InputError
from cipherbed.gate.change import DEFAULT_NOISE, compare, other_processor
from cipherbed.gate.figures import Benchmark, Figure, amount
from cipherbed.gate.leaks import leaks_text, new_leaks
from cipherbed.gate.matching import by_name, new_algorithm_names, overlap, pair_runs, renamed
from cipherbed.gate.rules import Rules, RunRules, margin
from cipherbed.gate.verdict import Check, Effect, Finding, Status, Verdict
from cipherbed_agent.contract import Outcome

_EXIT_STATUS: dict[Status, Literal[0, 1, 3]] = {"passed": 0, "failed": 1, "undecided": 3}
_NO_ANSWER = (None, *NO_VERDICT)
_NOT_ASSESSED = "no run was assessed for leaks. The host cannot be: add another board"


@dataclass(frozen=True)
class Baseline:
    title: str | None = None
    """None if there is nothing to compare with."""
    runs: Sequence[Benchmark] = ()
    job: int | None = None
    warnings: list[str] = field(default_factory=list)


def decide(
    rules: Rules, runs: Sequence[Benchmark], baseline: Baseline, accept: bool = False, job: int | None = None
) -> Verdict:
    """`accept` forgives what differs from the baseline, but never a broken budget or a failed run."""
    worse: Effect = "accepted" if accept else "failed"
    if baseline.title and all(run.outcome not in NON_FAILURES for run in baseline.runs):
        raise InputError(f"The baseline, {baseline.title}, has no run that passed.")
    earlier, current = by_name(renamed(baseline.runs, new_algorithm_names(runs))), by_name(runs)
    checks: list[Check] = []
    for name in current | earlier:
        old, new = earlier.get(name, []), current.get(name, [])
        # A job's runs are what they are, but a file may have been put together from two.
        if baseline.job is None and len(old) > len(new) and overlap(old):
            raise InputError(f"The baseline, {baseline.title}, has two different runs of {name}.")
        checks += _check_benchmark(rules, old, new, baseline.title is not None, worse)
    checks += _idle_budgets(rules, runs)

    effects = {check.effect for check in checks}
    # A failure of the code outranks one of the lab: it stands whatever a second try would bring.
    status: Status = "failed" if "failed" in effects else "undecided" if "undecided" in effects else "passed"
    warnings = baseline.warnings + [
        f"The allowance for {rule.words} matches no benchmark."
        for rule in rules.allow
        if not any(map(rule.covers_run, runs))
    ]
    if any(run.unverified for run in runs):
        warnings.append(
            "The code is unverified: it has no test vectors, so it was only checked against itself."
        )
    unassessed = sorted({run.name for run in runs if run.passed and run.leaks is None})
    if rules.constant_time and unassessed and not _none_assessed(runs):
        warnings.append(f"Not assessed for leaks: {units.some(unassessed)}.")
    if rules.baseline is None and baseline.title is None and not (rules.budget or rules.constant_time):
        warnings.append("The gate has no baseline and no budget, so it only checks the outputs.")
    return Verdict(
        status=status,
        exit_status=_EXIT_STATUS[status],
        summary=_summary(checks),
        gate=rules.name,
        job=job,
        baseline=baseline.title,
        baseline_job=baseline.job,
        warnings=warnings,
        checks=checks,
    )


def _check_benchmark(
    rules: Rules, earlier: list[Benchmark], runs: list[Benchmark], has_baseline: bool, worse: Effect
) -> Iterator[Check]:
    pairs = pair_runs(earlier, runs)
    several = len(runs) > 1
    for number, (old, run) in enumerate(pairs, 1):
        if run:
            label = (run.lengths or f"run {number} of {len(runs)}") if several else ""
            for check in _check_run(rules.for_run(run, runs), run, old, has_baseline, worse):
                yield check if check.task else check.model_copy(update={"task": label})
        elif old and old.passed:
            yield Check(
                benchmark=old.name,
                task=old.lengths if len(pairs) > 1 else "",
                basis=old.basis,
                finding="vanished",
                effect=worse,
                detail="only the baseline has it",
            )


def _check_run(
    rules: RunRules, run: Benchmark, old: Benchmark | None, has_baseline: bool, worse: Effect
) -> Iterator[Check]:
    def whole(finding: Finding, effect: Effect, detail: str) -> Check:
        return Check(
            benchmark=run.name,
            basis=run.basis,
            unverified=run.unverified,
            finding=finding,
            effect=effect,
            detail=detail,
        )

    if run.outcome in _NO_ANSWER:
        yield whole("lab-fault", "undecided", run.reason or "the run has not ended")
    elif run.outcome == Outcome.DOES_NOT_FIT:
        lack = (run.reason or "").removeprefix(DOES_NOT_FIT)
        if old and old.passed:
            yield whole("no-longer-fits", "failed" if rules.budget else worse, lack)
        else:
            yield whole("does-not-fit", "failed" if rules.budget else "passed", lack)
    elif not run.passed:
        yield whole("run-failed", "failed", f"{run.outcome}: {run.reason}")
    else:
        unmatched: Finding = "new" if has_baseline else "ok"
        before, now = old.figures() if old else {}, run.figures()
        if old and old.passed and run.unverified and not old.unverified:
            yield whole("no-longer-verified", worse, "the baseline was checked against known answers")
        if forbidden := list(filter(rules.forbids, run.leaks or [])):
            yield whole("not-constant-time", "failed", leaks_text(forbidden))
        added = new_leaks(old.leaks, run.leaks or []) if old and old.leaks is not None else []
        if added := [leak for leak in added if leak not in forbidden]:
            yield whole("new-leak", worse, leaks_text(added))
        if (
            old
            and old.limits is not None
            and (limits := [x for x in run.limits or [] if x not in old.limits])
        ):
            yield whole("new-limit", worse, "; ".join(limits))
        if old and old.passed and old.basis != run.basis:
            yield whole("other-basis", worse, f"the baseline is {old.basis} and this run {run.basis}")
            unmatched, before = "not-compared", {}
        elif old and old.outcome in _NO_ANSWER:
            unmatched = "not-compared"
        for key, figure in now.items():
            yield _check_figure(rules, figure, before.get(key), unmatched, worse)
        for figure in (before[key] for key in before if key not in now):
            gone = {"task": figure.task, "metric": figure.metric, "baseline": figure.value}
            yield whole("vanished", worse, "only the baseline has it").model_copy(update=gone)


def _check_figure(
    rules: RunRules, new: Figure, old: Figure | None, unmatched: Finding, worse: Effect
) -> Check:
    finding, detail, allowed = unmatched, "", None
    if old and new.timed and other_processor(old.run, new.run):
        finding = "not-compared"
        detail = f"the baseline ran on {_processor(old.run)}, and this on {_processor(new.run)}"
        old = None
    elif old:
        allowed = margin(rules.allowance(new, new.metric) or 0, old.value)
        allowed = allowed if new.metric == "seconds" else int(allowed)
        finding, detail = compare(old, new, allowed, rules.allowance(new, "noise") or DEFAULT_NOISE)
    effect: Effect = "passed"
    if finding == "regressed":
        effect = worse
        room = f"{amount(new.metric, allowed, '+')} allowed" if allowed else "no rise is allowed"
        detail = "; ".join(filter(None, [room, detail]))

    budget = rules.limit(new)
    if budget is not None and new.value > budget:
        cause = detail if finding in ("compiler-changed", "noise") else ""
        detail = "; ".join(filter(None, [f"by {amount(new.metric, new.value - budget)}", cause]))
        finding, effect = "over-budget", "failed"
    return Check(
        benchmark=new.run.name,
        task=new.task,
        metric=new.metric,
        basis=new.run.basis,
        unverified=new.run.unverified,
        finding=finding,
        effect=effect,
        detail=detail,
        value=new.value,
        minimum=new.extremes.minimum if new.timed else None,
        maximum=new.extremes.maximum if new.timed else None,
        baseline=old.value if old else None,
        allowed=allowed,
        budget=budget,
        compiler=new.run.build.compiler if new.run.build else None,
    )


def _processor(run: Benchmark) -> str:
    return f"{run.cpu} at {units.hertz(run.clock_hz)}" if run.clock_hz else str(run.cpu)


def _idle_budgets(rules: Rules, runs: Sequence[Benchmark]) -> Iterator[Check]:
    """A budget that checks nothing fails: its benchmark has vanished, or its name is misspelt."""
    for number, budget in enumerate(rules.budget, 1):
        covered = [run for run in runs if budget.covers_run(run)]
        cycles = [timed.cycles for run in covered for timed in run.measurements]
        if not covered:
            detail = f"no benchmark has {budget.words}"
        elif budget.cycles is not None and set(cycles) == {None}:
            detail = f"{covered[0].board} counts no cycles; give it a budget in seconds"
        elif budget.constant_time and _none_assessed(covered):
            detail = _NOT_ASSESSED
        else:
            continue
        yield Check(benchmark=f"budget #{number}", finding="vanished", effect="failed", detail=detail)
    if rules.constant_time and _none_assessed(runs):
        yield Check(benchmark="constant_time", finding="vanished", effect="failed", detail=_NOT_ASSESSED)


def _none_assessed(runs: Sequence[Benchmark]) -> bool:
    return {run.leaks is None for run in runs if run.passed} == {True}


def _summary(checks: Sequence[Check]) -> str:
    first = sorted(checks, key=lambda check: (check.effect == "passed", check.finding == "ok"))
    counts = Counter(
        units.words(check.finding) + (" (accepted)" if check.effect == "accepted" else "") for check in first
    )
    return ", ".join(f"{count:,} {finding}" for finding, count in counts.items())
