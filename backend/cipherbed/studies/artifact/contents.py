"""The study file and the sources, as they go into an artifact: with no path of the author's computer."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from cipherbed.documents import parse_toml
from cipherbed.errors import InputError
from cipherbed.sources.manifest import MANIFEST_FILE
from cipherbed.studies.artifact.format import STUDY_FILE
from cipherbed.studies.sources import local_path
from cipherbed.studies.study import Study

_PATH_VALUE = re.compile(r"""\b(?:path|manifest)["']?\s*=\s*("(?:[^"\\\n]|\\.)*"|'[^'\n]*')""")
_MIN_TELLING_PARTS = 3
"""/home/ann says something about its owner, but /tmp and /root do not."""


def input_files(study: Study, text: str, study_folder: Path) -> dict[str, bytes]:
    """By their paths in the artifact. Raises `InputError` if one of them would publish a local path."""
    files: dict[str, bytes] = {}
    private = {study_folder.resolve(), local_path(study_folder, "~")}
    for named in study.sources:
        entry, folder = study.file.sources[named.name], f"sources/{named.name}"
        private.add(local_path(study_folder, entry.path))
        text = _with_path(text, named.name, "path", folder)
        if entry.manifest:
            text = _with_path(text, named.name, "manifest", f"{folder}/{MANIFEST_FILE}")
        files |= {f"{folder}/{path}": data for path, data in named.source.code.files.items()}
    files[STUDY_FILE] = text.encode()

    for path in sorted(path for path in private if len(path.parts) >= _MIN_TELLING_PARTS):
        pattern = re.compile(re.escape(os.fsencode(path)) + rb"(?![\w-])")
        if name := next((name for name, data in files.items() if pattern.search(data)), None):
            raise InputError(
                f"The artifact would publish a path of this computer: its file {name} would contain {path}. "
                "Remove that path from your file, or move the file out of the source."
            )
    return files


def _with_path(text: str, source: str, key: str, path: str) -> str:
    """Changes one string in place, so that the author's comments and layout stay."""
    for found in _PATH_VALUE.finditer(text):
        changed = text[: found.start(1)] + json.dumps(path) + text[found.end(1) :]
        with suppress(InputError):
            before, after = (parse_toml(STUDY_FILE, one)["sources"][source][key] for one in (text, changed))
            if after == path:
                return text if before == path else changed
    raise InputError(
        f'To export the study, write the `{key}` of sources.{source} on one line: {key} = "...".'
    )
