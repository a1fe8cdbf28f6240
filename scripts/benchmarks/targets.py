"""Our cycles beside each target and best public figure of targets.csv, as a Markdown table.

    .venv/bin/python -m scripts.benchmarks.targets [ALGORITHM]... [--board TYPE]... [--write]

Each row is measured on the emulated board in every implementation, and the fastest counts. A second table
sets avr-small against avr-fast. With --write, the two replace those in docs/performance.md. The status is 1
if a target or a limit is missed.
"""

import argparse
import csv
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.request import Selection
from cipherbed.bench.result import RunRecord
from cipherbed.catalog.library import load_catalog
from scripts.support.checked_runs import checked_runs

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
SAMPLES = 3

# For avr-small, with both directions and key setup: the key size, and the most flash.
SMALL_LIMITS = {
    "aes": (128, 1200),
    "lea": (128, 800),
    "hight": (128, 800),
    "present": (80, 800),
    "speck-64": (128, 400),
}
MAX_SLOWDOWN = 4
BLOCK_OPERATIONS = ("key-setup", "encrypt", "decrypt")


@dataclass(frozen=True)
class Target:
    algorithm: str
    key_bits: int | None
    board: str
    operation: str
    bytes: int | None
    target: int
    best_public: int | None
    how: str
    """Whether that was `run` on our emulator, `published`, or is an `estimate`."""
    source: str


@dataclass(frozen=True)
class Line:
    cells: list[str]
    met: bool


def read_targets() -> list[Target]:
    with Path(__file__).with_suffix(".csv").open(newline="", encoding="utf-8") as file:
        return [
            Target(
                algorithm=row["algorithm"],
                key_bits=int(row["key_bits"]) if row["key_bits"] else None,
                board=row["board"],
                operation=row["operation"],
                bytes=int(row["bytes"]) if row["bytes"] else None,
                target=int(row["target"]),
                best_public=int(row["best_public"]) if row["best_public"] else None,
                how=row["how"],
                source=row["source"],
            )
            for row in csv.DictReader(file)
        ]


def cycles(run: RunRecord, operation: str) -> int:
    """The slowest sample, where they differ."""
    return max(int(m.spread.maximum) for m in run.measurements if m.operation == operation)


def target_lines(targets: Sequence[Target], local_boards: LocalBoards) -> Iterable[Line]:
    for (algorithm, key_bits, board), group in groupby(targets, lambda t: (t.algorithm, t.key_bits, t.board)):
        rows = list(group)
        takes_any_length = load_catalog().algorithms[algorithm].kind.messages == "any"
        selection = Selection(
            algorithms=[algorithm],
            boards=[board],
            key_bits=[key_bits] if key_bits else [],
            operations=[row.operation for row in rows],
            bytes=sorted({row.bytes for row in rows if row.bytes and takes_any_length}),
            samples=SAMPLES,
        )
        runs = checked_runs(selection, local_boards)
        for row in rows:
            yield target_line(row, runs)


def target_line(row: Target, runs: Sequence[RunRecord]) -> Line:
    run = min(runs, key=lambda run: cycles(run, row.operation))
    lengths = {m.workload.get("bytes") for m in run.measurements if m.operation == row.operation}
    if row.bytes and lengths != {row.bytes}:
        raise RuntimeError(
            f"{row.algorithm} {row.operation} was measured at {lengths} bytes, not {row.bytes}"
        )
    ours = cycles(run, row.operation)
    met = ours <= row.target
    cells = [
        f"{row.algorithm} {row.key_bits or ''}".strip(),
        row.board,
        f"{row.operation} {row.bytes} B" if row.bytes else row.operation,
        run.implementation,
        f"**{ours:,}**" if met else f"{ours:,} (missed)",
        f"{row.target:,}",
        f"{row.best_public:,}" if row.best_public else "",
        f"{row.best_public / ours:.2f}" if row.best_public else "",
        row.how,
        row.source,
    ]
    return Line(cells, met)


