"""cipherbed submit"""

import sys
import uuid
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from cipherbed.cli import origin
from cipherbed.cli.client import Client, ServerUnavailable
from cipherbed.cli.job_progress import job_line, wait_and_print, with_retries
from cipherbed.cli.matrix_options import Matrix
from cipherbed.cli.terminal import AsJson, print_json, say

_YEAR_SECONDS = 365 * 86_400


def command(
    selected: Matrix,
    named: origin.NamedOrigin,
    basis: Annotated[
        str | None, typer.Option(metavar="B", help="real, emulated, measured, simulated or modelled.")
    ] = None,
    lab: Annotated[str | None, typer.Option(metavar="NAME", help="Only this lab's boards.")] = None,
    unit: Annotated[str | None, typer.Option(metavar="NAME", help="Only this one board.")] = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="What the job is called in lists.")] = None,
    deadline: Annotated[
        int | None, typer.Option(metavar="SECONDS", min=1, max=_YEAR_SECONDS, help="Give up after this long.")
    ] = None,
    ci: Annotated[bool, typer.Option("--ci", help="Run before other jobs. Only for small jobs.")] = False,
    idempotency_key: origin.IdempotencyKey = None,
    wait: Annotated[bool, typer.Option("--wait", help="Wait for the results, and print them.")] = False,
    as_json: AsJson = False,
) -> None:
    """Queue a job on the server that CIPHERBED_URL and CIPHERBED_TOKEN name."""
    # Only what was asked for, so that a server from before a newer option still takes the job.
    request = selected.selection.model_dump(mode="json", exclude_defaults=True) | {
        "basis": basis and basis.lower(),
        "lab": lab,
        "unit": unit,
        "name": name,
        "idempotency_key": idempotency_key or uuid.uuid4().hex,
        "priority": "ci" if ci else "normal",
        "deadline": deadline and (datetime.now(UTC) + timedelta(seconds=deadline)).isoformat(),
    }
    # Outside a pipeline, being in some repository does not make a job a part of it.
    found = origin.from_ci() or (origin.from_git(Path()) if named.fields() else origin.Origin())
    request |= named.over(found).fields()
    client = Client()
    if selected.source:
        request["source"] = client.upload(selected.source)["digest"]
    job = _submit(client, request)
    print(job_line(client, job), file=sys.stderr if as_json or wait else sys.stdout)
    if wait:
        wait_and_print(client, job["id"], as_json)
    for offline in client.call("POST", "/jobs/preview", request | {"deadline": None})["offline"]:
        say(f"Waiting: {offline['reason']}.")
    if as_json:
        print_json(job)


def _submit(client: Client, request: dict[str, Any]) -> Any:
    """If only the answer was lost the job exists, and the request's key finds it again."""
    send = partial(client.call, "POST", "/jobs", request)
    try:
        return send()
    except ServerUnavailable as error:
        if not error.may_have_arrived:
            raise
    try:
        return with_retries(send)
    except ServerUnavailable as error:
        key = request["idempotency_key"]
        raise ServerUnavailable(
            f"{error} The job may exist. Try again with --idempotency-key {key}"
        ) from None
