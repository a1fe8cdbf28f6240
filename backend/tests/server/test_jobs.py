import hashlib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from cipherbed.bench.result import RunRecord
from cipherbed.server.queue.sweep import Sweeper


def test_a_job_goes_from_submitted_to_passed(service):
    admin, unit = service.admin, service.unit()
    job = admin.submit()
    assert (job["state"], job["name"], job["runs"][0]["state"]) == ("queued", "aes on host", "pending")
    assert [wait["reason"] for wait in job["waiting"]] == ["waiting for a builder"]

    service.build()
    lease = unit.claim()
    assert set(lease) == {"run", "attempt", "image", "plan", "heartbeat_seconds"}
    assert not unit.told_to_stop(lease, progress=0.25)
    (board,) = admin.ok("GET", "/boards")["items"]
    assert (board["state"], board["current_run"]["progress"]) == ("running", 0.25)
    assert admin.job(job)["state"] == "running"

    unit.report(lease, unit.play(lease) | {"log": "flashed"})
    done, run = admin.job(job), admin.run(job)
    assert (done["state"], done["outcomes"], done["progress"]) == ("finished", {"passed": 1}, 1)
    assert set(RunRecord.model_fields) <= set(done["runs"][0])
    assert (run["lab"], run["unit"], run["basis"], run["board_log"]) == (
        "attic",
        "one",
        "measured",
        "flashed",
    )
    assert [len(m["values"]) for m in run["measurements"]] == [2] * len(run["spec"]["tasks"])
    image = admin.get(f"/runs/{run['id']}/image").content
    assert hashlib.sha256(image).hexdigest() == run["build"]["image_digest"]


def test_an_image_is_kept_once_and_plans_only_until_the_end(service):
    service.queued(seed=1)
    cancelled = service.queued(seed=2)
    assert len(service.sql("SELECT run_id FROM work")) == 2
    service.admin.ok("POST", f"/jobs/{cancelled['id']}/cancel")
    service.unit().work()
    assert (len(service.sql("SELECT digest FROM image")), service.sql("SELECT run_id FROM work")) == (1, [])


def test_preview_counts_runs_and_names_missing_boards(service):
    service.unit(board_type="uno")
    request = {"algorithms": ["AES"], "boards": ["uno", "micaz"], "implementations": ["portable"]}
    preview = service.admin.ok("POST", "/jobs/preview", request | {"basis": "emulated"})
    assert (preview["runs"], preview["runs_by_board"]) == (6, {"uno": 3, "micaz": 3})
    assert [wait["reason"] for wait in preview["offline"]] == ["no simulated micaz board is online"]

    real = service.admin.ok("POST", "/jobs/preview", request | {"basis": "real"})
    assert [wait["board"] for wait in real["offline"]] == ["micaz", "uno"]
    assert "192" in service.admin.ok("POST", "/jobs/preview", request | {"key_bits": [100]})["error"]
    assert service.admin.ok("GET", "/jobs")["total"] == 0


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"algorithms": ["aez"]}, "present"),
        ({"boards": ["due"]}, "micaz"),
        ({"key_bits": [100]}, "192"),
        ({"basis": "simulated"}, "No host board gives simulated figures"),
        ({"lab": "cellar"}, "Valid: attic, barn"),
        ({"unit": "two"}, "Valid: one"),
        ({"unit": "one"}, "Name the lab too: attic, barn"),
        ({"unit": "one", "lab": "barn", "boards": ["uno"]}, "is of type host"),
        ({"deadline": "2001-01-01T00:00:00Z"}, "has passed"),
        ({"keybits": [128]}, "keybits"),
    ],
)
def test_a_refusal_says_what_would_do(service, changes, words):
    service.unit(lab="attic")
    service.unit(lab="barn")
    assert words in service.admin.refusal(**changes)


def test_a_named_unit_narrows_all_boards_to_its_own(service):
    service.unit("desk")
    assert [run["board"] for run in service.admin.submit(boards=["all"], unit="DESK")["runs"]] == ["host"]


