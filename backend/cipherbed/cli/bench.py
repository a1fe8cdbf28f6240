"""cipherbed bench"""

from typing import Annotated

import typer

from cipherbed.bench.local_boards import LocalBoards
from cipherbed.bench.matrix import expand
from cipherbed.cli.local import NoSandbox, WiringOptions, bench_all, running_here
from cipherbed.cli.matrix_options import Matrix
from cipherbed.cli.reporting import exit_status, print_runs
from cipherbed.cli.terminal import AsJson, print_json


def command(
    selected: Matrix,
    wiring: WiringOptions,
    profile: Annotated[
        bool, typer.Option("--profile", help="List cycles by function. Emulated boards.")
    ] = False,
    no_sandbox: NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Measure algorithms here, with no server: on emulated boards, or on a real one with --device."""
    with running_here(selected.source, no_sandbox):
        specs = expand(selected.selection)
        with LocalBoards([spec.board for spec in specs], wiring, profile) as local_boards:
            runs = bench_all(specs, lambda board: local_boards)
    if as_json:
        print_json({"runs": [run.model_dump(mode="json") for run in runs]})
    else:
        print_runs(runs)
    raise typer.Exit(exit_status(run.outcome for run in runs))
