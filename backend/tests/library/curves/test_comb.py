"""In the comb of curves/fast/p256_group.c, only the last addition can meet two points with one x."""

import re

from cipherbed.catalog.library import LIBRARY

ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
DIGITS = (LIBRARY / "curves/fast/digits.h").read_text()
BLOCKS, TEETH, SPACING = (
    int(re.search(rf"CB_COMB_{name} = (\d+)", DIGITS)[1]) for name in ("BLOCKS", "TEETH", "SPACING")
)


def can_be_a_multiple_of_the_order(places):
    """The sum of +-2^i is twice that of the terms with +, less that of all."""
    limit = places // ORDER
    doubled = (multiple * ORDER + places for multiple in range(-limit, limit + 1))
    return any(one % 2 == 0 and one // 2 & ~places == 0 for one in doubled)


def test_no_earlier_step_can_add_equal_or_opposite_points():
    places, exceptions = 0, []
    for column in reversed(range(SPACING)):
        places *= 2
        for block in range(BLOCKS):
            places += sum(1 << (block * TEETH + tooth) * SPACING for tooth in range(TEETH))
            if can_be_a_multiple_of_the_order(places):
                exceptions.append((column, block))
    assert exceptions == [(0, BLOCKS - 1)]
