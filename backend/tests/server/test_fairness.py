"""Who goes next, and what those who wait are told."""

import platform
from concurrent.futures import ThreadPoolExecutor

THREE = {"key_bits": []}
FREE = f"waiting for a free {platform.machine()} host board"


def first_run(job):
    return job["runs"][0]["id"]


def waits(caller, job):
    return [(wait["reason"], wait["place"]) for wait in caller.job(job)["waiting"]]


def test_ci_is_built_and_played_before_its_owners_own_sweep(service):
    unit, sweep = service.unit(), service.admin.submit(**THREE)
    assert service.builder.build_next()
    check = service.admin.submit(priority="ci")
    assert service.builder.build_next()
    assert waits(service.admin, check) == [(FREE, 1)]
    assert waits(service.admin, sweep) == [(FREE, 2), ("waiting for a builder", 1)]
    assert unit.claim()["run"] == first_run(check)


def test_a_sweep_cannot_call_itself_ci(service):
    message = service.admin.refusal(priority="ci", algorithms=["all"], boards=["all"], key_bits=[])
    assert "may have 200 runs" in message


def test_no_run_starts_later_than_its_place_said(service):
    unit, other = service.unit(), service.user("other")
    service.queued(**THREE)
    service.queued(other, **THREE)
    last = service.queued(other)
    ((_, place),) = waits(other, last)
    order = []
    while lease := unit.claim():
        order.append(lease["run"])
        unit.fail(lease, "crashed")
    assert order.index(first_run(last)) + 1 == place == 7


def test_a_user_holds_no_more_boards_than_allowed(service):
    service.configure(boards_per_user=1)
    units, other = [service.unit(f"unit{n}") for n in range(6)], service.user("other")
    many = service.queued(**THREE)
    with ThreadPoolExecutor(len(units)) as pool:
        leases = list(pool.map(lambda unit: unit.claim(), units))
    assert sum(map(bool, leases)) == 1
    assert waits(service.admin, many) == [("admin may hold only 1 board at a time", 1)]

    idle = [unit for unit, lease in zip(units, leases, strict=True) if not lease]
    theirs = service.queued(other)
    assert idle[0].claim()["run"] == first_run(theirs)
    service.admin.ok("PATCH", f"/users/{service.admin.id}", {"most_boards": 2})
    assert [bool(unit.claim()) for unit in idle[1:3]] == [True, False]


def test_uploads_go_only_to_boards_that_take_them(service):
    wary, job = service.unit("wary", takes_uploads=False), service.queued()
    service.sql("UPDATE run SET uploaded = true")
    assert wary.claim() is None
    assert waits(service.admin, job)[0][0].endswith("host board that is online takes uploads")
    assert service.unit("willing", takes_uploads=True).claim()["run"] == first_run(job)
