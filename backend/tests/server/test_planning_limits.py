"""No job can keep a builder from other users."""

import pytest

from cipherbed.server.queue.scheduler import next_build
from cipherbed_agent.processes import descendants

CHACHA = {"algorithms": ["chacha20"], "key_bits": [256]}
LARGEST = CHACHA | {"bytes": [65_536], "samples": 256}


@pytest.mark.parametrize(
    ("changes", "limit", "samples"),
    [
        ({"bytes": list(range(65_497, 65_537)), "samples": 1_000}, "16,777,216", 6),
        (LARGEST | {"samples": 257}, "16,777,216", 256),
        ({"bytes": list(range(1, 41)), "samples": 1_000}, "10,000", 81),
    ],
)
def test_too_much_work_is_refused_with_the_samples_that_would_do(service, changes, limit, samples):
    refusal = service.admin.refusal(**CHACHA | changes)
    assert f"the limit is {limit}. Choose at most {samples} samples" in refusal
    assert service.admin.submit(**CHACHA | changes | {"samples": samples})["total_runs"] == 1


def test_a_slow_build_is_overtaken_by_other_users_and_by_ci_only(service):
    def take(overtaking=None):
        with service.runtime.transaction() as db:
            return next_build(db, service.runtime.settings, "token", overtaking)

    service.admin.submit(key_bits=[])
    slow = take()
    assert take(slow) is None
    for job in (service.admin.submit(priority="ci"), service.user("other").submit()):
        assert take(slow).job_id == job["id"]


def test_a_cancel_ends_the_planning(service, farm, eventually):
    builder, admin = farm().builder(), service.admin
    job = admin.submit(**LARGEST)
    (planner, *_) = eventually(lambda: descendants(builder.process.pid))
    admin.ok("POST", f"/jobs/{job['id']}/cancel")
    eventually(lambda: planner not in descendants(builder.process.pid), seconds=15)
    after = admin.submit()
    eventually(lambda: admin.run(after)["state"] == "queued")

    job = admin.submit(**LARGEST)
    eventually(lambda: admin.run(job)["state"] == "building")
    builder.stop()
    assert (builder.process.returncode, admin.run(job)["state"], admin.run(job)["setbacks"]) == (
        0,
        "pending",
        [],
    )


@pytest.mark.parametrize(("limit", "words"), [({"plan_seconds": 0.5}, "0.5 s"), ({"plan_mb": 20}, "20 MB")])
def test_planning_has_limits_and_is_not_tried_again(service, farm, limit, words):
    farm = farm(**limit)
    farm.builder()
    job = service.admin.submit(**LARGEST)
    assert farm.outcomes(job) == {"lab-fault": 1}
    run = service.admin.run(job)
    assert (f"took more than {words}" in run["reason"], run["setbacks"], service.cells()) == (True, [], [])
