"""Measure the dashboard against its targets, with a million made-up measurements in a scratch database.

Run it on a quiet machine, with the front end built. It exits 1 if a target is missed.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from sqlalchemy import func, insert, select, text
from sqlalchemy.orm import Session

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import RunSpec, Task
from cipherbed.bench.result import Measurement, Result, Spread
from cipherbed.catalog.library import load_catalog
from cipherbed.compare.view import LENGTHS
from cipherbed.server.embedded import bootstrap
from cipherbed.server.embedded.databases import embedded_postgres
from cipherbed.server.embedded.folder import open_folder
from cipherbed.server.jobs.schemas import JobRequest, RunState
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.kit.database import connect
from cipherbed.server.migrate import migrate
from cipherbed.server.results.service import record
from cipherbed.server.results.tables import LatestResult
from cipherbed.toolchain.records import BuildRecord, Footprint
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.contract import Outcome
from cipherbed_agent.worker.client import http_client
from scripts.benchmarks.service_speed import cpu_seconds
from scripts.support.running_up import running_up

MEASUREMENTS = 1_000_000
CALLS, FRESH_CALLS, LOADS = 40, 7, 3
IDLE_SHARE, IDLE_SECONDS = 0.05, 3
MAX_MILLISECONDS, MAX_DRAW_MILLISECONDS, MAX_SCRIPT_BYTES = 100, 1_000, 400_000
VIEWS = ("bars", "heat", "table", "setup", "length", "sweep", "pareto", "slowdown", "histogram")
QUERIES = [
    "best=true&one_per_cpu=true",
    *(f"view={view}" for view in VIEWS),
    "kind=stream&key_bits=128&metric=time",
]
DRAWN = ("/", "/?view=heat", "/?view=pareto")
FRONTEND = Path(__file__).parents[2] / "frontend"


def made_up(task: Task, board: BoardType, per_byte: int, draw: random.Random) -> Measurement:
    cycles = per_byte * (task.length + 20)
    values = sorted(cycles + draw.randrange(9) for _ in range(16))
    return Measurement(
        **dict(task),
        cycles=values[7] if board.clock_hz else None,
        seconds=values[7] / (board.clock_hz or 3e9),
        stack_bytes=draw.randrange(200),
        samples=len(values),
        values=values,
        spread=Spread(
            unit="cycles", minimum=values[0], maximum=values[-1], mean=cycles, mode=None, standard_deviation=2
        ),
        timing="varies",
    )


def finished(job: Job, spec: RunSpec, draw: random.Random) -> Run:
    board, per_byte = board_types()[spec.board], draw.randrange(10, 3_000)
    manifest = load_catalog().algorithms[spec.variant.algorithm].manifest
    return Run(
        job_id=job.id,
        owner_id=job.owner_id,
        spec=spec,
        board_type=board.slug,
        state=RunState.FINISHED,
        basis=board.default_basis,
        cpu=board.cpu,
        clock_hz=board.clock_hz,
        outcome=Outcome.PASSED,
        finished_at=datetime.now(UTC),
        result=Result(
            outcome=Outcome.PASSED,
            check="reference",
            measurements=[made_up(task, board, per_byte, draw) for task in spec.tasks],
        ),
        build=BuildRecord(
            compiler="gcc (made up) 12.2.0",
            target=board.cpu,
            flags=["-Os"],
            language=manifest.implementations[spec.variant.implementation].language,
            source_digest=draw.randbytes(32).hex(),
            footprint=Footprint(**{name: draw.randrange(1, 900) for name in Footprint.model_fields}),
        ),
    )


def fill(db: Session) -> str:
    """The whole catalogue on every board type at five lengths, run again and again."""
    request, draw = JobRequest(algorithms=["all"], boards=["all"], bytes=LENGTHS), random.Random(1)
    job = Job(owner_id=bootstrap.admin(db).id, request=request)
    db.add(job)
    db.flush()
    runs = [finished(job, spec, draw) for spec in expand(request)]
    db.add_all(runs)
    db.flush()
    for run in runs:
        record(db, run)

    each = sum(len(run.spec.tasks) for run in runs)
    rounds = -(-MEASUREMENTS // each)
    columns = {column.name: column for column in Run.__table__.columns if column.name != "id"}
    for _ in range(rounds - 1):
        again = db.execute(
            insert(Job).values(owner_id=job.owner_id, request=request).returning(Job.id)
        ).scalar_one()
        copies = select(*(columns | {"job_id": text(str(again))}).values()).where(Run.job_id == job.id)
        db.execute(insert(Run).from_select(list(columns), copies))
    cells = db.scalar(select(func.count()).select_from(LatestResult))
    return f"{rounds * each:,} measurements in {rounds * len(runs):,} runs and {cells:,} cells"


def prepare(data: Path) -> None:
    with open_folder(data) as folder, embedded_postgres(folder) as postgres:
        engine = connect(postgres.url())
        migrate(engine)
        with Session(engine) as db, db.begin():
            print(fill(db), flush=True)
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.execute(text("VACUUM ANALYZE"))
        engine.dispose()


def api_figures(pid: int, env: dict[str, str]) -> Iterator[tuple[str, float, int, str]]:
    with http_client(env["CIPHERBED_URL"], env["CIPHERBED_TOKEN"]) as client:
        # The boards test themselves when they join, and would be timed along.
        spent = 0.0
        while (now := cpu_seconds(pid)) - spent > IDLE_SHARE * IDLE_SECONDS:
            spent = now
            time.sleep(IDLE_SECONDS)
        for query in QUERIES:
            before = cpu_seconds(pid)
            replies = [client.get(f"/comparison?{query}").raise_for_status() for _ in range(CALLS)]
            cpu = 1e3 * (cpu_seconds(pid) - before) / CALLS
            if not (rows := len(replies[0].json()["rows"])):
                sys.exit(f"{query} has no rows")
            times = [1e3 * reply.elapsed.total_seconds() for reply in replies]
            median = statistics.median(times)
            # Another limit each time, so that the server cannot reuse a comparison that it has laid out.
            fresh = [client.get(f"/comparison?{query}&limit={rows + at + 1}") for at in range(FRESH_CALLS)]
            anew = statistics.median(1e3 * one.raise_for_status().elapsed.total_seconds() for one in fresh)
            name = f"{query}, {rows} rows, anew {anew:.0f} ms, CPU {cpu:.0f} ms, median {median:.0f} ms, p95"
            yield name, statistics.quantiles(times, n=20, method="inclusive")[-1], MAX_MILLISECONDS, "ms"


def page_figures(env: dict[str, str]) -> Iterator[tuple[str, float, int, str]]:
    browser = os.environ.get("CHROMIUM") or shutil.which("chromium") or sys.exit("no chromium is on PATH")
    command = ["node", "scripts/draw_time.js", browser, *DRAWN * LOADS]
    loads = json.loads(subprocess.check_output(command, cwd=FRONTEND, env=os.environ | env))
    for path in DRAWN:
        own = [load for load in loads if load["path"] == path]
        drawn = statistics.median(load["milliseconds"] for load in own)
        yield f"{path} drawn from an empty cache, median of {LOADS}", drawn, MAX_DRAW_MILLISECONDS, "ms"
        yield f"{path} compressed script", max(load["bytes"] for load in own), MAX_SCRIPT_BYTES, "bytes"


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch) / "data"
        prepare(data)
        with running_up(data, "--no-starter") as (pid, env):
            for name, value, target, unit in chain(api_figures(pid, env), page_figures(env)):
                print(f"{name}: {value:,.0f} {unit} ({'under' if value < target else 'MISSES'} {target:,})")
                missed |= value >= target
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
