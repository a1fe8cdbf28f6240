"""Sources on the server: taken in, run, and kept from those who may not see them."""

import json

import pytest

from cipherbed.server.request_limits import MAX_UPLOAD_BYTES
from cipherbed.sources.archives import pack
from cipherbed.sources.scaffold import scaffold
from cipherbed_agent import sandbox

FILES = {name: text.encode() for name, text in scaffold("hush", "block").items()}
ARCHIVE = [("source", ("code.tar.gz", pack("code", FILES)))]
JOB = {"boards": ["host"], "samples": 1, "operations": ["encrypt"], "project": "cloak"}


def send(caller, files=ARCHIVE, **changes):
    return caller.post("/jobs", data={"job": json.dumps(JOB | changes)}, files=files)


def finished(service, caller):
    job = send(caller).json()
    service.build()
    service.unit().work()
    return caller.job(job)


def seen_by(caller, job, source_id):
    """Whether each way of reading tells of the source."""
    run, board = job["runs"][0]["id"], caller.get("/boards").json().get("items", [{"id": 1}])[0]["id"]
    paths = ["/jobs", f"/jobs/{job['id']}", f"/jobs/{job['id']}/progress", "/runs", f"/runs?job={job['id']}"]
    paths += [f"/runs/{run}", f"/runs/{run}/image", "/sources", f"/sources/{source_id}"]
    paths += [f"/sources/{source_id}/archive", f"/boards/{board}", "/projects"]
    paths += [f"/projects/history?project=cloak&owner={job['owner']}", "/results", "/comparison/choices"]
    paths += ["/comparison?operation=encrypt", "/comparison/export/csv?operation=encrypt"]
    replies = {path: caller.get(path) for path in paths}
    return {
        path: reply.is_success and any(word in reply.text + str(reply.headers) for word in ("hush", "cloak"))
        for path, reply in replies.items()
    }


def test_a_source_is_private_until_it_is_published(service):
    service.configure(public_results=True)
    owner, other, visitor = service.user("owner"), service.user("other"), service.caller()
    job = finished(service, owner)
    (source,) = owner.ok("GET", "/sources")["items"]
    assert (job["runs"][0]["outcome"], job["runs"][0]["unverified"]) == ("passed", True)

    for caller, sees in ((owner, True), (service.admin, True), (other, False), (visitor, False)):
        assert [path for path, seen in seen_by(caller, job, source["id"]).items() if seen != sees] == []
    for action in ("rerun", "cancel", "gate"):
        assert other.post(f"/jobs/{job['id']}/{action}", json={}).status_code == 404
    assert other.patch(f"/sources/{source['id']}", json={"published": True}).status_code == 404
    mine = other.submit()
    assert other.post(f"/jobs/{mine['id']}/gate", json={"baseline": {"job": job["id"]}}).status_code == 404
    assert "nothing to freeze" in owner.post("/permalinks?operation=encrypt").text

    owner.ok("PATCH", f"/sources/{source['id']}", {"published": True})
    assert all(seen_by(other, job, source["id"]).values())
    assert seen_by(visitor, job, source["id"])["/results"]
    assert other.patch(f"/sources/{source['id']}", json={"published": False}).status_code == 403
    borrowed = other.ok("POST", "/jobs", JOB | {"source": source["digest"]})

    owner.ok("PATCH", f"/sources/{source['id']}", {"published": False})
    assert other.get(f"/jobs/{job['id']}").status_code == 404
    assert other.post(f"/jobs/{borrowed['id']}/rerun").status_code == 404


def publish(owner, published=True):
    (source,) = owner.ok("GET", "/sources")["items"]
    return owner.ok("PATCH", f"/sources/{source['id']}", {"published": published})


def test_a_source_made_private_is_withheld_from_those_who_ran_it(service):
    owner, other = service.user("owner"), service.user("other")
    finished(service, owner)
    source = publish(owner)
    borrowed = other.ok("POST", "/jobs", JOB | {"source": source["digest"]})
    service.build()
    service.unit().work()
    borrowed = other.job(borrowed)
    waiting = other.ok("POST", "/jobs", JOB | {"source": source["digest"], "seed": 2})
    assert all(seen_by(other, borrowed, source["id"]).values())

    publish(owner, False)
    assert [path for path, seen in seen_by(other, borrowed, source["id"]).items() if seen] == []
    assert "withheld" in other.get(f"/jobs/{borrowed['id']}").json()["message"]
    assert service.admin.run(waiting)["outcome"] == "cancelled"

    publish(owner)
    assert other.run(borrowed)["outcome"] == "passed"


@pytest.mark.parametrize("view", ["bars", "table", "heat", "pareto", "histogram"])
def test_a_permalink_withdraws_a_source_made_private(service, drawing, view):
    owner, other = service.user("owner"), service.user("other")
    service.queued()
    finished(service, owner)
    source = publish(owner)
    path = "/permalinks/" + other.ok("POST", "/permalinks", operation="encrypt", view=view, on="host")["id"]
    paths = [path, *(f"{path}/export/{format}" for format in ("csv", "json", "md", "tex", "svg"))]
    before = other.ok("GET", path)["comparison"]
    assert all("hush" in other.get(one).text for one in paths)

    publish(owner, False)
    for one in paths:
        text = other.get(one).raise_for_status().text
        assert "hush" not in text
        assert source["digest"][:8] not in text

    def figures(frozen):
        rows = [row for row in frozen["rows"] if "hush" not in row["title"]]
        return [[one and one["value"] for one in entry["figures"]] for r in rows for entry in r["entries"]]

    after = other.ok("GET", path)["comparison"]
    assert "1 row withdrawn" in after["findings"][0]
    assert figures(after) == figures(before) != []
    publish(owner)
    assert other.ok("GET", path)["comparison"] == before


