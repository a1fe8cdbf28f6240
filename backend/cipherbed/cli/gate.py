"""cipherbed gate"""

from pathlib import Path
from typing import Annotated, Any

import typer

from cipherbed.bench.local_boards import Wiring
from cipherbed.cli import origin
from cipherbed.cli.client import Client
from cipherbed.cli.job_progress import wait_for
from cipherbed.cli.local_options import NoSandbox
from cipherbed.cli.runners import choose_runner
from cipherbed.cli.runners.base import GateCriteria, GateJob
from cipherbed.cli.runners.remote import RemoteRunner
from cipherbed.cli.terminal import AsJson, say
from cipherbed.cli.verdicts import check_outputs, report, write
from cipherbed.errors import InputError
from cipherbed.gate import files
from cipherbed.gate.figures import Benchmark
from cipherbed.gate.formats import FormatName, printable
from cipherbed.gate.rules import BaselineChoice
from cipherbed.sources.source import read_source


def _output(flag: str, what: str) -> Any:
    return typer.Option(flag, metavar="FILE", help=f"Also write {what}; `-` prints it instead of the table.")


def command(
    named: origin.NamedOrigin,
    file: Annotated[Path, typer.Argument(help="The gate file.")] = Path("cipherbed-gate.toml"),
    local: Annotated[
        bool, typer.Option("--local", help="Use no server, even if CIPHERBED_URL is set.")
    ] = False,
    job: Annotated[
        int | None, typer.Option(metavar="ID", min=1, help="Judge this job instead of running one.")
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="FILE|job:ID|branch:NAME", help="Instead of the gate file's baseline."),
    ] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Accept the regressions, and make this the new baseline.")
    ] = False,
    save_baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the figures, if the gate passes.")
    ] = None,
    markdown: Annotated[str | None, _output("--markdown", "a pull-request comment")] = None,
    junit: Annotated[str | None, _output("--junit", "JUnit XML")] = None,
    bencher: Annotated[str | None, _output("--bencher", "Bencher Metric Format 0")] = None,
    bencher_v1: Annotated[str | None, _output("--bencher-v1", "version 1, for new projects")] = None,
    action: Annotated[str | None, _output("--github-action-benchmark", "that action's JSON")] = None,
    idempotency_key: origin.IdempotencyKey = None,
    no_sandbox: NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Measure, and fail on a broken budget or a regression: on the server in CIPHERBED_URL, or else here."""
    gate = files.read_gate(file)
    choice = _choice(baseline) if baseline is not None else gate.baseline
    pinned = (Path() if baseline else file.parent) / choice.file if choice and choice.file else None
    saves = [path for path in (save_baseline, pinned if accept else None) if path]
    asked: dict[FormatName, str | None] = {
        "markdown": markdown,
        "junit": junit,
        "bencher": bencher,
        "bencher-v1": bencher_v1,
        "github-action-benchmark": action,
    }
    outputs = {name: target for name, target in asked.items() if target}
    check_outputs(outputs, saves, as_json, inputs=[file, *filter(None, [pinned])])

    saved = None
    if pinned and not pinned.exists():
        if pinned.resolve() not in [path.resolve() for path in saves]:
            raise InputError(f"There is no baseline {pinned} yet. `cipherbed gate --accept` writes it.")
        choice = None
    elif pinned:
        saved = files.read_saved(pinned)
    criteria = GateCriteria(gate.rules.model_copy(update={"baseline": choice}), saved, accept)

    if job is not None:
        if local:
            raise InputError("--job names a job on a server, so it cannot be used with --local.")
        client = Client()
        verdict, runs = RemoteRunner(client).judge(wait_for(client, job), criteria)
    elif gate.job is None:
        raise InputError(f"{file} has no [job] that says what to measure. Add one, or give --job ID.")
    else:
        folder = file.parent / gate.job.source if gate.job.source else None
        manifest = file.parent / gate.job.manifest if gate.job.manifest else None
        if manifest and not folder:
            raise InputError(f"{file}: `manifest` describes a source, so [job] needs `source` too.")
        source = (
            read_source(folder, manifest, gate.job.algorithms, origin.checkout_of(file)) if folder else None
        )
        work = gate.job.model_copy(update={"source": source and source.digest})

        def find_origin() -> origin.Origin:
            found = origin.from_ci() or origin.from_git(file.parent, [folder or file])
            return named.over(origin.Origin(gate.project)).over(found)

        runner = choose_runner(local, Wiring(), no_sandbox)
        verdict, runs = runner.gate(GateJob(work, source, find_origin, idempotency_key), criteria)

    report(verdict, outputs, as_json)
    for path in saves:
        if verdict.status == "passed":
            write(path, files.saved_text([Benchmark.of(run) for run in runs]))
            say(printable(f"Saved the baseline {path}."))
        else:
            say(printable(f"The gate did not pass, so {path} is left as it was."))
    raise typer.Exit(verdict.exit_status)


def _choice(text: str) -> BaselineChoice:
    kind, colon, value = text.partition(":")
    return BaselineChoice.model_validate(
        {kind: value} if colon and kind in ("job", "branch") else {"file": text}
    )