def test_cancel_stops_what_is_unfinished_and_keeps_the_rest(service):
    owner, unit = service.user("mel"), service.unit()
    job = service.queued(owner, key_bits=[])
    first = unit.claim()
    unit.report(first, unit.play(first))
    second = unit.claim()

    assert service.user("bob").post(f"/jobs/{job['id']}/cancel").status_code == 403
    cancelled = owner.ok("POST", f"/jobs/{job['id']}/cancel")
    assert (cancelled["state"], cancelled["outcomes"]) == ("cancelled", {"passed": 1, "cancelled": 2})
    assert unit.told_to_stop(second)
    assert not unit.report(second, unit.play(second))
    assert unit.claim() is None

    again = owner.ok("POST", f"/jobs/{job['id']}/rerun", {"only_failed": True})
    assert (again["rerun_of"], [run["key_bits"] for run in again["runs"]]) == (job["id"], [192, 256])
    assert owner.ok("POST", f"/jobs/{job['id']}/rerun")["total_runs"] == 3


def test_a_missed_deadline_is_a_lab_fault(service):
    job = service.queued(deadline=(datetime.now(UTC) + timedelta(hours=1)).isoformat())
    Sweeper(service.runtime).sweep()
    assert service.admin.run(job)["state"] == "queued"
    service.sql("UPDATE job SET deadline = now()")
    Sweeper(service.runtime).sweep()
    run = service.admin.run(job)
    assert (run["outcome"], run["reason"]) == ("lab-fault", "the job's deadline passed before the run ended")


def test_waiting_ends_with_the_job_or_with_news(service):
    unit, job = service.unit(), service.queued()
    path = f"/jobs/{job['id']}"
    assert service.admin.ok("GET", path, wait=0.05)["state"] == "queued"
    seen = service.admin.ok("GET", f"{path}/progress")["version"]
    assert service.admin.ok("GET", f"{path}/progress", seen=seen, wait=0.05)["version"] == seen

    with ThreadPoolExecutor() as pool:
        ending = pool.submit(service.admin.ok, "GET", path, wait=120)
        news = pool.submit(service.admin.ok, "GET", f"{path}/progress", seen=seen, wait=120)
        lease = unit.claim()
        assert [run["unit"] for run in news.result(60)["active"]] == ["one"]
        assert not ending.done()
        unit.report(lease, unit.play(lease))
        assert ending.result(60)["state"] == "finished"


def test_lists_come_in_pages(service):
    mel = service.user("mel")
    ids = [caller.submit()["id"] for caller in (mel, service.admin, mel)]
    page = mel.ok("GET", "/jobs", limit=1, offset=1)
    assert ([job["id"] for job in page["items"]], page["total"]) == ([ids[1]], 3)
    assert mel.ok("GET", "/jobs", offset=50)["total"] == 3
    assert [job["id"] for job in mel.ok("GET", "/jobs", mine=True)["items"]] == [ids[2], ids[0]]
    assert [run["job_id"] for run in mel.ok("GET", "/runs", job=ids[0], state="pending")["items"]] == [ids[0]]


def test_a_job_can_ask_for_a_profile(service):
    admin, wanted = service.admin, {"boards": ["uno"], "profile": True}
    old, real = service.unit("old", "uno", plan_version=1), service.unit("real", "uno", basis="measured")
    job = service.queued(**wanted)
    assert (old.claim(), real.claim()) == (None, None)
    assert "must be upgraded" in admin.job(job)["waiting"][0]["reason"]

    service.unit("new", "uno").work()
    for measurement in admin.run(job)["measurements"]:
        assert sum(measurement["profile"].values()) == measurement["cycles"]
        assert 0 < measurement["profile"]["(the caller)"] < 30
    for refused in ({"basis": "real"}, {"unit": "real"}, {"boards": ["host"]}):
        assert "A profile needs an emulat" in admin.refusal(**wanted | refused)


def test_a_bad_field_is_named_in_plain_words(service):
    assert service.admin.get("/jobs/seven").json()["message"] == "job_id: must be a whole number"
    assert service.admin.refusal(samples=5000) == "samples: must be at most 1,000"
    assert service.admin.refusal(boards=[]) == "boards: must have at least 1 item, not 0"
