import base64
import re
from pathlib import Path

import pytest

from cipherbed.sources.archives import pack
from cipherbed.studies.files import PAPERS

STUDY = """
version = 1
title = "Mine"
cited_as = "Me"
citation = "Me, unpublished."
platforms.uno.board = "uno"
quick = { algorithms = "xtea", boards = "uno", operations = "encrypt", samples = 2 }

[[tables]]
name = "Table 1"
title = "Cycles"
show_best = true
columns = [{ label = "Encryption", operation = "encrypt", metric = "cycles" }]
rows = [{ label = "XTEA", algorithm = "xtea", values = [1000] }]
"""
OWN = {"name": "mine.toml", "text": STUDY}
XTEA = Path(__file__).parents[3] / "firmware" / "lib" / "block" / "xtea"


def figure(report):
    return report["tables"][0]["rows"][0]["figures"][0]


@pytest.fixture
def work(service):
    def work():
        service.build()
        unit.work()

    unit = service.unit(board_type="uno")
    return work


def test_the_papers_can_be_read_by_visitors_and_queued_by_members(service):
    service.configure(public_results=True)
    visitor = service.caller()
    listed = visitor.ok("GET", "/studies")["items"]
    assert [study["name"] for study in listed] == list(PAPERS)
    assert "tables" not in listed[0]
    assert figure(visitor.ok("GET", "/studies/kwon-shin"))["gap"] == "not run yet"
    assert visitor.get("/studies/kwon-shin/file").content == PAPERS["kwon-shin"].read_bytes()
    assert visitor.get("/studies/nobody").status_code == 404

    (job,) = service.admin.ok("POST", "/studies/kwon-shin/run", {"size": "full", "basis": "real"})["jobs"]
    assert (job["name"], job["request"]["basis"]) == ("Study kwon-shin, full", "real")
    assert job["total_runs"] == listed[3]["jobs"]["full"]["runs"]
    assert visitor.get("/studies/kwon-shin", params={"job": job["id"]}).status_code == 401


def test_a_file_of_ones_own_runs_and_is_laid_out(service, work):
    user = service.user("mel")
    (job,) = user.ok("POST", "/own-study/run", OWN)["jobs"]
    assert figure(user.ok("POST", "/own-study", OWN, job=job["id"]))["ours"] is None
    work()
    (run,) = user.job(job)["runs"]
    latest = user.ok("POST", "/own-study", OWN)
    ours = figure(latest)["ours"]
    assert (ours["run_id"], ours["ratio"]) == (run["id"], run["measurements"][0]["cycles"] / 1000)
    assert user.ok("POST", "/own-study", OWN, job=job["id"]) == latest
    assert figure(user.ok("POST", "/own-study", OWN, basis="real"))["ours"] is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_may_come_as_its_bytes(service, encoding):
    text = re.sub(r'title = "', 'title = "Caf\u00e9 \u2019', STUDY, count=1)
    sent = {"file": base64.b64encode(text.replace("\n", "\r\n").encode(encoding)).decode()}
    report = service.admin.ok("POST", "/own-study", sent)
    assert report == service.admin.ok("POST", "/own-study", {"text": text})
    assert report["title"].startswith("Caf\u00e9 \u2019")
    assert service.admin.post("/own-study", json=sent | {"text": text}).status_code == 422


def test_a_source_takes_the_librarys_place_for_its_owner_alone(service, work):
    owner, other = service.user("owner"), service.user("other")
    files = {name: (XTEA / name).read_bytes() for name in ("portable.c", "xtea.h")}
    digest = owner.post("/sources", files=[("source", ("code.tar.gz", pack("code", files)))]).json()["digest"]
    library, swapped = owner.ok("POST", "/own-study/run", OWN | {"source": digest})["jobs"]
    work()

    def shown(caller, **view):
        return figure(caller.ok("POST", "/own-study", OWN, **view))["ours"]["run_id"]

    assert shown(owner, source=digest) == owner.run(owner.job(swapped))["id"]
    assert shown(owner) == shown(other, source=digest) == owner.run(owner.job(library))["id"]
    assert other.post("/own-study", json=OWN, params={"job": swapped["id"]}).status_code == 404


def test_counts_of_multiplications_come_from_stored_runs(service):
    text = (
        STUDY.replace('"uno"', '"host"').replace('"encrypt"', '"exponentiate"').replace('"xtea"', '"dh-512"')
    )
    text = text.replace(
        "samples = 2", 'implementations = "portable", workloads = { exponent = 160, base = "fixed" }'
    )
    own = {"text": text.replace('"cycles"', '"multiplications"')}
    service.admin.ok("POST", "/own-study/run", own)
    service.build()
    service.unit().work()
    assert 160 < figure(service.admin.ok("POST", "/own-study", own))["ours"]["value"] < 240


def test_bad_orders_are_refused_and_queue_nothing(service):
    for path, body, complaint in [
        ("/own-study/run", {"text": STUDY.replace("samples", "sampels")}, "Did you mean samples?"),
        ("/studies/kwon-shin/run", {"boards": ["micaz"]}, "Valid: uno"),
        ("/studies/kwon-shin/run", {"lab": "nowhere"}, "Unknown lab"),
        ("/studies/kwon-shin/run", {"source": "0" * 64}, "You have no source"),
    ]:
        response = service.admin.post(path, json=body)
        assert response.status_code == 422
        assert complaint in response.json()["message"]
    assert service.admin.ok("GET", "/jobs")["total"] == 0


def test_a_repeated_order_with_one_key_makes_its_jobs_once(service):
    files = {name: (XTEA / name).read_bytes() for name in ("portable.c", "xtea.h")}
    upload = service.admin.post("/sources", files=[("source", ("code.tar.gz", pack("code", files)))])
    order = OWN | {"source": upload.json()["digest"], "idempotency_key": "click"}

    def jobs(order):
        return [job["id"] for job in service.admin.ok("POST", "/own-study/run", order)["jobs"]]

    first = jobs(order)
    assert (len(set(first)), jobs(order)) == (2, first)
    assert not set(first) & set(jobs(order | {"idempotency_key": "another"}))
