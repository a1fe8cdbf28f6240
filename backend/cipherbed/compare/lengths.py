"""The message lengths that a comparison shows when none is chosen."""

from collections.abc import Collection, Iterable

from cipherbed.compare.view import usual_length


def lengths_to_show(measured: Iterable[Collection[int]], published: Collection[int] = ()) -> set[int]:
    """For one algorithm, from the lengths at which each variant has results on each board.

    It is the usual one, a paper's if there is one, and more until no variant and no board is left out.
    """
    pending = list(measured)
    shown = {usual_length(published)} if published else set()
    while pending := [lengths for lengths in pending if shown.isdisjoint(lengths)]:
        shown.add(usual_length(length for lengths in pending for length in lengths))
    return shown
