import os

import pytest

from cipherbed.errors import SetupError
from cipherbed.toolchain.cache import read_cached, write_cached


def test_the_cache_keeps_to_its_size_and_keeps_what_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERBED_CACHE", str(tmp_path))
    monkeypatch.setenv("CIPHERBED_CACHE_MB", "1")
    abandoned, in_use = tmp_path / "running/old", tmp_path / "builds/new"
    for folder in (abandoned, in_use):
        folder.mkdir(parents=True)
    os.utime(abandoned, (0, 0))
    data = bytes(50_000)
    write_cached("objects", "harness", data)
    for number in range(60):
        write_cached("builds", str(number), data)
        os.utime(tmp_path / "builds" / str(number), (number + 1, number + 1))
        assert read_cached("objects", "harness") == data
        assert sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) <= 1 << 20
    assert (read_cached("builds", "0"), read_cached("builds", "59")) == (b"", data)
    assert (abandoned.exists(), in_use.exists()) == (False, True)

    monkeypatch.setenv("CIPHERBED_CACHE_MB", "1 GB")
    with pytest.raises(SetupError, match="whole number of megabytes"):
        write_cached("builds", "any", data)
