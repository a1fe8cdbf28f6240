"""The best depths of Karatsuba's method for each board, back end and size, as in Hwang and Lim's Table 1.

Prints a Markdown table of `square/multiply`, the least depth within 1% of the fastest modular product.
"""

import argparse
from collections import defaultdict

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.request import Selection
from scripts.support.checked_runs import checked_runs

SIZES = [512, 768, 1024, 1536, 2048]
BACK_ENDS = {"c": "portable", "int64": "portable", "asm": "assembly"}
DEPTHS = range(6)
HOST_SAMPLES = 15


def best_depths(local_boards: LocalBoards, board: str, limbs: str) -> list[str]:
    costs: dict[tuple[int | None, str], dict[int, float]] = defaultdict(dict)
    for depth in DEPTHS:
        selection = Selection(
            algorithms=["modular"],
            boards=[board],
            implementations=[BACK_ENDS[limbs]],
            options={"limbs": [limbs], "karatsuba": [depth], "karatsuba-square": [depth]},
            key_bits=SIZES,
            workloads={"modulus": ["general"]},
            operations=["multiply", "square"],
            samples=HOST_SAMPLES if board == "host" else 1,
        )
        for report in checked_runs(selection, local_boards):
            for measured in report.measurements:
                # Whatever else the host is doing can only add time.
                costs[report.key_bits, measured.operation][depth] = min(measured.values)

    def best(bits: int, operation: str) -> str:
        times = costs[bits, operation]
        return next((str(depth) for depth, time in times.items() if time <= 1.01 * min(times.values())), "-")

    return [f"{best(bits, 'square')}/{best(bits, 'multiply')}" for bits in SIZES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="*", default=["micaz", "pxa255", "host"], metavar="BOARD")
    boards = parser.parse_args().boards
    print("| Board | `limbs` |", " | ".join(map(str, SIZES)), "|")
    print("|---" * (2 + len(SIZES)) + "|")
    with LocalBoards(boards, Wiring()) as local_boards:
        for board in boards:
            for limbs in BACK_ENDS:
                cells = " | ".join(best_depths(local_boards, board, limbs))
                print(f"| {board} | `{limbs}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
