"""What a project's history and a job say of their gates, to the owner and to a teammate."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cipherbed.cli import submit
from cipherbed.cli.client import ServerUnavailable

MAIN = {"baseline": {"branch": "main"}}
LIBRARY = {"algorithms": ["hight"], "implementations": ["portable"], "boards": ["uno"], "samples": 1}


@pytest.fixture
def ada(service):
    return service.user("ada")


@pytest.fixture
def commit(service, ada, toy_source, tmp_path):
    """Runs and judges a commit of a private source."""
    unit = service.unit(board_type="uno")

    def commit(name, delay, branch="main", rules=MAIN, published=False):
        archive = shutil.make_archive(tmp_path / "src", "gztar", toy_source(tmp_path / "src", delay))
        source = ada.post("/sources", files={"source": Path(archive).read_bytes()}).json()
        if published:
            ada.ok("PATCH", f"/sources/{source['id']}", {"published": True})
        request = {"source": source["digest"], "boards": ["uno"], "samples": 1}
        job = ada.ok("POST", "/jobs", request | {"project": "p", "branch": branch, "commit": name})["id"]
        service.build()
        unit.work()
        ada.ok("POST", f"/jobs/{job}/gate", rules)
        return job

    return commit


def history(caller, **query):
    return caller.ok("GET", "/projects/history", project="p", owner="ada", **query)


def test_a_branch_s_first_commit_shows_its_verdict_and_cost(service, ada, commit):
    base, slow = commit("a", 0), commit("b", 700, branch="dev")
    (verdict,) = history(ada, branch="dev")["commits"][0]["verdicts"]
    assert (verdict["status"], verdict["job"], verdict["baseline_job"]) == ("failed", slow, base)
    costs = {cost["metric"]: cost["value"] - cost["baseline"] for cost in verdict["costs"]}
    assert costs == {"cycles": 700, "flash": 1400}
    assert [job["gate_passed"] for job in ada.ok("GET", "/jobs")["items"]] == [False, True]

    def shown():
        (result,) = ada.ok("GET", f"/jobs/{slow}/verdicts")["items"]
        return result["status"], result["checks"][0]["effect"], len(result["checks"])

    ada.ok("POST", f"/jobs/{slow}/gate", {})
    assert shown() == ("failed", "failed", 5)
    ada.ok("POST", f"/jobs/{slow}/gate", MAIN, accept=True)
    assert shown() == ("passed", "accepted", 5)

    service.sql("DELETE FROM verdict")
    (bare,) = history(ada)["commits"][0]["verdicts"]
    assert (bare["status"], bare["summary"]) == ("passed", None)
    assert service.user("bob").get(f"/jobs/{slow}/verdicts").status_code == 404


def test_a_teammate_sees_no_hidden_figure_and_no_wrong_blame(service, ada, commit):
    budget = MAIN | {"budget": [{"flash": 1}]}
    commit("a", 0, published=True)
    ada.ok("POST", f"/jobs/{commit('b', 50)}/gate", MAIN, accept=True)
    last = commit("c", 49, rules=budget, published=True)

    def steps(caller):
        seen = history(caller)
        (line,) = [series for series in seen["series"] if series["task"].startswith("encrypt")]
        pairs = zip(seen["commits"], line["points"], strict=True)
        return [(one["commit"], one["hidden_before"], point["step"]) for one, point in pairs]

    bob = service.user("bob")
    assert steps(ada) == [("a", 0, None), ("b", 0, "regressed"), ("c", 0, "improved")]
    assert steps(bob) == [("a", 0, None), ("c", 1, "unattributed")]
    assert [one["hidden_before"] for one in history(bob, limit=1)["commits"]] == [1]
    for (verdict,) in (
        history(bob)["commits"][-1]["verdicts"],
        bob.ok("GET", f"/jobs/{last}/verdicts")["items"],
    ):
        assert (verdict["status"], verdict["baseline_hidden"], verdict["costs"]) == ("failed", True, [])
        assert [(check["finding"], check["baseline"]) for check in verdict["checks"]] == [
            ("over-budget", None)
        ]
        assert "main at b" not in json.dumps(verdict)


def test_an_undecided_gate_shows_but_rules_nothing(ada):
    job = ada.submit(**LIBRARY, project="p", branch="main", commit="a")["id"]
    ada.ok("POST", f"/jobs/{job}/gate", MAIN)
    assert ada.ok("GET", f"/jobs/{job}/verdicts")["items"] == []
    ada.ok("POST", f"/jobs/{job}/cancel")
    ada.ok("POST", f"/jobs/{job}/gate", MAIN)
    (only,) = history(ada)["commits"]
    assert (only["passed"], only["verdicts"][0]["status"]) == (None, "undecided")


def test_a_re_run_stays_in_the_project_only_for_its_owner(service, ada):
    job = ada.submit(**LIBRARY, project="p", branch="main", commit="a")["id"]
    for caller in (ada, service.user("bob"), service.admin):
        caller.ok("POST", f"/jobs/{job}/rerun")
    assert [(one["owner"], one["jobs"]) for one in ada.ok("GET", "/projects")["items"]] == [("ada", 2)]


def test_a_re_run_with_a_key_makes_one_job(service, ada):
    job, twin = (ada.submit(**LIBRARY)["id"] for _ in range(2))

    def send(caller, target=job):
        return caller.post(f"/jobs/{target}/rerun", json={"idempotency_key": "k"})

    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(send, [service.caller(ada.token) for _ in range(3)]))
    assert sorted(reply.status_code for reply in replies) == [200, 200, 201]
    assert len({reply.json()["id"] for reply in replies}) == 1
    assert send(ada, twin).status_code == 409


def test_submit_finds_its_job_again_when_the_answer_is_lost(ada):
    class LosesFirstAnswer:
        lost = False

        def call(self, method, path, body):
            answer = ada.ok(method, path, body)
            if not self.lost:
                self.lost = True
                raise ServerUnavailable("No answer.")
            return answer

    job = submit._submit(LosesFirstAnswer(), LIBRARY | {"idempotency_key": "k"})
    assert [one["id"] for one in ada.ok("GET", "/jobs")["items"]] == [job["id"]]
