"""cipherbed study"""

import shlex
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from cipherbed.bench.local_boards import Wiring
from cipherbed.catalog.library import find_board
from cipherbed.catalog.names import listed, pick
from cipherbed.cli import matrix_options
from cipherbed.cli.local_options import NoSandbox, WiringOptions
from cipherbed.cli.reporting import exit_status
from cipherbed.cli.runners import choose_runner
from cipherbed.cli.runners.base import StudyJob
from cipherbed.cli.runners.remote import RemoteRunner
from cipherbed.cli.study_repeat import print_repetition
from cipherbed.cli.study_text import print_studies, print_study
from cipherbed.cli.terminal import AsJson, print_json, say
from cipherbed.errors import InputError
from cipherbed.studies.artifact.format import Artifact, read_artifact
from cipherbed.studies.artifact.repeat import repetition
from cipherbed.studies.artifact.writer import ArtifactWriter
from cipherbed.studies.comparisons import reports_of, views_of
from cipherbed.studies.files import PAPERS, built_in, parse_study, read_text
from cipherbed.studies.format import Size
from cipherbed.studies.layout import lay_out
from cipherbed.studies.report import StudyReport, StudySummary
from cipherbed.studies.results import StudyRun
from cipherbed.studies.sources import from_folder
from cipherbed.studies.study import Study
from cipherbed.studies.swap import require_swappable


def command(
    wiring: WiringOptions,
    name: Annotated[
        str | None,
        typer.Argument(
            help=f"{listed(PAPERS)}, a study file, or an artifact to repeat. With none, list them."
        ),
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
    export: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write an artifact to this new folder: sources, results and tables."
        ),
    ] = None,
    no_sandbox: NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Run a study, or repeat an artifact. On the server in CIPHERBED_URL, or else here."""
    if name is None:
        _list_studies(as_json)
        return
    here = local or wiring != Wiring()
    if here and (basis or lab):
        raise InputError("--basis and --lab choose among a server's boards. Here, --device names a real one.")
    chosen = [find_board(board).slug for board in matrix_options.words(boards)]
    if replaces and not source_path:
        raise InputError("--replaces names the algorithm that a source replaces: give --source too.")
    if export and show:
        raise InputError("--export writes the results of new runs, so leave out --show.")

    study, text, folder, artifact = _open(name)
    size: Size = "full" if full else "quick"
    if source_path and (export or artifact):
        raise InputError("An artifact has only the sources that its study file names, under [sources.NAME].")
    if source_path:
        require_swappable(study)
    if artifact and not show:
        if full and artifact.index.size != "full":
            raise InputError("This artifact has the quick runs only, so leave out --full.")
        size, valid = artifact.index.size, {board: board for board in artifact.index.boards}
        chosen = [pick("board of this artifact:", board, valid) for board in chosen or valid]
    if study.file.comparisons:
        views_of(study)
    study.plan.runs_on(size, chosen)
    source = matrix_options.optional_source(source_path, manifest, [replaces])
    runner = choose_runner(local, wiring, no_sandbox, needs_server=bool(basis or lab))
    writer = ArtifactWriter(export, study, text or read_text(PAPERS[study.name]), folder) if export else None

    job = StudyJob(
        study, text, None if show else size, chosen, source, replaces, basis and basis.lower(), lab
    )
    report, runs = runner.study(job)
    on_server = isinstance(runner, RemoteRunner)
    try:
        if artifact and not show:
            status = _print_repetition(artifact, report, runs, chosen, on_server, as_json)
        else:
            status = _print_results(study, report, runs, as_json)
    finally:  # A closed pipe must not lose the results.
        if writer:
            for problem in writer.write(runs, size, on_server):
                say(problem)
            say(f"Wrote the artifact. To repeat it: cipherbed study {shlex.quote(f'{export}/')} --local")
    raise typer.Exit(status)


def _open(name: str) -> tuple[Study, str | None, Path, Artifact | None]:
    """The study, its text unless it comes with Cipherbed, the folder of its file, and its artifact."""
    path = Path(name)
    is_path = bool(path.suffix) or path.name != name
    if path.is_dir() and (is_path or name not in PAPERS):
        artifact = read_artifact(path)
        return artifact.study, artifact.text, path, artifact
    if not is_path:
        return built_in(name), None, Path(), None
    text = read_text(path)
    return parse_study(path.name, text, from_folder(path.parent)), text, path.parent, None


def _print_results(study: Study, report: StudyReport, runs: Sequence[StudyRun], as_json: bool) -> int:
    records = [run.record for run in runs]
    if as_json:
        print_json(
            {**report.model_dump(mode="json"), "runs": [one.model_dump(mode="json") for one in records]}
        )
    else:
        # A study of a paper has that paper's tables, so it gets others only if it asks for them.
        wanted = runs and (study.file.comparisons or not study.file.tables)
        comparisons = reports_of(study, runs, datetime.now(UTC)) if wanted else {}
        print_study(report, records, [one.comparison for one in comparisons.values()])
    return exit_status(record.outcome for record in records)


def _print_repetition(
    artifact: Artifact,
    report: StudyReport,
    runs: Sequence[StudyRun],
    boards: list[str],
    on_server: bool,
    as_json: bool,
) -> int:
    repeated = repetition(artifact, runs, report, boards, on_server)
    if as_json:
        print_json(repeated.model_dump(mode="json"))
    else:
        print_repetition(repeated, [board for board in artifact.index.boards if board not in boards])
    return repeated.exit_status


def _list_studies(as_json: bool) -> None:
    reports = [lay_out(built_in(name), []) for name in PAPERS]
    if as_json:
        summary = set(StudySummary.model_fields)
        print_json({"studies": [report.model_dump(mode="json", include=summary) for report in reports]})
    else:
        print_studies(reports)
