"""NIST's Monte Carlo tests, whose chains of calls the board makes by itself."""

from cipherbed.bench.expected import Check
from cipherbed.bench.script import PLAIN, Script
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.trial import Direction, Trial, cycle_limit
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.vectors.cases import MonteCarloCase

MAX_XOF_BYTES = 512
_CYCLE_FACTOR = 100
"""A chain may take this many times the limit of one call."""


def unsupported_reason(operations: Operations, case: MonteCarloCase) -> str | None:
    implementation, algorithm = operations.implementation, operations.implementation.algorithm
    digests, program = algorithm.kind.digests, implementation.program
    if not algorithm.feedback or algorithm.kind.extendable != bool(case.output_range):
        return f"it is a Monte Carlo test, and Cipherbed knows none like it for {algorithm.slug}"
    if not digests and (program.one_shot or program.block_calls or implementation.called_as.in_place):
        return "it is a Monte Carlo test, whose chain of calls this interface cannot make"
    if case.output_range:
        return (
            f"its outputs may have over {MAX_XOF_BYTES} bytes"
            if case.output_range[1] > MAX_XOF_BYTES
            else None
        )
    size = algorithm.manifest.tag_bytes if digests else algorithm.manifest.block_bytes
    if {case.length, len(case.output or b"")} != {size}:
        return f"it is a Monte Carlo test on {case.length} bytes, not on {size}"
    if _direction(case) not in operations.directions:
        return f"it is a Monte Carlo test of {'decryption' if case.backward else 'encryption'}"
    return None


def room_for(algorithm: Algorithm, case: MonteCarloCase) -> int:
    return max(len(_first_input(algorithm, case)), *(case.output_range or [0]))


def write(operations: Operations, script: Script, case: MonteCarloCase, number: int) -> None:
    algorithm = operations.implementation.algorithm
    first, last = _first_input(algorithm, case), (case.input if case.backward else case.output) or b""
    arguments, buffer = [len(first), int(case.backward)], "tag" if algorithm.kind.digests else "output"
    if case.output_range:
        arguments, buffer = (
            [len(first), case.first_length, case.output_range[1] << 16 | case.output_range[0]],
            "input",
        )
    if not algorithm.kind.digests:
        operations.runner(script).set_up(Trial(_direction(case), case.key, case.iv, b""))
    script.write("input", first)
    script.call("monte-carlo", *arguments, mode=PLAIN, cycle_limit=_CYCLE_FACTOR * cycle_limit(len(first)))
    read = script.read(buffer, min(len(last), script.size_of(buffer)))
    subject = f"the end of the Monte Carlo test of {script.occasion}"
    script.checks.append(Check(subject=subject, case=number, observations=[read], output=last))


def _first_input(algorithm: Algorithm, case: MonteCarloCase) -> bytes:
    start = (case.output if case.backward else case.input) or b""
    return start * 3 if algorithm.feedback == "three-digests" else start


def _direction(case: MonteCarloCase) -> Direction:
    return "backward" if case.backward else "forward"
