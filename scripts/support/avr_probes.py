"""Images of known cost for AVR boards, shared by avr_exactness.py and the tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from cipherbed.toolchain.elf import Sizes
from cipherbed.toolchain.selftest import BUFFER_BYTES, link_entries
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.boards.base import Board
from cipherbed_agent.contract import (
    Call,
    Checksum,
    Fill,
    Image,
    Observation,
    Observations,
    Plan,
    Read,
    Step,
    Write,
)
from cipherbed_agent.families.avr.boards import DirectBoard
from cipherbed_agent.play import play

_PROBES = Path(__file__).with_name("probes")
_HANDLER_CYCLES = 37  # In simavr; a real chip takes 4 more.
_TIMING = ("nothing", "nop", "delay")
DELAY_BASE = board_types()["uno"].family.self_test.delay_base_cycles or 0


@dataclass(frozen=True)
class HarnessCost:
    flash_bytes: int
    static_ram_bytes: int
    stack_bytes: int


@dataclass(frozen=True)
class Probe:
    image: Image
    sizes: Sizes

    def call(
        self,
        entry: str,
        *arguments: int,
        mode: Literal["plain", "timed", "painted"] = "timed",
        paint: int = 0,
        limit: int = 10**7,
    ) -> Call:
        place = self.image.entries.index(entry)
        return Call(entry=place, arguments=list(arguments), mode=mode, paint=paint, cycle_limit=limit)

    def lasting(self, cycles: int, mode: Literal["timed", "painted"] = "timed") -> Call:
        """A call of 0, 1, or at least `DELAY_BASE` cycles."""
        if cycles < 2:
            return self.call(_TIMING[cycles], mode=mode)
        high, low = divmod(cycles - DELAY_BASE, 2**32)
        # Generous, since counting calls makes the emulator go step by step.
        return self.call("delay", low, high, mode=mode, limit=2 * cycles + 10**7)

    def play(self, board: Board, steps: Sequence[Step]) -> Observations:
        return play(board, self.image, Plan(steps=list(steps)))

    def self_timed(self, board: Board, lengths: Sequence[int]) -> list[int | None]:
        """What the harness measures with Timer1."""
        observed = self.play(board, [self.lasting(cycles) for cycles in lengths])
        if observed.fault:
            raise RuntimeError(observed.fault.reason)
        return [step.cycles for step in observed.steps]

    def counted(self, board_type: BoardType, lengths: Sequence[int]) -> list[int]:
        """What simavr's own counter gives for the same calls with no timer running, less an empty call."""
        with _CountingBoard(board_type) as board:
            steps = [self.lasting(cycles, "painted") for cycles in (0, *lengths)]
            play(board, self.image, Plan(steps=list(steps)).with_profile([(0, "")]))
        empty, *calls = board.counts
        return [count - empty for count in calls]


class _CountingBoard(DirectBoard):
    def __init__(self, board_type: BoardType) -> None:
        super().__init__(board_type)
        self.counts: list[int] = []

    def take_profile(self) -> Observation:
        self.counts.append(self.channel.take_calls()[-1].cycles)
        return Observation()


def build_probe(board_type: BoardType, entries: Sequence[str] = _TIMING) -> Probe:
    """The harness and the platform as the builder makes them, around entries from probes/."""
    return Probe(*link_entries(board_type, entries, [_PROBES / "avr.c", _PROBES / "avr.S"]))


@cache
def probe(slug: str, *entries: str) -> Probe:
    """With the timing entries, and these."""
    return build_probe(board_types()[slug], [*_TIMING, *entries])


def around_overflows(overflows: Sequence[int], reach: int = 40) -> list[int]:
    """Every length near those at which Timer1 overflows so many times."""
    # Each pass of the handler brings the next overflow that much nearer.
    edges = [count * 65536 - (count - 1) * _HANDLER_CYCLES for count in overflows]
    return [cycles for edge in edges for cycles in range(edge - reach, edge + reach)]


def harness_cost(slug: str) -> HarnessCost:
    """Of a whole image with two small entries, less its buffer. The stack is the deepest of any command."""
    built = build_probe(board_types()[slug], ["delay", "depth"])
    depths = []
    for paint in (0x55, 0xAA):
        steps: list[Step] = [
            built.call("delay", mode="painted", paint=paint),
            Write(buffer=0, data=bytes(BUFFER_BYTES)),
            Fill(buffer=0, length=BUFFER_BYTES, seed=1),
            Checksum(buffer=0, length=BUFFER_BYTES),
            Read(buffer=0, length=BUFFER_BYTES),
            built.lasting(200_000),
            built.call("depth", paint, mode="plain"),
        ]
        with DirectBoard(board_types()[slug]) as board:
            depths.append(built.play(board, steps).steps[-1].status or 0)
    return HarnessCost(built.sizes.flash, built.sizes.ram - BUFFER_BYTES, max(depths))
