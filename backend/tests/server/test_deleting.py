"""The service can forget, and forgets nothing unasked."""

import json

import pytest

from cipherbed.server.queue.sweep import Sweeper

TABLES = ("job", "run", "work", "image", "latest", "upload", "source", "verdict", "ruling", "project_member")


def leftovers(service):
    return [table for table in TABLES if service.sql(f"SELECT 1 FROM {table}")]


def refusal(caller, path, **query):
    reply = caller.delete(path, params=query)
    assert reply.status_code == 409, reply.text
    assert all(one in reply.text for one in caller.ok("GET", f"{path}/consequences", **query)["dependents"])
    return reply.json()["message"]


def test_a_job_goes_and_the_librarys_results_stay(service):
    owner = service.user("owner")
    displaced = owner.submit(idempotency_key="key")
    service.finish()
    again = owner.ok("POST", f"/jobs/{displaced['id']}/rerun")
    service.finish()
    cells = service.cells()
    assert service.user("other").delete(f"/jobs/{again['id']}").status_code == 403
    assert owner.delete(f"/jobs/{again['id']}?results=true&confirm=true").status_code == 403
    assert "It keeps 3 results of the library" in str(owner.ok("GET", f"/jobs/{again['id']}/consequences"))

    for job in (displaced, again):
        owner.ok("DELETE", f"/jobs/{job['id']}")
        assert service.admin.get(f"/jobs/{job['id']}").status_code == 404
    assert (service.cells(), owner.ok("GET", "/jobs")["total"]) == (cells, 0)
    assert (owner.run(again)["outcome"], len(service.sql("SELECT id FROM run"))) == ("passed", 1)
    assert owner.get(f"/runs/{again['runs'][0]['id']}/image").content
    assert owner.submit(idempotency_key="key")["id"] != displaced["id"]


def test_an_admin_may_ask_for_the_results_to_go_and_earlier_runs_return(service):
    jobs = []
    for _ in range(2):
        jobs.append(service.admin.submit())
        service.finish()
    for job, left in ((jobs[1], {jobs[0]["id"]}), (jobs[0], set())):
        assert "3 results of the library" in refusal(service.admin, f"/jobs/{job['id']}", results=True)
        service.admin.ok("DELETE", f"/jobs/{job['id']}", results=True, confirm=True)
        assert {cell["job_id"] for cell in service.cells()} == left
    assert leftovers(service) == []


def test_a_job_under_way_is_stopped(service):
    unit, job = service.unit(), service.queued(key_bits=[])
    lease = unit.claim()
    service.admin.ok("DELETE", f"/jobs/{job['id']}")
    assert (unit.told_to_stop(lease), unit.report(lease, unit.play(lease))) == (True, False)
    assert leftovers(service) == []


def test_history_and_baselines_go_only_when_confirmed(service):
    owner, jobs = service.user("owner"), []
    for commit in "ab":
        jobs.append(owner.submit_version(commit, project="lock", branch="main", commit=commit))
        service.finish()
        gate = {"baseline": {"branch": "main"}, "allow": [{"seconds": "100000%"}]}
        assert owner.ok("POST", f"/jobs/{jobs[-1]['id']}/gate", gate)["status"] == "passed"
    owner.ok("PUT", "/projects/members", project="lock", user="admin")
    first, second = jobs
    assert "history of lock. It removes the baseline of 1 verdict" in refusal(owner, f"/jobs/{first['id']}")
    assert "the baseline of the branch main" in refusal(owner, f"/sources/{second['source']}")
    assert len(owner.ok("GET", "/projects/history", project="lock")["commits"]) == 2

    owner.ok("DELETE", f"/jobs/{second['id']}", confirm=True)
    assert owner.compared() == {first["digest"][:8]}
    owner.ok("DELETE", f"/sources/{second['source']}", versions="older", confirm=True)
    assert [one["id"] for one in owner.ok("GET", "/sources")["items"]] == [second["source"]]
    owner.ok("DELETE", f"/sources/{second['source']}", versions="all")
    assert leftovers(service) == []


def test_a_deleted_source_leaves_permalinks_and_other_users_copies_whole(service):
    owner, other, twin = (service.user(name) for name in ("owner", "other", "twin"))
    job, copy = owner.submit_version(1), twin.submit_version(1)
    owner.ok("PATCH", f"/sources/{job['source']}", {"published": True})
    other.ok("POST", f"/jobs/{job['id']}/rerun")
    service.admin.submit()
    service.finish()
    link = other.ok("POST", "/permalinks", source=job["digest"], algorithm="aes,hush")["id"]

    message = refusal(owner, f"/sources/{job['source']}")
    assert ("1 job of other users" in message, "1 permalink" in message) == (True, True)
    owner.ok("DELETE", f"/sources/{job['source']}", confirm=True)
    frozen = other.ok("GET", f"/permalinks/{link}/export/json")
    assert [row["algorithm"] for row in frozen["comparison"]["rows"]] == ["aes"]
    assert ("hush" in json.dumps(frozen), job["digest"][:8] in json.dumps(frozen)) == (False, False)
    assert twin.get(f"/sources/{copy['source']}/archive").is_success
    assert twin.get(f"/runs/{copy['runs'][0]['id']}/image").is_success


