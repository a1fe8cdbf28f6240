"""Verify a folder of vector files in every implementation, with every combination of its options.

    .venv/bin/python -m scripts.validation.verify_all FOLDER [--board TYPE]... [--algorithm SLUG]...

A cell counts the variants that passed all their cases. The status is 1 if a variant failed, a file could
not be used, a case was skipped, or nothing passed. A variant that does not fit is listed, and no failure.
Files of the kind `parameters` hold no cases, and are passed over.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import Verdict, sort_cases, verify
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import OptionValue
from cipherbed.errors import InputError
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Outcome


def every_option(algorithm: Algorithm) -> dict[str, list[OptionValue]]:
    """But for public-key algorithms, which have thousands of combinations: see public_key_sweep.py."""
    options: dict[str, list[OptionValue]] = {}
    if algorithm.kind.numeric:
        return options
    for implementation in algorithm.manifest.implementations.values():
        for name, option in implementation.options.items():
            options[name] = list(dict.fromkeys([*options.get(name, []), *option.values]))
    return options


def holds_parameters(path: Path) -> bool:
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return False  # Reading it as vectors will name the cause.
    return isinstance(document, dict) and document.get("kind") == "parameters"


def verify_file(
    path: Path, boards: Sequence[str], local_boards: LocalBoards
) -> tuple[list[Verdict], list[str]]:
    """The verdicts, and what went unchecked."""
    try:
        vectors = read_vectors(str(path))
        batches, skipped = sort_cases(vectors, boards, [], every_option(vectors.algorithm))
    except InputError as error:
        return [], [str(error)]
    gaps = [f"{path}: case {number} is skipped: {reason}" for number, reason in skipped.items()]
    return [verify(batch, local_boards) for batch in batches], gaps


def cell(verdicts: Sequence[Verdict], board: str) -> str:
    outcomes = [verdict.outcome for verdict in verdicts if verdict.board == board]
    return f"{outcomes.count(Outcome.PASSED)}/{len(outcomes)}"


def main(words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--board", action="append", choices=list(board_types()), help="all, if not given")
    parser.add_argument("--algorithm", action="append", metavar="SLUG", help="only the file SLUG.json")
    arguments = parser.parse_args(words)
    boards = list(dict.fromkeys(arguments.board or board_types()))
    paths = [arguments.folder / f"{slug}.json" for slug in arguments.algorithm or []]
    paths = paths or sorted(p for p in arguments.folder.glob("*.json") if not holds_parameters(p))
    if not paths:
        parser.error(f"{arguments.folder} has no vector files")

    verdicts: list[Verdict] = []
    gaps: list[str] = []
    print(f"{'':16}", *(f"{board:>8}" for board in boards))
    with LocalBoards(boards, Wiring()) as local_boards:
        for path in paths:
            found, unchecked = verify_file(path, boards, local_boards)
            print(f"{path.stem:16}", *(f"{cell(found, board):>8}" for board in boards), flush=True)
            verdicts += found
            gaps += unchecked

    for verdict in verdicts:
        if verdict.outcome != Outcome.PASSED:
            print(f"{verdict.variant.label} on {verdict.board}: {verdict.outcome}:", *verdict.reasons[:1])
    outcomes = Counter(verdict.outcome for verdict in verdicts)
    passed, too_large = outcomes.pop(Outcome.PASSED, 0), outcomes.pop(Outcome.DOES_NOT_FIT, 0)
    summary = (
        f"Runs: {passed} passed, {outcomes.total()} failed, {too_large} did not fit. "
        f"Cases passed: {sum(len(verdict.passed) for verdict in verdicts)}. Unchecked: {len(gaps)}."
    )
    print(*gaps, summary, sep="\n")
    return int(bool(outcomes or gaps or not passed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
