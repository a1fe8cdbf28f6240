"""Check self-timed AVR cycles against simavr's own counter where tests would take too long.

    .venv/bin/python -m scripts.validation.avr_exactness [--board TYPE]... [--device PORT]

It also prints the harness's footprint and how fast the emulator and the flasher are. With --device, the
self-timed side runs on that board. It takes several minutes for each board type.
"""

import argparse
import sys
import time

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from scripts.support.avr_probes import around_overflows, harness_cost, probe

# The second makes the count of overflows pass 2^16 with the timer just wrapped.
_LONG = [2**32 + 12_345, around_overflows([2**16], reach=1)[1]]
_GROUPS = {
    "0 to 10^8": [0, 1, 100, 65_535, 65_536, 65_537, 10**6, 10**8],
    "around overflows 1, 2, 3 and 256": around_overflows([1, 2, 3, 256]),
    "about and past 2^32": _LONG,
}


def check(config: BoardConfig) -> bool:
    slug = config.type
    cost = harness_cost(slug)
    print(
        f"{slug}: the harness takes {cost.flash_bytes} B of flash, "
        f"{cost.static_ram_bytes} B of static RAM and {cost.stack_bytes} B of stack"
    )
    built = probe(slug)
    exact = True
    with open_board(config) as board:
        for name, lengths in _GROUPS.items():
            began = time.monotonic()
            timed = built.self_timed(board, lengths)
            rate = sum(lengths) / (time.monotonic() - began) / 1e6
            rows = zip(lengths, timed, built.counted(board_types()[slug], lengths), strict=True)
            wrong = [row for row in rows if len(set(row)) > 1]
            print(f"  {name}: {len(lengths) - len(wrong)} of {len(lengths)} exact, at {rate:.0f} MHz")
            for row in wrong:
                print("    meant {}, self-timed {}, counted {}".format(*row))
            exact = exact and not wrong
    with open_board(config.model_copy(update={"direct": False})) as board:
        began = time.monotonic()
        built.self_timed(board, [0])
        print(f"  avrdude, greeting and one call: {time.monotonic() - began:.2f} s")
    return exact


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--board",
        action="append",
        choices=[s for s, b in board_types().items() if b.family.flasher == "avrdude"],
    )
    parser.add_argument("--device")
    parser.add_argument("--data-device")
    arguments = parser.parse_args()
    if arguments.device and len(arguments.board or []) != 1:
        parser.error("--device needs exactly one --board")
    configs = [
        BoardConfig(
            type=slug, device=arguments.device, data_device=arguments.data_device, direct=not arguments.device
        )
        for slug in arguments.board or ["uno", "micaz"]
    ]
    verdicts = [check(config) for config in configs]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
