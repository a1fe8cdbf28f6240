"""Follow a job on a server to its end."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import typer

from cipherbed.bench.result import RunRecord
from cipherbed.cli.client import Client, ServerUnavailable
from cipherbed.cli.reporting import exit_status, print_runs
from cipherbed.cli.terminal import INTERRUPTED, print_json, progress_bar, say
from cipherbed.units import counted

_WAIT_SECONDS = 30
_TIMEOUT_SECONDS = 60


def job_line(client: Client, job: Any) -> str:
    return f"Job {job['id']}, {counted(job['total_runs'], 'run')}: {client.url}/jobs/{job['id']}"


def _in_words(wait: Any) -> str:
    return f"{wait['reason']}, at place {wait['place']}" if wait["place"] else str(wait["reason"])


def with_retries(call: Callable[[], Any]) -> Any:
    """A job outlives a restart of its server, and so should whoever waits for it."""
    end = None
    while True:
        try:
            return call()
        except ServerUnavailable as error:
            if end is None:
                end = time.monotonic() + _TIMEOUT_SECONDS
                say(f"{error} Trying again for {_TIMEOUT_SECONDS} s.")
            if time.monotonic() > end:
                raise
            time.sleep(1)


def wait_for(client: Client, job_id: int) -> Any:
    """The job with its runs, once it has ended. Says meanwhile why runs cannot start."""
    path, seen, told = f"/jobs/{job_id}", "", set()
    with progress_bar() as bar:
        task = bar.add_task("")
        while True:
            job = with_retries(partial(client.call, "GET", f"{path}/progress", seen=seen, wait=_WAIT_SECONDS))
            if job["finished_at"]:
                return with_retries(partial(client.call, "GET", path))
            seen = job["version"]
            doing = [f"{run['label']} on {run['board']}: {run['state']}" for run in job["active"]]
            doing += [_in_words(wait) for wait in job["waiting"]]
            total = job["total_runs"]
            bar.update(
                task, total=total, completed=job["progress"] * total, description=next(iter(doing), "")
            )
            for wait in job["waiting"]:
                if wait["blocked"] and wait["reason"] not in told:
                    told.add(wait["reason"])
                    say(f"Waiting: {wait['reason']}.")


def wait_and_print(client: Client, job_id: int, as_json: bool) -> None:
    """Wait, print the results, and exit as `bench` would."""
    try:
        job = wait_for(client, job_id)
    except KeyboardInterrupt:
        say(f"Job {job_id} is still running. To stop it: cipherbed job cancel {job_id}")
        raise typer.Exit(INTERRUPTED) from None
    runs = [RunRecord.model_validate(run) for run in job["runs"]]
    if as_json:
        print_json(job)  # Its runs have all that `bench --json` prints, and more.
    else:
        print_runs(runs)
    raise typer.Exit(exit_status(run.outcome for run in runs))
