"""Each way of going wrong has its own outcome, and leaves the board fit for the next run."""

import pytest

from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from scripts.support.avr_probes import probe

FAULTS = {
    "hang": ("timed-out", "did not return within 100,000 cycles"),
    "halt": ("timed-out", "did not return"),
    "restart": ("crashed", "the board restarted"),
    "watchdog": ("crashed", "the board restarted"),
    "wild_write": ("crashed", "a write to 0xfff0, outside RAM"),
    "wild_jump": ("crashed", "the board restarted"),
    "invalid": ("crashed", "an invalid instruction"),
    "recurse": ("stack-overflow", "the stack ran through all of RAM"),
    "push": ("stack-overflow", "guard"),
    "push_and_hang": ("stack-overflow", "guard"),
}


def provoke(board, entry):
    built = probe(board.type.slug, *FAULTS, "wild_flash_read")
    # Into the guard, and no further.
    depth = board.type.ram_bytes - built.sizes.ram - 8
    fault = built.play(board, [built.call(entry, depth, 1, limit=100_000)]).fault
    outcome, words = FAULTS[entry]
    assert fault.outcome == outcome, fault.reason
    assert words in fault.reason


@pytest.mark.parametrize(
    ("slug", "entry"),
    # A hang keeps a core busy for its whole time limit, so the MicaZ hangs only through avrdude.
    [("uno", entry) for entry in FAULTS] + [("micaz", entry) for entry in FAULTS if "hang" not in entry],
)
def test_loaded_directly(slug, entry):
    with open_board(BoardConfig(type=slug, direct=True)) as board:
        provoke(board, entry)
        assert probe(slug).self_timed(board, [100_000]) == [100_000]


@pytest.mark.parametrize(
    ("slug", "programmer", "entries"),
    [
        ("uno", "optiboot", ["hang", "wild_jump", "recurse"]),
        ("uno", "optiboot", ["watchdog"]),
        # This bootloader clears the RAM where a small image has its guard.
        ("nano", "old-bootloader", ["hang"]),
        ("micaz", "mib510", ["wild_write", "recurse"]),
        ("micaz", "mib520", ["push_and_hang"]),
    ],
)
def test_through_avrdude(slug, programmer, entries):
    with open_board(BoardConfig(type=slug, programmer=programmer)) as board:
        for entry in entries:
            provoke(board, entry)
        assert probe(slug).self_timed(board, [100_000]) == [100_000]
        assert board.detail() is None


@pytest.mark.parametrize("slug", ["uno", "micaz"])
def test_a_read_far_outside_flash_does_not_harm_the_emulator(slug):
    built = probe(slug, *FAULTS, "wild_flash_read")
    with open_board(BoardConfig(type=slug, direct=True)) as board:
        observed = built.play(board, [built.call("wild_flash_read")])
    assert (observed.fault, observed.steps[0].status) == (None, 0)


def test_a_damaged_image_is_a_lab_fault_that_says_so():
    built = probe("uno")
    damaged = type(built)(built.image.model_copy(update={"data": built.image.data[:-40]}), built.sizes)
    with open_board(BoardConfig(type="uno", direct=True)) as board:
        fault = damaged.play(board, []).fault
    assert fault.outcome == "lab-fault"
    assert "not a valid Intel HEX file" in fault.reason
