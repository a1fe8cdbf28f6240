"""The stream ciphers against the figures of the MicaZ study."""

import statistics
from functools import cache

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.catalog.library import load_catalog
from cipherbed.studies.files import built_in
from scripts.benchmarks.micaz_speedup import (
    MIN_EACH,
    MIN_MEAN,
    STUDY,
    best_rows,
    packet_cycles,
    packets,
    time_packet,
)

# Bytes of context. The study sets no limit for the others.
TABLE_1 = {
    entry.spot.place.algorithm: entry.figure.value
    for table, entry in built_in(STUDY).entries()
    if table.name == "Table 1"
}
TABLE_2 = packets("Table 2")
# The study ran AES-CTR only on a PC, so it is held to the row of AES-CFB.
ROWS = [*TABLE_2, *(row._replace(algorithm="aes-ctr") for row in TABLE_2 if row.algorithm == "aes-cfb")]


@pytest.fixture(scope="module")
def runs_of():
    with LocalBoards(["micaz"], Wiring()) as local_boards:
        runs = cache(lambda row: time_packet(row, local_boards))
        yield lambda row: runs(row._replace(cycles=0))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row.algorithm}-{row.key_bits}-{row.iv_bits}")
def test_the_fastest_and_the_portable_beat_table_2_within_the_limits(row, runs_of):
    runs = runs_of(row)
    for run in (runs[0], next(run for run in runs if run.implementation == "portable")):
        assert packet_cycles(run) <= row.cycles
        stated = load_catalog().algorithms[row.algorithm].manifest.implementations[run.implementation].leaks
        assert {leak.kind for leak in run.leaks} <= set(stated)
        assert run.flash_bytes <= (16 if row.algorithm == "sosemanuk" else 8) * 1024
        if row.algorithm in TABLE_1:
            assert run.context_bytes <= TABLE_1[row.algorithm]


def test_speed_ups_over_the_best_of_both_tables(runs_of):
    speed_ups = {row.algorithm: row.cycles / packet_cycles(runs_of(row)[0]) for row in best_rows()}
    assert len(speed_ups) == 17
    assert min(speed_ups.values()) >= MIN_EACH, speed_ups
    assert statistics.geometric_mean(speed_ups.values()) >= MIN_MEAN, speed_ups


def test_hc_128_does_not_fit_and_says_by_how_much(measure):
    (run,) = measure("hc-128", "micaz")
    assert run.outcome == "does-not-fit"
    assert "bytes of RAM" in run.reason
    assert 4096 < run.context_bytes <= TABLE_1["hc-128"]
