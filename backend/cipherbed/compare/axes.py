"""Scales and their ticks."""

import math
from collections.abc import Collection

from cipherbed.compare.comparison import Axis, Tick
from cipherbed.compare.metrics import Metric
from cipherbed.compare.view import Scale

_MAX_LINEAR_RATIO = 40
_MAX_LINEAR_RATIO_OF_POINTS = 5
_MAX_TICKS = 5


def scale_for(values: Collection[float], plot: bool) -> Scale:
    """Linear bars show ratios truly, so they are kept until the shortest would be too short to read."""
    positive = [value for value in values if value > 0]
    most = _MAX_LINEAR_RATIO_OF_POINTS if plot else _MAX_LINEAR_RATIO
    return "log" if positive and max(positive) > most * min(positive) else "linear"


def _round_numbers(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]


def axis_of(metric: Metric, values: Collection[float], scale: Scale, bars: bool) -> Axis:
    """A log axis for bars starts at a power of ten below the least figure, so that even that has a bar."""
    positive = [value for value in values if value > 0] or [1]
    least, high = min(positive), max(positive) * (1 if bars else 1.1)
    if scale == "linear":
        low = 0.0
        step = next(s for s in _round_numbers(high / _MAX_TICKS, high) if high / s < _MAX_TICKS)
        ticks = [step * n for n in range(int(high / step) + 1)]
    else:
        low = 10.0 ** math.floor(math.log10(least / 1.25)) if bars else least / 1.25
        ticks = [tick for tick in _round_numbers(low, high) if low <= tick <= high]
        if len(ticks) > (_MAX_TICKS if bars else 2 * _MAX_TICKS):
            ticks = [tick for tick in ticks if f"{tick:e}".startswith("1")]
        if bars:
            ticks = ticks[:: math.ceil(len(ticks) / _MAX_TICKS)]
    marks = [Tick(value=tick, text=metric.tick(tick)) for tick in ticks]
    return Axis(title=metric.title, scale=scale, low=low, high=high, ticks=marks)


def axis_through(title: str, ticks: Collection[Tick], scale: Scale) -> Axis:
    """For the few values that were measured."""
    ordered = sorted(ticks, key=lambda tick: tick.value)
    low, high = (ordered[0].value, ordered[-1].value) if ordered else (1, 1)
    low, high = (low / 1.15, high * 1.15) if scale == "log" else (low - 0.25, high + 0.25)
    return Axis(title=title, scale=scale, low=low, high=high, ticks=ordered)
