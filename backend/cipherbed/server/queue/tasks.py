"""What a builder's child process is asked to do. It starts faster without the database's modules."""

from functools import lru_cache
from typing import NamedTuple

from cipherbed.bench.prepare import Prepared, prepare
from cipherbed.bench.request import RunSpec
from cipherbed.export.formats import FORMATS, Extension
from cipherbed.export.report import Report
from cipherbed.sources.implementation import require_sandbox
from cipherbed.sources.source import restore

# A job's runs come one after another.
_restored = lru_cache(maxsize=2)(restore)


class PackedSource(NamedTuple):
    archive: bytes
    name: str
    digest: str


def prepare_run(spec: RunSpec, source: PackedSource | None) -> Prepared:
    if source is None:
        return prepare(spec)
    require_sandbox()
    return prepare(spec, _restored(*source))


def draw_picture(report: Report, url: str, extension: Extension) -> bytes:
    return FORMATS[extension].write(report, url)
