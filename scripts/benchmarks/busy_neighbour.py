"""What others feel while one member asks for as much as the limits allow.

    .venv/bin/python -m scripts.benchmarks.busy_neighbour [--seconds 120]

That member keeps the largest legal jobs queued, 60 exports under way and 500 clients waiting on jobs. Another
user calls /auth/me and runs CI jobs, and a board of another lab claims.
"""

import argparse
import asyncio
import itertools
import json
import statistics
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Process
from pathlib import Path
from typing import Any

import httpx

from cipherbed.bench.request import MAX_RUN_BYTES, MAX_RUN_SAMPLES
from cipherbed_agent.worker.client import checked, http_client
from scripts.support.running_up import running_up

TARGET_MS = 200
EXPORTS = 60
WAITERS = 500

_LONGEST = list(range(65_497, 65_537))
_CHACHA = {"algorithms": ["chacha20"], "boards": ["host"], "key_bits": [256]}
_LARGEST = [
    _CHACHA | {"bytes": [4_096, 8_192], "samples": MAX_RUN_SAMPLES // 10},
    _CHACHA | {"bytes": [65_536], "samples": MAX_RUN_BYTES // 65_536},
    _CHACHA | {"bytes": _LONGEST, "samples": MAX_RUN_BYTES // sum(_LONGEST)},
]
_CI_JOB = {"algorithms": ["aes"], "boards": ["uno"], "key_bits": [128], "implementations": ["portable"]}
_OFFER = {"type": "pxa255", "basis": "measured", "cpu": "pretend", "machine": "pretend"}


def ask(client: httpx.Client, method: str, path: str, body: object = None) -> Any:
    return checked(client.request(method, path, json=body, timeout=300)).json()


def new_member(admin: httpx.Client, name: str) -> str:
    """Their token."""
    link = ask(admin, "POST", f"/users/{ask(admin, 'POST', '/users', {'name': name})['id']}/sign-in-link")
    with httpx.Client(base_url=admin.base_url, trust_env=False) as browser:
        me = ask(browser, "POST", "/auth/sign-in-link", {"token": link["path"].partition("=")[2]})
        browser.headers["X-CSRF-Token"] = me["csrf_token"]
        return str(ask(browser, "POST", "/tokens", {"name": "load"})["token"])


def make_load(url: str, token: str, jobs: list[int], seconds: float) -> None:
    """Over plain sockets, so that 560 clients take little of the cores that they share with the server."""
    address, tally = httpx.URL(url), Counter[str]()

    async def get(path: str) -> tuple[bytes, bytes]:
        reader, writer = await asyncio.open_connection(address.host, address.port)
        head = f"Host: {address.netloc.decode()}\r\nAuthorization: Bearer {token}\r\nConnection: close"
        writer.write(f"GET /api/v1{path} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        reply = await reader.read()
        writer.close()
        return reply[9:12], reply.partition(b"\r\n\r\n")[2]

    async def export(numbers: "itertools.count[int]") -> None:
        while True:
            status, _ = await get(f"/comparison/export/png?limit={next(numbers) % 1_900 + 10}")
            tally[f"exports answered {status.decode()}"] += 1
            await asyncio.sleep(2 * (status == b"429"))

    async def wait(job: int, follows: bool) -> None:
        seen = ""
        while True:
            _, body = await get(
                f"/jobs/{job}/progress?wait=25&seen={seen}" if follows else f"/jobs/{job}?wait=600"
            )
            tally["waits answered"] += 1
            reply = json.loads(body)
            seen, job = reply.get("version", ""), jobs[-1] if reply["finished_at"] else job

    async def everything() -> None:
        numbers = itertools.count()
        clients = [export(numbers) for _ in range(EXPORTS)]
        clients += [wait(jobs[number % len(jobs)], number % 5 == 0) for number in range(WAITERS)]
        done, _ = await asyncio.wait(map(asyncio.create_task, clients), timeout=seconds)
        for failed in done:
            failed.result()

    asyncio.run(everything())
    print(f"The busy member: {dict(tally)}")


def sample(action: Callable[[], object], end: float, pause: float) -> list[float]:
    """In milliseconds."""
    times = []
    while (began := time.monotonic()) < end:
        action()
        times.append(1_000 * (time.monotonic() - began))
        time.sleep(pause)
    return times


def measure(url: str, admin: httpx.Client, seconds: float) -> bool:
    ask(admin, "GET", "/jobs/1?wait=280")
    busy_token = new_member(admin, "busy")
    busy, other = http_client(url, busy_token), http_client(url, new_member(admin, "other"))
    lab_id = ask(admin, "POST", "/labs", {"name": "pretend"})["id"]
    lab = http_client(url, ask(admin, "POST", f"/labs/{lab_id}/tokens", {"name": "load"})["token"])
    ask(lab, "PUT", "/agent/boards/one", _OFFER)
    jobs = [ask(busy, "POST", "/jobs", _LARGEST[number % 3] | {"seed": number})["id"] for number in range(99)]

    def ci_job() -> None:
        job = ask(other, "POST", "/jobs", _CI_JOB | {"priority": "ci"})
        if (outcomes := ask(other, "GET", f"/jobs/{job['id']}?wait=280")["outcomes"]) != {"passed": 1}:
            raise AssertionError(f"the CI job ended as {outcomes}")

    probes: dict[str, tuple[Callable[[], object], float]] = {
        "/auth/me": (lambda: ask(other, "GET", "/auth/me"), 0.1),
        "A claim": (lambda: ask(lab, "POST", "/agent/boards/one/claim", {"token": uuid.uuid4().hex}), 0.1),
        "A CI job, to its result": (ci_job, 5),
    }
    load = Process(target=make_load, args=(url, busy_token, jobs, seconds))
    load.start()
    with ThreadPoolExecutor() as pool:
        end = time.monotonic() + seconds
        samples = {name: pool.submit(sample, action, end, pause) for name, (action, pause) in probes.items()}
    load.join()

    worst = []
    for name, future in samples.items():
        times = sorted(future.result())
        worst.append(times[min(len(times) - 1, int(0.95 * len(times)))])
        figures = (
            f"median {statistics.median(times):.0f} ms, 95th percentile {worst[-1]:.0f}, max {times[-1]:.0f}"
        )
        print(f"{name}: {figures}, of {len(times)}")
    runs = [ask(admin, "GET", f"/runs/{run['id']}") for run in ask(admin, "GET", "/runs?limit=1000")["items"]]
    lost = sum(len(run["setbacks"]) for run in runs)
    ended = Counter(run["outcome"] for run in runs if run["job_id"] in jobs and run["outcome"])
    print(f"Leases lost: {lost}. The busy member's runs that ended: {dict(ended)}")

    while not (active := [job for job in jobs if _is_building(busy, job)]):
        time.sleep(0.1)
    for job in reversed(jobs):
        ask(busy, "POST", f"/jobs/{job}/cancel")
    began, job = time.monotonic(), ask(busy, "POST", "/jobs", _CI_JOB)["id"]
    while ask(busy, "GET", f"/jobs/{job}")["runs"][0]["state"] == "pending":
        time.sleep(0.05)
    print(f"From cancelling job {active[0]} to the start of the next build: {time.monotonic() - began:.1f} s")
    return max(worst[:2]) <= TARGET_MS and not lost and set(ended) == {"passed"} and not load.exitcode


def _is_building(client: httpx.Client, job: int) -> bool:
    return any(run["state"] == "building" for run in ask(client, "GET", f"/jobs/{job}/progress")["active"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=120)
    seconds = parser.parse_args().seconds
    with (
        tempfile.TemporaryDirectory() as folder,
        running_up(Path(folder) / "data", "--no-starter") as (_, server),
    ):
        url = server["CIPHERBED_URL"]
        met = measure(url, http_client(url, server["CIPHERBED_TOKEN"]), seconds)
    print(f"The target of {TARGET_MS} ms with no lease lost is {'met' if met else 'MISSED'}.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
