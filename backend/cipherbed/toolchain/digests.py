"""Digests of source code by content, headers included, wherever it lies."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_INCLUDE = re.compile(rb'^[ \t]*[#.][ \t]*include[ \t]*["<]([^">\r\n]+)[">]', re.MULTILINE)


def digest_sources(files: Iterable[Path], include_folders: Sequence[Path]) -> str:
    """Follows every #include that can be found, whether or not an #if would skip it."""
    contents: dict[str, bytes] = {}
    pending, tried = [str(file) for file in files], set()
    while pending:
        # As text: a build asks about thousands of paths, and most do not exist.
        if (name := pending.pop()) in tried or not os.path.isfile(name):  # noqa: PTH113
            continue
        tried.add(name)
        if (path := os.path.realpath(name)) not in contents:
            contents[path] = Path(path).read_bytes()
            folders = (Path(path).parent, *include_folders)
            included = (found.decode("latin-1") for found in _INCLUDE.findall(contents[path]))
            pending += [os.path.join(folder, one) for one in included for folder in folders]  # noqa: PTH118
    parts = sorted(f"{Path(path).name} {hashlib.sha256(data).hexdigest()}" for path, data in contents.items())
    return digest_words(parts)


def digest_words(words: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(str, words)).encode(errors="surrogateescape")).hexdigest()
