"""Start every part in order, keep them running, and stop them in reverse."""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cipherbed.server.accounts.schemas import UserInfo
from cipherbed.server.accounts.service import create_link
from cipherbed.server.embedded import bootstrap
from cipherbed.server.embedded.api import listen, serving
from cipherbed.server.embedded.databases import embedded_postgres, embedded_redis
from cipherbed.server.embedded.folder import DataFolder
from cipherbed.server.embedded.lab import BuiltInLab, Units
from cipherbed.server.embedded.processes import Child
from cipherbed.server.migrate import migrate
from cipherbed.server.runtime import Runtime
from cipherbed.server.settings import Settings
from cipherbed.server.starter import service as starter
from cipherbed_agent.board_types import board_types
from cipherbed_agent.files import write_atomically

_log = logging.getLogger(__name__)
_WATCH_SECONDS = 0.5
_NOT_INHERITED = ("CIPHERBED_TOKEN", "CIPHERBED_BROKER_URL")


@dataclass(frozen=True)
class Service:
    url: str
    sign_in_link: str
    units: list[str]
    """Those that came online."""
    begin: Callable[[], None]
    """What need not hold up the first page."""
    children: list[Child]
    lab: BuiltInLab

    def supervise(self) -> None:
        """Until a signal's handler raises."""
        self.begin()
        while True:
            for child in self.children:
                if complaint := child.revive():
                    _log.warning("%s", complaint)
            self.lab.tend()
            time.sleep(_WATCH_SECONDS)


@contextmanager
def embedded_service(folder: DataFolder, port: int, with_starter: bool) -> Iterator[Service]:
    """Use it from the main thread: the children end with the thread that started them."""
    with ExitStack() as stack:
        listener = stack.enter_context(listen(port))
        redis = stack.enter_context(embedded_redis(folder))
        postgres = stack.enter_context(embedded_postgres(folder))
        settings = Settings(
            database_url=postgres.url(), broker_url=redis.url, lab_broker_url=redis.url, heartbeat_seconds=1
        )
        runtime = stack.enter_context(closing(Runtime(settings)))
        migrate(runtime.engine)

        with runtime.transaction() as db:
            admin, lab = bootstrap.admin(db), bootstrap.local_lab(db)
            admin_token = bootstrap.admin_token(db, admin, folder.run / "token")
            link = create_link(db, admin.id)
            bootstrap.resume(db, lab, list(board_types()))
            if not with_starter:
                starter.stop(db, "`up` was started with --no-starter")
        url = stack.enter_context(serving(runtime, listener))

        builder, boards = _builder(folder, settings), BuiltInLab(runtime, lab, partial(_boards, folder, url))
        builder.start()
        stack.callback(builder.stop)
        stack.callback(boards.stop)
        units = boards.start()

        stack.callback(folder.env.unlink, missing_ok=True)
        write_atomically(folder.env, f"CIPHERBED_URL={url}\nCIPHERBED_TOKEN={admin_token}\n".encode())
        begin = partial(_begin_starter, runtime) if with_starter else lambda: None
        yield Service(url, url + link.path, units, begin, [postgres.child, redis.child, builder], boards)


def _begin_starter(runtime: Runtime) -> None:
    can_build = [slug for slug, board in board_types().items() if starter.has_compiler(board)]
    with runtime.transaction(notify=True) as db:
        starter.start(db, UserInfo.model_validate(bootstrap.admin(db)), can_build)


def _worker(folder: DataFolder, name: str, arguments: list[str], **settings: str) -> Child:
    inherited = {key: value for key, value in os.environ.items() if key not in _NOT_INHERITED}
    return Child(
        name,
        # -P: no module may come from the folder that we happen to be in.
        [sys.executable, "-P", "-m", *arguments],
        folder.log(name.replace(" ", "-")),
        environment=inherited | {f"CIPHERBED_{key.upper()}": value for key, value in settings.items()},
        descriptors=[folder.lock],
        folder=Path(),
    )


def _builder(folder: DataFolder, settings: Settings) -> Child:
    arguments = ["cipherbed", "server", "builder"]
    return _worker(
        folder, "builder", arguments, database_url=settings.database_url, broker_url=settings.broker_url
    )


def _boards(folder: DataFolder, url: str, units: Units, token: str) -> Child:
    families = {board_types()[unit].family.folder.name for unit in units}
    name = f"boards {families.pop()}" if len(families) == 1 else "boards"
    return _worker(folder, name, ["cipherbed_agent.worker.emulated", *units], url=url, lab_token=token)
