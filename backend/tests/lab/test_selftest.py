import pytest

from cipherbed.bench.selftest import assess, self_test
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Fault, Observation, Observations
from cipherbed_agent.play import play

UNO = board_types()["uno"]


def played(slug):
    with open_board(BoardConfig(type=slug, direct=True)) as board:
        return play(board, *self_test(board.type)).steps


@pytest.mark.parametrize("slug", board_types())
def test_a_sound_board_passes_and_no_answer_may_be_missing(slug):
    steps, board = played(slug), board_types()[slug]
    assert assess(board, Observations(steps=steps), False).problem is None
    for place in range(1, len(steps)):
        changed = [*steps[:place], Observation(), *steps[place + 1 :]]
        assert assess(board, Observations(steps=changed), False).problem
        assert assess(board, Observations(steps=steps[:place]), False).problem


@pytest.mark.parametrize(
    ("place", "change", "words"),
    [
        (1, {"output": bytes(128)}, "gave a wrong result"),
        (3, {"cycles": 201_035}, "a call of 201,031 cycles was timed at 201,035"),
        (5, {"stack_bytes": 641}, "a call that uses 642 bytes of stack was measured at 641"),
    ],
)
def test_a_wrong_answer_is_named(place, change, words):
    steps = played("uno")
    steps[place] = steps[place].model_copy(update=change)
    assert words in assess(UNO, Observations(steps=steps), False).problem


@pytest.mark.parametrize(
    ("times", "error", "passes"),
    [
        ([0.02, 1.52, 0.3, 1.9], 0, True),
        ([0, 1.5 / 1.015, 0, 2], 0.015, True),
        ([0, 1.5 / 1.085, 0, 2], 0.085, False),
        ([0, 0, 0, 0], None, False),
        ([0, None, 0, 1.5], None, False),
    ],
)
def test_clocks_are_compared_by_the_least_delayed_calls(times, error, passes):
    steps = [*played("uno"), *(Observation(elapsed=time) for time in times)]
    assessment = assess(UNO, Observations(steps=steps), True)
    assert (assessment.clock_error, assessment.problem is None) == (pytest.approx(error), passes)


def test_a_fault_is_the_problem():
    fault = Fault(outcome="lab-fault", reason="the cable fell out")
    assert assess(UNO, Observations(fault=fault), True).problem == "the cable fell out"
