"""Read a source from a folder, a zip or a tar.gz, and pack one."""

import gzip
import io
import lzma
import os
import posixpath
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from cipherbed.errors import InputError
from cipherbed.sources.tree import (
    MAX_ARCHIVE_BYTES,
    MAX_ENTRIES,
    MAX_UNPACKED_BYTES,
    Collector,
    Tree,
    is_clutter,
    too_large,
)

_ZIP, _GZIP = (b"PK\3\4", b"PK\5\6"), b"\x1f\x8b"
_TAR_MARK = slice(257, 262)
_TAR_BYTES_PER_ENTRY = 1024
_MAX_LINK_BYTES = 4096
_DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


def read_path(path: Path) -> Tree:
    try:
        if path.is_dir():
            return _read_folder(path.resolve())
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is neither a folder nor a file.")
        return read_archive(path.name, _read_file(path, MAX_ARCHIVE_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from error


def is_archive(data: bytes) -> bool:
    return data.startswith((*_ZIP, _GZIP)) or data[_TAR_MARK] == b"ustar"


def read_archive(name: str, data: bytes) -> Tree:
    """Its content decides what it is, not its name."""
    if len(data) > MAX_ARCHIVE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_ARCHIVE_BYTES >> 20} MB.")
    if not is_archive(data):
        raise InputError(f"{name} is not a zip or a tar.gz. A source is one of those, or a folder.")
    collector = Collector()
    try:
        (_read_zip if data.startswith(_ZIP) else _read_tar)(data, collector)
    except InputError:
        raise
    except (*_DAMAGED, NotImplementedError, RecursionError) as error:
        raise InputError(f"{name} is damaged or cut short: {str(error).splitlines()[0]}") from error
    return collector.finish((re.sub(r"(?i)( \(\d+\))?(\.(zip|tar|gz|tgz))+$", "", name),))


def read_files(files: Iterable[tuple[str, bytes]]) -> Tree:
    """A folder as a browser sends one: each file under its path."""
    collector = Collector()
    for name, data in files:
        if path := collector.admit(name):
            collector.add_file(path, len(data), io.BytesIO(data).read)
    return collector.finish(())


def pack(top: str, files: dict[str, bytes]) -> bytes:
    """A tar.gz with one top folder. The same files give the same bytes."""
    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w") as archive:
        for path, data in files.items():
            entry = tarfile.TarInfo(f"{top}/{path}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return gzip.compress(plain.getvalue(), compresslevel=6, mtime=0)


def _read_file(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        return file.read(most)


def _read_folder(root: Path) -> Tree:
    collector, folders = Collector(), [root]
    while folders:
        for entry in sorted(folders.pop().iterdir()):
            if not (path := collector.admit(entry.relative_to(root).as_posix())):
                continue
            status = entry.lstat()
            # By where it ends, since a link within a folder may be absolute.
            end = Path(os.path.realpath(entry)) if stat.S_ISLNK(status.st_mode) else None
            if end and _is_sibling(end, root):
                status = end.stat() if end.exists() else status
                end = None
            if end:
                inside = end.is_relative_to(root)
                collector.add_link(path, os.path.relpath(end, entry.parent) if inside else str(end))
            elif stat.S_ISDIR(status.st_mode):
                folders.append(entry)
            elif stat.S_ISREG(status.st_mode):
                collector.add_file(path, status.st_size, partial(_read_file, entry))
    return collector.finish(root.parts[1:])


def _is_sibling(end: Path, root: Path) -> bool:
    """SUPERCOP and pqm4 link to the files of other implementations, all in folders called crypto_*."""
    top = next((one.parent for one in (root, *root.parents) if one.name.startswith("crypto_")), None)
    if top is None or end.is_relative_to(root) or not end.is_relative_to(top):
        return False
    within = end.relative_to(top).as_posix()
    return within.startswith("crypto_") and not is_clutter(within)


def _read_zip(data: bytes, collector: Collector) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for entry in archive.infolist():
            path = collector.admit(entry.filename)
            if not path or entry.filename.endswith(("/", "\\")):
                continue
            if entry.flag_bits & 1:
                raise InputError(f"{path} is encrypted. Make the zip again without a password.")
            # Python unpacks the other methods with no bound on what one read gives.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"{path} is not compressed with Deflate. Make the zip again with that.")
            with archive.open(entry) as file:
                if stat.S_ISLNK(entry.external_attr >> 16):
                    collector.add_link(path, file.read(_MAX_LINK_BYTES).decode(errors="replace"))
                else:
                    collector.add_file(path, entry.file_size, file.read)


def _read_tar(data: bytes, collector: Collector) -> None:
    if data.startswith(_GZIP):
        most = MAX_UNPACKED_BYTES + MAX_ENTRIES * _TAR_BYTES_PER_ENTRY
        with gzip.open(io.BytesIO(data)) as stream:
            data = stream.read(most + 1)
        if len(data) > most:
            raise too_large()
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for entry in archive:
            if not (path := collector.admit(entry.name)):
                continue
            if entry.issym():
                collector.add_link(path, entry.linkname)
            elif entry.islnk():  # Its target is a path from the top of the archive.
                collector.add_link(path, posixpath.join("../" * path.count("/"), entry.linkname))
            elif entry.isfile() and (file := archive.extractfile(entry)):
                collector.add_file(path, entry.size, file.read)
