"""Self-tests, quarantine, and boards that an admin takes out of service."""

from unittest.mock import ANY

IDLE = {"lease": None, "self_test": None, "broker_url": ANY}
SILENT = {"fault": {"outcome": "lab-fault", "reason": "the board does not answer"}, "flashes": 1}
TESTED = {"self_test_seconds": 3600}


def answer(unit, test, observations=None):
    body = {"number": test["number"], "observations": observations or unit.play(test)}
    return unit.lab.ok("POST", f"{unit.path}/self-test", body)


def pass_test(unit):
    assert answer(unit, unit.ask()["self_test"]) == {"problem": None, "quarantined": False}


def board(service, name="one"):
    return next(each for each in service.admin.ok("GET", "/boards")["items"] if each["name"] == name)


def set_mode(service, mode, **more):
    return service.admin.ok("PATCH", f"/boards/{board(service)['id']}", {"mode": mode, **more})


def test_a_board_is_tested_on_joining_on_schedule_and_after_a_fault(service):
    unit, job = service.unit(board_type="uno", **TESTED), service.queued(boards=["uno"])
    assert (unit.claim(), board(service)["health"]) == (None, "testing")
    pass_test(unit)
    assert board(service)["health"] == "healthy"

    unit.fail(unit.claim())
    assert unit.claim() is None
    pass_test(unit)
    unit.work()
    assert (service.admin.run(job)["outcome"], unit.ask()["self_test"]) == ("passed", None)

    service.sql("UPDATE board SET test_due_at = test_due_at - interval '1 hour'")
    pass_test(unit)
    assert (board(service)["runs"], board(service)["faults"]) == (2, 1)


def test_a_failing_board_is_power_cycled_then_quarantined_and_its_run_moves(service):
    sick = service.unit(board_type="uno", power_cycle=True, **TESTED)
    pass_test(sick)
    job = service.queued(boards=["uno"])
    sick.fail(sick.claim())
    flashes = board(service)["flashes"]

    first = sick.ask()["self_test"]
    assert not first["power_cycle"]
    assert not answer(sick, first, SILENT)["quarantined"]
    assert not answer(sick, first, SILENT)["quarantined"]
    second = sick.ask()["self_test"]
    assert second["power_cycle"]
    assert answer(sick, second, SILENT)["quarantined"]
    assert sick.ask() == IDLE
    assert "does not answer" in board(service)["problem"]
    assert board(service)["flashes"] == flashes + 2
    assert service.admin.job(job)["waiting"][0]["reason"] == "every simulated uno board is in quarantine"

    assert service.unit("real", "uno", basis="measured").claim() is None
    service.unit("spare", "uno").work()
    assert (service.admin.run(job)["outcome"], service.admin.run(job)["unit"]) == ("passed", "spare")

    service.admin.ok("POST", f"/boards/{board(service)['id']}/self-test")
    pass_test(sick)
    assert board(service)["health"] == "healthy"


def test_a_draining_board_finishes_its_run_and_takes_no_other(service):
    unit, first, second = service.unit(), service.queued(), service.queued()
    lease = unit.claim()
    assert set_mode(service, "drain", note="<b>new cable</b>")["note"] == "<b>new cable</b>"
    assert not unit.told_to_stop(lease)
    assert unit.report(lease, unit.play(lease))
    assert (service.admin.run(first)["outcome"], unit.claim()) == ("passed", None)
    assert service.admin.job(second)["waiting"][0]["reason"].endswith("is drained")
    set_mode(service, "service")
    assert unit.claim()


def test_maintenance_frees_a_board_at_once_and_ends_with_a_test(service):
    unit, job = service.unit(**TESTED), service.queued()
    pass_test(unit)
    lease = unit.claim()
    set_mode(service, "maintenance")
    assert unit.told_to_stop(lease)
    unit.fail(lease, "cancelled")
    run = service.admin.run(job)
    assert (run["state"], run["setbacks"]) == ("queued", [])

    service.unit(**TESTED)
    assert unit.ask() == IDLE
    assert service.admin.post(f"/boards/{board(service)['id']}/self-test").status_code == 409
    set_mode(service, "service")
    pass_test(unit)
    assert unit.claim()
