"""Linking decryption as well makes the flash grow, which serves here as a regression."""

import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from cipherbed.server.embedded.api import listen, serving
from cipherbed.server.runtime import Runtime

DOC = (Path(__file__).parents[3] / "docs" / "ci.md").read_text()
LEAN = {
    "algorithms": ["hight"],
    "implementations": ["portable"],
    "boards": ["uno"],
    "operations": ["encrypt"],
    "samples": 1,
}
FAT = LEAN | {"operations": ["encrypt", "decrypt"]}
MAIN = {"baseline": {"branch": "main"}}
GATE_FILE = """version = 1
[job]
boards = "uno"
samples = 1
{more}
[baseline]
branch = "main"
"""


class Pipeline:
    def __init__(self, service):
        self.service, self.ada, self.unit = service, service.user("ada"), service.unit(board_type="uno")

    def job(self, work, commit="c", branch="main", caller=None):
        job = self.service.queued(caller or self.ada, **work, project="p", branch=branch, commit=commit)
        self.unit.work()
        return job["id"]

    def gate(self, job, rules=MAIN, caller=None, **query):
        verdict = (caller or self.ada).ok("POST", f"/jobs/{job}/gate", rules, **query)
        return verdict["status"], verdict["baseline_job"]


@pytest.fixture
def pipeline(service):
    return Pipeline(service)


@pytest.fixture
def start(pipeline, tmp_path):
    """Starts a command as a step of a GitHub workflow would, against a real server."""
    settings = pipeline.service.runtime.settings.model_copy(update={"sweep_seconds": 1})
    with listen(0) as listener, closing(Runtime(settings)) as runtime, serving(runtime, listener) as url:
        started = []

        def start(*command, **more):
            variables = {
                "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
                "no_proxy": "127.0.0.1",
                "CIPHERBED_URL": url,
                "CIPHERBED_TOKEN": pipeline.ada.token,
                "GITHUB_ACTIONS": "true",
                "GITHUB_EVENT_NAME": "push",
                "GITHUB_REPOSITORY": "acme/sensor",
                "GITHUB_REF_TYPE": "branch",
                "GITHUB_REF_NAME": "main",
                "GITHUB_SHA": "abc",
            } | more
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            started.append(subprocess.Popen(command, cwd=tmp_path, env=variables, text=True, **pipes))
            return started[-1]

        yield start
        for process in started:
            process.kill()
            process.communicate()


@pytest.fixture
def finish(pipeline, eventually):
    """Works as builder and board until the command ends."""

    def finish(process):
        def ended():
            pipeline.service.build()
            pipeline.unit.work()
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            return process.returncode is not None

        eventually(ended, seconds=240)
        return process.returncode, process.stdout.read()

    return finish


def test_a_key_gives_one_job_however_often_and_however_fast_it_is_sent(service):
    ada, bob = service.user("ada"), service.user("bob")

    def send(caller, **changes):
        deadline = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
        return caller.post("/jobs", json=LEAN | {"idempotency_key": "k", "deadline": deadline} | changes)

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(send, [service.caller(ada.token) for _ in range(4)]))
    assert sorted(reply.status_code for reply in replies) == [200, 200, 200, 201]
    (job,) = {reply.json()["id"] for reply in replies}
    assert {reply.headers["location"] for reply in replies} == {f"/api/v1/jobs/{job}"}
    other = send(ada, samples=2)
    assert (other.status_code, other.json()["message"].split(": ")[-1]) == (409, "samples")
    assert send(bob).status_code == 201
    assert ada.ok("POST", f"/jobs/{job}/rerun")["id"] != job


def test_a_second_commit_cannot_hide_a_regression(pipeline):
    good = pipeline.job(LEAN)
    assert pipeline.gate(good) == ("passed", None)
    bad = pipeline.job(FAT)
    assert pipeline.gate(bad) == ("failed", good)
    assert pipeline.gate(bad, MAIN | {"allow": [{"flash": "900%", "ram": "900%"}]}) == ("passed", good)
    pipeline.job(FAT)
    assert pipeline.gate(pipeline.job(FAT), {"budget": [{"ram": 2048}]}) == ("passed", None)
    assert pipeline.gate(pipeline.job(FAT, branch="pr/main"), accept=True) == ("passed", good)

    again = pipeline.job(FAT)
    assert pipeline.gate(again) == ("failed", good)
    assert pipeline.gate(again, accept=True) == ("passed", good)
    last = pipeline.job(FAT)
    assert pipeline.gate(last) == ("passed", again)
    assert pipeline.gate(last, {"baseline": {"job": good}}) == ("failed", good)
    assert pipeline.gate(pipeline.job(FAT)) == ("passed", last)


def test_a_branch_that_no_gate_has_passed_lends_its_last_sound_job(pipeline):
    sound = pipeline.job(LEAN)
    assert pipeline.gate(pipeline.job(FAT)) == ("failed", sound)
    assert pipeline.gate(pipeline.job(FAT), MAIN | {"name": "another"}, accept=True) == ("passed", sound)
    unfinished = pipeline.ada.submit(**LEAN, project="p", branch="main")["id"]
    assert pipeline.gate(unfinished) == ("undecided", sound)
    pipeline.ada.ok("POST", f"/jobs/{unfinished}/cancel")
    assert pipeline.gate(pipeline.job(FAT, branch="pr/x")) == ("failed", sound)


