from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from cipherbed.bench.matrix import unsuited
from cipherbed.catalog.listing import CatalogInfo, describe_catalog
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.compare.view import Size
from cipherbed.export.library.choice import choose
from cipherbed.export.library.folder import with_record
from cipherbed.export.library.package import as_zip
from cipherbed.server.accounts.auth import Member, Reader, Viewer
from cipherbed.server.catalog.schemas import MissingOfAlgorithm, Unsuited, UnsuitedAlgorithm
from cipherbed.server.jobs.schemas import JobRequest
from cipherbed.server.kit.files import attachment, file_route
from cipherbed.server.results import missing_runs
from cipherbed.server.results.schemas import Missing
from cipherbed.server.runtime import Server

router = APIRouter(tags=["catalog"])

Slug = Annotated[str, Path(max_length=100)]


@router.get("/catalog")
def get_catalog(caller: Reader, everything: bool = False) -> CatalogInfo:
    """With `everything`, also the derived pairs that `all` leaves out."""
    return describe_catalog(everything)


@router.post("/catalog/unsuited")
def list_unsuited(body: JobRequest, caller: Viewer) -> Unsuited:
    """The algorithms that a job must leave out, since they lack its key size or another of its choices."""
    found = unsuited(body).items()
    return Unsuited(algorithms=[UnsuitedAlgorithm(algorithm=name, reason=reason) for name, reason in found])


@router.get("/catalog/{algorithm}/missing")
def list_missing_of_algorithm(
    algorithm: Slug, caller: Reader, server: Server, key_bits: Size | None = None
) -> MissingOfAlgorithm:
    """The runs that its best results with this key size still wait for."""
    with server.snapshot() as db:
        return missing_runs.list_missing_of_algorithm(db, caller, algorithm, key_bits)


@router.post("/catalog/{algorithm}/missing")
def queue_missing_of_algorithm(
    algorithm: Slug, caller: Member, server: Server, key_bits: Size | None = None
) -> Missing:
    """Submit those runs. What is queued already is not queued again."""
    with server.transaction(notify=True) as db:
        return missing_runs.queue_missing_of_algorithm(db, caller, algorithm, key_bits)


@router.get("/catalog/{algorithm}/library", **file_route("application/zip"))
def export_library(
    algorithm: Slug,
    caller: Reader,
    implementation: Annotated[str, Query(max_length=100)] = REFERENCE,
    key_bits: Size | None = None,
) -> Response:
    """Its code as a library for Arduino, PlatformIO or make, with an example."""
    (variant,) = choose([algorithm], implementation, key_bits, {})
    name = f"cipherbed-{variant.algorithm}-{variant.implementation}.zip"
    return attachment(name, as_zip(with_record([variant])), "application/zip")
