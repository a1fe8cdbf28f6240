"""Check that each implementation keeps every promise, and leaks what its manifest says, on every CPU.

    .venv/bin/python -m scripts.validation.stated_leaks [ALGORITHM]...

The tests do this on one CPU for each. The status is 1 if a manifest says more or less than was found.
"""

import sys
from collections.abc import Iterator, Sequence

from cipherbed.bench.prepare import prepare
from cipherbed.bench.request import Selection
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.manifest import OptionValue
from cipherbed.compare.coverage import runs_of

BOARDS = ("pxa255", "nucleo-l4r5", "zero", "mega")
_TEMPLATES = (
    "speck-64-cbc",
    "speck-64-cfb",
    "speck-64-ctr",
    "speck-64-cmac",
    "speck-128-gcm",
    "speck-128-ccm",
    "hmac-sha-1",
)
"""Each over a base that does not leak."""
_FIT_NO_BOARD = (("ml-dsa-65", "avr-fast"), ("ml-dsa-87", "avr-fast"))
"""They need more RAM than the Mega has. ML-DSA-44 runs the same code."""


def implementations() -> Iterator[tuple[Algorithm, str]]:
    """Without GMP, which is not ours: how it was compiled decides what it leaks."""
    for algorithm in load_catalog().algorithms.values():
        for name, one in algorithm.manifest.implementations.items():
            is_own = not algorithm.base or (algorithm.slug in _TEMPLATES and name == "portable")
            fits = (algorithm.slug, name) not in _FIT_NO_BOARD
            if is_own and fits and not (one.library and one.library.links):
                yield algorithm, name


def leaks_on(
    board: str, algorithm: Algorithm, name: str, options: dict[str, list[OptionValue]]
) -> set[str] | None:
    """None if it is not for that board, or does not fit it. Raises `AssertionError` for a broken promise."""
    selection = Selection(
        algorithms=[algorithm.slug],
        boards=[board],
        implementations=[name],
        options=options,
        key_bits=algorithm.manifest.key_bits[:1],
        quick=algorithm.kind.can_scale,
        samples=1,
    )
    prepared = prepare(specs[0]) if (specs := runs_of(selection)) else None
    if prepared is None or (prepared.result and prepared.result.outcome == "does-not-fit"):
        return None
    assert prepared.expected, prepared.result
    findings = prepared.expected.findings
    assert findings.failure is None, findings.failure
    assert findings.assessment.leaks is not None
    return {leak.kind for leak in findings.assessment.leaks}


def found_leaks(algorithm: Algorithm, name: str, boards: Sequence[str], everywhere: bool) -> set[str]:
    """It stops once it has found every stated leak. With `everywhere`, it first tries every board."""
    manifest = algorithm.manifest.implementations[name]
    others = [{option: [value]} for option, one in manifest.options.items() for value in one.values[1:]]
    found: set[str] | None = None
    for options in ({}, *others):
        for board in boards:
            if found is None or found < set(manifest.leaks or ()) or (everywhere and not options):
                kinds = leaks_on(board, algorithm, name, options)
                found = found if kinds is None else kinds | (found or set())
    assert found is not None, f"{algorithm.slug} {name} runs on none of {', '.join(boards)}"
    return found


def main(slugs: Sequence[str]) -> int:
    wrong = 0
    for algorithm, name in implementations():
        if not slugs or algorithm.slug in slugs:
            found = sorted(found_leaks(algorithm, name, BOARDS, everywhere=True))
            stated = sorted(algorithm.manifest.implementations[name].leaks or ())
            wrong += found != stated
            print(algorithm.slug, name, found, "" if found == stated else f"BUT STATES {stated}", flush=True)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
