"""Small sources in each interface. The foreign ones wrap the library's code under another name."""

import re
from pathlib import Path

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.catalog.library import LIBRARY, load_catalog
from cipherbed.sources.archives import read_files
from cipherbed.sources.scaffold import scaffold
from cipherbed.sources.source import recognise

SAMPLES = Path(__file__).parent / "samples"
WRAPPED = {
    "estream": ("stream/salsa20", "*.h", "message.c", "portable.c"),
    "stream": ("stream/salsa20", "*.h", "message.c", "portable.c"),
    "hash": ("hash/sha-256", "*.h", "message.c", "portable.c"),
    "aead": ("aead/ascon-aead128", "ascon_aead128.h", "permutation.h", "duplex.c", "portable.c"),
}


@pytest.fixture
def toy():
    return lambda kind="block": scaffold("toy", kind)


@pytest.fixture
def sample():
    def sample(name):
        files = {path.name: path.read_text() for path in (SAMPLES / name).iterdir()}
        folder, *patterns = WRAPPED.get(name, ("",))
        for path in (path for pattern in patterns for path in (LIBRARY / folder).glob(pattern)):
            text = path.read_text()
            for prefix in ("cb_salsa20", "cb_sha_256", "cb_ascon"):
                text = text.replace(prefix, prefix.replace("cb_", "their_"))
            files[path.name] = text
        return files

    return sample


@pytest.fixture
def source_of():
    def source_of(files):
        pairs = [(name, data if isinstance(data, bytes) else data.encode()) for name, data in files.items()]
        return recognise(read_files(pairs))

    return source_of


@pytest.fixture
def run(source_of):
    """The reports for some files, which are a new algorithm unless one is named."""

    def run(files, boards, *algorithms, **choices):
        source, boards = source_of(files), boards.split()
        selection = Selection(
            source=source.digest, algorithms=algorithms, boards=boards, samples=1, **choices
        )
        with LocalBoards(boards, Wiring(), source) as local_boards:
            return [local_boards.bench(spec) for spec in expand(selection, source)]

    return run


@pytest.fixture
def saved(tmp_path):
    def saved(files, name="code"):
        for path, data in files.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data if isinstance(data, bytes) else data.encode())
        return tmp_path / name

    return saved


@pytest.fixture
def foreign():
    """An algorithm of the library with all that it includes, renamed to pass for somebody else's."""

    def foreign(slug):
        algorithm = load_catalog().algorithms[slug]
        pending = [algorithm.folder / name for name in algorithm.manifest.implementations["portable"].sources]
        files = {}
        while pending:
            path = pending.pop().resolve()
            name = f"lib/{path.relative_to(LIBRARY.resolve())}"
            if name not in files:
                text = path.read_text()
                files[name] = text.replace("cb_", "their_").replace("CB_", "THEIR_")
                included = (
                    top / one
                    for one in re.findall(r'#include "(.+)"', text)
                    for top in (path.parent, LIBRARY)
                )
                pending += filter(Path.is_file, included)
        return files

    return foreign
