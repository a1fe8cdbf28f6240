"""Measure `bench` and `up` against their targets. Run it on a quiet machine; it exits 1 on a miss."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from cipherbed_agent.processes import descendants
from cipherbed_agent.worker.client import http_client
from scripts.support.running_up import CIPHERBED, running_up

ONE_RUN = {"algorithms": ["aes"], "boards": ["uno"], "key_bits": [128], "implementations": ["portable"]}
JOBS = 5
IDLE_SECONDS = 30


@contextmanager
def service(scratch: Path) -> Iterator[tuple[int, httpx.Client]]:
    """With an empty database and an empty build cache."""
    environment = os.environ | {"CIPHERBED_CACHE": str(scratch / "cache")}
    with (
        running_up(scratch / "data", environment=environment) as (pid, server),
        http_client(server["CIPHERBED_URL"], server["CIPHERBED_TOKEN"]) as client,
    ):
        yield pid, client


def passed(client: httpx.Client, job_id: int) -> Any:
    job = client.get(f"/jobs/{job_id}", params={"wait": 600}, timeout=None).raise_for_status().json()
    if job["outcomes"] != {"passed": job["total_runs"]}:
        sys.exit(f"job {job_id} did not pass: {job['outcomes']}")
    return job


def one_run_seconds(client: httpx.Client, seed: int, board: str = "uno", algorithm: str = "aes") -> float:
    start, request = time.monotonic(), ONE_RUN | {"seed": seed, "boards": [board], "algorithms": [algorithm]}
    job = passed(client, client.post("/jobs", json=request).raise_for_status().json()["id"])
    seconds = time.monotonic() - start
    if not re.search("avrdude|openocd", client.get(f"/runs/{job['runs'][0]['id']}").json()["board_log"]):
        sys.exit("the run did not go through a flasher")
    return seconds


def await_what_fits(client: httpx.Client) -> None:
    """Until the default list for the Uno has no missing run."""
    while client.get("/fits", params={"board": "uno"}).raise_for_status().json()["missing"]:
        time.sleep(2)


def bench_seconds() -> float:
    start = time.monotonic()
    command = [str(CIPHERBED), "bench", "aes", "--key-bits", "128", "--board", "uno", "--impl", "portable"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


def family(root: int) -> dict[int, list[str]]:
    """A process and its descendants, each with the fields of its /proc/PID/stat from the state on."""
    stats = {}
    for pid in (root, *descendants(root)):
        with suppress(OSError):
            stats[pid] = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return stats


def cpu_seconds(root: int) -> float:
    """User and system time, that of ended children too."""
    ticks = sum(int(field) for fields in family(root).values() for field in fields[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def resident_megabytes(root: int) -> float:
    """A shared page counts once for each process that maps it, so this errs high."""
    return sum(int(fields[21]) for fields in family(root).values()) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    _, *warm = (bench_seconds() for _ in range(1 + JOBS))
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch, service(Path(scratch)) as (pid, client):
        print(f"ready after {time.monotonic() - start:.1f} s")
        await_what_fits(client)
        starter = time.monotonic() - start
        beside_starter = one_run_seconds(client, 1, algorithm="xtea")
        client.put("/starter", json={"paused": True}).raise_for_status()
        jobs = [one_run_seconds(client, seed) for seed in range(2, 2 + JOBS)]
        cortex_m = [one_run_seconds(client, 1, board) for board in ("zero", "nucleo-l4r5")]
        time.sleep(IDLE_SECONDS)  # The builder ends its idle children.
        before = cpu_seconds(pid)
        time.sleep(IDLE_SECONDS)
        figures = [
            (f"a warm bench of AES on the Uno, the slowest of {JOBS}", max(warm), 2, "s"),
            ('from the first start to a whole "What fits?" for the Uno', starter, 180, "s"),
            ("a first run on the Uno while the starter works", beside_starter, 10, "s"),
            ("a first run on each Cortex-M board, the slower", max(cortex_m), 10, "s"),
            (
                f"one run on the Uno, the slowest of {JOBS} (median {statistics.median(jobs):.1f})",
                max(jobs),
                6,
                "s",
            ),
            ("idle CPU", 100 * (cpu_seconds(pid) - before) / IDLE_SECONDS, 5, "% of a core"),
            (f"idle memory, over {len(family(pid))} processes", resident_megabytes(pid), 900, "MB"),
        ]
    for name, value, target, unit in figures:
        print(f"{name}: {value:.1f} {unit} ({'under' if value < target else 'MISSES'} {target})")
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return int(any(value >= target for _, value, target, _ in figures))


if __name__ == "__main__":
    sys.exit(main())
