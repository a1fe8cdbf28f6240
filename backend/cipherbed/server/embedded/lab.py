"""The built-in lab: one worker for all boards, with a token that is replaced if it is revoked."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from sqlalchemy.exc import OperationalError

from cipherbed.compare.grid import grouped
from cipherbed.errors import SetupError
from cipherbed.server.accounts import credentials
from cipherbed.server.accounts.tables import Purpose
from cipherbed.server.embedded import bootstrap
from cipherbed.server.embedded.processes import Child, stop_all
from cipherbed.server.labs.tables import Lab
from cipherbed.server.runtime import Runtime
from cipherbed_agent.board_types import board_types

_log = logging.getLogger(__name__)
_LOOK_SECONDS = 1.0

Units = tuple[str, ...]


class BuiltInLab:
    def __init__(self, runtime: Runtime, lab: Lab, make_worker: Callable[[Units, str], Child]) -> None:
        """`make_worker` takes the names of its boards, and a token."""
        self._runtime = runtime
        self._lab = lab
        self._make_worker = make_worker
        self._token = ""
        self._next_look = 0.0
        self._workers: dict[Units, Child] = {}
        self._by_family = False

    def tend(self) -> None:
        """Call this regularly. While all its boards work, it asks the database nothing."""
        all_work = all(
            own in self._workers and self._workers[own].alive for own in self._groups(board_types())
        )
        if all_work or time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _LOOK_SECONDS
        try:
            wanted = self._groups(self._wanted_units())
        except OperationalError:
            return
        stop_all([self._workers.pop(units) for units in list(self._workers) if units not in wanted])
        for units in wanted:
            if units not in self._workers:
                self._workers[units] = self._make_worker(units, self._token)
                self._workers[units].start()
            elif complaint := self._workers[units].revive():
                _log.warning("%s", complaint)

    def start(self) -> list[str]:
        """The boards that came online. `tend` says what is wrong with the others.

        A worker takes 65 MB, so the boards share one. If it fails, each family gets its own, so that a
        family whose tools are missing does not stop the others.
        """
        self.tend()
        online = list(self._await_online())
        if all(worker.alive for worker in self._workers.values()):
            return online
        self.stop()
        self._by_family, self._next_look = True, 0.0
        self.tend()
        return list(self._await_online())

    def _groups(self, units: Iterable[str]) -> list[Units]:
        groups = grouped(units, lambda unit: self._by_family and board_types()[unit].architecture)
        return [tuple(own) for own in groups.values()]

    def _await_online(self) -> Iterator[str]:
        workers = {unit: worker for units, worker in self._workers.items() for unit in units}
        for unit in filter(workers.__contains__, board_types()):
            with suppress(SetupError):
                workers[unit].wait_until(partial(self._is_online, unit))
                yield unit

    def stop(self) -> None:
        stop_all(list(self._workers.values()))
        self._workers.clear()

    def _wanted_units(self) -> list[str]:
        """Those that are not retired. If there are any, the token is good afterwards."""
        with self._runtime.transaction() as db:
            units = [unit for unit in board_types() if not bootstrap.is_retired(db, self._lab, unit)]
            if not units or credentials.find(db, Purpose.TOKEN, self._token):
                return units
        if self._workers:
            _log.warning("The token of the built-in boards was revoked. They start again with a new one.")
        self.stop()
        with self._runtime.transaction() as db:
            token = bootstrap.lab_token(db, self._lab)
        self._token = token
        return units

    def _is_online(self, unit: str) -> bool:
        with self._runtime.snapshot() as db:
            return bootstrap.is_online(db, self._lab, unit)
