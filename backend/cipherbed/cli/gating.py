"""The two ways to a gate's verdict: on this computer's boards, or as a job on a server."""

import signal
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import typer

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.cli import origin
from cipherbed.cli.client import Client
from cipherbed.cli.job_progress import wait_for, with_retries
from cipherbed.cli.local import bench_all
from cipherbed.cli.terminal import INTERRUPTED, say
from cipherbed.errors import InputError, SetupError
from cipherbed.gate.decide import Baseline, decide
from cipherbed.gate.figures import Benchmark
from cipherbed.gate.files import Saved, Work
from cipherbed.gate.formats import printable
from cipherbed.gate.rules import Rules
from cipherbed.gate.verdict import Verdict
from cipherbed.sources.source import Source
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board


@dataclass(frozen=True)
class Question:
    rules: Rules
    saved: Saved | None
    accept: bool


def judge_here(work: Work, question: Question) -> tuple[list[Benchmark], Verdict]:
    choice = question.rules.baseline
    if choice and not choice.file:
        raise InputError(
            "A job or a branch as the baseline needs a server: set CIPHERBED_URL and CIPHERBED_TOKEN, "
            "or give --baseline FILE."
        )
    specs = expand(work)
    boards = [board_types()[slug] for slug in dict.fromkeys(spec.board for spec in specs)]
    for board in boards:
        basis = "measured" if work.basis == "real" else work.basis
        if work.lab or work.unit or basis not in ("emulated", board.default_basis):
            raise InputError(
                f"Without a server the only {board.slug} is this computer's, whose figures are "
                f"{board.default_basis}. The [job] asks for another basis, a lab or a unit."
            )
    with LocalBoards([board.slug for board in boards], Wiring()) as local_boards:
        reports = bench_all(specs, lambda board: local_boards)
    processors = {board.slug: _processor(board.slug) for board in boards}
    runs = [Benchmark.model_validate(run.model_dump() | processors[run.board]) for run in reports]
    baseline = Baseline(choice.file, question.saved.runs) if choice and question.saved else Baseline()
    return runs, decide(question.rules, runs, baseline, question.accept)


def _processor(slug: str) -> dict[str, object]:
    with open_board(BoardConfig(type=slug, direct=True)) as board:
        cpu, clock_hz = board.processor()
    return {"cpu": cpu, "clock_hz": clock_hz}


def run_there(
    client: Client, work: Work, source: Source | None, named: origin.Origin, key: str | None
) -> Any:
    """The ended job. A pipeline that is cancelled leaves none behind to hold the boards."""
    request = work.model_dump(mode="json", exclude_defaults=True) | named.fields()
    if source:
        request["source"] = with_retries(partial(client.upload, source))
    deadline = datetime.now(UTC) + timedelta(seconds=work.deadline)
    request |= {
        "basis": work.basis,
        "priority": "ci",
        "deadline": deadline.isoformat(),
        "idempotency_key": key or uuid.uuid4().hex,
    }
    try:
        job_id = with_retries(partial(client.call, "POST", "/jobs", request))["id"]
    except InputError as refusal:
        if datetime.now(UTC) < deadline:
            raise
        raise SetupError(f"The server took no job within {work.deadline} s. {refusal}") from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        facts = "".join(f", {name} {value}" for name, value in named.fields().items())
        say(printable(f"Job {job_id}{facts}: {client.url}/jobs/{job_id}"))
        return wait_for(client, job_id)
    except KeyboardInterrupt:
        # Whoever gave a key means to come back to the job.
        if key is None:
            with suppress(SetupError):
                client.call("POST", f"/jobs/{job_id}/cancel")
                say(f"Job {job_id} is cancelled.")
        raise typer.Exit(INTERRUPTED) from None


def judge_there(client: Client, job: Any, question: Question) -> tuple[list[Benchmark], Verdict]:
    body = question.rules.model_dump(mode="json", exclude_defaults=True)
    if question.saved:
        body["saved"] = question.saved.model_dump(mode="json", exclude_defaults=True)
    verdict = with_retries(
        partial(client.call, "POST", f"/jobs/{job['id']}/gate", body, accept=question.accept)
    )
    return [Benchmark.model_validate(run) for run in job["runs"]], Verdict.model_validate(verdict)
