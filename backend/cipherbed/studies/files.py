"""The studies that come with Cipherbed, and users' own files."""

from decimal import Decimal
from functools import cache
from pathlib import Path

from cipherbed.catalog.names import pick
from cipherbed.documents import parse_toml, read_bytes, take_version, validated
from cipherbed.errors import InputError
from cipherbed.studies.format import SINCE_VERSION_2, VERSION, StudyFile
from cipherbed.studies.sources import SourceLoader
from cipherbed.studies.study import Study
from cipherbed_agent.text import decode_text

MAX_STUDY_BYTES = 512 << 10

PAPERS = {path.stem: path for path in sorted(Path(__file__).with_name("papers").glob("*.toml"))}


def built_in(name: str) -> Study:
    return _built_in(pick("study", name, PAPERS))


@cache
def _built_in(path: Path) -> Study:
    return parse_study(path.stem, read_text(path))


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path, MAX_STUDY_BYTES))


def parse_study(name: str, text: str, load: SourceLoader | None = None) -> Study:
    """Raises `InputError`, also for a figure that none of the study's jobs would measure."""
    document = parse_toml(name, text, parse_float=Decimal)
    version = 1 if document.get("version") in (1, "1") else VERSION
    take_version(name, document, version)
    if version == 1 and (newer := next((key for key in SINCE_VERSION_2 if key in document), None)):
        raise InputError(f"{name} has `{newer}`, so it needs `version = 2` at its top.")
    file = validated(StudyFile, name, document)
    try:
        return Study(name, file, load)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
