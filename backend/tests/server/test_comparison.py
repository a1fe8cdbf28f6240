import csv
import io
import json

import pytest
from sqlalchemy import select, true
from typer.testing import CliRunner

from cipherbed.cli import client
from cipherbed.cli.main import application
from cipherbed.server.fits import service as fits_service
from cipherbed.server.results import comparison, reading
from cipherbed.server.results.tables import LatestResult


@pytest.fixture
def unit(service):
    """A host that has measured AES, and Rabbit at two lengths."""
    unit = service.unit()
    service.queued(algorithms=["aes", "rabbit"], bytes=[16, 100])
    unit.work()
    return unit


def rows(caller, **view):
    return [(row["algorithm"], row["detail"]) for row in caller.ok("GET", "/comparison", **view)["rows"]]


def test_what_is_left_open_is_settled_by_what_is_stored(service, unit):
    admin = service.admin
    comparison = admin.ok("GET", "/comparison", sort="name")
    assert [comparison["view"][name] for name in ("operation", "metric")] == ["encrypt", "time"]
    assert [row["detail"] for row in comparison["rows"]] == [
        "128-bit, portable, 16 B",
        "128-bit, portable, 100 B",
    ]
    assert len(rows(admin, kind="stream,hash", bytes="16,100")) == 2
    assert [name for name, _ in rows(admin, view="length")] == ["rabbit", "rabbit"]
    for nothing in ({"language": "assembly"}, {"basis": "modelled"}, {"key_bits": 80}, {"board": "uno"}):
        assert rows(admin, **nothing) == []
    assert [name for name, _ in rows(admin, option="iv_bits=8")] == ["aes"]

    entry = admin.ok("GET", "/comparison", view="histogram")["rows"][0]["entries"][0]
    assert sum(one["count"] for one in entry["bins"]) == 2
    total, *parts = admin.ok("GET", "/comparison", view="setup", algorithm="rabbit")["rows"][0]["entries"][0][
        "figures"
    ]
    assert total["value"] == pytest.approx(sum(part["value"] for part in parts))
    choices = admin.ok("GET", "/comparison/choices", kind="stream")
    assert (choices["bytes"], len(choices["algorithms"])) == ([16, 100], 2)


def test_a_comparison_is_laid_out_once_and_again_when_a_figure_changes(service, unit, monkeypatch):
    def flash():
        (row,) = service.admin.ok("GET", "/comparison", algorithm="rabbit", metric="flash")["rows"]
        return int(row["entries"][0]["figures"][0]["value"])

    before = flash()
    with monkeypatch.context() as patched:
        patched.delattr(comparison, "arrange")
        assert flash() == before
    with service.runtime.transaction() as db:
        for stored in db.scalars(select(LatestResult)):
            stored.cell = stored.cell.model_copy(update={"flash_bytes": before + 1})
    assert flash() == before + 1


def test_published_figures_are_laid_over_only_when_asked_for(service):
    view = {"algorithm": "lea", "board": "uno"}
    assert rows(service.admin, **view) == []
    comparison = service.admin.ok("GET", "/comparison", published=True, **view)
    assert {column["basis"] for column in comparison["columns"]} == {"published"}
    assert "Kwon and Shin" in comparison["columns"][0]["detail"]
    assert service.admin.ok("GET", "/comparison/missing", published=True, **view)["runs"] > 0
    assert (
        "Kwon and Shin" in service.admin.get("/comparison/export/csv", params=view | {"published": True}).text
    )


def test_bad_views_are_refused_by_name_and_odd_ones_are_empty(service):
    for name, value in {
        "view": "pie",
        "key_bits": "12,x",
        "option": "x",
        "limit": 10**6,
        "colour": 1,
    }.items():
        response = service.admin.get("/comparison", params={name: value})
        assert (response.status_code, response.json()["fields"][0]["field"].split(".")[0]) == (422, name)
    odd = dict.fromkeys(("operation", "on", "x", "sort", "algorithm", "board"), "a\0'%")
    for view in ("bars", "setup", "length", "sweep", "pareto", "slowdown", "histogram"):
        assert rows(service.admin, view=view, **odd) == []
        assert service.admin.ok("GET", "/comparison/missing", view=view, **odd)["runs"] == 0
    assert service.admin.get("/comparison/export/svg").status_code == 422
    assert service.admin.post("/permalinks").status_code == 422
    assert "Did you mean uno" in service.admin.get("/fits?board=unno").json()["message"]


def test_missing_runs_are_queued_once_and_fill_the_gaps(service, unit):
    view = {"algorithm": "aes,hight", "implementation": "portable", "key_bits": 128}
    assert service.user("reader", "viewer").post("/comparison/missing", params=view).status_code == 403
    assert service.admin.ok("GET", "/comparison/missing", **view) == {"runs": 1, "queued": 0, "jobs": []}
    assert len(service.admin.ok("POST", "/comparison/missing", **view)["jobs"]) == 1
    assert service.admin.ok("POST", "/comparison/missing", **view) == {"runs": 0, "queued": 1, "jobs": []}
    service.build()
    unit.work()
    assert sorted(name for name, _ in rows(service.admin, **view)) == ["aes", "hight"]
    assert service.admin.ok("GET", "/comparison/missing", **view) == {"runs": 0, "queued": 0, "jobs": []}


