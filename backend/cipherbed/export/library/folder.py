"""Write an exported library into a folder, which may hold an earlier export."""

import hashlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.variant import Variant
from cipherbed.documents import parse_json, validated
from cipherbed.errors import InputError
from cipherbed.export.library.package import package
from cipherbed_agent.contract import Model
from cipherbed_agent.text import decode_text

RECORD = "cipherbed-export.json"


class _Record(Model):
    variants: list[Variant]
    digests: dict[str, str]


def with_record(variants: Sequence[Variant]) -> dict[str, str]:
    """The files, and the record by which a later export can add to them."""
    files = package(variants)
    record = _Record(variants=list(variants), digests={name: _digest(text) for name, text in files.items()})
    return files | {RECORD: record.model_dump_json(indent=1) + "\n"}


def export_to(folder: Path, chosen: Sequence[Variant]) -> list[Variant]:
    """Returns all that the folder then holds. No file is lost that a user wrote or changed."""
    if len({one.algorithm for one in chosen}) < len({one.label for one in chosen}):
        raise InputError("A program can hold one key size of an algorithm. Export the two to two folders.")
    earlier = _read_record(folder / RECORD)
    variants = list({one.algorithm: one for one in (*earlier.variants, *chosen)}.values())
    files = with_record(variants)
    outdated = earlier.digests.keys() - files.keys()
    for name in sorted(outdated | files.keys() - {RECORD}):
        path = folder / name
        if path.exists() and _digest(decode_text(path.read_bytes())) != earlier.digests.get(name):
            whose = "was changed since the last export" if name in earlier.digests else "exists already"
            raise InputError(
                f"{path} {whose}, so nothing was written. Move it away, or choose another folder."
            )
    for name in outdated:
        (folder / name).unlink(missing_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return variants


def _read_record(path: Path) -> _Record:
    if not path.is_file():
        return _Record(variants=[], digests={})
    record = validated(_Record, str(path), parse_json(str(path), decode_text(path.read_bytes())))
    algorithms = load_catalog().algorithms
    for one in record.variants:
        if (
            one.algorithm not in algorithms
            or one.implementation not in algorithms[one.algorithm].manifest.implementations
        ):
            raise InputError(
                f"{path} names {one.label}, which the library does not have. Choose a new folder."
            )
    if any(name.is_absolute() or ".." in name.parts for name in map(PurePosixPath, record.digests)):
        raise InputError(f"{path} names a file outside its folder. Choose a new folder.")
    return record


def _digest(text: str) -> str:
    """A checkout that only changed the line ends has changed nothing."""
    return hashlib.sha256("\n".join(text.splitlines()).encode()).hexdigest()
