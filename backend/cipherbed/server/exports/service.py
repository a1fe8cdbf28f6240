"""The API's side: order a picture, and wait for it for as long as its client does."""

import hashlib
import time
from collections.abc import Callable

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import delete, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from cipherbed.errors import SetupError
from cipherbed.export.formats import FORMATS, Extension
from cipherbed.export.report import Report, require_drawable
from cipherbed.server.accounts.auth import Caller
from cipherbed.server.exports.tables import Picture
from cipherbed.server.kit.database import after
from cipherbed.server.kit.errors import ClientGone, TooMany
from cipherbed.server.kit.files import attachment
from cipherbed.server.runtime import Runtime
from cipherbed.server.waiting import Probe, wait_for_change

MAX_PICTURES_PER_USER = 4

_WAIT_SECONDS = 100
_WANTED_SECONDS = 5
_RENEW_SECONDS = 2


async def export(
    server: Runtime,
    caller: Caller | None,
    request: Request,
    extension: Extension,
    page: str,
    read: Callable[[Session], Report],
) -> Response:
    """`page` is the path at which the comparison can be seen."""
    chosen, url = FORMATS[extension], str(request.base_url).rstrip("/") + page
    requester = f"user {caller.user.id}" if caller else f"address {request.client and request.client.host}"

    def start() -> tuple[str, bytes | str]:
        """The file's name, and its content or the key of its picture."""
        with server.snapshot() as db:
            if chosen.is_picture:
                _require_room(db, requester)
            report = read(db)
        name = f"cipherbed-{report.comparison.view.view}-{report.comparison.view.metric}.{extension}"
        if not chosen.is_picture:
            return name, chosen.write(report, url)
        require_drawable(report)
        with server.transaction(notify=True) as db:
            return name, _order(db, requester, report, url, extension)

    name, content = await run_in_threadpool(start)
    data = content if isinstance(content, bytes) else await _await_picture(server, request, content)
    return attachment(name, data, chosen.media_type)


def _require_room(db: Session, requester: str) -> None:
    waiting = db.execute(select(func.count()).where(Picture.requester == requester, Picture.pending))
    if waiting.scalar_one() >= MAX_PICTURES_PER_USER:
        raise TooMany(
            f"you are already waiting for {MAX_PICTURES_PER_USER} pictures; try again when one has arrived",
            {"Retry-After": "2"},
        )


def _order(db: Session, requester: str, report: Report, url: str, extension: Extension) -> str:
    content = f"{extension} {url} {report.model_dump_json(exclude={'made_at'})}"
    key, wanted = hashlib.sha256(content.encode()).hexdigest(), {"wanted_until": after(_WANTED_SECONDS)}
    db.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(requester, 0))))
    _require_room(db, requester)
    db.execute(delete(Picture).where(Picture.key == key, Picture.data.is_(None), ~Picture.pending))
    order = insert(Picture).values(
        key=key, requester=requester, extension=extension, url=url, report=report, **wanted
    )
    db.execute(order.on_conflict_do_update(index_elements=[Picture.key], set_=wanted))
    return key


def _is_pending(db: Session, key: str) -> bool:
    return bool(db.scalar(select(Picture.report.is_not(None)).where(Picture.key == key)))


async def _await_picture(server: Runtime, request: Request, key: str) -> bytes:
    def look() -> bytes | None:
        renewal = update(Picture).where(Picture.key == key).values(wanted_until=after(_WANTED_SECONDS))
        with server.direct.connect() as connection:
            found = connection.execute(renewal.returning(Picture.data, Picture.error)).first()
        if found is None or found.error:
            raise SetupError(found.error if found else "the picture was not drawn; try again")
        data: bytes | None = found.data
        return data

    end = time.monotonic() + _WAIT_SECONDS
    while (data := await run_in_threadpool(look)) is None:
        if time.monotonic() > end:
            raise SetupError(f"no builder has drawn the picture in {_WAIT_SECONDS} s; is one running?")
        if not await wait_for_change(request, Probe("picture", key, _is_pending), True, _RENEW_SECONDS):
            raise SetupError("the server is stopping") if server.stopping.is_set() else ClientGone("gone")
    return data
