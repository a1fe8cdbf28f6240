"""A real PostgreSQL and Redis for each test process, and an empty service for each test."""

import time
import uuid
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import text

from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.schemas import NewToken, NewUser
from cipherbed.server.accounts.service import create_user
from cipherbed.server.app import create_app
from cipherbed.server.embedded.databases import embedded_postgres, embedded_redis
from cipherbed.server.embedded.folder import open_folder
from cipherbed.server.kit.database import connect
from cipherbed.server.migrate import migrate, schema
from cipherbed.server.queue.builder import build_next
from cipherbed.server.runtime import Runtime
from cipherbed.server.settings import Settings
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Image, Plan
from cipherbed_agent.play import play
from cipherbed_agent.worker.board_worker import describe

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
        while build_next(self.runtime):
            pass

    def queued(self, caller=None, **changes):
        job = (caller or self.admin).submit(**changes)
        self.build()
        return job

    def cells(self, **filters):
        return self.admin.ok("GET", "/results", **filters)["items"]
