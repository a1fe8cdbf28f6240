"""Whether a paper's conclusions hold for our results."""

import math
from collections.abc import Sequence

from cipherbed import units
from cipherbed.bench.result import DOES_NOT_FIT
from cipherbed.studies import labels
from cipherbed.studies.format import Check
from cipherbed.studies.plan import MEMORY, unscaled
from cipherbed.studies.report import Standing, StudyCheck, StudyConclusion, StudyEvidence
from cipherbed.studies.results import Found, Results, why_missing
from cipherbed.studies.study import Spot, Study, Test


def conclude(study: Study, results: Results) -> list[StudyConclusion]:
    published: dict[object, float] = {}
    for _, entry in study.entries():
        published.setdefault(_identity(entry.spot), entry.figure.meant)
    conclusions = []
    for conclusion, tests in zip(study.file.conclusions, study.tests, strict=True):
        checks = [_checked(test, results, published) for test in tests]
        standings = {check.ours.standing for check in checks}
        # One counter-example refutes a claim, whatever else is missing.
        order: tuple[Standing, ...] = ("does-not-hold", "no-data", "holds")
        standing = next(standing for standing in order if standing in standings)
        waiting = [check.ours for check in checks if check.ours.standing == standing == "no-data"]
        missing = list(dict.fromkeys(name for evidence in waiting for name in evidence.missing))
        conclusions.append(
            StudyConclusion(
                claim=conclusion.claim,
                note=conclusion.note,
                standing=standing,
                missing=missing,
                checks=checks,
            )
        )
    return conclusions


def _identity(spot: Spot) -> object:
    """The same for a check's figure as for the published one that it speaks of."""
    if spot.target is None:
        return None
    like = spot.target.like
    work = None if spot.target.metric in MEMORY else unscaled(like[0].task)
    variants = frozenset((one.variant.label, one.variant.source) for one in like)
    return spot.platform, spot.target.metric, variants, work


def _checked(test: Test, results: Results, published: dict[object, float]) -> StudyCheck:
    spots = [spot for spot in (test.first, test.second) if spot]
    ours = [results.like(s.target) if s.target else Found(None, None, s.place.unmapped) for s in spots]
    if test.check.outcome:
        needs, evidence = units.words(test.check.outcome), _outcome(test.check, ours[0])
        return StudyCheck(label=test.check.label, needs=needs, ours=evidence, best=None, published=None)

    best = [results.best(spot.target) for spot in spots if spot.target and spot.target.others]
    theirs = [Found(published.get(_identity(spot)) if spot.target else None, None) for spot in spots]

    def if_whole(figures: Sequence[Found]) -> StudyEvidence | None:
        whole = len(figures) == len(spots) and all(figure.value is not None for figure in figures)
        return _weighed(test, figures) if whole else None

    return StudyCheck(
        label=test.check.label,
        needs=_needs(test),
        ours=_weighed(test, ours),
        best=if_whole(best),
        published=if_whole(theirs),
    )


def _suffix(test: Test) -> str:
    return "\N{MULTIPLICATION SIGN}" if test.check.over else f" {labels.unit(test.first.place.metric)}"


def _needs(test: Test) -> str:
    above, below = (
        None if bound is None else f"{bound:,f}{_suffix(test)}"
        for bound in (test.check.above, test.check.below)
    )
    if above and below:
        return f"between {above} and {below}"
    return f"above {above}" if above else f"below {below}"


def _run_ids(figures: Sequence[Found]) -> list[int]:
    return list(dict.fromkeys(f.reading.cell.run_id for f in figures if f.reading and f.reading.cell.run_id))


def _missing(figures: Sequence[Found]) -> list[str]:
    return labels.variants(candidate for figure in figures for candidate in figure.missing)


def _nothing(why: str | None, figures: Sequence[Found]) -> StudyEvidence:
    return StudyEvidence(
        standing="no-data",
        value=None,
        text=why or why_missing(candidate for figure in figures for candidate in figure.missing),
        working=None,
        missing=_missing(figures),
        run_ids=_run_ids(figures),
    )


def _outcome(check: Check, found: Found) -> StudyEvidence:
    if found.reading is None or found.missing:
        return _nothing(found.gap, [found])
    run = found.reading.cell
    return StudyEvidence(
        standing="holds" if run.outcome == check.outcome else "does-not-hold",
        value=None,
        text=units.words(run.outcome or ""),
        working=run.reason and run.reason.removeprefix(DOES_NOT_FIT),
        missing=[],
        run_ids=_run_ids([found]),
    )


def _standing(check: Check, low: float, high: float) -> Standing:
    """For a value that is known to lie from `low` to `high`."""
    if (check.above is None or low > check.above) and (check.below is None or high < check.below):
        return "holds"
    if (check.above is not None and high <= check.above) or (check.below is not None and low >= check.below):
        return "does-not-hold"
    return "no-data"


def _weighed(test: Test, figures: Sequence[Found]) -> StudyEvidence:
    check, metric = test.check, test.first.place.metric
    values = [figure.value for figure in figures if figure.value is not None]
    if len(values) < len(figures):
        return _nothing(next(figure.gap for figure in figures if figure.value is None), figures)
    if check.over and not values[1]:
        return _nothing("the second figure is zero", figures)
    assert metric
    value = values[0] / values[1] if check.over else values[0] - sum(values[1:])
    # A variant that has not run can only lower its side's least figure.
    low = -math.inf if figures[0].missing else value
    high = math.inf if any(figure.missing for figure in figures[1:]) else value
    standing = _standing(check, low, high)
    if standing == "no-data":
        return _nothing(None, figures)
    hedge = "at most " if low < value else "at least " if high > value else ""
    sign = " ÷ " if check.over else " \N{MINUS SIGN} "
    working = sign.join(labels.number(each, metric) for each in values) + f" {labels.unit(metric)}"
    scaled = any(figure.reading and figure.reading.task.scaled for figure in figures)
    if scaled:
        working += ", scaled"
    return StudyEvidence(
        standing=standing,
        value=value,
        text=hedge + ("\N{MINUS SIGN}" if value < 0 else "") + units.decimal(abs(value)) + _suffix(test),
        working=working if len(values) > 1 else None,
        missing=_missing(figures),
        run_ids=_run_ids(figures),
    )
