"""Which of a run's leaks its baseline lacks."""

from collections.abc import Hashable, Sequence

from cipherbed import units
from cipherbed.bench.findings import LeakSite
from cipherbed.compare.grid import grouped

_MAX_NAMED = 3


def new_leaks(before: Sequence[LeakSite], now: Sequence[LeakSite]) -> list[LeakSite]:
    """Lines move with every edit, so a leak is new if its function has more such lines than it had."""

    def sort_of(leak: LeakSite) -> Hashable:
        return leak.kind, leak.function, leak.secret

    known, found = grouped(before, sort_of), []
    for sort, leaks in grouped(now, sort_of).items():
        old_lines, lines = ({leak.line for leak in each} for each in (known.get(sort, []), leaks))
        if len(lines) > len(old_lines):
            found += [leak for leak in leaks if leak.line not in old_lines]
    return found


def leaks_text(leaks: Sequence[LeakSite]) -> str:
    texts = list(dict.fromkeys(leak.text for leak in leaks))
    rest = texts[_MAX_NAMED:]
    return "; ".join(texts[:_MAX_NAMED]) + (f"; and {units.count(len(rest))} more" if rest else "")
