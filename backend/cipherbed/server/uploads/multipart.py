"""Read a source from a multipart request."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile

from cipherbed.errors import InputError
from cipherbed.server.accounts.auth import Member
from cipherbed.server.runtime import Server
from cipherbed.sources.archives import is_archive, read_archive, read_files
from cipherbed.sources.implementation import require_sandbox
from cipherbed.sources.manifest import MANIFEST_FILE
from cipherbed.sources.source import Source, recognise, with_manifest
from cipherbed.sources.tree import MAX_FILES, Tree

SOURCE_PARTS = {
    "source": {
        "type": "array",
        "items": {"type": "string", "format": "binary"},
        "description": "One zip or tar.gz; or each file of a folder, with its path as its file name",
    },
    "manifest": {"type": "string", "description": "A cipherbed.toml, in place of any that the source has"},
}


@dataclass(frozen=True)
class _Received:
    tree: Tree
    job: bytes | None

    @cached_property
    def source(self) -> Source:
        """Of several algorithms, the one that the job names."""
        algorithms = []
        with suppress(ValidationError):
            algorithms = _Named.model_validate_json(self.job or "{}").algorithms
        return recognise(self.tree, algorithms)


class _Named(BaseModel):
    algorithms: list[str] = []


async def _receive(request: Request, caller: Member, server: Server) -> _Received:
    """Only once the caller is known: FastAPI would take a stranger's files in before it refused them."""
    if server.settings.check_sandbox:
        await run_in_threadpool(require_sandbox)
    async with request.form(max_files=MAX_FILES + 2) as form:
        if odd := sorted(form.keys() - {*SOURCE_PARTS, "job"}):
            raise InputError(
                f"The parts are `source`, `manifest` and, for a job, `job`; not {odd[0][:40]!r}."
            )
        parts = form.getlist("source")
        files = [(part.filename or "", await part.read()) for part in parts if isinstance(part, UploadFile)]
        if not files or len(files) != len(parts):
            raise InputError("Send a zip or a tar.gz as the part `source`, as in curl -F source=@cipher.zip.")
        job, manifest = [await _bytes_of(form.get(name)) for name in ("job", "manifest")]
    return _Received(await run_in_threadpool(_read, files, manifest), job)


async def _bytes_of(part: UploadFile | str | None) -> bytes | None:
    data = await part.read() if isinstance(part, UploadFile) else (part or "").encode(errors="replace")
    return data or None


def _read(files: list[tuple[str, bytes]], manifest: bytes | None) -> Tree:
    """A manifest may also have been dropped together with a download."""
    rest = [(name, data) for name, data in files if name != MANIFEST_FILE] or files
    manifest = manifest or dict(files).get(MANIFEST_FILE)
    name, data = rest[0]
    whole = len(rest) == 1 and (is_archive(data) or ("/" not in name and len(files) == 1))
    tree = read_archive(name[-200:] or "source", data) if whole else read_files(rest)
    return with_manifest(tree, manifest) if manifest else tree


Received = Annotated[_Received, Depends(_receive)]
