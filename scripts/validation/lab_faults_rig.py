"""A whole service and a lab, each part a process of its own, for lab_faults.py to break."""

import os
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import httpx
import psycopg

from cipherbed.server.embedded import bootstrap
from cipherbed.server.embedded.databases import embedded_postgres, embedded_redis
from cipherbed.server.embedded.folder import open_folder
from cipherbed.server.embedded.processes import Child, stop_all
from cipherbed.server.migrate import migrate
from cipherbed.server.runtime import Runtime
from cipherbed.server.settings import Settings
from cipherbed_agent.lab.file import FORMAT, as_toml, write_private
from cipherbed_agent.worker.client import Unreachable, checked, http_client
from scripts.support.small_disk import small_disk
from scripts.validation.lab_faults_lines import Cable, Network

LEASE_SECONDS = 3

_TIMEOUT_SECONDS = 180
_DISK_MB = 200
_TIMINGS = {
    "lease_seconds": LEASE_SECONDS,
    "heartbeat_seconds": 0.5,
    "sweep_seconds": 0.5,
    "claim_seconds": 2,
}
# The database itself notes each time that a run is given an ending, whatever the server believes.
_AUDIT = """
CREATE TABLE ending (run bigint);
CREATE FUNCTION note_ending() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN INSERT INTO ending VALUES (NEW.id); RETURN NULL; END';
CREATE TRIGGER ending AFTER UPDATE OF result, finished_at ON run
    FOR EACH ROW WHEN (NEW.finished_at IS NOT NULL) EXECUTE FUNCTION note_ending();
"""


class Rig:
    """Its lab has a MicaZ at the end of `cable`, and emulated Unos. Use it from the main thread."""

    def __init__(self, stack: ExitStack, path: Path, unos: int) -> None:
        self.folder = stack.enter_context(open_folder(path / "service"))
        self.disks: dict[str, Path] = {}
        """Small ones for the database, the builder and the agent; none where they cannot be mounted."""
        with suppress(PermissionError):
            for name in ("database", "builder", "agent"):
                self.disks[name] = stack.enter_context(small_disk(path / f"{name}-disk", _DISK_MB))
        self.redis = stack.enter_context(embedded_redis(self.folder))
        database_folder = stack.enter_context(open_folder(self.disks.get("database", path) / "database"))
        self.postgres = stack.enter_context(embedded_postgres(database_folder))
        self.state = self.disks.get("agent", path) / "state"
        database, broker = self.postgres.url(), self.redis.url
        with closing(Runtime(Settings(database_url=database, broker_url=broker))) as runtime:
            migrate(runtime.engine)
            with runtime.transaction() as db:
                token = bootstrap.admin_token(db, bootstrap.admin(db), self.folder.run / "token")
                lab_token = bootstrap.lab_token(db, bootstrap.local_lab(db))
        self._database: psycopg.Connection[Any] | None = None
        stack.callback(self.disconnect)
        self.sql(_AUDIT)

        with socket.create_server(("127.0.0.1", 0)) as vacant:
            port = vacant.getsockname()[1]
        self._http = stack.enter_context(http_client(f"http://127.0.0.1:{port}", token))
        self.network = stack.enter_context(closing(Network(port)))
        self.cable = stack.enter_context(closing(Cable(path)))
        self.units = ["mote", *(f"uno-{number + 1}" for number in range(unos))]
        write_private(path / "lab.toml", self._lab_file(lab_token))

        settings = _TIMINGS | {"database_url": database, "broker_url": broker, "lab_broker_url": broker}
        cache = {"cache": self.disks["builder"]} if self.disks else {}
        self.api = self._child("api", ["server", "api", "--port", str(port)], settings)
        self.builder = self._child("builder", ["server", "builder"], settings | cache)
        self.agent = self._child("agent", ["agent", "run", "--file", str(path / "lab.toml")], {})
        started: list[Child] = []
        stack.callback(stop_all, started)
        for child in (self.api, self.builder, self.agent):
            child.start()
            started.append(child)
        self.until(self.all_well, "every board to pass its self-test")

    def ask(self, method: str, path: str, body: object = None) -> Any:
        """Waits for a server that is away."""

        def answer() -> httpx.Response | None:
            with suppress(httpx.RequestError, Unreachable):
                return checked(self._http.request(method, path, json=body))
            return None

        return self.until(answer, f"an answer to {path}").json()

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        if self._database is None or self._database.closed:
            self._database = psycopg.connect(self.postgres.url().replace("+psycopg", ""), autocommit=True)
        cursor = self._database.execute(statement.encode())
        return cursor.fetchall() if cursor.description else []

    def disconnect(self) -> None:
        if self._database:
            self._database.close()

    def healthy(self) -> bool:
        return self._http.get(self._http.base_url.join("/healthz")).is_success

    def all_well(self) -> bool:
        boards = self.ask("GET", "/boards")["items"]
        return sum((b["state"], b["health"]) == ("idle", "healthy") for b in boards) == len(self.units)

    def until(self, probe: Callable[[], Any], what: str, pause: float = 0.25) -> Any:
        end = time.monotonic() + _TIMEOUT_SECONDS
        while not (found := probe()):
            if time.monotonic() > end:
                raise TimeoutError(f"waited {_TIMEOUT_SECONDS} s for {what}; see {self.agent.log.parent}")
            time.sleep(pause)
        return found

    def _child(self, name: str, arguments: list[str], settings: dict[str, Any]) -> Child:
        environment = os.environ | {f"CIPHERBED_{key.upper()}": str(value) for key, value in settings.items()}
        environment["XDG_STATE_HOME"] = str(self.state)
        command = [sys.executable, "-m", "cipherbed", *arguments]
        return Child(name, command, self.folder.log(name), environment=environment)

    def _lab_file(self, token: str) -> str:
        mote = {"type": "micaz", "device": str(self.cable.ports[0]), "data_device": str(self.cable.ports[1])}
        mote["power_cycle"] = f"touch '{self.cable.switch}'"
        uno = {"type": "uno", "direct": True}
        head = as_toml({"format": FORMAT, "url": self.network.url, "token": token})
        tables = (f"[boards.{unit}]\n{as_toml(mote if unit == 'mote' else uno)}" for unit in self.units)
        return head + "".join(tables)
