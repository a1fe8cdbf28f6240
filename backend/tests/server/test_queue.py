"""The rules in docs/service.md, one step at a time."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis
from sqlalchemy import text

from cipherbed.errors import SetupError
from cipherbed.server.queue import sweep, tasks
from cipherbed.server.queue.notify import BUILD_QUEUE


def expire(service):
    service.sql("UPDATE run SET lease_until = now()")
    with service.runtime.transaction() as db:
        sweep.expire_leases(db)


@pytest.fixture
def wakeups(redis):
    with Redis(unix_socket_path=redis.socket_path) as client:
        client.flushall()
        yield client.llen


def test_a_repeated_claim_or_report_changes_nothing(service):
    unit, job = service.unit(), service.queued()
    service.queued()
    lease = unit.claim("a token")
    assert unit.claim("a token") == lease
    observations = unit.play(lease)
    assert unit.report(lease, observations)
    recorded = service.admin.run(job)
    assert unit.report(lease, observations)
    assert unit.fail(lease)
    assert service.admin.run(job) == recorded
    assert (recorded["outcome"], recorded["attempts"]) == ("passed", 1)


def test_boards_that_claim_at_once_get_different_runs(service):
    units = [service.unit(f"unit{n}") for n in range(6)]
    job = service.queued(key_bits=[])
    with ThreadPoolExecutor(len(units)) as pool:
        leases = [lease for lease in pool.map(lambda unit: unit.claim(), units) if lease]
    assert sorted(lease["run"] for lease in leases) == [run["id"] for run in job["runs"]]


def test_a_report_that_is_stuck_does_not_stop_the_others(service, eventually):
    stuck, other = service.unit("stuck"), service.unit("other")
    service.queued(key_bits=[])
    first, second = stuck.claim(), other.claim()
    with ThreadPoolExecutor(2) as pool, service.runtime.transaction() as db:
        db.execute(text("SELECT FROM board WHERE name = 'stuck' FOR UPDATE"))
        waiting = pool.submit(stuck.fail, first, "crashed")
        eventually(lambda: service.sql("SELECT pid FROM pg_locks WHERE NOT granted"))
        assert pool.submit(other.fail, second, "crashed").result(timeout=20)
        assert not waiting.done()
    assert waiting.result()


def test_one_run_does_not_wait_behind_a_sweep(service):
    unit, many = service.unit(), service.admin.submit(key_bits=[])
    assert service.builder.build_next()
    one = service.user("ci").submit()
    assert service.builder.build_next()
    assert service.admin.run(one)["state"] == "queued"
    service.build()

    order = []
    while lease := unit.claim():
        order.append(lease["run"])
        unit.fail(lease, "crashed")
    first, *rest = (run["id"] for run in many["runs"])
    assert order == [first, one["runs"][0]["id"], *rest]


def test_a_lab_fault_is_retried_twice_and_on_the_same_basis(service):
    emulated, real = service.unit("twin", "uno"), service.unit("real", "uno", basis="measured")
    job = service.queued(boards=["uno"])
    for _ in range(3):
        lease = emulated.claim()
        assert emulated.fail(lease)
        assert emulated.fail(lease)
        assert real.claim() is None
    assert emulated.claim() is None
    run = service.admin.run(job)
    assert (run["outcome"], run["reason"], run["attempts"]) == ("lab-fault", "the cable fell out", 3)
    assert [setback["unit"] for setback in run["setbacks"]] == ["twin"] * 3


@pytest.mark.parametrize("outcome", ["crashed", "timed-out", "stack-overflow"])
def test_no_other_outcome_is_retried(service, outcome):
    unit, job = service.unit(), service.queued()
    unit.fail(unit.claim(), outcome)
    assert (service.admin.run(job)["outcome"], unit.claim()) == (outcome, None)


def test_a_run_goes_only_where_it_may(service):
    wanted, neighbour = service.unit("a"), service.unit("b")
    foreign = service.unit("c", lab="barn")
    never = [service.unit("d", machine="sparc64"), service.unit("e", "uno")]
    pinned, in_lab = service.queued(unit="a"), service.queued(lab="attic")
    assert [unit.claim() for unit in (foreign, *never)] == [None] * 3
    assert neighbour.claim()["run"] == in_lab["runs"][0]["id"]
    assert wanted.claim()["run"] == pinned["runs"][0]["id"]


def test_a_host_of_another_architecture_does_not_count_as_online(service):
    service.unit(machine="sparc64")
    (wait,) = service.admin.job(service.queued())["waiting"]
    assert (wait["reason"], wait["blocked"]) == (f"no {os.uname().machine} host board is online", True)


def test_a_lab_works_only_its_own_boards(service):
    ours, theirs = service.unit("one"), service.unit("one", lab="barn")
    service.unit("two")
    job = service.queued()
    lease = ours.claim()
    assert theirs.lab.post("/agent/boards/two/claim", json={"token": "t"}).status_code == 404
    assert theirs.told_to_stop(lease)
    assert not theirs.fail(lease, "crashed")
    assert service.admin.run(job)["state"] == "running"

    service.admin.ok("DELETE", ours.lab.token_path)
    assert ours.lab.post("/agent/boards/one/claim", json={"token": "t"}).status_code == 401


def test_a_late_report_counts_until_another_attempt_begins(service):
    slow, spare = service.unit("slow"), service.unit("spare")
    job = service.queued()
    lease = slow.claim()
    expire(service)
    assert service.admin.run(job)["state"] == "queued"
    assert slow.report(lease, slow.play(lease))
    assert service.admin.run(job)["outcome"] == "passed"

    job = service.queued()
    lease = slow.claim()
    expire(service)
    newer = spare.claim()
    assert slow.told_to_stop(lease)
    assert not slow.fail(lease, "crashed")
    assert spare.report(newer, spare.play(newer))
    assert service.admin.run(job)["unit"] == "spare"


def test_a_late_heartbeat_takes_the_run_back(service):
    slow, spare = service.unit("slow"), service.unit("spare")
    service.queued()
    lease = slow.claim()
    expire(service)
    assert not slow.told_to_stop(lease)
    assert spare.claim() is None


def test_a_new_server_gives_leases_time_to_be_renewed(service, monkeypatch):
    unit, job = service.unit(), service.queued()
    unit.claim()
    service.sql("UPDATE run SET lease_until = now()")
    sweeper = sweep.Sweeper(service.runtime)
    sweeper.sweep()
    assert service.admin.run(job)["state"] == "running"
    monkeypatch.setattr(sweeper, "_reachable_since", sweeper._reachable_since - 31)
    sweeper.sweep()
    assert [setback["reason"] for setback in service.admin.run(job)["setbacks"]] == [
        "the board's agent fell silent"
    ]


def test_a_restarted_agent_is_a_fault_and_leaving_is_not(service):
    unit, job = service.unit(), service.queued()
    unit.claim()
    lease = unit.claim()
    assert (lease["attempt"], len(service.admin.run(job)["setbacks"])) == (2, 1)
    unit.lab.ok("POST", f"{unit.path}/leave")
    run = service.admin.run(job)
    assert (run["state"], len(run["setbacks"])) == ("queued", 1)
    assert service.admin.ok("GET", "/boards")["items"][0]["state"] == "offline"


def test_a_build_whose_lease_ran_out_is_discarded_and_made_again(service, monkeypatch):
    prepare, job = tasks.prepare, service.admin.submit()
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "prepare", lambda spec: expire(service) or prepare(spec))
        service.builder.build_next()
    assert service.admin.run(job)["state"] == "pending"
    service.build()
    assert service.admin.run(job)["state"] == "queued"


def test_a_builder_without_its_compiler_is_a_lab_fault(service, monkeypatch):
    def prepare(spec):
        raise SetupError("gcc is not installed")

    monkeypatch.setattr(tasks, "prepare", prepare)
    run = service.admin.run(service.queued())
    assert (run["outcome"], run["reason"], len(run["setbacks"])) == ("lab-fault", "gcc is not installed", 3)


def test_wakeups_are_sent_once_and_only_for_idle_boards_with_work(service, wakeups):
    busy = service.unit("busy")
    service.queued()
    busy.claim()
    idle, other = service.unit("idle"), service.unit("other", "uno")
    sent_before = wakeups(busy.queue)
    for _ in range(3):
        service.queued()
    assert [wakeups(queue) for queue in (idle.queue, other.queue, BUILD_QUEUE)] == [1, 0, 1]
    assert wakeups(busy.queue) == sent_before


def test_jobs_are_taken_while_redis_is_down_or_frozen(service, redis, wakeups):
    service.admin.submit()
    redis.child.process.send_signal(signal.SIGSTOP)
    try:
        assert service.admin.submit()["state"] == "queued"
    finally:
        redis.child.process.send_signal(signal.SIGCONT)
    redis.child.stop()
    try:
        assert service.admin.submit()["state"] == "queued"
    finally:
        redis.child.start()
        redis.child.wait_until(redis.answers)
    assert wakeups(BUILD_QUEUE) == 0
    sweep.Sweeper(service.runtime).sweep()
    assert wakeups(BUILD_QUEUE) == 1
