"""Print docs/library.md's table of key exchanges, KEMs and signatures. It fails if one is wrong or leaks."""

import argparse
import sys

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.bench.result import NON_FAILURES, RunRecord
from cipherbed.catalog.library import load_catalog


def cost(run: RunRecord) -> str:
    if not run.measurements:
        return f"needs {run.ram_bytes:,} B"
    (measured,) = run.measurements
    return f"{measured.spread.mean / 1e6:,.1f} / {run.ram_bytes:,}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="*", help="Default: all of those kinds")
    parser.add_argument("--board", action="append", help="Default: mega and pxa255")
    parser.add_argument("--impl", default="portable")
    arguments = parser.parse_args()
    boards, faults = arguments.board or ["mega", "pxa255"], 0
    wanted = [one for one in load_catalog().featured if one.kind.vector_fields]
    print(f"| Algorithm | Operation | {' | '.join(boards)} |\n|---|---|{'---|' * len(boards)}")
    with LocalBoards(boards, Wiring()) as local_boards:
        for algorithm in (one for one in wanted if one.slug in (arguments.algorithms or [one.slug])):
            for operation in algorithm.scheme.operations:
                selection = Selection(
                    algorithms=[algorithm.slug],
                    boards=boards,
                    implementations=[arguments.impl],
                    operations=[operation],
                    samples=None if operation in algorithm.manifest.retries else 2,
                )
                runs = [local_boards.bench(spec) for spec in expand(selection)]
                for run in (run for run in runs if run.outcome not in NON_FAILURES or run.leaks):
                    print(f"{algorithm.slug} on {run.board}: {run.reason or run.leaks}", file=sys.stderr)
                    faults += 1
                print(
                    f"| {algorithm.manifest.name} | {operation} | {' | '.join(map(cost, runs))} |", flush=True
                )
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
