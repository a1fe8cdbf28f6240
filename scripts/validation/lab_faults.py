"""Break a working service and lab in every way that we can, and check what becomes of the runs.

    .venv/bin/python -m scripts.validation.lab_faults [--runs 300]

Each fault strikes while the work that it endangers is under way. No run may be lost or recorded twice, each
must have the figures that `cipherbed bench` gives, and every board must be at work in the end.
"""

import argparse
import contextlib
import itertools
import os
import signal
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import redis

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.request import RunSpec
from cipherbed.server.embedded.processes import Child
from cipherbed_agent.processes import descendants
from scripts.support.small_disk import filled
from scripts.validation.lab_faults_rig import LEASE_SECONDS, Rig

_ALGORITHMS = ("aes", "hight", "lea")
_FIGURES = ("outcome", "basis", "check", "flash_bytes", "ram_bytes", "measurements")


class Trial:
    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.runs: list[int] = []
        self._turns = itertools.count()

    def submit(self, **changes: object) -> None:
        """A run for each board type. Images change from one job to the next, so the mote is flashed."""
        turn = next(self._turns)
        job = {"algorithms": [_ALGORITHMS[turn % 3]], "boards": ["uno", "micaz"], "key_bits": [128]}
        more = {"implementations": ["portable"], "samples": 2, "seed": turn % 2}
        body = job | more | {"idempotency_key": uuid.uuid4().hex} | changes
        self.runs += [run["id"] for run in self.rig.ask("POST", "/jobs", body)["runs"]]

    def count(self, condition: str) -> int:
        return int(self.rig.sql(f"SELECT count(*) FROM run WHERE {condition}")[0][0])

    def work_until(self, probe: Callable[[], object], what: str) -> None:
        def fed() -> object:
            if not (found := probe()) and not self.count("state <> 'finished' AND board_type = 'micaz'"):
                self.submit()
            return found

        self.rig.until(fed, what, pause=0.02)

    def kill_during(self, processes: Callable[[], Sequence[int]], condition: str) -> None:
        """They are frozen while we look, so the condition still holds as they die."""

        def caught() -> bool:
            victims = processes()
            _signal(victims, signal.SIGSTOP)
            busy = self.count(condition) > 0
            _signal(victims, signal.SIGKILL if busy else signal.SIGCONT)
            return busy

        self.work_until(caught, f"a run with {condition}")

    def settle(self) -> None:
        self.rig.until(lambda: not self.count("state <> 'finished'"), "the runs to finish")
        self.rig.until(self.rig.all_well, "every board to be idle and healthy")


_ON_THE_MOTE = "state = 'running' AND board_type = 'micaz'"


def _signal(processes: Sequence[int], number: int) -> None:
    for pid in processes:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def _family(child: Child) -> list[int]:
    return [child.process.pid, *descendants(child.process.pid)]


def _restart(child: Child) -> None:
    child.process.wait()
    child.start()


def kill_agent(trial: Trial) -> None:
    trial.kill_during(lambda: _family(trial.rig.agent), _ON_THE_MOTE)
    _restart(trial.rig.agent)


def kill_workers(trial: Trial) -> None:
    """The agent must start them again."""
    trial.kill_during(lambda: _family(trial.rig.agent)[1:], _ON_THE_MOTE)


def kill_builder(trial: Trial) -> None:
    trial.kill_during(lambda: _family(trial.rig.builder), "state = 'building'")
    _restart(trial.rig.builder)


def kill_api(trial: Trial) -> None:
    trial.work_until(lambda: trial.count(_ON_THE_MOTE), "a run on the mote")
    trial.rig.api.process.kill()
    _restart(trial.rig.api)


def wipe_redis(trial: Trial) -> None:
    """First its keys, and then, by a restart, its users too."""
    store = trial.rig.redis
    trial.submit()
    with redis.Redis(unix_socket_path=store.socket_path) as client:
        client.flushall()
    store.child.process.kill()
    trial.submit()
    _restart(store.child)


def restart_postgres(trial: Trial) -> None:
    """By its immediate shutdown, after which it recovers as from a crash."""
    postgres = trial.rig.postgres
    trial.work_until(lambda: trial.count(_ON_THE_MOTE), "a run on the mote")
    trial.rig.disconnect()
    postgres.child.process.send_signal(signal.SIGQUIT)
    _restart(postgres.child)
    postgres.child.wait_until(postgres.answers)


def unplug_while_flashing(trial: Trial) -> None:
    """Only the lab's power-cycle command brings it back."""
    cable = trial.rig.cable
    cable.pull_when_flashing = True
    trial.work_until(lambda: not cable.pull_when_flashing, "the mote to be flashed")


def corrupt_serial_bytes(trial: Trial) -> None:
    cable = trial.rig.cable
    cable.pages_to_damage, cable.frames_to_damage = 1, 6
    trial.work_until(lambda: not cable.pages_to_damage + cable.frames_to_damage, "bytes to damage")


def lose_receipts(trial: Trial) -> None:
    """The agent then sends reports that the server has already."""
    network = trial.rig.network
    network.receipts_to_lose = 2
    trial.work_until(lambda: not network.receipts_to_lose, "reports")


