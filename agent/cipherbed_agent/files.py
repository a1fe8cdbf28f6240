"""Text from files that people save, and files of our own that nobody ever finds half of."""

import json
import os
import tempfile
from pathlib import Path


def decoded(data: bytes) -> str:
    try:
        # It knows the byte order marks, and UTF-16 without one, as PowerShell's `>` writes it.
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def write_atomically(path: Path, data: bytes) -> None:
    """Make or replace it, with mode 600 from the start, and its folder with mode 700. Raises `OSError`."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(prefix=".draft-", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
