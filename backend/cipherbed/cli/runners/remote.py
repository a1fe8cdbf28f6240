"""Run as jobs on a server, and wait for them."""

import signal
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import typer
from pydantic import ConfigDict

from cipherbed.bench.result import RunRecord
from cipherbed.cli.client import Client
from cipherbed.cli.job_progress import job_line, wait_for, with_retries
from cipherbed.cli.runners.base import GateCriteria, GateJob, Runner, StudyJob
from cipherbed.cli.terminal import INTERRUPTED, say
from cipherbed.compare.fits import FitsResult
from cipherbed.compare.fits_budget import Constraints
from cipherbed.errors import InputError, SetupError
from cipherbed.gate.formats import printable
from cipherbed.gate.verdict import Verdict
from cipherbed.studies.report import StudyReport
from cipherbed.studies.results import StudyRun
from cipherbed.studies.sources import NamedSource
from cipherbed.units import counted


class _ServerRun(RunRecord):
    """It keeps what the server adds, such as its id, for `--json`."""

    model_config = ConfigDict(extra="allow")


def _runs_of(job: Any) -> list[RunRecord]:
    return [_ServerRun.model_validate(run) for run in job["runs"]]


@dataclass(frozen=True)
class RemoteRunner(Runner):
    client: Client
    keeps_results = True

    def gate(self, job: GateJob, criteria: GateCriteria) -> tuple[Verdict, list[RunRecord]]:
        return self.judge(self._run_for_gate(job), criteria)

    def judge(self, ended_job: Any, criteria: GateCriteria) -> tuple[Verdict, list[RunRecord]]:
        body = criteria.rules.model_dump(mode="json", exclude_defaults=True)
        if criteria.saved:
            body["saved"] = criteria.saved.model_dump(mode="json", exclude_defaults=True)
        path = f"/jobs/{ended_job['id']}/gate"
        verdict = with_retries(partial(self.client.call, "POST", path, body, accept=criteria.accept))
        return Verdict.model_validate(verdict), _runs_of(ended_job)

    def study(self, job: StudyJob) -> tuple[StudyReport, list[StudyRun]]:
        client, runs = self.client, []
        path = f"/studies/{job.study.name}" if job.text is None else "/own-study"
        own: dict[str, Any] = {} if job.text is None else {"name": job.study.name, "text": job.text}
        if job.study.sources:
            own["sources"] = {named.name: named.source.digest for named in job.study.sources}
        for named in job.study.sources if job.size else ():
            self._upload(named)
        view: dict[str, Any] = {"basis": job.basis} if job.basis else {}
        if job.source:
            view["source"] = client.upload(job.source)["digest"] if job.size else job.source.digest
        if job.size:
            request = {"size": job.size, "boards": job.boards, "lab": job.lab, "replaces": job.replaces}
            queued = client.call("POST", f"{path}/run", request | own | view)["jobs"]
            for one in queued:
                say(job_line(client, one))
            runs = [run for one in queued for run in self._with_specs(wait_for(client, one["id"]))]
            view["job"] = [one["id"] for one in queued]
        return StudyReport.model_validate(
            client.call("POST" if own else "GET", path, own or None, **view)
        ), runs

    def fits(self, budget: Constraints, measure: bool) -> tuple[FitsResult, list[RunRecord]]:
        client, query, runs = self.client, budget.model_dump(mode="json", exclude_none=True), []
        if measure:
            for job_id in client.call("POST", "/fits/missing", **query)["jobs"]:
                say(f"Waiting for job {job_id}: {client.url}/jobs/{job_id}")
                runs += _runs_of(wait_for(client, job_id))
        return FitsResult.model_validate(client.call("GET", "/fits", **query)), runs

    def _upload(self, named: NamedSource) -> None:
        say(f"Uploading the source {named.name}: {counted(len(named.source.code.files), 'file')}.")
        if self.client.upload(named.source)["digest"] != named.source.digest:
            raise SetupError(
                f"The server reads the source {named.name} differently. "
                "Use the same version of Cipherbed as the server, or add --local."
            )

    def _with_specs(self, ended_job: Any) -> list[StudyRun]:
        """The server's own specs: its library and its compilers may differ from this computer's."""
        details = (
            with_retries(partial(self.client.call, "GET", f"/runs/{run['id']}")) for run in ended_job["runs"]
        )
        return [
            StudyRun(spec=detail["spec"], record=record)
            for detail, record in zip(details, _runs_of(ended_job), strict=True)
        ]

    def _run_for_gate(self, job: GateJob) -> Any:
        """The ended job. A pipeline that is cancelled leaves none behind to hold the boards."""
        client, work, source, key, named = (
            self.client,
            job.work,
            job.source,
            job.idempotency_key,
            job.origin(),
        )
        request = work.model_dump(mode="json", exclude_defaults=True) | named.fields()
        if source:
            request["source"] = with_retries(partial(client.upload, source))["digest"]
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
