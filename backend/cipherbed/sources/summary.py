"""What is told of a source before anything is built."""

from contextlib import suppress

from pydantic import Field

from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.names import fold
from cipherbed.errors import InputError
from cipherbed.sources.algorithms import implementing, new_algorithm, new_slug
from cipherbed.sources.manifest import MANIFEST_FILE, Credit
from cipherbed.sources.source import Source
from cipherbed_agent.contract import Model
from cipherbed_agent.text import decode_text


class SourceSummary(Model):
    digest: str
    name: str
    interface: str
    kind: str
    implementations: list[str]
    files: int
    bytes: int
    as_new: str = Field(description="What it is called as a new algorithm")
    key_bits: list[int] = Field(description="As a new algorithm")
    vectors: int = Field(description="Its own test vectors. With none, a new algorithm is unverified")
    problem: str | None = Field(description="Why it cannot be run as a new algorithm, or as `implements`")
    could_implement: list[str] = Field(description="The catalogue's algorithms of its kind and sizes")
    namesake: str | None = Field(description="The one of those that has its name")
    implements: str | None = Field(default=None, description="The one that its manifest names")
    credit: Credit | None = Field(default=None, description="From its manifest")
    manifest: str | None = Field(default=None, description="The text of its cipherbed.toml")


def summarise(source: Source) -> SourceSummary:
    program = next(iter(source.programs.values()))
    key_bits, vectors, problem = [], 0, None
    try:
        if source.implements:
            implementing(source, load_catalog().algorithms[source.implements])
        else:
            manifest = new_algorithm(source).manifest
            key_bits, vectors = manifest.key_bits, len(manifest.known_answers)
    except InputError as error:
        problem = str(error)
    suited, namesake = [], None
    for algorithm in load_catalog().algorithms.values():
        with suppress(InputError):
            implementing(source, algorithm)
            suited.append(algorithm.slug)
    with suppress(InputError):
        namesake = load_catalog().find(source.implements or fold(source.name))[0].slug
    return SourceSummary(
        digest=source.digest,
        name=source.name,
        interface=program.interface,
        kind=program.shape.kind.name,
        implementations=list(source.programs),
        files=len(source.code.files),
        bytes=sum(map(len, source.code.files.values())),
        as_new=new_slug(source),
        key_bits=key_bits,
        vectors=vectors,
        problem=problem,
        could_implement=suited,
        namesake=namesake if namesake in suited else None,
        implements=source.implements,
        credit=source.credit,
        manifest=decode_text(source.code.files[MANIFEST_FILE]) if source.manifest else None,
    )
