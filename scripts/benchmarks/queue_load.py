"""Load the queue with pretend boards, and measure claims. Run it on a quiet machine; it exits 1 on a miss.

The API is a real process on a real PostgreSQL and Redis. The boards are coroutines of this process. Each
claims, sends its heartbeats, and reports the observations of one real run, which the server judges anew.
Each has a CPU model of its own, so that results fill different cells, as those of a sweep do.
"""

import argparse
import asyncio
import gc
import os
import random
import socket
import statistics
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
from sqlalchemy import text

from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.schemas import NewToken, NewUser, UserInfo
from cipherbed.server.accounts.service import create_user
from cipherbed.server.embedded.databases import embedded_postgres, embedded_redis
from cipherbed.server.embedded.folder import open_folder
from cipherbed.server.embedded.processes import Child
from cipherbed.server.jobs.schemas import JobRequest
from cipherbed.server.jobs.service import submit
from cipherbed.server.jobs.tables import Run
from cipherbed.server.labs.service import create_lab
from cipherbed.server.migrate import migrate
from cipherbed.server.queue.builder import Builder
from cipherbed.server.queue.task_process import TaskProcess
from cipherbed.server.runtime import Runtime
from cipherbed.server.settings import Settings
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Lease
from cipherbed_agent.play import play

BOARDS, OWNERS, QUEUED = 200, 4, 10_000
RATE, SECONDS, TARGET_MS = 20, 30, 50
ONE_RUN = JobRequest(algorithms=["aes"], boards=["uno"], key_bits=[128], implementations=["portable"])
OFFER = {"type": "uno", "basis": "simulated", "machine": "pretend"}


