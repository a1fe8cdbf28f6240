"""cipherbed job"""

from typing import Annotated

import typer

from cipherbed.cli import deleting
from cipherbed.cli.client import Client
from cipherbed.cli.job_progress import wait_and_print
from cipherbed.cli.terminal import AsJson, console, table

command = typer.Typer(help="List, await, cancel and delete jobs on a server.", no_args_is_help=True)

JobId = Annotated[int, typer.Argument(metavar="ID", min=1)]


@command.command("list")
def list_jobs() -> None:
    """Show the newest twenty."""
    jobs = table("id", "name", "owner", "state", right=("runs",), last=("outcomes",))
    for job in Client().call("GET", "/jobs", limit=20)["items"]:
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in job["outcomes"].items())
        outcomes += {True: "; gate passed", False: "; gate failed", None: ""}[job["gate_passed"]]
        runs = f"{job['finished_runs']}/{job['total_runs']}"
        jobs.add_row(str(job["id"]), job["name"], job["owner"], job["state"], runs, outcomes)
    console().print(jobs)


@command.command()
def wait(job_id: JobId, as_json: AsJson = False) -> None:
    """Wait for a job's results, as `submit --wait` does."""
    wait_and_print(Client(), job_id, as_json)


@command.command()
def cancel(job_id: JobId) -> None:
    """Stop a job. Its finished runs keep their results."""
    job = Client().call("POST", f"/jobs/{job_id}/cancel")
    print(f"Job {job_id} is {job['state']}.")


@command.command()
def delete(
    job_id: JobId,
    results: Annotated[
        bool, typer.Option("--results", help="For admins: its results of the library go too.")
    ] = False,
    yes: deleting.Yes = False,
) -> None:
    """Delete a job with its runs. Results of the library stay."""
    deleting.delete(Client(), f"/jobs/{job_id}", yes, results=results)