def small_line(algorithm: str, local_boards: LocalBoards) -> Line:
    key_bits, max_flash = SMALL_LIMITS[algorithm]
    selection = Selection(
        algorithms=[algorithm],
        boards=["uno"],
        key_bits=[key_bits],
        implementations=["avr-fast", "avr-small"],
        samples=SAMPLES,
    )
    runs = {run.implementation: run for run in checked_runs(selection, local_boards)}
    fast, small = runs["avr-fast"], runs["avr-small"]
    assert small.flash_bytes is not None
    slowdowns = {name: cycles(small, name) / cycles(fast, name) for name in BLOCK_OPERATIONS}
    met = small.flash_bytes <= max_flash and max(slowdowns.values()) <= MAX_SLOWDOWN
    cells = [
        f"{algorithm} {key_bits}{'' if met else ' (missed)'}",
        f"**{small.flash_bytes:,}**",
        f"{max_flash:,}",
        *(f"{cycles(small, name):,} ({slowdown:.1f})" for name, slowdown in slowdowns.items()),
        f"{fast.flash_bytes:,}",
        f"{fast.static_ram_bytes:,}",
    ]
    return Line(cells, met)


def table(headings: Sequence[str], lines: Sequence[Line]) -> str:
    """A heading that ends in a colon is over numbers."""
    rule = ["--:" if heading.endswith(":") else "---" for heading in headings]
    rows = [[heading.rstrip(":") for heading in headings], rule, *(line.cells for line in lines)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def with_table(page: str, new: str) -> str:
    """Replaces the table that has the same headings."""
    headings = new.partition("\n")[0]
    page, count = re.subn(rf"(?m)^{re.escape(headings)}\n(\|.*\n)*", lambda _: new, page)
    if count != 1:
        raise RuntimeError(f"{PAGE} has {count} tables that begin {headings}")
    return page


def main(words: Sequence[str]) -> int:
    targets = read_targets()
    known = list(dict.fromkeys(target.algorithm for target in targets))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("algorithms", nargs="*", metavar="ALGORITHM", help="all, if none is given")
    parser.add_argument("--board", action="append", choices=sorted({target.board for target in targets}))
    parser.add_argument("--write", action="store_true", help="put the tables in docs/performance.md")
    arguments = parser.parse_args(words)
    if unknown := [name for name in arguments.algorithms if name not in known]:
        parser.error(f"there is no target for {unknown[0]}. Valid: {', '.join(known)}")
    if arguments.write and (arguments.algorithms or arguments.board):
        parser.error("--write needs every row, so it takes no ALGORITHM and no --board")
    chosen, boards = arguments.algorithms or known, arguments.board or [target.board for target in targets]
    targets = [target for target in targets if target.algorithm in chosen and target.board in boards]
    with_small = [algorithm for algorithm in SMALL_LIMITS if algorithm in chosen and "uno" in boards]

    with LocalBoards(boards, Wiring()) as local_boards:
        fast = list(target_lines(targets, local_boards))
        small = [small_line(algorithm, local_boards) for algorithm in with_small]
    figures = ["Ours:", "Target:", "Best public:", "Speed-up:", "How", "Whose"]
    tables = [table(["Algorithm", "Board", "Operation", "Implementation", *figures], fast)]
    if small:
        costs = ["Key setup:", "Encrypt:", "Decrypt:", "avr-fast's flash:", "avr-fast's RAM tables:"]
        tables.append(table(["Algorithm", "Flash:", "Limit:", *costs], small))
    print(*tables, sep="\n")
    if arguments.write:
        page = PAGE.read_text(encoding="utf-8")
        for new in tables:
            page = with_table(page, new)
        PAGE.write_text(page, encoding="utf-8")
    lines = [*fast, *small]
    missed = sum(not line.met for line in lines)
    print(f"{len(lines) - missed} met, {missed} missed.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
