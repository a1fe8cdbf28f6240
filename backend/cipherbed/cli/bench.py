"""cipherbed bench"""

from collections.abc import Sequence
from functools import partial

import typer

from cipherbed.bench.local_boards import LocalBoards
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import RunRecord
from cipherbed.cli.local_options import NoSandbox, WiringOptions, with_trust
from cipherbed.cli.matrix_options import Matrix
from cipherbed.cli.reporting import exit_status, print_runs
from cipherbed.cli.terminal import AsJson, print_json, run_with_progress


def bench_all(specs: Sequence[RunSpec], boards: LocalBoards) -> list[RunRecord]:
    return run_with_progress([(f"{s.label} on {s.board}", partial(boards.bench, s)) for s in specs])


def command(
    selected: Matrix, wiring: WiringOptions, no_sandbox: NoSandbox = False, as_json: AsJson = False
) -> None:
    """Measure algorithms here, with no server: on emulated boards, or on a real one with --device."""
    source = with_trust(selected.source, no_sandbox)
    specs = expand(selected.selection, source)
    with LocalBoards([spec.board for spec in specs], wiring, source) as boards:
        runs = bench_all(specs, boards)
    if as_json:
        print_json({"runs": [run.model_dump(mode="json") for run in runs]})
    else:
        print_runs(runs)
    raise typer.Exit(exit_status(run.outcome for run in runs))
