"""An artifact's own files, as docs/studies.md describes them."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import Field

from cipherbed.bench.request import Digest, Name
from cipherbed.documents import parse_json, read_bytes, take_version, validated
from cipherbed.errors import InputError
from cipherbed.studies.files import parse_study, read_text
from cipherbed.studies.format import Size
from cipherbed.studies.report import StudyReport
from cipherbed.studies.results import StudyRun
from cipherbed.studies.sources import from_folder
from cipherbed.studies.study import Study
from cipherbed_agent.contract import Model
from cipherbed_agent.text import decode_text

VERSION = 1
INDEX_FILE = "artifact.json"
RESULTS_FILE = "results.json"
STUDY_FILE = "study.toml"

_MAX_JSON_BYTES = 256 << 20


class ShownFigure(Model):
    """What a table or a figure shows of one cell."""

    cell: str
    board: str
    values: list[float | None] | None = Field(description="None if they come from a wall clock")


class Index(Model):
    """The content of artifact.json."""

    made_at: datetime
    size: Size
    boards: list[Name] = Field(description="The board types that ran")
    on_server: bool
    sources: dict[Name, Digest]
    tools: dict[str, str] = Field(description="Versions, by the tool's name")
    comparisons: dict[Name, list[ShownFigure]]
    checksums: dict[str, Digest] = Field(description="By path. See `checksum`")


class SavedResults(Model):
    """The content of results.json. The exports call its first run 1."""

    runs: list[StudyRun]
    report: StudyReport


@dataclass(frozen=True)
class Artifact:
    folder: Path
    index: Index
    results: SavedResults
    text: str
    study: Study

    def changed_files(self) -> list[str]:
        """Those that were edited or removed after the export."""
        return [name for name, digest in self.index.checksums.items() if self._checksum(name) != digest]

    def _checksum(self, name: str) -> str | None:
        try:
            return checksum(read_bytes(_inside(self.folder, name), _MAX_JSON_BYTES))
        except InputError:
            return None


def checksum(data: bytes) -> str:
    """Git may change line ends in a checkout, so they do not count."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def read_artifact(folder: Path) -> Artifact:
    """An artifact is somebody else's, so nothing outside its folder is read. Raises `InputError`."""
    if not (folder / INDEX_FILE).exists():
        raise InputError(f"{folder} is a folder with no {INDEX_FILE}. Give a study file, or an artifact.")
    index = validated(Index, INDEX_FILE, _document(folder, INDEX_FILE))
    results = validated(SavedResults, RESULTS_FILE, _document(folder, RESULTS_FILE))
    if not results.runs:
        raise InputError(f"{RESULTS_FILE} has no runs, so there is nothing to repeat.")
    text = read_text(_inside(folder, STUDY_FILE))
    return Artifact(
        folder, index, results, text, parse_study(STUDY_FILE, text, from_folder(folder, confined=True))
    )


def _inside(folder: Path, name: str) -> Path:
    path = folder / name
    if "\0" in name or not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"The artifact has no file {name!r}.")
    return path


def _document(folder: Path, name: str) -> object:
    document = parse_json(name, decode_text(read_bytes(_inside(folder, name), _MAX_JSON_BYTES)))
    if not isinstance(document, dict) or "version" not in document:
        raise InputError(f"{name} was not written by `cipherbed study --export`.")
    take_version(name, document, VERSION)
    return document