def test_a_permalink_is_its_makers_and_keeps_the_runs_that_it_cites(service):
    maker, other, job = service.user("maker", "viewer"), service.user("other"), service.admin.submit()
    service.finish()
    link, theirs = (caller.ok("POST", "/permalinks")["id"] for caller in (maker, other))
    service.admin.submit()
    service.finish()
    service.admin.ok("DELETE", f"/jobs/{job['id']}")
    assert maker.run(job)["outcome"] == "passed"

    assert [one["id"] for one in maker.ok("GET", "/permalinks")["items"]] == [link]
    assert [c.ok("GET", f"/permalinks/{link}")["may_delete"] for c in (maker, other)] == [True, False]
    assert other.delete(f"/permalinks/{link}").status_code == 403
    maker.ok("DELETE", f"/permalinks/{link}")
    assert [other.get(f"/permalinks/{one}").status_code for one in (link, theirs)] == [404, 200]


def test_uploads_have_a_quota_that_deleting_frees(service):
    owner = service.user("owner")
    job = owner.submit_version(1)
    assert owner.ok("GET", "/quota")["used_bytes"] == len(
        owner.get(f"/sources/{job['source']}/archive").content
    )
    service.configure(upload_quota_mb=1)
    service.sql("UPDATE upload SET packed_bytes = 1048500")
    with pytest.raises(AssertionError, match=r"too-large.*your quota is 1,048,576"):
        owner.submit_version(2)
    assert owner.submit_version(1)["source"] == job["source"]
    service.admin.submit_version(2)
    owner.ok("DELETE", f"/sources/{job['source']}")
    owner.submit_version(2)


def test_old_images_and_logs_are_pruned_only_if_an_admin_says_so(service):
    old, same_image = service.admin.submit(), service.admin.submit()
    lone = service.admin.submit(key_bits=[256])
    service.finish()
    service.sql(f"UPDATE run SET finished_at = now() - interval '9 years' WHERE job_id <> {same_image['id']}")
    before, cells = service.admin.run(old), service.cells()
    Sweeper(service.runtime).sweep()
    assert service.admin.run(old) == before

    service.configure(prune_days=30)
    Sweeper(service.runtime).sweep()
    assert (service.admin.run(old), service.cells()) == (before | {"build_log": "", "pruned": True}, cells)
    assert "pruned" in service.admin.get(f"/runs/{lone['runs'][0]['id']}/image").json()["message"]
    assert service.admin.get(f"/runs/{same_image['runs'][0]['id']}/image").is_success
    assert len(service.sql("SELECT digest FROM image")) == 1


def test_the_commands(service, farm, cipherbed):
    job = service.admin.submit_version(1, project="lock")
    service.admin.submit()
    service.finish()
    link = service.admin.ok("POST", "/permalinks")["path"]
    service.user("mate")
    server = {"CIPHERBED_URL": farm().url, "CIPHERBED_TOKEN": service.admin.token}
    assert cipherbed("project", "share", "lock", "mate", **server)[:2] == (0, "Members: mate.\n")
    assert "lock" in cipherbed("project", "list")[1]
    assert "members" in cipherbed("source", "rename", job["source"], "[b]Ours")[1]
    assert "[b]Ours" in cipherbed("source", "versions", job["source"])[1]
    assert cipherbed("project", "unshare", "lock", "mate")[1] == "Members: none.\n"

    status, _, said = cipherbed("job", "delete", job["id"])
    assert (status, "history of lock" in said, "add --yes" in said) == (2, True, True)
    assert cipherbed("source", "delete", job["source"], "--yes")[0] == 0
    assert "Ours" not in cipherbed("source", "list")[1]
    assert link.rpartition("/")[2] in cipherbed("permalink", "list")[1]
    assert (cipherbed("permalink", "delete", link)[0], service.sql("SELECT id FROM permalink")) == (0, [])

    for words in (["rename", "attic", "loft"], ["rename-board", "one", "two"], ["retire-board", "loft/two"]):
        assert cipherbed("lab", *words)[0] == 0
    assert ("two" in cipherbed("lab", "boards")[1], "two" in cipherbed("lab", "boards", "--retired")[1]) == (
        False,
        True,
    )
    assert [cipherbed("lab", verb, "loft")[0] for verb in ("retire", "restore")] == [0, 0]
    assert "loft/two" in cipherbed("lab", "boards")[1]
