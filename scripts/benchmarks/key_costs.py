"""Print docs/library.md's table of key exchanges, KEMs and signatures. It fails if one is wrong or leaks."""

import argparse
import sys

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.bench.result import NON_FAILURES, RunRecord
from cipherbed.catalog.library import load_catalog

COLUMNS = ("mega/portable", "mega/avr-fast", "nucleo-l4r5/cortex-m-fast")


def cost(run: RunRecord) -> str:
    if not run.measurements:
        return f"needs {run.ram_bytes:,} B"
    (measured,) = run.measurements
    return f"{measured.spread.mean / 1e6:,.2f} / {run.ram_bytes:,}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="*", help="Default: all of those kinds")
    parser.add_argument(
        "--column", action="append", help=f"BOARD/IMPLEMENTATION. Default: {', '.join(COLUMNS)}"
    )
    arguments = parser.parse_args()
    columns, faults = [column.split("/") for column in arguments.column or COLUMNS], 0
    wanted = [one for one in load_catalog().featured if one.kind.vector_fields]
    headings = " | ".join(f"{board}, `{implementation}`" for board, implementation in columns)
    print(f"| Algorithm | Operation | {headings} |\n|---|---|{'---|' * len(columns)}")
    with LocalBoards(sorted({board for board, _ in columns}), Wiring()) as local_boards:
        for algorithm in (one for one in wanted if one.slug in (arguments.algorithms or [one.slug])):
            for operation in algorithm.scheme.operations:
                selections = [
                    Selection(
                        algorithms=[algorithm.slug],
                        boards=[board],
                        implementations=[implementation],
                        operations=[operation],
                        samples=None if operation in algorithm.manifest.retries else 2,
                    )
                    for board, implementation in columns
                ]
                runs = [local_boards.bench(spec) for selection in selections for spec in expand(selection)]
                for run in (run for run in runs if run.outcome not in NON_FAILURES or run.leaks):
                    print(f"{algorithm.slug} on {run.board}: {run.reason or run.leaks}", file=sys.stderr)
                    faults += 1
                print(
                    f"| {algorithm.manifest.name} | {operation} | {' | '.join(map(cost, runs))} |", flush=True
                )
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
