"""How long a run will take, guessed without building it. Expect a factor of two; of ten for a cipher."""

from pydantic import Field

from cipherbed.bench.planner import planner_for
from cipherbed.bench.request import RunSpec
from cipherbed.sources.implementation import resolve
from cipherbed.sources.source import Source
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.contract import Model

# Building and loading an image, and the frames on the link around one sample of one task.
_EMULATED_SECONDS = (1.0, 0.003)


class Estimate(Model):
    cycles: int = Field(description="Of all the run's calls")
    seconds: float = Field(description="Of wall time, from the start of its build; waiting is left out")


def estimate(spec: RunSpec, real: bool, source: Source | None = None) -> Estimate:
    """On real hardware, or on an emulated board with a core to itself."""
    board = board_types()[spec.board]
    cycles = planner_for(resolve(spec.variant, source), spec.variant).run_cycles(spec, board)
    costs = board.family.costs
    start, per_sample = (costs.real_start_seconds, costs.real_sample_seconds) if real else _EMULATED_SECONDS
    overhead = start + per_sample * spec.samples * len(spec.tasks)
    return Estimate(cycles=round(cycles), seconds=overhead + cycles / cycles_per_second(board, real))


def cycles_per_second(board: BoardType, real: bool) -> float:
    return board.clock_hz if real and board.clock_hz else board.family.costs.emulated_hz