def test_a_board_does_not_tell_whose_code_it_runs(service):
    send(service.user("owner"))
    service.build()
    assert service.unit().claim()
    (board,) = service.user("other").ok("GET", "/boards")["items"]
    assert board["current_run"]["label"] == "a private source"


def test_two_users_with_the_same_bytes_do_not_learn_of_each_other(service):
    first, second = service.user("first"), service.user("second")
    job = finished(service, first)
    digest, unknown = job["request"]["source"], "0" * 64
    assert second.refusal(source=digest).replace(digest, unknown) == second.refusal(source=unknown)

    twin = finished(service, second)
    assert service.sql("SELECT digest FROM source") == [digest]
    for caller, own in ((first, job), (second, twin)):
        assert [one["owner"] for one in caller.ok("GET", "/sources")["items"]] == [own["owner"]]
        assert [(c["job_id"], c["kind"]) for c in caller.ok("GET", "/results")["items"]] == [
            (own["id"], "block")
        ]
    (source,) = first.ok("GET", "/sources")["items"]
    first.ok("PATCH", f"/sources/{source['id']}", {"published": True})
    assert first.get(f"/jobs/{twin['id']}").status_code == 404
    assert first.get(f"/jobs/{send(second).json()['id']}").status_code == 404


def test_a_folder_and_its_archive_are_one_source_and_one_job(service):
    folder = [("source", (f"my code/{name}", data)) for name, data in FILES.items()]
    first, again = (send(service.admin, files, idempotency_key="k") for files in (ARCHIVE, folder))
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.headers["Location"] == again.headers["Location"]
    edited = [*folder, ("source", ("my code/more.h", b""))]
    assert "differs in: source" in send(service.admin, edited, idempotency_key="k").text
    assert len(service.sql("SELECT digest FROM source")) == 1


def test_only_a_board_that_takes_uploads_gets_one(service):
    wary = service.unit(takes_uploads=False)
    job = send(service.admin).json()
    service.build()
    assert wary.claim() is None
    assert "takes uploads" in service.admin.job(job)["waiting"][0]["reason"]
    assert service.unit("bold").claim()["image"]["uploaded"]


@pytest.mark.parametrize(
    ("parts", "status", "cause"),
    [
        ({"files": ARCHIVE}, 422, "Send the job as JSON"),
        ({"files": ARCHIVE, "data": {"job": "{"}}, 422, "job: not JSON"),
        ({"files": ARCHIVE, "data": {"job": '{"boards": ["uno"], "flags": "-x"}'}}, 422, "job: flags"),
        (
            {"files": ARCHIVE, "data": {"job": '{"boards": ["uno"], "algorithms": ["rc4"]}'}},
            422,
            "block cipher",
        ),
        ({"files": {"file": b""}}, 422, "not 'file'"),
        ({"files": {"source": ("a.c", b"int a;")}}, 422, "a.c is not a zip"),
        ({"files": {"source": ("../a.c", b"int a;")}}, 422, "leaves the source"),
        ({"files": ARCHIVE, "headers": {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}}, 413, "at most"),
    ],
)
def test_a_refused_job_leaves_nothing(service, parts, status, cause):
    reply = service.admin.post("/jobs", **parts)
    assert reply.status_code == status
    assert cause in reply.json()["message"]
    assert service.sql("SELECT digest FROM source") == []


def test_without_a_sandbox_nothing_is_taken_or_built(service, monkeypatch):
    job = send(service.admin).json()
    monkeypatch.setattr(sandbox, "problem", lambda: "bubblewrap is not installed")
    refused = send(service.admin)
    assert refused.status_code == 503
    assert "bubblewrap is not installed" in refused.text
    service.build()
    run = service.admin.run(job)
    assert (run["outcome"], run["build"]) == ("lab-fault", None)
    assert "bubblewrap is not installed" in run["reason"]


def test_a_manifest_beside_a_download_names_its_results_and_stays_private(service):
    owner, other = service.user("owner"), service.user("other")
    files = [*ARCHIVE, ("source", ("cipherbed.toml", b'name = "<b>Hush</b>"\nversion = "2.1"'))]
    job = send(owner, files).json()
    service.build()
    service.unit().work()
    (run,) = owner.job(job)["runs"]
    assert (run["outcome"], run["label"]) == ("passed", "b-hush-b 128-bit <b>Hush</b> 2.1")
    (source,) = owner.ok("GET", "/sources")["items"]
    (row,) = owner.ok("GET", "/comparison?operation=encrypt")["rows"]
    assert row["detail"].startswith(f"128-bit, <b>Hush</b> 2.1 ({source['digest'][:8]})")
    assert "Hush" not in other.get("/comparison?operation=encrypt").text

    publish(owner)
    link = owner.ok("POST", "/permalinks?operation=encrypt")
    assert "Hush" in other.get(f"/permalinks/{link['id']}").text
    publish(owner, False)
    assert "Hush" not in other.get(f"/permalinks/{link['id']}").text


def test_a_draft_stores_nothing_and_two_archives_are_refused(service):
    owner = service.user("owner")
    header = b"void sha256_init(struct sha *s); void sha256_final(struct sha *s, uint8_t *out);"
    files = [("source", ("lib/sha.h", header)), ("source", ("lib/sha.c", b""))]
    drafted = owner.post("/sources/draft?algorithm=sha-256", files=files).json()["manifest"]
    assert 'final = "sha256_final(ctx, out)"' in drafted
    assert service.caller().post("/sources/draft", files=files).status_code == 401
    assert "give each archive by itself" in owner.post("/sources", files=ARCHIVE * 2).text
    assert owner.ok("GET", "/sources")["total"] == 0
