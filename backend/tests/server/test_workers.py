"""A real builder and a real board worker, each a process with its Celery worker, against a real API."""

import os
import sys
from contextlib import ExitStack, closing

import pytest

from cipherbed.server.embedded.api import listen, serving
from cipherbed.server.embedded.processes import Child
from cipherbed.server.runtime import Runtime

# Hundreds of millions of cycles, of which no test waits for more than the first few.
LONG = {"algorithms": ["present-cbc"], "boards": ["uno"], "bytes": [4096], "samples": 100}


class Farm:
    def __init__(self, service, stack, logs, **settings):
        self.service, self.stack, self.logs, self.port = service, stack, logs, 0
        self.settings = service.runtime.settings.model_copy(update={"heartbeat_seconds": 0.1} | settings)
        self.api = stack.enter_context(ExitStack())
        self.start_api()

    def start_api(self):
        listener = self.api.enter_context(listen(self.port))
        self.port = listener.getsockname()[1]
        self.url = self.api.enter_context(
            serving(self.api.enter_context(closing(Runtime(self.settings))), listener)
        )

    def start(self, name, arguments, **environment):
        environment = os.environ | {
            f"CIPHERBED_{key.upper()}": str(value) for key, value in environment.items()
        }
        child = Child(name, [sys.executable, "-m", *arguments], self.logs / name, environment=environment)
        child.start()
        self.stack.callback(child.stop)
        return child

    def builder(self):
        return self.start(
            "builder", ["cipherbed", "server", "builder"], **self.settings.model_dump(exclude_none=True)
        )

    def board(self, broker_url):
        arguments = ["cipherbed_agent.worker", "one", '{"type": "uno", "direct": true}']
        child = self.start(
            "board", arguments, url=self.url, lab_token=self.service.lab().token, broker_url=broker_url
        )
        child.wait_until(lambda: self.service.admin.ok("GET", "/boards")["total"])
        return child

    def outcomes(self, job):
        return self.service.admin.ok("GET", f"/jobs/{job['id']}", wait=90)["outcomes"]


@pytest.fixture
def farm(service, tmp_path):
    with ExitStack() as stack:
        yield lambda **settings: Farm(service, stack, tmp_path, **settings)


def test_bells_alone_carry_runs_through_a_cancel_and_a_restart_of_redis(service, farm, redis, eventually):
    farm, admin = farm(claim_seconds=3600, sweep_seconds=0.5), service.admin
    farm.builder()
    board = farm.board(redis.url)
    long = admin.submit(**LONG)
    eventually(lambda: admin.run(long)["progress"] > 0)
    admin.ok("POST", f"/jobs/{long['id']}/cancel")
    assert farm.outcomes(admin.submit(boards=["uno"])) == {"passed": 1}

    redis.child.stop()
    job = admin.submit(boards=["uno"])
    redis.child.start()
    assert farm.outcomes(job) == {"passed": 1}

    long = admin.submit(**LONG)
    eventually(lambda: admin.run(long)["state"] == "running")
    board.stop()
    run = admin.run(long)
    assert (board.process.returncode, run["state"], run["setbacks"]) == (0, "queued", [])


def test_a_lab_without_redis_works_on_through_an_outage_until_its_token_goes(service, farm, eventually):
    farm, admin = farm(claim_seconds=0.2), service.admin
    board = farm.board("redis+socket:///nonexistent/redis.sock")
    job = service.queued(**LONG | {"samples": 4})
    eventually(lambda: admin.run(job)["attempts"])
    farm.api.close()
    eventually(lambda: "the server does not answer" in board.log.read_text())
    farm.start_api()
    assert (farm.outcomes(job), admin.run(job)["attempts"]) == ({"passed": 1}, 1)

    admin.ok("DELETE", service.lab().token_path)
    assert board.process.wait(60) == 3
    assert "revoked" in board.log.read_text()
