"""Cycles and stack on AVR, against figures known beforehand and against the emulator's own counter."""

import pytest

from cipherbed.bench.prepare import timed_without_interrupts
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Plan
from cipherbed_agent.families.avr.boards import DirectBoard
from scripts.support.avr_probes import around_overflows, harness_cost, probe

CHIPS = ["uno", "micaz"]


def direct(slug):
    return DirectBoard(board_types()[slug])


def stack_of(built, board, count, value):
    calls = [built.call("push", count, value, mode="painted", paint=paint) for paint in (0x55, 0xAA)]
    return max(step.stack_bytes for step in built.play(board, calls).steps)


@pytest.mark.parametrize("slug", CHIPS)
@pytest.mark.parametrize(
    "lengths",
    [[0, 1, 31, 100, 65_535, 65_536, 65_537, 10**6, 10**8], around_overflows([1, 2, 3])],
    ids=["0 to 10^8", "across overflows"],
)
def test_cycles_equal_the_emulators_own_counter(slug, lengths):
    built = probe(slug)
    assert built.self_timed(direct(slug), lengths) == built.counted(board_types()[slug], lengths) == lengths


@pytest.mark.parametrize("slug", CHIPS)
def test_cycles_are_as_exact_with_no_interrupt_up_to_a_limit(slug):
    built, limit = probe(slug), board_types()[slug].family.inspector.masked_call_cycles
    lengths = [0, 1, *range(31, 1100), *range(16_300, 16_450), 65_536, 262_144, limit]
    plan = timed_without_interrupts(Plan(steps=[built.lasting(n) for n in (*lengths, 2**26 + 100)]), limit)
    observed = built.play(direct(slug), plan.steps)
    assert [step.cycles for step in observed.steps] == lengths
    assert observed.fault.outcome == "timed-out"


@pytest.mark.parametrize("slug", CHIPS)
@pytest.mark.parametrize("value", [0, 0x55, 0xAA])
def test_stack_is_exact_even_where_it_holds_the_paint(slug, value):
    built = probe(slug, "push")
    depths = [0, 1, 2, 100, 255, 256, 1500]
    return_address = 2
    assert [stack_of(built, direct(slug), n, value) for n in depths] == [n + return_address for n in depths]


@pytest.mark.parametrize("slug", CHIPS)
def test_an_empty_entry_takes_no_stack_whatever_the_paint(slug):
    built = probe(slug)
    calls = [built.call("nothing", mode="painted", paint=paint) for paint in range(256)]
    assert [step.stack_bytes for step in built.play(direct(slug), calls).steps] == [0] * 256


def test_a_growing_stack_is_measured_until_it_is_called_an_overflow():
    built = probe("uno", "push")
    free = 2048 - built.sizes.ram
    depths = range(free - 64, free)
    calls = [built.call("push", depth, 1, mode="painted", paint=0x55) for depth in depths]
    observed = built.play(direct("uno"), calls)
    measured = [step.stack_bytes for step in observed.steps]
    assert observed.fault.outcome == "stack-overflow"
    assert len(measured) > 16
    assert measured == [depth + 2 for depth in depths[: len(measured)]]


@pytest.mark.parametrize("slug", CHIPS)
def test_a_skip_over_adiw_skips_one_instruction(slug):
    built = probe(slug, "skips", "table")
    calls = [built.call("skips", 0), built.call("skips", 1), built.call("table")]
    skipped, executed, table = built.play(direct(slug), calls).steps
    assert (skipped.status, executed.status) == (105, 119)
    assert (skipped.cycles, executed.cycles) == (32, 37)
    assert table.status & 0xFFFF == 0x960F


@pytest.mark.parametrize("slug", CHIPS)
def test_the_harness_keeps_to_its_budget(slug):
    cost = harness_cost(slug)
    assert 1000 < cost.flash_bytes <= 3072
    assert cost.stack_bytes > 0
    assert cost.static_ram_bytes + cost.stack_bytes <= 128


def test_a_chip_with_three_byte_addresses_is_measured_as_exactly():
    built = probe("mega", "push")
    lengths = [0, 1, 10**6, *around_overflows([1, 2])]
    assert built.self_timed(direct("mega"), lengths) == lengths
    assert stack_of(built, direct("mega"), 100, 0) == 103


@pytest.mark.parametrize("slug", [*CHIPS, "mega"])
def test_no_register_is_left_holding_the_paint(slug):
    built = probe(slug, "push_register", "port_b")
    calls = [built.call("push_register", r, mode="painted", paint=p) for r in range(30) for p in (0x55, 0xAA)]
    depths = [step.stack_bytes for step in built.play(direct(slug), calls).steps]
    assert list(map(max, depths[::2], depths[1::2])) == [1] * 30


@pytest.mark.parametrize("slug", [*CHIPS, "mega"])
def test_the_trigger_pin_is_high_during_a_timed_call_alone_and_costs_it_nothing(slug):
    built = probe(slug, "push_register", "port_b")
    calls = [built.call("port_b", mode=mode) for mode in ("plain", "timed", "plain")]
    with open_board(BoardConfig(type=slug, direct=True, trigger_pin="pb5")) as board:
        steps = built.play(board, calls).steps
    without = built.play(direct(slug), calls).steps
    assert [step.status for step in steps] == [0, 0x2020, 0x2000]
    assert [step.status for step in without] == [0, 0, 0]
    assert steps[1].cycles == without[1].cycles == 6
