"""`cipherbed bench`, for the scripts whose tables mean nothing if a run fails."""

from cipherbed.bench.local_boards import LocalBoards
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.bench.result import RunRecord
from cipherbed_agent.contract import Outcome


def checked_runs(
    selection: Selection, local_boards: LocalBoards, all_must_fit: bool = False
) -> list[RunRecord]:
    """The runs that fit their board. Any other failure is an error."""
    passed = []
    for spec in expand(selection):
        run = local_boards.bench(spec)
        if run.outcome == Outcome.PASSED:
            passed.append(run)
        elif all_must_fit or run.outcome != Outcome.DOES_NOT_FIT:
            raise RuntimeError(f"{spec.variant.label} on {spec.board}: {run.outcome}: {run.reason}")
    return passed
