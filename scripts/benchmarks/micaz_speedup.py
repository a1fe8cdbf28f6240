"""Our speed-up per 128-byte packet over the MicaZ study's best figure, for each of its 17 ciphers.

    .venv/bin/python -m scripts.benchmarks.micaz_speedup

A packet is key setup, IV setup and encryption. Each cipher runs on the emulated MicaZ at the study's
smallest key, with the IV of its fastest row, in our fastest implementation with default options. The
status is 1 if the geometric mean is under 4, or a cipher under 1.5.

The figures are those of `cipherbed study yun-et-al`, in cycles at the MicaZ's clock.
"""

import argparse
import statistics
import sys
from typing import NamedTuple

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.request import Selection
from cipherbed.bench.result import RunRecord
from cipherbed.studies import published_figures
from scripts.support.checked_runs import checked_runs

STUDY = "yun-et-al"
PACKET_BYTES = 128
MIN_MEAN = 4
MIN_EACH = 1.5


class Row(NamedTuple):
    algorithm: str
    key_bits: int
    iv_bits: int
    cycles: int


def packets(*tables: str) -> list[Row]:
    """With Rabbit's misprint corrected, and without AES-CFB at 256 bits, which repeats the times of 128."""
    return [
        Row(one.variant.algorithm, one.variant.key_bits or 0, int(one.workload["iv_bits"]), one.cycles)
        for one in published_figures()
        if one.study == STUDY and one.place in tables and one.operation == "packet"
    ]


def best_rows() -> list[Row]:
    best: dict[str, Row] = {}
    for row in sorted(packets("Table 2", "Table 5"), key=lambda row: (row.key_bits, row.cycles)):
        best.setdefault(row.algorithm, row)
    return sorted(best.values(), key=lambda row: row.cycles)


def packet_cycles(run: RunRecord) -> int:
    (packet,) = run.measurements
    assert packet.cycles is not None
    return packet.cycles


def time_packet(row: Row, local_boards: LocalBoards) -> list[RunRecord]:
    """A run for each implementation, the fastest first."""
    selection = Selection(
        algorithms=[row.algorithm],
        boards=["micaz"],
        key_bits=[row.key_bits],
        iv_bits=[row.iv_bits],
        bytes=[PACKET_BYTES],
        operations=["packet"],
        samples=3,
    )
    return sorted(checked_runs(selection, local_boards, all_must_fit=True), key=packet_cycles)


def main() -> int:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter).parse_args()
    speed_ups = []
    print(f"{'cipher':12}{'key':>4}{'IV':>5}  {'implementation':15}{'study':>11}{'ours':>9}{'speed-up':>10}")
    with LocalBoards(["micaz"], Wiring()) as local_boards:
        for row in best_rows():
            run = time_packet(row, local_boards)[0]
            speed_ups.append(row.cycles / packet_cycles(run))
            print(
                f"{row.algorithm:12}{row.key_bits:4}{row.iv_bits:5}  {run.implementation:15}"
                f"{row.cycles:11,}{packet_cycles(run):9,}{speed_ups[-1]:10.2f}",
                flush=True,
            )
    mean, least = statistics.geometric_mean(speed_ups), min(speed_ups)
    print(f"Geometric mean of {len(speed_ups)}: {mean:.2f}. Least: {least:.2f}.")
    return int(mean < MIN_MEAN or least < MIN_EACH)


if __name__ == "__main__":
    sys.exit(main())
