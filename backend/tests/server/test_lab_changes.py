"""Renaming, retiring, and two agents that want one name."""

import pytest
from sqlalchemy import select

from cipherbed.server.accounts.credentials import LabToken
from cipherbed.server.kit.errors import NotSignedIn
from cipherbed.server.labs.tables import Board
from cipherbed.server.queue.presence import BoardCaller, hear
from cipherbed_agent.contract import AGENT_HEADER


def boards(service, **query):
    return {board["name"]: board for board in service.admin.ok("GET", "/boards", **query)["items"]}


def test_renaming_needs_no_change_in_the_lab(service):
    unit, _ = service.unit(), service.unit("two")
    path, (lab,) = f"/boards/{boards(service)['one']['id']}", service.admin.ok("GET", "/labs")["items"]
    assert service.admin.patch(path, json={"name": "two"}).status_code == 409
    service.admin.ok("PATCH", path, {"name": "Left"})
    service.admin.ok("PATCH", f"/labs/{lab['id']}", {"name": "loft"})
    job = service.queued(lab="loft", unit="left")
    service.unit().work()
    assert (service.admin.run(job)["lab"], service.admin.run(job)["unit"]) == ("loft", "left")

    unit.lab.ok("POST", f"{unit.path}/leave")
    service.unit("left")
    assert {name: board["runs"] for name, board in boards(service).items()} == {"left": 1, "two": 0}


def test_a_retired_board_keeps_its_results_and_gives_up_its_work(service):
    unit, done = service.unit(), service.queued()
    unit.work()
    free, bound, cells = service.queued(), service.queued(unit="one"), service.cells()
    unit.claim()
    path = f"/boards/{boards(service)['one']['id']}"
    assert "1 unfinished run that can run nowhere else" in service.admin.delete(path).json()["message"]
    service.admin.ok("DELETE", path, confirm=True)

    assert (boards(service), boards(service, retired=True)["one"]["mode"]) == ({}, "retired")
    assert (service.cells(), service.admin.run(done)["unit"]) == (cells, "one")
    assert (service.admin.run(free)["state"], service.admin.run(bound)["outcome"]) == ("queued", "lab-fault")
    assert "Unknown unit" in service.admin.refusal(unit="one")
    for call in (unit.claim, service.unit):
        with pytest.raises(AssertionError, match="is retired; `cipherbed lab resume attic/one`"):
            call()
    service.admin.ok("PATCH", path, {"mode": "service"})
    assert service.unit().claim()["run"] == free["runs"][0]["id"]


def test_a_retired_lab_loses_its_tokens_and_can_return(service):
    unit, (lab,) = service.unit(), service.admin.ok("GET", "/labs")["items"]
    path = f"/labs/{lab['id']}"
    service.admin.ok("DELETE", path)
    assert (service.admin.ok("GET", "/labs")["total"], boards(service)) == (0, {})
    assert unit.lab.post(f"{unit.path}/leave").status_code == 401
    assert service.admin.post(f"{path}/tokens", json={"name": "new"}).status_code == 409
    service.admin.ok("PATCH", path, {"retired": False})
    assert boards(service)["one"]["state"] == "offline"


@pytest.mark.parametrize("differs", ["computer", "token"])
def test_the_second_agent_with_a_name_is_refused_while_the_first_is_online(service, differs):
    lab, (info,) = service.lab(), service.admin.ok("GET", "/labs")["items"]
    lab.headers[AGENT_HEADER] = "pi/1"
    first, job = service.unit(), service.queued()
    lease = first.claim()
    token = service.admin.ok("POST", f"/labs/{info['id']}/tokens", {"name": "second"})["token"]
    rival = service.caller(token if differs == "token" else lab.token)
    rival.headers[AGENT_HEADER] = "pi/2" if differs == "computer" else "pi/1"

    with pytest.raises(AssertionError, match="already has a board one, served by another agent on pi"):
        type(first)(rival, "one", "uno", {})
    for path, body in (("claim", {"token": "x"}), ("leave", None)):
        assert rival.post(f"{first.path}/{path}", json=body).status_code == 409
    assert first.report(lease, first.play(lease))
    assert (service.admin.run(job)["attempts"], boards(service)["one"]["type"]) == (1, "host")

    service.sql("UPDATE board SET online_until = now()")
    type(first)(rival, "one", "host", {})
    with pytest.raises(AssertionError, match="another agent"):
        first.claim()


def test_two_workers_on_one_computer_clash_too(service, farm):
    farm = farm()
    first, second = farm.board("off"), farm.board("off")
    assert second.process.wait(60) == 3
    assert "already serves a board one in this lab" in second.log.read_text()
    assert (first.alive, boards(service)["one"]["state"]) == (True, "idle")


def test_revoking_a_token_takes_its_boards_offline_at_once(service):
    unit, _, job = service.unit(), service.unit("other", lab="barn"), service.queued()
    unit.claim()
    service.admin.ok("DELETE", unit.lab.token_path)
    assert {name: board["state"] for name, board in boards(service).items()} == {
        "one": "offline",
        "other": "idle",
    }
    assert (service.admin.run(job)["state"], service.admin.run(job)["setbacks"]) == ("queued", [])


def test_a_request_that_was_admitted_before_a_revocation_does_not_bring_its_board_back(service):
    unit = service.unit()
    with service.runtime.snapshot() as db:
        board = db.scalars(select(Board)).one()
        admitted = BoardCaller(LabToken(board.lab_id, board.token_digest), board.offered_as, board.agent)
    service.admin.ok("DELETE", unit.lab.token_path)
    with pytest.raises(NotSignedIn), service.runtime.transaction() as db:
        hear(db, service.runtime.settings, admitted)
    assert boards(service)["one"]["state"] == "offline"
