"""Read a source from a multipart request."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from cipherbed.errors import InputError
from cipherbed.server.accounts.auth import Member
from cipherbed.server.runtime import Server
from cipherbed.sources.archives import is_archive, read_archive, read_files
from cipherbed.sources.implementation import require_sandbox
from cipherbed.sources.source import Source, recognise
from cipherbed.sources.tree import MAX_FILES

SOURCE_PARTS = {
    "type": "array",
    "items": {"type": "string", "format": "binary"},
    "description": "One zip or tar.gz; or each file of a folder, with its path as its file name",
}


@dataclass(frozen=True)
class _Received:
    source: Source
    job: bytes | None


async def _receive(request: Request, caller: Member, server: Server) -> _Received:
    """Only once the caller is known: FastAPI would take a stranger's files in before it refused them."""
    if server.settings.check_sandbox:
        await run_in_threadpool(require_sandbox)
    async with request.form(max_files=MAX_FILES + 1) as form:
        if odd := sorted(form.keys() - {"source", "job"}):
            raise InputError(f"The parts are `source` and, for a job, `job`; not {odd[0][:40]!r}.")
        parts, job = form.getlist("source"), form.get("job")
        files = [(part.filename or "", await part.read()) for part in parts if isinstance(part, UploadFile)]
        if not files or len(files) != len(parts):
            raise InputError("Send a zip or a tar.gz as the part `source`, as in curl -F source=@cipher.zip.")
        text = await job.read() if isinstance(job, UploadFile) else job and job.encode(errors="replace")
    return _Received(await run_in_threadpool(_read, files), text or None)


def _read(files: list[tuple[str, bytes]]) -> Source:
    name, data = files[0]
    whole = len(files) == 1 and (is_archive(data) or "/" not in name)
    return recognise(read_archive(name[-200:] or "source", data) if whole else read_files(files))


Received = Annotated[_Received, Depends(_receive)]
