"""cipherbed study"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import RunReport
from cipherbed.catalog.library import find_board
from cipherbed.catalog.names import listed
from cipherbed.cli import matrix_options
from cipherbed.cli.client import Client, has_server
from cipherbed.cli.job_progress import job_line, wait_for
from cipherbed.cli.local import NoSandbox, WiringOptions, bench_all, running_here
from cipherbed.cli.reporting import exit_status
from cipherbed.cli.study_text import print_studies, print_study
from cipherbed.cli.terminal import AsJson, print_json, say
from cipherbed.errors import InputError
from cipherbed.sources.source import Source, read_source
from cipherbed.studies.files import PAPERS, built_in, parse_study, read_text
from cipherbed.studies.format import Size
from cipherbed.studies.layout import lay_out
from cipherbed.studies.report import StudyReport, StudySummary
from cipherbed.studies.results import of_run
from cipherbed.studies.study import Study
from cipherbed.studies.swap import swapped_runs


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
        bool, typer.Option("--show", help="Run nothing: show it with the server's latest results, or alone.")
    ] = False,
    local: Annotated[bool, typer.Option("--local", help="Run here, even if a server is set.")] = False,
    basis: Annotated[str | None, typer.Option(metavar="B", help="On a server: real or emulated.")] = None,
    lab: Annotated[str | None, typer.Option(metavar="NAME", help="On a server: only this lab.")] = None,
    source_path: Annotated[
        Path | None, typer.Option("--source", metavar="PATH", help="Your code, in place of the library's.")
    ] = None,
    replaces: Annotated[
        str | None, typer.Option(metavar="ALGORITHM", help="Which of the study's the source implements.")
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
        raise InputError("--replaces says what a source stands for: give --source too.")
    source = read_source(source_path) if source_path else None

    if basis or lab or (has_server() and not here):
        order = {"size": size, "boards": chosen, "lab": lab, "replaces": replaces}
        report, runs = _on_server(study, text, source, basis and basis.lower(), None if show else order)
    else:
        specs = [] if show else study.plan.runs_on(size, chosen)
        with running_here(source, no_sandbox):
            swapped = swapped_runs(specs, source, replaces) if source and specs else []
            report, runs = _here(study, swapped + specs, wiring)
    reports = [RunReport.model_validate(run) for run in runs]
    if as_json:
        print_json({**report.model_dump(mode="json"), "runs": runs})
    else:
        print_study(report, reports)
    raise typer.Exit(exit_status(run.outcome for run in reports))


def _list_studies(as_json: bool) -> None:
    reports = [lay_out(built_in(name), []) for name in PAPERS]
    if as_json:
        summary = set(StudySummary.model_fields)
        print_json({"studies": [report.model_dump(mode="json", include=summary) for report in reports]})
    else:
        print_studies(reports)


def _here(study: Study, specs: Sequence[RunSpec], wiring: Wiring) -> tuple[StudyReport, list[Any]]:
    """A device is for the study's board. Its PC is still this machine."""
    wired = [spec.board for spec in specs if spec.board != "host"]
    if specs and not wired and wiring != Wiring():
        raise InputError("These runs are all on the host, which takes no device.")
    with LocalBoards(wired, wiring) as boards, LocalBoards(["host"], Wiring()) as host:
        runs = bench_all(specs, lambda board: host if board == "host" else boards)
    readings = [reading for spec, run in zip(specs, runs, strict=True) for reading in of_run(spec, run)]
    return lay_out(study, readings), [run.model_dump(mode="json") for run in runs]


def _on_server(
    study: Study, text: str | None, source: Source | None, basis: str | None, order: dict[str, Any] | None
) -> tuple[StudyReport, list[Any]]:
    """With no order, nothing is run."""
    client, runs = Client(), []
    path = f"/studies/{study.name}" if text is None else "/own-study"
    own = {} if text is None else {"name": study.name, "text": text}
    view: dict[str, Any] = {"basis": basis} if basis else {}
    if source:
        view["source"] = source.digest if order is None else client.upload(source)
    if order is not None:
        jobs = client.call("POST", f"{path}/run", order | own | view)["jobs"]
        for job in jobs:
            say(job_line(client, job))
        runs = [run for job in jobs for run in wait_for(client, job["id"])["runs"]]
        view["job"] = [job["id"] for job in jobs]
    return StudyReport.model_validate(client.call("POST" if own else "GET", path, own or None, **view)), runs
