import base64
import json
import re
import shutil
from pathlib import Path

import pytest

from cipherbed.server.embedded.api import listen, serving
from cipherbed.sources.archives import pack
from cipherbed.studies.files import PAPERS
from cipherbed_agent.worker.periodic import every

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

    unit = service.unit(board_type="uno", takes_uploads=True)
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


def with_source(path):
    text = STUDY.replace(
        "version = 1", f'version = 2\nsources.mine = {{ path = "{path}", algorithm = "xtea" }}'
    )
    text = text.replace('algorithms = "xtea"', 'algorithms = ["xtea", "mine"]')
    return text.replace("[1000] }", '[1000] }, { label = "Mine", algorithm = "mine", values = [1000] }')


def test_the_server_never_reads_a_studys_paths(service):
    messages = set()
    for path in (XTEA, "/no/such/folder"):
        for route in ("/own-study", "/own-study/run"):
            response = service.admin.post(route, json={"text": with_source(path)})
            assert response.status_code == 422
            messages.add(response.json()["message"])
    (message,) = messages
    assert "sources.mine: the server cannot read a folder" in message
    assert service.admin.ok("GET", "/jobs")["total"] == 0


def test_a_study_with_its_own_source_is_exported_from_a_server(service, work, cipherbed, tmp_path):
    owner, file, artifact = service.user("owner"), tmp_path / "mine.toml", tmp_path / "artifact"
    (tmp_path / "code").mkdir()
    for name in ("portable.c", "xtea.h"):
        shutil.copy(XTEA / name, tmp_path / "code")
    file.write_text(with_source("code") + '[[comparisons]]\nname = "t"\nquery = "view=table"\n')
    with listen(0) as listener, serving(service.runtime, listener) as url, every(0.1, work):
        status, output, _ = cipherbed(
            "study", file, "--export", artifact, "--json", CIPHERBED_URL=url, CIPHERBED_TOKEN=owner.token
        )
    service.runtime.stopping.clear()
    assert status == 0
    report = json.loads(output)
    library, mine = report["runs"]
    rows = [row["figures"][0]["ours"] for row in report["tables"][0]["rows"]]
    assert [(one["run_id"], one["implementation"]) for one in rows] == [
        (library["id"], "portable"),
        (mine["id"], "source"),
    ]

    own = {"text": file.read_text(), "sources": {"mine": mine["source"]}}
    assert owner.ok("POST", "/own-study", own)["tables"] == report["tables"]
    assert "You have no source" in service.user("other").post("/own-study", json=own).json()["message"]
    assert library["lab"] not in (artifact / "results.json").read_text()
    status, output, _ = cipherbed("study", artifact, "--local")
    assert (status, output.splitlines()[-1]) == (0, "Every figure is the same.")