def fill(runtime: Runtime) -> tuple[UserInfo, str]:
    """Build one run for each owner, and copy it until the queue is full. Gives an owner and a lab's token."""
    with runtime.transaction() as db:
        owners = [
            UserInfo.model_validate(create_user(db, NewUser(name=f"owner{number}")))
            for number in range(OWNERS)
        ]
        for owner in owners:
            submit(db, owner, ONE_RUN)
        lab = credentials.CredentialOwner(lab_id=create_lab(db, "pretend").id)
        token = credentials.create_token(db, lab, NewToken(name="load")).token
    build_all(runtime)
    columns = ", ".join(name for name in Run.__table__.columns.keys() if name != "id")  # noqa: SIM118
    with runtime.transaction() as db:
        copies = {"copies": (QUEUED + RATE * SECONDS) // OWNERS}
        db.execute(
            text(f"INSERT INTO run ({columns}) SELECT {columns} FROM run, generate_series(1, :copies)"),
            copies,
        )
        db.execute(
            text(
                "INSERT INTO work (run_id, image_header, plan, expected) "
                "SELECT id, image_header, plan, expected "
                "FROM run, (SELECT * FROM work LIMIT 1) AS first WHERE id > :built"
            ),
            {"built": OWNERS},
        )
        db.execute(text("ANALYZE"))
    return owners[0], token


@dataclass
class Farm:
    urls: list[str]
    token: str
    observations: Any = None
    claims: list[tuple[float, float, int]] = field(default_factory=list)
    """When each was sent, how long it took, and the run that it got."""
    clients: list[httpx.AsyncClient] = field(default_factory=list)

    async def join(self) -> None:
        for number in range(BOARDS):
            client = httpx.AsyncClient(
                base_url=f"{self.urls[number % len(self.urls)]}/api/v1/agent/boards/unit{number}",
                headers={"Authorization": f"Bearer {self.token}"},
                timeout=120,
                trust_env=False,
                verify=False,  # There is no TLS here, and loading the authorities 200 times is slow.
            )
            (
                await client.put(str(client.base_url).rstrip("/"), json=OFFER | {"cpu": f"chip {number}"})
            ).raise_for_status()
            self.clients.append(client)

    async def work(self, run_seconds: float, seconds: float) -> list[float]:
        """Keep every board busy with runs of this length. Gives the times of the claims."""
        start, self.claims = time.monotonic(), []
        await asyncio.gather(*(self.serve(client, run_seconds, start + seconds) for client in self.clients))
        return [took for _, took, _ in self.claims]

    async def serve(self, client: httpx.AsyncClient, run_seconds: float, end: float) -> None:
        await asyncio.sleep(random.uniform(0, run_seconds))
        while (sent := time.monotonic()) < end:
            reply = await client.post("/claim", json={"token": uuid.uuid4().hex})
            took, lease = time.monotonic() - sent, reply.raise_for_status().json()["lease"]
            self.claims.append((sent, took, lease["run"]))
            self.observations = self.observations or _play(Lease.model_validate(lease))
            path, attempt = f"/runs/{lease['run']}", {"attempt": lease["attempt"]}
            while (left := sent + run_seconds - time.monotonic()) > lease["heartbeat_seconds"]:
                await asyncio.sleep(lease["heartbeat_seconds"])
                (await client.post(f"{path}/heartbeat", json=attempt | {"progress": 0.5})).raise_for_status()
            await asyncio.sleep(max(left, 0))
            report = await client.post(f"{path}/report", json=attempt | {"observations": self.observations})
            assert report.raise_for_status().json()["recorded"]


def _play(lease: Lease) -> Any:
    with open_board(BoardConfig(type="uno", direct=True)) as board:
        return play(board, lease.image, lease.plan).model_dump(mode="json", exclude_defaults=True)


def build_all(runtime: Runtime) -> None:
    with closing(TaskProcess()) as process:
        while Builder(runtime, process).build_next():
            pass


def queue_ci_run(runtime: Runtime, owner: UserInfo) -> tuple[int, float]:
    """Its id, and when it was ready for a board."""
    with runtime.transaction() as db:
        job = submit(db, owner, ONE_RUN.model_copy(update={"priority": "ci"}))
    build_all(runtime)
    ready = time.monotonic()
    with runtime.snapshot() as db:
        return db.execute(text("SELECT id FROM run WHERE job_id = :job"), {"job": job}).scalar_one(), ready


def summary(times: list[float], seconds: float) -> tuple[str, float]:
    median, high = (1000 * statistics.quantiles(times, n=100)[place] for place in (49, 94))
    return (
        f"{len(times) / seconds:.1f} claims a second: median {median:.0f} ms, 95th percentile {high:.0f} ms",
        high,
    )


async def measure(runtime: Runtime, farm: Farm, owner: UserInfo) -> bool:
    await farm.join()
    for client in farm.clients[: len(farm.urls)]:  # A process makes its models at their first use.
        await farm.serve(client, 0.1, time.monotonic() + 0.2)
    gc.disable()  # Our own pauses would count as the server's.
    steady = asyncio.create_task(farm.work(BOARDS / RATE, SECONDS))
    await asyncio.sleep(SECONDS / 2)
    ci_run, ready = await asyncio.to_thread(queue_ci_run, runtime, owner)
    line, high = summary(await steady, SECONDS)
    print(f"{BOARDS} boards, {QUEUED:,} runs queued, {line} (target {TARGET_MS})")
    (taken,) = (sent for sent, _, run in farm.claims if run == ci_run)
    passed_over = sum(ready < sent < taken for sent, _, _ in farm.claims)
    print(f"claims that passed over a CI run behind its owner's sweep: {passed_over}")

    start = time.monotonic()
    runs = len(await farm.work(0, SECONDS / 3))
    print(f"it saturates at {runs / (time.monotonic() - start):.0f} runs a second, each claimed and reported")
    with runtime.snapshot() as db:
        outcomes = db.execute(text("SELECT outcome, count(*) FROM run WHERE attempt > 0 GROUP BY 1")).all()
    print(f"outcomes {dict(map(tuple, outcomes))}")
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return high < TARGET_MS and not passed_over and [outcome for outcome, _ in outcomes] == ["passed"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--processes", type=int, default=1, help="of the API, among which the boards are shared"
    )
    processes = parser.parse_args().processes
    with ExitStack() as stack:
        folder = stack.enter_context(open_folder(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        postgres, redis = (
            stack.enter_context(embedded_postgres(folder)),
            stack.enter_context(embedded_redis(folder)),
        )
        runtime = stack.enter_context(
            closing(Runtime(Settings(database_url=postgres.url(), broker_url=redis.url)))
        )
        migrate(runtime.engine)
        owner, token = fill(runtime)

        settings = {"CIPHERBED_DATABASE_URL": postgres.url(), "CIPHERBED_BROKER_URL": redis.url}
        urls = [start_api(stack, folder.log("api"), settings) for _ in range(processes)]
        return int(not asyncio.run(measure(runtime, Farm(urls, token), owner)))


def start_api(stack: ExitStack, log: Path, settings: dict[str, str]) -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "cipherbed", "server", "api", "--port", str(port)]
    api = Child("the API", command, log, environment=os.environ | settings)
    api.start()
    stack.callback(api.stop)
    api.wait_until(lambda: _listens(port))
    return f"http://127.0.0.1:{port}"


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    sys.exit(main())
