"""What a process of the service holds: its settings, its database and its broker."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from cipherbed.server.kit.database import connect
from cipherbed.server.queue.broker import Broker
from cipherbed.server.queue.notify import queues_to_wake
from cipherbed.server.settings import Settings

_log = logging.getLogger(__name__)


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = connect(settings.database_url)
        self.broker = Broker(settings.broker_url)
        self.stopping = threading.Event()
        self.direct = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        """For single statements, each of which commits itself. It saves two trips to the database."""
        self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def transaction(self, notify: bool = False) -> Iterator[Session]:
        """Commits unless the block raises. With `notify`, then wakes whoever has work."""
        with Session(self.engine, expire_on_commit=False) as db, db.begin():
            yield db
        if notify:
            self._notify()

    @contextmanager
    def snapshot(self) -> Iterator[Session]:
        """For reading: all queries see one moment."""
        with Session(self._reader) as db:
            yield db

    def close(self) -> None:
        self.stopping.set()
        self.broker.close()
        self.engine.dispose()

    def _notify(self) -> None:
        try:
            with self.snapshot() as db:
                queues = queues_to_wake(db)
        except SQLAlchemyError as error:
            # The caller's work is committed, so it must not be told of a failure. The sweep wakes them later.
            _log.warning("could not look for idle boards: %s", error)
        else:
            self.broker.wake(queues)


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


Server = Annotated[Runtime, Depends(_runtime)]
