"""When a board tests itself, and what follows. The caller holds the board's lock."""

import logging
import platform

from cipherbed.bench.selftest import Assessment
from cipherbed.server.kit.database import after
from cipherbed.server.kit.text import brief, log_tail
from cipherbed.server.labs.tables import Board
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Observations

FAILURES_TO_QUARANTINE = 2

_log = logging.getLogger(__name__)
_FIRST_RETEST_SECONDS = 60


def can_test(board: Board) -> bool:
    """A host of another architecture could not run what is built here."""
    known = board_types().get(board.type)
    foreign = known is None or (known.family.native and board.machine != platform.machine())
    return board.self_test_seconds is not None and not foreign


def request_test(board: Board) -> None:
    board.test_due_at = after(0) if can_test(board) else None


def on_joining(board: Board) -> None:
    request_test(board)
    if not can_test(board):  # Nothing could ever release it.
        board.quarantined, board.failures, board.problem = False, 0, None


def wants_power_cycle(board: Board) -> bool:
    return board.power_cycle and board.failures > 0


def record_test(board: Board, assessment: Assessment, observations: Observations) -> None:
    board.tests += 1
    board.flashes += observations.flashes
    board.tested_at, board.test_log = after(0), log_tail(observations.log)
    board.problem = assessment.problem and brief(assessment.problem)
    board.clock_error = assessment.clock_error
    board.failures = board.failures + 1 if assessment.problem else 0
    board.quarantined = board.failures >= FAILURES_TO_QUARANTINE
    board.test_due_at = after(_seconds_to_next_test(board))
    if board.problem:
        facts = {"lab": board.lab.name, "unit": board.name, "quarantined": board.quarantined}
        _log.warning("%s/%s failed its self-test: %r", board.lab.name, board.name, board.problem, extra=facts)


def _seconds_to_next_test(board: Board) -> float:
    """In quarantine the pause doubles up to the usual one, for each test wears the flash."""
    usual = board.self_test_seconds or _FIRST_RETEST_SECONDS
    if board.quarantined:
        return min(usual, _FIRST_RETEST_SECONDS << min(board.failures - FAILURES_TO_QUARANTINE, 24))
    return 0 if board.failures else usual
