"""Idle emulated boards measure the catalogue, and give way to every user."""

import pytest

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.compare.fits_budget import Constraints
from cipherbed.compare.fits_runs import required_runs
from cipherbed.server.queue.notify import queues_to_wake
from cipherbed.server.starter import service as starter
from cipherbed.server.starter.plan import starter_runs
from cipherbed_agent.board_types import board_types

XTEA = {"algorithms": ["xtea"], "implementations": ["portable"], "samples": 1}


@pytest.fixture
def uno(service, monkeypatch):
    def two_runs(boards):
        return [
            spec
            for seed in (1, 2)
            for spec in expand(Selection(**XTEA, boards=[b.slug for b in boards], seed=seed))
        ]

    monkeypatch.setattr(starter, "starter_runs", two_runs)
    service.unit("desk")
    return service.unit("one", "uno")


def change(caller, paused):
    return caller.ok("PUT", "/starter", {"paused": paused})


def test_what_fits_on_the_uno_comes_first_and_no_run_twice():
    runs = starter_runs([board_types()[slug] for slug in ("uno", "nano", "zero")])
    needed = required_runs(Constraints(board="uno"))
    assert all(spec in needed for spec in runs[: len(needed)])
    assert len({spec.model_dump_json() for spec in runs}) == len(runs)
    assert [spec.board for spec in runs].index("zero") < [spec.board for spec in runs].index("nano")


def test_it_uses_only_emulated_boards_and_gives_way_even_during_a_run(service, uno):
    real, member = service.unit("real", "uno", basis="measured"), service.user("member")
    assert member.put("/starter", json={"paused": False}).status_code == 403
    assert change(service.admin, False)["total"] == 2
    service.build()
    assert real.claim() is None
    lease = uno.claim()
    assert not uno.told_to_stop(lease)

    job = member.submit(**XTEA, boards=["uno"], basis="emulated")
    assert [wait["place"] for wait in job["waiting"]] == [1]
    assert uno.told_to_stop(lease)
    uno.fail(lease, "cancelled")
    assert uno.claim() is None
    service.build()
    own = uno.claim()
    assert own["run"] == job["runs"][0]["id"]
    uno.report(own, uno.play(own))

    uno.work()
    assert member.ok("GET", "/starter") | {"job_id": 0} == {
        "job_id": 0,
        "paused": False,
        "done": 2,
        "total": 2,
    }
    assert service.admin.ok("GET", f"/runs/{lease['run']}")["setbacks"] == []


def test_a_pause_holds_and_a_changed_library_is_measured_again(service, uno, monkeypatch):
    first = change(service.admin, False)["job_id"]
    assert service.builder.build_next()
    uno.work()
    assert change(service.admin, True) == {"job_id": first, "paused": True, "done": 1, "total": 2}
    assert not service.builder.build_next()
    with service.runtime.snapshot() as db:
        assert queues_to_wake(db) == []
    assert change(service.admin, False) == {"job_id": first, "paused": False, "done": 1, "total": 2}

    monkeypatch.setattr(starter, "library_digest", lambda: "another")
    again = change(service.admin, False)
    assert (again["job_id"] > first, again["done"], again["total"]) == (True, 0, 2)
    assert service.admin.ok("GET", f"/jobs/{first}")["outcomes"] == {"passed": 1, "cancelled": 1}


def test_the_opening_view_has_one_board_of_each_cpu(service):
    boards = ["uno", "nano", "zero"]
    service.queued(**XTEA, boards=boards)
    for slug in boards:
        service.unit(slug, slug).work()
    shown = service.admin.ok("GET", "/comparison", one_per_cpu=True)
    assert [column["board"] for column in shown["columns"]] == ["uno", "zero"]
