"""A board's self-test: an image of known cycles, stack and output, and what to make of the answers."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from cipherbed.errors import SetupError
from cipherbed.toolchain.compiler_driver import BuildFailed
from cipherbed.toolchain.selftest import BUFFER_BYTES, link_entries
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.contract import Call, Image, Observation, Observations, Plan, Read, Step, Write

CLOCK_TOLERANCE = 0.02
"""A ceramic resonator may be 0.5% out, and a USB serial adapter may hold an answer for 1% of the call."""

_ENTRIES = ("mix", "delay", "push", "wait")
_MIX, _DELAY, _PUSH, _WAIT = range(4)

_INPUT = random.Random(0).randbytes(BUFFER_BYTES)
_DELAYS = (1_000, 201_000)  # The second overflows an AVR's timer three times.
_DEPTHS = (128, 640)
_CLOCK_SECONDS = (0.0, 1.5, 0.0, 1.5)
_CYCLE_LIMIT = 10**7
_OBSERVATIONS = 2 + len(_DELAYS) + len(_DEPTHS)


@dataclass(frozen=True)
class Assessment:
    problem: str | None
    clock_error: float | None = None
    """The board's clock against the agent's: 0.01 is 1% fast."""


def self_test(board: BoardType, real_time: bool = False) -> tuple[Image, Plan]:
    """With `real_time`, the plan ends in calls long enough to compare clocks by. Raises `SetupError`."""
    steps: list[Step] = [
        Write(buffer=0, data=_INPUT),
        Call(entry=_MIX, cycle_limit=_CYCLE_LIMIT),
        Read(buffer=0, length=BUFFER_BYTES),
        *(Call(entry=_DELAY, arguments=[n], mode="timed", cycle_limit=_CYCLE_LIMIT) for n in _DELAYS),
        *(
            Call(entry=_PUSH, arguments=[n, 0x0F], mode="painted", paint=0x55, cycle_limit=_CYCLE_LIMIT)
            for n in _DEPTHS
        ),
    ]
    if real_time:
        steps += [_lasting(board, seconds) for seconds in _CLOCK_SECONDS]
    return _image(board.slug), Plan(steps=steps)


def assess(board: BoardType, observations: Observations, real_time: bool) -> Assessment:
    if observations.fault:
        return Assessment(observations.fault.reason)
    seen = observations.steps
    expected = _OBSERVATIONS + (len(_CLOCK_SECONDS) if real_time else 0)
    if len(seen) != expected:
        return Assessment(f"the agent reported {len(seen)} observations, not {expected}")
    problem = _check_output(seen[1]) or _check_time(board, *seen[2:4]) or _check_stack(board, *seen[4:6])
    if problem or not real_time:
        return Assessment(problem)
    return _compare_clocks(seen[_OBSERVATIONS:])


@cache
def _image(slug: str) -> Image:
    board = board_types()[slug]
    try:
        return link_entries(board, _ENTRIES[:_WAIT] if board.family.bare_metal else _ENTRIES)[0]
    except (BuildFailed, OSError) as error:
        raise SetupError(f"The self-test for {slug} did not build: {error}") from error


def _lasting(board: BoardType, seconds: float) -> Call:
    """A board with no operating system has no clock but its cycles."""
    cycles = round(seconds * (board.clock_hz or 10**9))
    entry, argument = (_DELAY, cycles) if board.family.bare_metal else (_WAIT, round(seconds * 1e6))
    return Call(entry=entry, arguments=[argument], cycle_limit=3 * cycles + _CYCLE_LIMIT)


def _check_output(read: Observation) -> str | None:
    state, expected = 0x811C9DC5, bytearray()
    for byte in _INPUT:
        state = (state ^ byte) * 0x01000193 % 2**32
        expected.append(state >> 24)
    return None if read.output == bytes(expected) else "a calculation with a known answer gave a wrong result"


def _check_time(board: BoardType, short: Observation, long: Observation) -> str | None:
    family = board.family
    if not family.exact_cycles and short.cycles is None and long.cycles is None:
        if short.seconds is None or long.seconds is None or long.seconds <= short.seconds:
            return "by the board's clock, a long loop took no longer than a short one"
        return None
    if short.cycles is None or long.cycles is None:
        return "a timed call returned no cycle count"
    # What a model charges for entering and leaving the loop is not checked.
    known = family.self_test.delay_base_cycles
    base = short.cycles - _DELAYS[0] if known is None else known
    for delay, cycles in zip(_DELAYS, (short.cycles, long.cycles), strict=True):
        if cycles != base + delay:
            return f"a call of {base + delay:,} cycles was timed at {cycles:,}"
    return None


def _check_stack(board: BoardType, shallow: Observation, deep: Observation) -> str | None:
    if shallow.stack_bytes is None or deep.stack_bytes is None:
        return "a stack measurement returned no depth"
    frame = min(max(shallow.stack_bytes - _DEPTHS[0], 0), board.family.self_test.frame_bytes)
    for depth, used in zip(_DEPTHS, (shallow.stack_bytes, deep.stack_bytes), strict=True):
        if used != depth + frame:
            return f"a call that uses {depth + frame:,} bytes of stack was measured at {used:,}"
    return None


def _compare_clocks(calls: Sequence[Observation]) -> Assessment:
    """The line and a busy agent only ever add time, so the quickest of each kind of call is the truest."""
    times = [call.elapsed for call in calls if call.elapsed is not None]
    if len(times) < len(calls):
        return Assessment("the agent did not time the calls by its own clock")
    meant, taken = max(_CLOCK_SECONDS), min(times[1::2]) - min(times[::2])
    if taken < meant / 1000:
        return Assessment(f"a call of {meant} s by the board's clock took no time by the agent's")
    error = meant / taken - 1
    if abs(error) <= CLOCK_TOLERANCE:
        return Assessment(None, error)
    direction = "fast" if error > 0 else "slow"
    return Assessment(f"the board's clock is {abs(error):.1%} {direction} against the agent's", error)
