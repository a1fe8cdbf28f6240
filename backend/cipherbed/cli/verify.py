"""cipherbed verify"""

from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from cipherbed.bench.local_boards import LocalBoards
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import Verdict, sort_cases, verify
from cipherbed.cli import matrix_options
from cipherbed.cli.local_options import NoSandbox, WiringOptions, with_trust
from cipherbed.cli.reporting import exit_status, outcome_style
from cipherbed.cli.terminal import AsJson, console, print_json, run_with_progress, table
from cipherbed.toolchain.compilers import label_on

_MAX_SHOWN = 10


def command(
    vector_file: Annotated[
        str,
        typer.Argument(metavar="VECTOR_FILE", help="Test vectors, or an algorithm for its known answers."),
    ],
    boards: matrix_options.Boards,
    wiring: WiringOptions,
    algorithm: Annotated[
        str | None, typer.Option(metavar="NAME", help="What the vectors are for, if the file does not say.")
    ] = None,
    source_path: matrix_options.SourcePath = None,
    manifest: matrix_options.ManifestPath = None,
    implementations: matrix_options.Implementations = None,
    options: matrix_options.Options = None,
    compilers: matrix_options.Compilers = None,
    optimisations: matrix_options.Optimisations = None,
    operations: Annotated[
        list[str] | None, typer.Option("--operation", metavar="NAME", help="Check, and link, only these.")
    ] = None,
    max_cycles: matrix_options.MaxCycles = None,
    no_sandbox: NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Check test vectors on a board, in both directions."""
    source = with_trust(matrix_options.optional_source(source_path, manifest, [algorithm]), no_sandbox)
    vectors = read_vectors(vector_file, algorithm, source)
    batches, skipped = sort_cases(
        vectors,
        matrix_options.words(boards),
        matrix_options.words(implementations),
        matrix_options.option_values(options),
        matrix_options.words(compilers),
        matrix_options.words(optimisations),
        matrix_options.words(operations),
        max_cycles,
    )
    with LocalBoards([batch.board for batch in batches], wiring, source) as local_boards:
        verdicts = run_with_progress(
            [(f"{b.variant.label} on {b.board}", partial(verify, b, local_boards)) for b in batches]
        )
    if as_json:
        runs = [verdict.model_dump(mode="json") for verdict in verdicts]
        print_json({"runs": runs, "skipped": [{"case": n, "reason": why} for n, why in skipped.items()]})
    else:
        _print(verdicts, skipped)
    status = exit_status(verdict.outcome for verdict in verdicts)
    raise typer.Exit(status or int(not any(verdict.passed for verdict in verdicts)))


def _print(verdicts: list[Verdict], skipped: dict[int, str]) -> None:
    output = console()
    rows = table("variant", "board", "basis", right=("passed", "failed"), last=("outcome",))
    for verdict in verdicts:
        counts = (str(len(verdict.passed)), str(len(verdict.failed)))
        outcome = Text(verdict.outcome, outcome_style(verdict.outcome))
        rows.add_row(label_on(verdict.board, verdict.variant), verdict.board, verdict.basis, *counts, outcome)
    if verdicts:
        output.print(rows)
    for verdict in verdicts:
        for reason in verdict.reasons[:_MAX_SHOWN]:
            output.print(f"{label_on(verdict.board, verdict.variant)} on {verdict.board}: {reason}")
    for number, reason in list(skipped.items())[:_MAX_SHOWN]:
        output.print(f"case {number} is skipped: {reason}", style="yellow")
    passed, failed = sum(len(v.passed) for v in verdicts), sum(len(v.failed) for v in verdicts)
    summary = f"Cases: {passed} passed, {failed} failed, {len(skipped)} skipped."
    output.print(summary if passed or failed else f"{summary} No case could be checked.")
