"""Plant faults in copies of the library's portable code, and count those that a default `bench` catches.

    python -m scripts.validation.mutations [--seed N] [--jobs N]

A slip that `bench` lets pass is then compared with the sound code on the host, in random use that shares no
code with the inspector. If the two never differ, the slip changes no behaviour and is not counted.
"""

import argparse
import ctypes
import hashlib
import multiprocessing
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Literal

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.bench.result import RunRecord
from cipherbed.catalog.library import load_catalog
from cipherbed.sources.archives import read_files
from cipherbed.sources.source import recognise
from cipherbed_agent.contract import Outcome
from scripts.validation.mutation_faults import ALGORITHMS, Files, Mutant, files_of, reported_faults, slips

TARGET = 0.98
Verdict = Literal["caught", "missed", "no change", "does not build"]

_SESSIONS = 2_000
_LONG_BYTES = (70_000, 5 << 20)
_CONTEXT_BYTES = 1024


def bench(algorithm: str, files: Files, board: str) -> RunRecord:
    source = recognise(read_files([(name, text.encode()) for name, text in files.items()]))
    spec = expand(Selection(source=source.digest, algorithms=[algorithm], boards=[board]), source)[0]
    with LocalBoards([board], Wiring(), source) as boards:
        return boards.bench(spec)


def judge(mutant: Mutant) -> tuple[Verdict, RunRecord]:
    run = bench(mutant.algorithm, mutant.files, mutant.board)
    if run.outcome in (Outcome.LAB_FAULT, Outcome.DOES_NOT_FIT):
        raise RuntimeError(f"{mutant.text}: {run.reason}")
    if run.outcome == Outcome.BUILD_FAILED:
        return "does not build", run
    caught = {
        "failure": run.outcome != Outcome.PASSED,
        "leak": bool(run.leaks),
        "cycles": any((one.cycles or 0) > mutant.min_cycles for one in run.measurements),
    }[mutant.shows_as]
    return "caught" if caught else "missed", run


def behaviour(algorithm: str, files: Files) -> str:
    """A digest of all that the code does in random use on the host."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        units = [name for name in files if name.endswith(".c")]
        subprocess.run(
            ["gcc", "-O1", "-shared", "-fPIC", "-I.", *units, "-o", "code.so"], cwd=folder, check=True
        )
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
            try:
                return child.submit(_use_at_random, algorithm, f"{folder}/code.so").result()
            except BrokenProcessPool:
                return "crashed"


def _use_at_random(slug: str, path: str) -> str:
    algorithm, library, draw, seen = (
        load_catalog().algorithms[slug],
        ctypes.CDLL(path),
        random.Random(0),
        hashlib.sha256(),
    )

    def call(name: str, *arguments: object) -> bool:
        function = getattr(library, f"cb_{algorithm.identifier}_{name}", None)
        if function:
            function(context, *(ctypes.c_size_t(one) if isinstance(one, int) else one for one in arguments))
        return function is not None

    for length in (*(draw.randrange(600) for _ in range(_SESSIONS)), *_LONG_BYTES):
        context = ctypes.create_string_buffer(draw.randbytes(_CONTEXT_BYTES))
        call("key_setup", draw.randbytes(32), 0)
        for _ in range(2):
            iv = bytes(draw.choice((255, 255, draw.randrange(256))) for _ in range(16))
            call("iv_setup", iv)
            call("init", draw.randbytes(32), iv)
            for size in draw.choices(range(300), k=draw.randrange(3)):
                call("aad", draw.randbytes(size), size)
            left, work = length, draw.choice(("encrypt", "decrypt"))
            while True:
                size = min(left, draw.choice((left, 0, 1, 16, 64, draw.randrange(80))))
                data, left = ctypes.create_string_buffer(draw.randbytes(size), size + 64), left - size
                out = draw.choice((data, ctypes.create_string_buffer(size + 64)))
                _ = (
                    call("update", data, size)
                    or call(work, out, data, size)
                    or call("encrypt", out, data, size)
                )
                seen.update(out.raw + data.raw)
                if not left:
                    break
            tag = ctypes.create_string_buffer(96)
            _ = call("final", tag) or call("tag", tag)
            seen.update(tag.raw)
    return seen.hexdigest()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    for algorithm, board in ((one, board) for one in ALGORITHMS for board in ("uno", "pxa255")):
        if (run := bench(algorithm, files_of(algorithm), board)).outcome != Outcome.PASSED or run.leaks:
            sys.exit(f"{algorithm} is not sound on {board} before any fault: {run.reason or run.leaks}")

    slipped = list(slips())
    mutants = [*slipped, *reported_faults(options.seed)]
    counts: dict[str, Counter[Verdict]] = {}
    by_inspector = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for mutant, (verdict, run) in zip(mutants, pool.map(judge, mutants), strict=True):
            if verdict == "missed" and mutant in slipped:
                sound, own = (
                    behaviour(mutant.algorithm, one) for one in (files_of(mutant.algorithm), mutant.files)
                )
                verdict = "no change" if own == sound else verdict
            if verdict != "caught":
                print(f"{verdict}: {mutant.algorithm} on {mutant.board}: {mutant.text}", flush=True)
            by_inspector += verdict == "caught" and not (run.reason or "").startswith(("the ", "in "))
            counts.setdefault(mutant.kind, Counter())[verdict] += 1

    total = sum(counts.values(), Counter[Verdict]())
    print(f"\n{'':28}caught  missed  no change")
    for kind, count in (*counts.items(), ("all", total)):
        print(f"{kind:28}{count['caught']:6}{count['missed']:8}{count['no change']:11}")
    share = total["caught"] / (total["caught"] + total["missed"])
    print(f"\n{share:.1%} of the faults that change behaviour were caught.")
    print(f"Of those, {by_inspector} were named by the inspector, and the others by a known answer.")
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
