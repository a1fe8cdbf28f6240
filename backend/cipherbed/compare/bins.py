"""A measurement's samples as a histogram."""

import math
from collections import Counter

from cipherbed import units
from cipherbed.bench.result import Measurement
from cipherbed.compare.comparison import Bin

_MAX_BINS = 16


def bins_of(measurement: Measurement) -> list[Bin]:
    """Of equal width, which for cycles is a whole number."""
    values, cycles = measurement.values, measurement.spread.unit == "cycles"
    least, span = min(values), max(values) - min(values)
    width = math.ceil((span + 1) / _MAX_BINS) if cycles else (span / _MAX_BINS or 1)
    counts = Counter(min(int((value - least) / width), _MAX_BINS - 1) for value in values)

    def text(at: int) -> str:
        start = least + at * width
        if not cycles:
            return units.seconds(start + min(width, span) / 2)
        return units.count(start) + (f"\N{EN DASH}{units.count(start + width - 1)}" if width > 1 else "")

    return [Bin(text=text(at), count=counts[at]) for at in range(max(counts) + 1)]
