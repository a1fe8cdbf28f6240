"""judge(expected, observations) -> Result."""

import hashlib
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from cipherbed.bench.expected import Check, Expected, MeasurementPlan
from cipherbed.bench.findings import Failure
from cipherbed.bench.keys import flaw
from cipherbed.bench.places import line_at, place_text
from cipherbed.bench.result import NO_VERDICT, Measurement, Result, Spread, Timing
from cipherbed_agent.contract import CodePlace, Observation, Observations, Outcome


class _Malformed(Exception):
    """The observations are not those of the plan."""


def judge(expected: Expected, observations: Observations) -> Result:
    """No figure comes out of a run unless every check passes. Of several failures, the earliest counts."""
    findings = expected.findings
    try:
        complaint = next((words for _, words in failed_checks(expected, observations)), None)
        failure = Result(outcome=Outcome.WRONG_OUTPUT, reason=complaint) if complaint else None
        failure = failure or early_failure(expected, observations)
        if findings.failure and (failure is None or _says_more(findings.failure, failure)):
            return _failed(expected, findings.failure.outcome, findings.failure.reason)
        if failure:
            return failure
        measurements = [
            _measure(recipe, observations.steps, expected.clock_hz, depth)
            for recipe, depth in zip_longest(expected.recipes, findings.stack_bytes)
        ]
    except _Malformed as error:
        return _mismatch(str(error))
    peaks = [
        int.from_bytes(observations.steps[place].output or b"", "little") for place in expected.heap_peaks
    ]
    return Result(
        outcome=Outcome.PASSED,
        check=expected.check,
        measurements=measurements,
        heap_bytes=max(peaks, default=None),
        **dict(findings.assessment),
    )


def _says_more(found: Failure, on_board: Result) -> bool:
    """The inspector sees the cause, where a board often shows only what followed from it."""
    if on_board.outcome in NO_VERDICT:
        return False
    if on_board.outcome in (Outcome.STACK_OVERFLOW, Outcome.DOES_NOT_FIT):
        return found.outcome != Outcome.CRASHED
    return not found.general


def _failed(expected: Expected, outcome: Outcome, reason: str) -> Result:
    if outcome == Outcome.STACK_OVERFLOW and expected.stack_shortfall_reason:
        return Result(outcome=Outcome.DOES_NOT_FIT, reason=expected.stack_shortfall_reason)
    return Result(outcome=outcome, reason=reason)


def early_failure(expected: Expected, observations: Observations) -> Result | None:
    """Why the plan was not played to its end, if it wasn't."""
    if fault := observations.fault:
        known = fault.observation is not None and fault.observation < len(expected.activities)
        during = f"in {expected.activities[fault.observation or 0]}: " if known else ""
        return _failed(expected, fault.outcome, during + fault.reason + _where(expected, fault.place))
    if len(observations.steps) != len(expected.activities):
        return _mismatch(f"{len(observations.steps)} observations, not {len(expected.activities)}")
    return None


def _where(expected: Expected, place: CodePlace | None) -> str:
    if not place:
        return ""
    line = line_at(expected.lines, place.address)
    code = place_text(line) if line else f"the code at {place.address:#x}"
    return f", {'in' if place.exact else 'in or just after'} {code}"


def _mismatch(how: str) -> Result:
    return Result(outcome=Outcome.LAB_FAULT, reason=f"the lab's report does not match the plan: {how}")


def failed_checks(expected: Expected, observations: Observations) -> Iterator[tuple[Check, str]]:
    """Among those whose observations were made."""
    steps = observations.steps
    for check in expected.checks:
        if all(place < len(steps) for place in check.observations):
            complaint = _complaint(check, [steps[place] for place in check.observations])
            if complaint:
                yield check, f"{check.subject} {complaint}"


