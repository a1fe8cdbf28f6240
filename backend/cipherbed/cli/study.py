"""cipherbed study"""

from pathlib import Path
from typing import Annotated

import typer

from cipherbed.bench.local_boards import Wiring
from cipherbed.catalog.library import find_board
from cipherbed.catalog.names import listed
from cipherbed.cli import matrix_options
from cipherbed.cli.local_options import NoSandbox, WiringOptions
from cipherbed.cli.reporting import exit_status
from cipherbed.cli.runners import choose_runner
from cipherbed.cli.runners.base import StudyJob
from cipherbed.cli.study_text import print_studies, print_study
from cipherbed.cli.terminal import AsJson, print_json
from cipherbed.errors import InputError
from cipherbed.studies.files import PAPERS, built_in, parse_study, read_text
from cipherbed.studies.format import Size
from cipherbed.studies.layout import lay_out
from cipherbed.studies.report import StudySummary


def command(
    wiring: WiringOptions,
    name: Annotated[
        str | None, typer.Argument(help=f"{listed(PAPERS)}, or the path of your own. With none, list them.")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="The whole experiment. It may take hours.")] = False,
    boards: Annotated[
        list[str] | None, typer.Option("--board", metavar="TYPE", help="Only the runs on this board type.")
    ] = None,
    show: Annotated[
        bool,
        typer.Option("--show", help="Run nothing. Show the study with the server's latest results, if any."),
    ] = False,
    local: Annotated[bool, typer.Option("--local", help="Run here, even if a server is set.")] = False,
    basis: Annotated[str | None, typer.Option(metavar="B", help="On a server: real or emulated.")] = None,
    lab: Annotated[str | None, typer.Option(metavar="NAME", help="On a server: only this lab.")] = None,
    source_path: Annotated[
        Path | None, typer.Option("--source", metavar="PATH", help="Your code, in place of the library's.")
    ] = None,
    manifest: matrix_options.ManifestPath = None,
    replaces: Annotated[
        str | None,
        typer.Option(metavar="ALGORITHM", help="The study's algorithm that the source implements."),
    ] = None,
    no_sandbox: NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Repeat a paper's experiment, and test its conclusions. On the server in CIPHERBED_URL, or else here."""
    if name is None:
        _list_studies(as_json)
        return
    here = local or wiring != Wiring()
    if here and (basis or lab):
        raise InputError("--basis and --lab choose among a server's boards. Here, --device names a real one.")
    path = Path(name)
    text = read_text(path) if path.suffix or path.name != name else None
    study = built_in(name) if text is None else parse_study(path.name, text)
    size: Size = "full" if full else "quick"
    chosen = [find_board(board).slug for board in matrix_options.words(boards)]
    if replaces and not source_path:
        raise InputError("--replaces names the algorithm that a source replaces: give --source too.")
    source = matrix_options.optional_source(source_path, manifest, [replaces])

    job = StudyJob(
        study, text, None if show else size, chosen, source, replaces, basis and basis.lower(), lab
    )
    report, runs = choose_runner(local, wiring, no_sandbox, needs_server=bool(basis or lab)).study(job)
    if as_json:
        print_json({**report.model_dump(mode="json"), "runs": [run.model_dump(mode="json") for run in runs]})
    else:
        print_study(report, runs)
    raise typer.Exit(exit_status(run.outcome for run in runs))


def _list_studies(as_json: bool) -> None:
    reports = [lay_out(built_in(name), []) for name in PAPERS]
    if as_json:
        summary = set(StudySummary.model_fields)
        print_json({"studies": [report.model_dump(mode="json", include=summary) for report in reports]})
    else:
        print_studies(reports)
