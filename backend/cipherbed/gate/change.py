"""What became of a figure between two jobs, and why."""

from typing import Literal

from cipherbed.gate.figures import Benchmark, Figure
from cipherbed.gate.rules import margin
from cipherbed_agent.contract import Basis

DEFAULT_NOISE = "50%"
_NOISE_SECONDS = 10e-9
"""A time is the difference of two timings, so the shortest may come out as anything from zero to this."""

Change = Literal["ok", "improved", "regressed", "noise", "compiler-changed"]


def compare(
    old: Figure, new: Figure, allowed: float = 0, noise: int | str = DEFAULT_NOISE
) -> tuple[Change, str]:
    """With an explanation, where the numbers do not speak for themselves. Both are of one basis and CPU."""
    rise = new.value - old.value
    if 0 <= rise <= allowed:
        return "ok", ""
    before, now = old.run.build, new.run.build
    same_inputs = old.run.seed == new.run.seed
    same_image = before and now and before.image_digest and before.image_digest == now.image_digest
    if same_image and new.run.basis == Basis.MEASURED and (same_inputs or new.noisy):
        return "noise", "the board ran the same image"
    if new.noisy:
        # Interference only ever slows a sample down, so the slower side is judged by its fastest.
        slower, faster = (new, old) if rise > 0 else (old, new)
        room = margin(noise, faster.value) + _NOISE_SECONDS + (allowed if rise > 0 else 0)
        if slower.extremes.minimum - faster.value <= room:
            return "noise", f"a sample is within {noise} + {_NOISE_SECONDS * 1e9:.0f} ns"

    direction: Change = "regressed" if rise > 0 else "improved"
    if before and now and before.compiler != now.compiler:
        compilers = f"from {before.compiler} to {now.compiler}"
        if before.source_digest == now.source_digest:
            return "compiler-changed", f"the code is the same, but the compiler changed {compilers}"
        return direction, f"the code changed, and the compiler changed {compilers}"
    if new.timed and not same_inputs and new.extremes.minimum != new.extremes.maximum:
        return direction, "the seed changed, and the time varies with the inputs"
    return direction, ""


def other_processor(old: Benchmark, new: Benchmark) -> bool:
    """What a file leaves unsaid is taken to be the same."""
    return any(a and b and a != b for a, b in ((old.cpu, new.cpu), (old.clock_hz, new.clock_hz)))