def _complaint(check: Check, observed: Sequence[Observation]) -> str | None:
    output = b"".join(observation.output or b"" for observation in observed)
    if check.output is not None and output != check.output:
        return difference(output, check.output)
    if output == check.other_than:
        return "is the one that the case marks as wrong"
    if check.sha256 is not None and (digest := hashlib.sha256(output).digest()) != check.sha256:
        return f"has the SHA-256 {digest.hex()}, not {check.sha256.hex()}"
    if check.checksum is not None and observed[0].checksum != check.checksum:
        return f"has the CRC-32 {observed[0].checksum or 0:08x}, not {check.checksum:08x}"
    if check.folded is not None and (folded := _folded(output, len(check.folded))) != check.folded:
        return f"has an XOR digest that {difference(folded, check.folded)}"
    if check.twice and (first := output[: len(output) // 2]) != (second := output[len(output) // 2 :]):
        return f"is different when the call is repeated: it {difference(second, first)}"
    if check.key and (found := flaw(*check.key, output)):
        return found
    if check.accepted is not None:
        if observed[0].status is None:
            raise _Malformed("a call has no status")
        if (observed[0].status == 0) != check.accepted:
            return "was rejected" if check.accepted else "was accepted"
    return None


def _folded(data: bytes, size: int) -> bytes:
    total = 0
    for start in range(0, len(data), size):
        total ^= int.from_bytes(data[start : start + size], "little")
    return total.to_bytes(size, "little")


def difference(got: bytes, wanted: bytes, position: int = 0) -> str:
    """`position` is that of their first byte, if they are parts of something longer."""
    if len(got) != len(wanted):
        return f"has {len(got)} bytes, not {len(wanted)}"
    first = next(place for place, pair in enumerate(zip(got, wanted, strict=True)) if pair[0] != pair[1])
    shown = slice(first, first + 16)
    return f"is wrong from byte {position + first}: {got[shown].hex()}, not {wanted[shown].hex()}"


def _measure(
    recipe: MeasurementPlan, steps: Sequence[Observation], clock_hz: int | None, deepest: int | None
) -> Measurement:
    """`deepest` is the depth of the stack pointer. Paint shows only the deepest write."""
    samples = [[steps[place] for place in places] for places in recipe.samples]
    calls = [call for sample in samples for call in sample]
    counters = {
        name: [round(recipe.scale * sum(call.counters.get(name, 0) for call in sample)) for sample in samples]
        for name in sorted({name for call in calls for name in call.counters})
    }
    depths = [depth for place in recipe.painted if (depth := steps[place].stack_bytes) is not None]
    if len(depths) != len(recipe.painted):
        raise _Malformed("a stack measurement has no figure")

    values: list[int] | list[float]
    timing: Timing = "not-assessed"
    cycles: int | None = None
    profile: dict[str, int] = {}
    if clock_hz and all(call.cycles is not None for call in calls):
        values = counts = [
            round(recipe.scale * sum(call.cycles or 0 for call in sample)) for sample in samples
        ]
        cycles = statistics.median_low(counts)
        seconds = cycles / clock_hz
        profile = _profile(samples[counts.index(cycles)], recipe.scale, cycles)
        if len(counts) > 1:
            varies = len(set(counts)) > 1 or len(set(counters.get("instructions", []))) > 1
            timing = "varies" if varies else "no-variation"
    elif all(call.seconds is not None for call in calls):
        values = [recipe.scale * sum(call.seconds or 0.0 for call in sample) for sample in samples]
        seconds = statistics.median_low(values)
    else:
        raise _Malformed("a timed call has neither cycles nor seconds")

    return Measurement(
        operation=recipe.task.operation,
        workload=recipe.task.workload,
        cycles=cycles,
        seconds=seconds,
        stack_bytes=max([*depths, deepest or 0]) if depths else None,
        samples=len(values),
        values=values,
        spread=_spread(values, in_cycles=cycles is not None),
        counters={name: statistics.median_low(counts) for name, counts in counters.items()},
        mean_counters={name: statistics.fmean(counts) for name, counts in counters.items()},
        scaled=recipe.task.scaled,
        timing=timing,
        chunk_bytes=recipe.chunk_bytes,
        note=recipe.note,
        retries=recipe.retries,
        profile=profile,
    )


def _profile(calls: Sequence[Observation], scale: float, cycles: int) -> dict[str, int]:
    """The dearest first. What no function took is the caller's: loading the arguments, and the call."""
    counted = sum((Counter(call.profile) for call in calls), Counter[str]())
    profile = {name: round(scale * count) for name, count in counted.most_common()}
    return profile | {"(the caller)": cycles - sum(profile.values())} if profile else {}


def _spread(values: Sequence[float], in_cycles: bool) -> Spread:
    commonest, times = Counter(sorted(values)).most_common(1)[0]
    return Spread(
        unit="cycles" if in_cycles else "seconds",
        minimum=min(values),
        maximum=max(values),
        mean=statistics.fmean(values),
        mode=commonest if times > 1 else None,
        standard_deviation=statistics.stdev(values) if len(values) > 1 else 0.0,
    )
