"""The public-key checks that take too long for the tests. Each prints its figures, and fails if one is off.

python -m scripts.validation.public_key_sweep [PART...]
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from typing import Any

from cipherbed.bench.judge import judge
from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.planner import planner_for
from cipherbed.bench.request import RunSpec, Selection
from cipherbed.bench.result import RunRecord
from cipherbed.bench.script import Script
from cipherbed.catalog.library import load_catalog
from cipherbed.sources.implementation import resolve
from cipherbed.studies.files import built_in
from cipherbed.toolchain.build import build
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Outcome

Findings = Iterator[tuple[bool, str]]
SCHEMES = [slug for slug, algorithm in load_catalog().algorithms.items() if algorithm.kind.numeric]


def specs(algorithm: str, board: str, **choices: Any) -> list[RunSpec]:
    return expand(Selection(algorithms=[algorithm], boards=[board], **{"samples": 1} | choices))


def run(spec: RunSpec) -> RunRecord:
    with LocalBoards([spec.board], Wiring()) as local_boards:
        return local_boards.bench(spec)


def passing(spec: RunSpec) -> tuple[bool, str]:
    report = run(spec)
    good = report.outcome == Outcome.PASSED
    return good, f"{spec.variant.label} on {spec.board}: {report.reason or report.outcome}"


def options() -> Findings:
    """Each option's values in turn, with every operation and workload, under AddressSanitizer and UBSan."""
    host = board_types()["host"]
    for slug in SCHEMES:
        manifest = load_catalog().algorithms[slug].manifest
        choices: dict[str, Any] = {"key_bits": [1024], "operations": ["all"], "implementations": ["portable"]}
        choices["workloads"] = {name: ["all"] for name in manifest.workloads}
        choices["bytes"] = [0, 107, 108, 300] if "transfer" in slug else []
        changes: list[dict[str, Any]] = [{}, {"quick": True}, {"implementations": ["gmp"]}]
        for name, option in manifest.implementations["portable"].options.items():
            values = option.values[-1:] if name.startswith("karatsuba") else option.values[1:]
            values = [1, 8] if name == "window" else values
            changes += [{"options": {name: [value]}} for value in values]
        for change in changes:
            (spec,) = specs(slug, "host", **choices | change)
            planner = planner_for(resolve(spec.variant), spec.variant)
            built = build(planner.implementation, spec.variant, host, planner.entries(), sanitize=True)
            reason = built.error
            if built.image:
                script = Script(built.image)
                plan, expected = script.finish(planner.write_benchmark(script, spec))
                with LocalBoards(["host"], Wiring()) as local_boards:
                    reason = judge(
                        expected, local_boards.play(built.image, plan, lambda fraction: None)
                    ).reason
            yield reason is None, f"{spec.variant.label}: {reason or 'passed'}"


def sizes() -> Findings:
    """Every key size on the host; and on the PXA255 the largest, where GMP's heap is fullest."""
    for slug in SCHEMES:
        key_bits = load_catalog().algorithms[slug].manifest.key_bits
        yield from map(
            passing, specs(slug, "host", key_bits=key_bits, implementations=["assembly"], quick=True)
        )
    yield from map(passing, specs("rsa-4096", "pxa255", implementations=["gmp"]))


def boards() -> Findings:
    """Every operation at 512 bits on each emulated processor; RSA-1024 on an Uno, RSA-2048 on a MicaZ."""
    for board in ("uno", "micaz", "pxa255"):
        for slug in SCHEMES:
            for spec in specs(f"{slug}-512", board, quick=True, operations=["all"]):
                yield passing(spec)
    yield from map(passing, specs("rsa-512", "uno", implementations=["assembly"], operations=["keygen"]))
    yield from map(passing, specs("rsa-512", "pxa255", operations=["keygen"]))
    yield from map(passing, specs("rsa-1024", "uno", implementations=["assembly"]))
    yield from map(passing, specs("rsa-2048", "micaz", implementations=["assembly"]))


def counts() -> Findings:
    """Every cell of Hwang and Lim's Tables 3 and 4, as a job gives it."""
    for _, entry in built_in("hwang-lim").entries():
        place, published = entry.spot.place, float(entry.figure.value)
        if place.metric != "multiplications":
            continue
        method, exponent = place.options["method"], int(place.workload["exponent"])
        (spec,) = specs(
            f"dh-{max(exponent, 512)}",
            "host",
            implementations=["assembly"],
            options={"method": [method]},
            workloads={"exponent": [exponent], "base": ["fixed"]},
            operations=["exponentiate"],
            samples=max(20, 32_000 // exponent),
        )
        mean = run(spec).measurements[0].mean_counters["multiplications"]
        off = mean / published - 1
        yield abs(off) < 0.01, f"{method}, {exponent} bits: {mean:.1f} for {published} ({off:+.2%})"


PARTS: dict[str, Callable[[], Findings]] = {part.__name__: part for part in (options, sizes, boards, counts)}


def main() -> int:
    parts = "\n".join(f"{name}: {part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=parts, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART")
    asked = parser.parse_args().parts
    if unknown := set(asked) - PARTS.keys():
        parser.error(f"no part {', '.join(sorted(unknown))}")
    failures = 0
    for name in asked or PARTS:
        for good, finding in PARTS[name]():
            print("ok    " if good else "FAILED", finding, flush=True)
            failures += not good
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