def cut_network_as_a_run_ends(trial: Trial) -> None:
    """For longer than the lease, and the agent dies meanwhile. Its spooled report must spare a second try."""
    rig = trial.rig
    trial.settle()
    rig.network.cut_at_report = True
    trial.submit(boards=["micaz"])
    rig.until(lambda: rig.network.down, "a report")
    _signal(_family(rig.agent), signal.SIGKILL)
    _restart(rig.agent)
    rig.until(lambda: not trial.count("state = 'running'"), f"a lease of {LEASE_SECONDS} s to run out")
    rig.network.down = False
    trial.settle()
    if trial.count(f"id = {trial.runs[-1]} AND attempt > 1"):
        raise AssertionError(f"run {trial.runs[-1]} was played again, though its report was in the spool")


def fill_database_disk(trial: Trial) -> None:
    """For longer than three leases, with runs to build and to report. Nobody may be blamed for it."""
    rig, blamed = trial.rig, "json_array_length(setbacks) > 0"
    trial.settle()
    before = trial.count(blamed)
    for algorithm in ("speck-64", "present", "xtea"):
        trial.submit(algorithms=[algorithm], seed=len(trial.runs))
    with filled(rig.disks["database"]):
        rig.until(lambda: not rig.healthy(), "/healthz to report the full disk")
        time.sleep(4 * LEASE_SECONDS)
    # PostgreSQL stops if its write-ahead log cannot grow.
    rig.until(lambda: rig.postgres.child.revive() is None and rig.postgres.answers(), "PostgreSQL")
    rig.disconnect()
    trial.settle()
    if trial.count(blamed) > before:
        raise AssertionError("a builder or a board was blamed for the database's disk")


def fill_builder_disk(trial: Trial) -> None:
    """Its runs must wait, and not use up their tries."""
    trial.settle()
    with filled(trial.rig.disks["builder"]):
        trial.submit(seed=len(trial.runs))
        time.sleep(2 * LEASE_SECONDS)


def fill_agent_disk(trial: Trial) -> None:
    """It cannot keep its reports on disk, and must deliver them all the same."""
    with filled(trial.rig.disks["agent"]):
        trial.submit(boards=["uno"])
        trial.rig.until(lambda: not trial.count(f"id = {trial.runs[-1]} AND state <> 'finished'"), "a report")


DISK_FAULTS = (fill_database_disk, fill_builder_disk, fill_agent_disk)
FAULTS = (
    *(kill_agent, kill_workers, kill_builder, kill_api, wipe_redis, restart_postgres),
    *(unplug_while_flashing, corrupt_serial_bytes, lose_receipts, cut_network_as_a_run_ends),
)


def audit(trial: Trial) -> list[str]:
    """Everything that is not as it should be."""
    endings = dict(trial.rig.sql("SELECT run, count(*) FROM ending GROUP BY run"))
    problems = [f"run {run} was never submitted" for run in endings if run not in trial.runs]
    references: dict[str, Any] = {}
    with LocalBoards(["uno", "micaz"], Wiring()) as local_boards:
        for number in trial.runs:
            run = trial.rig.ask("GET", f"/runs/{number}")
            spec = RunSpec.model_validate(run["spec"])
            if (key := spec.model_dump_json()) not in references:
                references[key] = local_boards.bench(spec).model_dump(mode="json")
            if endings.get(number) != 1:
                problems.append(f"run {number} was recorded {endings.get(number, 0)} times")
            elif run["outcome"] != "passed":
                problems.append(f"run {number} ended as {run['outcome']}: {run['reason']}")
            elif wrong := [name for name in _FIGURES if run[name] != references[key][name]]:
                problems.append(f"run {number} differs from bench in {', '.join(wrong)}")
    return problems


def strike(trial: Trial, rounds: int, min_runs: int) -> list[str]:
    """Every fault, so many times over, and then a run on each board. Returns the audit."""
    faults = (FAULTS + DISK_FAULTS if trial.rig.disks else FAULTS) * rounds
    if not trial.rig.disks:
        print("No disk will be filled: mounting small ones needs root.")
    for place, fault in enumerate(faults, 1):
        began = time.monotonic()
        while len(trial.runs) < min_runs * place / len(faults):
            trial.submit()
        fault(trial)
        trial.settle()
        print(
            f"{fault.__name__:28}{time.monotonic() - began:5.1f} s, {len(trial.runs)} runs so far", flush=True
        )
    for unit in trial.rig.units:
        trial.submit(boards=["all"], unit=unit)
    trial.settle()
    print(f"{len(faults)} faults, {len(trial.runs)} runs, {trial.count('attempt > 1')} of them played again")
    return audit(trial)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=300, help="at least; each fault strikes once in 100")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder, to keep the logs in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        path = (arguments.keep or Path(folder)).absolute()
        problems = strike(Trial(Rig(stack, path, unos=2)), max(1, arguments.runs // 100), arguments.runs)
    print("\n".join(problems) or "No run lost, none recorded twice, no wrong figure, no board stuck.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