def test_a_member_can_neither_poison_nor_use_another_s_baseline(pipeline, service):
    bob, good = service.user("bob"), pipeline.job(LEAN)
    pipeline.gate(good)
    assert pipeline.gate(pipeline.job(FAT, caller=bob), caller=bob, accept=True) == ("passed", None)
    bad = pipeline.job(FAT)
    assert bob.post(f"/jobs/{bad}/gate?accept=true", json=MAIN).status_code == 403
    assert pipeline.gate(bad) == ("failed", good)
    assert [(p["owner"], p["jobs"]) for p in bob.ok("GET", "/projects")["items"]] == [("ada", 2), ("bob", 1)]
    assert bob.ok("GET", "/projects", limit=1)["total"] == 2


def test_history_keeps_a_commit_in_its_place_when_it_runs_again(pipeline):
    for work, commit in [(LEAN, "a"), (FAT, "b"), (LEAN, "a")]:
        pipeline.gate(pipeline.job(work, commit))
    pipeline.job(LEAN, "c", branch="dev")
    history = pipeline.ada.ok("GET", "/projects/history", project="p")
    assert (history["branches"], history["more"]) == (["main", "dev"], False)
    assert [(commit["commit"], commit["passed"]) for commit in history["commits"]] == [
        ("a", True),
        ("b", False),
    ]
    (flash,) = [series for series in history["series"] if series["metric"] == "flash"]
    assert [point["step"] for point in flash["points"]] == [None, "regressed"]
    newest = pipeline.service.admin.ok("GET", "/projects/history", project="p", owner="Ada", limit=1)
    assert ([commit["commit"] for commit in newest["commits"]], newest["more"]) == (["b"], True)
    for wrong in ({"project": "q"}, {"project": "p", "branch": "x"}, {"project": "p", "owner": "nobody"}):
        assert pipeline.ada.get("/projects/history", params=wrong).status_code == 404


def test_a_gate_that_cannot_be_applied_says_why(pipeline):
    ada, job = pipeline.ada, pipeline.job(LEAN)
    loose, pinned = ada.submit(**LEAN)["id"], b'version = 1\nbaseline.file = "b.json"'
    for target, request, status, words in [
        (loose, {"json": MAIN}, 422, "belongs to no project"),
        (job, {"json": {"baseline": {"job": job}}}, 422, "its own baseline"),
        (job, {"json": {"baseline": {"job": loose}}}, 409, "has not ended"),
        (job, {"json": {"baseline": {"job": 2**40}}}, 404, "there is no job"),
        (job, {"json": {"budgets": []}}, 422, "budgets"),
        (job, {"files": {"gate": pinned}}, 422, "Send it too"),
        (job, {"files": {"gate": b"version = "}}, 422, "The gate file is not TOML"),
    ]:
        reply = ada.post(f"/jobs/{target}/gate", **request)
        assert (reply.status_code, words in reply.json()["message"]) == (status, True), reply.text
    parts = {"gate": pinned, "baseline": ada.get(f"/jobs/{job}").content}
    reply = ada.post(f"/jobs/{pipeline.job(FAT)}/gate?format=junit", files=parts)
    assert (reply.headers["cipherbed-exit-status"], reply.headers["content-type"]) == ("1", "application/xml")


def test_the_recipe_for_curl_and_the_command_both_catch_a_delay(
    pipeline, start, finish, toy_source, tmp_path
):
    (recipe,) = re.findall(r"```sh\n(.*?)```", DOC, re.DOTALL)
    (tmp_path / "cipherbed-gate.toml").write_text(GATE_FILE.format(more='source = "src"'))
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "curl").symlink_to(shutil.which("curl"))

    def with_curl(commit, delay):
        shutil.make_archive(tmp_path / "src", "gztar", toy_source(tmp_path / "src", delay))
        only_curl = {"PATH": str(tmp_path / "bin"), "BRANCH": "main", "COMMIT": commit}
        return finish(start("/bin/sh", "-c", recipe, **only_curl))

    assert with_curl("one", delay=0) == (0, "")
    assert with_curl("two", delay=5) == (1, "")
    assert re.search(r"encrypt.*\+5 cycles.*\*\*regressed", (tmp_path / "gate.md").read_text())

    status, output = finish(start("cipherbed", "gate"))
    assert status == 1, output
    assert re.search(r"encrypt.*\+5 cycles.*regressed", output)
    assert "(main at one)" in output
    job = pipeline.ada.ok("GET", "/jobs")["items"][0]
    assert [job["request"][key] for key in ("branch", "commit", "priority")] == ["main", "abc", "ci"]

    bob, history = pipeline.service.user("bob"), "/projects/history?project=acme/sensor&owner=ada"
    own = bob.submit()["id"]
    assert pipeline.ada.get(history).json()["series"][0]["unverified"]
    assert bob.get(history).status_code == 404
    assert bob.ok("GET", "/projects")["total"] == 0
    assert bob.post(f"/jobs/{job['id']}/gate", json={}).status_code == 404
    assert bob.post(f"/jobs/{own}/gate", json={"baseline": {"job": job["id"]}}).status_code == 404


def test_a_missed_deadline_exits_3_and_a_stopped_pipeline_cancels_its_job(pipeline, start, tmp_path):
    (tmp_path / "cipherbed-gate.toml").write_text(GATE_FILE.format(more='algorithms = "hight"'))
    late, stopped = start("cipherbed", "gate"), start("cipherbed", "gate")
    late_job, stopped_job = (re.match(r"Job (\d+)", step.stdout.readline())[1] for step in (late, stopped))
    stopped.send_signal(signal.SIGTERM)
    pipeline.service.sql(f"UPDATE job SET deadline = deadline - interval '900 s' WHERE id = {late_job}")
    assert (late.wait(120), stopped.wait(120)) == (3, 130)
    assert "deadline passed" in late.stdout.read()
    assert pipeline.ada.ok("GET", f"/jobs/{stopped_job}")["state"] == "cancelled"
