"""A real PostgreSQL and Redis for each test process, and an empty service for each test."""

import json
import os
import re
import sys
import time
import uuid
from contextlib import ExitStack, closing

import httpx
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import text

from cipherbed.cli.main import main
from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.schemas import NewToken, NewUser
from cipherbed.server.accounts.service import create_user
from cipherbed.server.app import create_app
from cipherbed.server.embedded.api import listen, serving
from cipherbed.server.embedded.databases import embedded_postgres, embedded_redis
from cipherbed.server.embedded.folder import open_folder
from cipherbed.server.embedded.processes import Child
from cipherbed.server.exports.drawing import draw_next
from cipherbed.server.kit.database import connect
from cipherbed.server.migrate import migrate, schema
from cipherbed.server.queue.builder import Builder
from cipherbed.server.runtime import Runtime
from cipherbed.server.settings import Settings
from cipherbed.sources.archives import pack
from cipherbed.sources.scaffold import scaffold
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Image, Plan
from cipherbed_agent.play import play
from cipherbed_agent.worker.board_worker import describe
from cipherbed_agent.worker.periodic import every

SMALL_JOB = {
    "algorithms": ["aes"],
    "boards": ["host"],
    "key_bits": [128],
    "implementations": ["portable"],
    "samples": 2,
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    with open_folder(tmp_path_factory.mktemp("service")) as folder:
        yield folder


@pytest.fixture(scope="session")
def postgres(folder):
    with embedded_postgres(folder) as postgres:
        with postgres.administer() as connection:
            connection.execute("ALTER SYSTEM SET fsync = off")
            connection.execute("SELECT pg_reload_conf()")
        engine = connect(postgres.url())
        migrate(engine)
        engine.dispose()
        yield postgres


@pytest.fixture(scope="session")
def redis(folder):
    with embedded_redis(folder) as redis:
        yield redis


@pytest.fixture(scope="session")
def app(postgres, redis, tmp_path_factory):
    frontend = tmp_path_factory.mktemp("frontend") / "dist"
    settings = Settings(
        database_url=postgres.url(), broker_url=redis.url, lab_broker_url=redis.url, frontend=frontend
    )
    with closing(Runtime(settings)) as runtime:
        yield create_app(runtime)


@pytest.fixture
def service(app):
    """Nothing in it happens by itself: the test builds, plays and sweeps."""
    settings = app.state.runtime.settings
    yield Service(app)
    app.state.runtime.settings = settings


@pytest.fixture
def eventually():
    def eventually(probe, seconds=60):
        end = time.monotonic() + seconds
        while not (found := probe()):
            assert time.monotonic() < end, f"still not so after {seconds} s"
            time.sleep(0.05)
        return found

    return eventually


@pytest.fixture
def drawing(service):
    """Pictures are drawn as they are asked for."""
    with every(0.02, service.draw):
        yield


class InThisProcess:
    """Spares each test the start of a builder's child. test_workers.py has the real one."""

    def call(self, task, wanted, seconds, megabytes):
        return task()


class Caller(TestClient):
    def __init__(self, app, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(app, base_url="http://testserver/api/v1", headers=headers)
        self.token = token

    def ok(self, method, path, body=None, **query):
        response = self.request(method, path, json=body, params=query)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def submit(self, **changes):
        return self.ok("POST", "/jobs", SMALL_JOB | changes)

    def refusal(self, **changes):
        response = self.post("/jobs", json=SMALL_JOB | changes)
        assert response.status_code == 422
        return response.json()["message"]

    def submit_version(self, number, name="hush", **changes):
        """A job of a toy cipher, whose files differ by this number."""
        files = {path: f"{text}/* {number} */\n".encode() for path, text in scaffold(name, "block").items()}
        job = {"boards": ["host"], "samples": 1, "operations": ["encrypt"]} | changes
        parts = {"source": ("code.tar.gz", pack("code", files))}
        response = self.post("/jobs", data={"job": json.dumps(job)}, files=parts)
        assert response.is_success, response.text
        job = response.json()
        (source,) = (s for s in self.ok("GET", "/sources", mine=True)["items"] if job["id"] in s["jobs"])
        return job | {"source": source["id"], "digest": source["digest"]}

    def compared(self, **view):
        """The starts of the digests that a comparison shows."""
        rows = self.ok("GET", "/comparison", **view)["rows"]
        return {tag for row in rows for tag in re.findall("upload (\\w+)", row["detail"])}

    def job(self, job):
        return self.ok("GET", f"/jobs/{job['id']}")

    def run(self, job):
        """The job's first run, as it is now."""
        return self.ok("GET", f"/runs/{job['runs'][0]['id']}")


class Unit:
    """An agent that takes each step of the protocol when told to."""

    def __init__(self, lab, name, board_type, facts):
        self.lab, self.path = lab, f"/agent/boards/{name}"
        self.config = BoardConfig(type=board_type, direct=True)
        with open_board(self.config) as board:
            offer = describe(board).model_dump() | {"self_test_seconds": None} | facts
        self.welcome = lab.ok("PUT", self.path, offer)
        self.queue = self.welcome["queue"]

    def ask(self, token=None):
        return self.lab.ok("POST", f"{self.path}/claim", {"token": token or uuid.uuid4().hex})

    def claim(self, token=None):
        return self.ask(token)["lease"]

    def told_to_stop(self, lease, progress=0.5):
        body = {"attempt": lease["attempt"], "progress": progress}
        return self.lab.ok("POST", f"{self.path}/runs/{lease['run']}/heartbeat", body)["stop"]

    def play(self, lease):
        with open_board(self.config) as board:
            return play(board, Image(**lease["image"]), Plan(**lease["plan"])).model_dump(mode="json")

    def report(self, lease, observations):
        body = {"attempt": lease["attempt"], "observations": observations}
        return self.lab.ok("POST", f"{self.path}/runs/{lease['run']}/report", body)["recorded"]

    def fail(self, lease, outcome="lab-fault", reason="the cable fell out"):
        return self.report(lease, {"fault": {"outcome": outcome, "reason": reason}})

    def work(self):
        while lease := self.claim():
            assert self.report(lease, self.play(lease))


class Service:
    def __init__(self, app):
        self.app, self.runtime = app, app.state.runtime
        self.sql("; ".join(f"DELETE FROM {table.name}" for table in reversed(schema().sorted_tables)))
        self.admin = self.user("admin", "admin")
        self.builder = Builder(self.runtime, InThisProcess())
        self._labs = {}

    def sql(self, statement):
        with self.runtime.transaction() as db:
            result = db.execute(text(statement))
            return result.scalars().all() if result.returns_rows else None

    def configure(self, **settings):
        self.runtime.settings = self.runtime.settings.model_copy(update=settings)

    def caller(self, token=None):
        return Caller(self.app, token)

    def user(self, name, role="member"):
        with self.runtime.transaction() as db:
            holder = credentials.CredentialOwner(user_id=create_user(db, NewUser(name=name, role=role)).id)
            caller = self.caller(credentials.create_token(db, holder, NewToken(name="test")).token)
        caller.id = holder.user_id
        return caller

    def lab(self, name="attic"):
        if name not in self._labs:
            lab_id = self.admin.ok("POST", "/labs", {"name": name})["id"]
            issued = self.admin.ok("POST", f"/labs/{lab_id}/tokens", {"name": "test"})
            self._labs[name] = self.caller(issued["token"])
            self._labs[name].token_path = f"/labs/{lab_id}/tokens/{issued['id']}"
        return self._labs[name]

    def unit(self, name="one", board_type="host", lab="attic", **facts):
        return Unit(self.lab(lab), name, board_type, facts)

    def build(self):
        while self.builder.build_next():
            pass

    def draw(self):
        return draw_next(self.runtime, InThisProcess())

    def queued(self, caller=None, **changes):
        job = (caller or self.admin).submit(**changes)
        self.build()
        return job

    def finish(self):
        """All that is queued for the host."""
        self.build()
        self.unit().work()

    def cells(self, **filters):
        return self.admin.ok("GET", "/results", **filters)["items"]


class Farm:
    """A real API, and real builders and board workers, each a process with its Celery worker."""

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

    def client(self, caller):
        """For as many requests at once as a test likes."""
        headers = {"Authorization": f"Bearer {caller.token}"}
        limits = httpx.Limits(max_connections=None)
        client = httpx.Client(
            base_url=f"{self.url}/api/v1", headers=headers, limits=limits, timeout=90, trust_env=False
        )
        return self.stack.enter_context(client)

    def outcomes(self, job):
        return self.service.admin.ok("GET", f"/jobs/{job['id']}", wait=90)["outcomes"]


@pytest.fixture
def farm(service, tmp_path):
    with ExitStack() as stack:
        yield lambda **settings: Farm(service, stack, tmp_path, **settings)


@pytest.fixture
def cipherbed(monkeypatch, capsys):
    """Runs a command in this process, and gives its exit status, output and errors."""

    def cipherbed(*arguments, **environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(sys, "argv", ["cipherbed", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return cipherbed