def test_a_permalink_keeps_its_figures(service, unit):
    admin = service.admin
    before = admin.ok("GET", "/comparison", algorithm="aes")
    link = admin.ok("POST", "/permalinks", algorithm="aes")
    assert admin.ok("POST", "/permalinks", algorithm="aes") == link
    exported = admin.get(f"/permalinks/{link['id']}/export/json").json()
    service.queued()
    unit.fail(unit.claim(), "crashed")

    assert admin.ok("GET", "/comparison", algorithm="aes") != before
    assert admin.ok("GET", f"/permalinks/{link['id']}")["comparison"] == before
    assert admin.get(f"/permalinks/{link['id']}/export/json").json() == exported
    assert exported["url"].endswith(link["path"])
    assert admin.get("/permalinks/0123").status_code == 404


def test_a_permalinks_csv_has_the_rows_that_its_page_cuts_off(service, unit):
    link = service.admin.ok("POST", "/permalinks", limit=1)["id"]
    shown = service.admin.ok("GET", f"/permalinks/{link}")["comparison"]
    lines = service.admin.get(f"/permalinks/{link}/export/csv").text.splitlines()
    assert (len(shown["rows"]), len(lines) - 1) == (1, shown["total"] * len(shown["columns"]))
    assert shown["total"] > 1


def test_visitors_read_only_where_results_are_public(service, unit):
    link = service.admin.ok("POST", "/permalinks")["id"]
    paths = ["/comparison", "/comparison/choices", "/comparison/export/csv", "/fits?board=host"]
    paths += [f"/permalinks/{link}", f"/permalinks/{link}/export/md"]
    visitor = service.caller()
    assert {visitor.get(path).status_code for path in paths} == {401}
    service.configure(public_results=True)
    assert {visitor.get(path).status_code for path in paths} == {200}
    assert {visitor.post(path).status_code for path in ("/permalinks", "/comparison/missing")} == {401}


def test_one_condition_hides_a_cell_from_every_read_and_from_permalinks(service, unit, monkeypatch):
    def visible_code(db, caller, *versions):
        is_admin = caller and caller.user.name == "admin"
        return reading.Code(true() if is_admin else LatestResult.algorithm != "rabbit")

    for module in (reading, comparison, fits_service):
        monkeypatch.setattr(module, "visible_code", visible_code)
    other = service.user("other")
    for path in (
        "/results",
        "/comparison",
        "/comparison/choices",
        "/comparison/export/json",
        "/fits?board=host&purpose=encrypt",
    ):
        assert ("rabbit" in service.admin.get(path).text, "rabbit" in other.get(path).text) == (True, False)
    link = service.admin.ok("POST", "/permalinks")
    assert link["withheld"] == 1
    assert "rabbit" not in other.get(f"/permalinks/{link['id']}/export/json").text.lower()


def test_the_commands(service, unit, monkeypatch, tmp_path):
    monkeypatch.setenv("CIPHERBED_URL", "http://testserver")
    monkeypatch.setenv("CIPHERBED_TOKEN", service.admin.token)
    monkeypatch.setattr(client, "http_client", lambda url, token: service.admin)

    def run(*arguments):
        return CliRunner().invoke(application(arguments[0]), arguments, catch_exceptions=False)

    ciphers = ("fits", "--board", "host", "--purpose", "encrypt", "--bytes", "100")
    (rabbit,) = json.loads(run(*ciphers, "--json").stdout)["fits"]
    (cell,) = service.cells(operation="packet", bytes=100)
    assert (rabbit["time"]["value"], rabbit["ram"]["value"]) == (cell["seconds"], cell["ram_bytes"])
    tight = run(*ciphers, "--ram", str(cell["ram_bytes"] - 3))
    assert (tight.exit_code, "lacks 3 B of RAM" in tight.stdout) == (1, True)

    hashes = ("fits", "--board", "host", "--purpose", "hash")
    assert "Not yet measured: 8 runs" in run(*hashes).stdout

    def wait_for(client, job_id):
        service.build()
        unit.work()
        return client.call("GET", f"/jobs/{job_id}")

    monkeypatch.setattr("cipherbed.cli.runners.remote.wait_for", wait_for)
    measured = run(*hashes, "--measure")
    assert (measured.exit_code, "SHA-256" in measured.stdout, "Not yet" in measured.stdout) == (
        0,
        True,
        False,
    )

    link = service.admin.ok("POST", "/permalinks", kind="stream")["path"]
    for view in ("kind=stream", "http://testserver/?kind=stream", f"http://testserver{link}"):
        run("export", str(tmp_path / "a.CSV"), view)
        (row,) = csv.DictReader(io.StringIO((tmp_path / "a.CSV").read_text()))
        assert (row["algorithm"], row["lab"], len(row["image_digest"])) == ("rabbit", "attic", 64)
