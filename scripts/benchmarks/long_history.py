"""Whether Compare and a project's history slow down as the project's commits pile up.

    .venv/bin/python -m scripts.benchmarks.long_history [--commits 200000]

One commit is uploaded, run on the Uno and gated. The others are copies of its rows, each with its own version
of the source, job, run, cells and verdict. Every tenth is published.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import httpx
import psycopg

from cipherbed.sources.archives import pack
from cipherbed.sources.scaffold import scaffold
from cipherbed_agent.worker.client import checked, http_client
from scripts.benchmarks.busy_neighbour import ask, new_member
from scripts.support.running_up import running_up

FEW = 2_000
TARGET_RATIO = 2

_TRIES = 51
_FIRST_ID = 1_000
_PAGES = {"Compare": "/comparison", "History": "/projects/history?project=sensor&owner=pipeline"}
_LISTS = ("/jobs", "/projects", "/sources?newest=true")
"""They count what there is, and have no target."""
_ID, _DIGEST = f"{_FIRST_ID} + n", "encode(sha256(int4send(n)), 'hex')"
# For each table: the real commit's rows, and the columns in which copy number n differs.
_COPIES = {
    "source": ("digest = '{digest}'", {"digest": _DIGEST}),
    "upload": (
        "id = 1",
        {
            "id": _ID,
            "digest": _DIGEST,
            "newest": "false",
            "published": "n % 10 = 0",
            "uploaded_at": "clock_timestamp()",
        },
    ),
    "job": ("id = {job}", {"id": _ID, "upload_id": _ID, "commit": "md5(n::text)"}),
    "run": ("job_id = {job}", {"id": _ID, "job_id": _ID, "upload_id": _ID}),
    "ruling": ("job_id = {job}", {"job_id": _ID}),
    "verdict": ("job_id = {job}", {"job_id": _ID}),
    "latest": (
        "upload_id = 1",
        {
            **{"key": "md5(key || n)", "task_key": "md5(task_key || n)", "source": _DIGEST},
            **{"upload_id": _ID, "run_id": _ID},
            "cell": f"replace(replace(cell::text, source, {_DIGEST}), key, md5(key || n))::json",
        },
    ),
}


def first_commit(pipeline: httpx.Client) -> dict[str, object]:
    files = {name: text.encode() for name, text in scaffold("toy", "block").items()}
    request = {"boards": ["uno"], "samples": 2, "project": "sensor", "branch": "main", "commit": "first"}
    parts = {"source": ("toy.tar.gz", pack("toy", files))}
    job = checked(pipeline.post("/jobs", data={"job": json.dumps(request)}, files=parts)).json()
    ask(pipeline, "GET", f"/jobs/{job['id']}?wait=280")
    ask(pipeline, "POST", f"/jobs/{job['id']}/gate", {"baseline": {"branch": "main"}})
    ask(pipeline, "PUT", "/projects/members?project=sensor&user=teammate")
    return {"job": job["id"], "digest": job["request"]["source"]}


def copy_commits(database: psycopg.Connection, real: dict[str, object], first: int, last: int) -> None:
    database.execute("SET session_replication_role = replica; SET synchronous_commit = off")  # No key checks.
    for table, (rows, changes) in _COPIES.items():
        names = [
            column.name for column in database.execute(f"TABLE {table} LIMIT 0".encode()).description or []
        ]
        values = ", ".join(changes.get(name, f'"{name}"') for name in names)
        copies = f"FROM generate_series({first}, {last}) AS n, {table} WHERE {rows.format(**real)} ORDER BY n"
        database.execute(f"INSERT INTO {table} SELECT {values} {copies}".encode())
    database.execute("VACUUM ANALYZE")
    database.execute("CHECKPOINT")


def median_ms(client: httpx.Client, path: str, tries: int = _TRIES) -> float:
    times = []
    for _ in range(tries):
        began = time.perf_counter()
        checked(client.get(path, timeout=300))
        times.append(1_000 * (time.perf_counter() - began))
    return statistics.median(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--commits", type=int, default=200_000)
    many = parser.parse_args().commits
    times: dict[tuple[str, str], list[float]] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        running_up(Path(folder) / "data", "--no-starter") as (_, server),
    ):
        url = server["CIPHERBED_URL"]
        users = {"admin": http_client(url, server["CIPHERBED_TOKEN"])}
        ask(users["admin"], "GET", "/jobs/1?wait=280")
        users |= {
            n: http_client(url, new_member(users["admin"], n)) for n in ("pipeline", "teammate", "stranger")
        }
        real = first_commit(users["pipeline"])
        socket_folder = f"{folder}/data/postgres"
        with closing(psycopg.connect(host=socket_folder, user="cipherbed", autocommit=True)) as database:
            for first, last in ((2, FEW), (FEW + 1, many)):
                copy_commits(database, real, first, last)
                ask(users["pipeline"], "PATCH", f"/sources/{_FIRST_ID + last}", {})  # It becomes the newest.
                for name, client in users.items():
                    for page, path in _PAGES.items():
                        times.setdefault((page, name), []).append(median_ms(client, path))
        for path in _LISTS:
            print(
                path,
                *(f"{name} {median_ms(client, path, 1):.0f} ms" for name, client in users.items()),
                sep=", ",
            )
    print(f"Median of {_TRIES}, in ms, at {FEW:,} and {many:,} commits:")
    for (page, name), (few, lots) in sorted(times.items()):
        print(f"{page:8} as the {name:9} {few:6.1f} {lots:6.1f}  x{lots / few:.2f}")
    return int(any(lots > TARGET_RATIO * few for few, lots in times.values()))


if __name__ == "__main__":
    sys.exit(main())
