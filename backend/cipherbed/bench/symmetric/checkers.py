"""How a run's outputs are checked: against the library's reference or, for a new algorithm, against its own
vectors and its own host build. Without that build, round trips are all that is left.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from cipherbed.bench.expected import Check
from cipherbed.bench.planner import ReferenceFailed
from cipherbed.bench.script import PAINTED, PLAIN, CallMode, Script
from cipherbed.bench.symmetric.calls import KindCalls
from cipherbed.bench.symmetric.cases import CaseWriter
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.promises import Inspectable
from cipherbed.bench.symmetric.reference import Reference, library_reference
from cipherbed.bench.symmetric.trial import (
    Answer,
    BufferedMessage,
    Trace,
    Trial,
    cycle_limit,
    forged_tag,
)
from cipherbed.catalog.cases import Case
from cipherbed.catalog.variant import DEFAULT_COMPILER, Variant
from cipherbed.sources.implementation import resolve
from cipherbed.sources.source import Source
from cipherbed_agent.board_types import host_board_type

CASES_ON_BOARD = 32
CASES_ON_HOST = 2_000
"""Of a source's own vectors, in each run. They are taken evenly from all that there are."""


class Checker(ABC):
    needs_whole_message = False
    """Whether the board's buffer must hold it."""

    def __init__(self, operations: Operations) -> None:
        self._operations = operations
        self._implementation = operations.implementation
        self._cases = CaseWriter(operations)

    @abstractmethod
    def write_known_answers(self, script: Script, tables_ready: bool) -> str:
        """Returns the name of the run's check, which depends on whether there are any."""

    @abstractmethod
    def solve(self, trials: Sequence[Trial], messages: Sequence[bytes]) -> list[tuple[Trial, Answer]]:
        """`messages` are those that the board will generate. A trial that goes backward gets its tag."""

    @abstractmethod
    def write_trial(self, script: Script, trial: Trial, answer: Answer, mode: CallMode) -> Trace: ...

    def inspectable_reference(self) -> Inspectable | None:
        """The build that gives the right answers, if there is one."""
        return None


class ReferenceChecker(Checker):
    def write_known_answers(self, script: Script, tables_ready: bool) -> str:
        cases = self._cases.known_answers(self._operations.runner(script).room)
        self._cases.write(script, cases, "known answer", tables_ready)
        return "reference"

    def solve(self, trials: Sequence[Trial], messages: Sequence[bytes]) -> list[tuple[Trial, Answer]]:
        # One call decrypts nothing without its tag, so its trials all start from a plaintext.
        one_shot = self._implementation.program.one_shot
        asked = [
            replace(trial, message=message, direction="forward" if one_shot else trial.direction)
            for trial, message in zip(trials, messages, strict=True)
        ]
        solved = []
        for trial, message, answer in zip(trials, messages, self._reference().solve(asked), strict=True):
            if trial.direction == "forward":
                solved.append((trial, answer))
            elif one_shot:
                solved.append((replace(trial, message=answer.output or b"", tag=answer.tag), Answer(message)))
            else:
                solved.append((replace(trial, tag=answer.tag), answer))
        return solved

    def write_trial(self, script: Script, trial: Trial, answer: Answer, mode: CallMode) -> Trace:
        runner = self._operations.runner(script)
        trace = runner.run(trial, mode, read_all=False)
        runner.expect(trial, trace, answer)
        if trial.tag is not None and mode in PAINTED:
            script.occasion += " with a forged tag"
            forged = replace(trial, tag=forged_tag(trial.tag, -1 if mode == PAINTED[0] else 0))
            runner.expect(forged, runner.run(forged, read_all=False), replace(answer, accepted=False))
        return trace

    def inspectable_reference(self) -> Inspectable:
        return self._reference().inspectable

    def _reference(self) -> Reference:
        algorithm, operations = self._implementation.reference, self._operations
        assert algorithm
        return library_reference(operations.kind_calls, algorithm, operations.variant.key_bits)


class HostBuildChecker(ReferenceChecker):
    def __init__(self, operations: Operations, host_build: Reference) -> None:
        super().__init__(operations)
        self._host_build = host_build

    def write_known_answers(self, script: Script, tables_ready: bool) -> str:
        cases = self._cases.known_answers(self._operations.runner(script).room)
        self._cases.write(script, _spread(cases, CASES_ON_BOARD), None, tables_ready)
        return "vectors" if cases or self._cases.known_answers() else "own-host-build"

    def write_trial(self, script: Script, trial: Trial, answer: Answer, mode: CallMode) -> Trace:
        script.occasion += " (compared with its own host build)"
        return super().write_trial(script, trial, answer, mode)

    def _reference(self) -> Reference:
        return self._host_build


class RoundTripChecker(Checker):
    needs_whole_message = True

    def __init__(self, operations: Operations, failed_on_host: Sequence[int] = ()) -> None:
        super().__init__(operations)
        self._failed_on_host = failed_on_host

    def write_known_answers(self, script: Script, tables_ready: bool) -> str:
        cases = self._cases.known_answers(self._operations.runner(script).room)
        suspects = [number for number in self._failed_on_host if number in cases][:CASES_ON_BOARD]
        chosen = {number: cases[number] for number in suspects} | _spread(cases, CASES_ON_BOARD)
        self._cases.write(script, chosen, None, tables_ready)
        return "vectors" if chosen else "round-trip"

    def solve(self, trials: Sequence[Trial], messages: Sequence[bytes]) -> list[tuple[Trial, Answer]]:
        return [(trial, Answer(message)) for trial, message in zip(trials, messages, strict=True)]

    def write_trial(self, script: Script, trial: Trial, answer: Answer, mode: CallMode) -> Trace:
        algorithm = self._implementation.algorithm
        is_own_inverse = self._implementation.program.one_shot and algorithm.kind.makes_keystream
        if is_own_inverse or "backward" in self._operations.directions:
            return self._write_round_trip(script, trial, answer, mode)
        runner = self._operations.runner(script)
        traces = [runner.run(trial, mode), runner.run(trial)]
        places = [place for trace in traces for place in (*trace.reads, *trace.tags)]
        script.checks.append(
            Check(subject=f"the output of {script.occasion}", observations=places, twice=True)
        )
        return traces[0]

    def _write_round_trip(self, script: Script, trial: Trial, answer: Answer, mode: CallMode) -> Trace:
        runner, forward = self._operations.runner(script), trial.direction == "forward"
        there = runner.run(replace(trial, direction="forward"), mode if forward else PLAIN, read_all=False)
        if self._implementation.recycles:
            script.call("recycle", mode=PLAIN, cycle_limit=cycle_limit(runner.chunk))
        script.occasion += " after a round trip"
        # The tag is where it was made, so there is nothing to write.
        tag = b"" if self._implementation.algorithm.authenticates else None
        backward = replace(trial, direction="backward", message=BufferedMessage(len(trial.message)), tag=tag)
        back = runner.run(backward, PLAIN if forward else mode, read_all=False)
        runner.expect(backward, back, answer)
        return there if forward else back


def checker_for(operations: Operations) -> Checker:
    """For a new algorithm, this builds it for the host and runs its vectors there."""
    implementation, variant = operations.implementation, operations.variant
    if implementation.reference:
        return ReferenceChecker(operations)
    if host_board_type().architecture not in implementation.manifest.architectures:
        return RoundTripChecker(operations)
    # Never the level that is measured, so that no image is only compared with itself.
    level = "2" if variant.optimisation == "1" else "1"
    changes = {"compiler": DEFAULT_COMPILER, "optimisation": level, "operations": operations.offered}
    try:
        host_build, failed = _try_on_host(
            operations.kind_calls,
            implementation.source,
            variant.model_copy(update=changes).model_dump_json(),
            implementation.max_cycles,
        )
    except ReferenceFailed:
        return RoundTripChecker(operations)
    return RoundTripChecker(operations, failed) if failed else HostBuildChecker(operations, host_build)


@lru_cache(maxsize=4)
def _try_on_host(
    kind_calls: type[KindCalls], source: Source, variant_json: str, max_cycles: int
) -> tuple[Reference, list[int]]:
    """With the cases that it fails. Once for all the boards of a job; what it raises is not kept."""
    variant = Variant.model_validate_json(variant_json)
    operations = Operations(kind_calls, replace(resolve(variant, source), max_cycles=max_cycles), variant)
    host_build, algorithm = Reference(operations), operations.implementation.algorithm
    cases = _spread(CaseWriter(operations).known_answers(), CASES_ON_HOST)
    if cases and (failed := host_build.failed_cases(cases)):
        return host_build, failed
    key, iv = (
        bytes(bits // 8) for bits in (variant.key_bits or 0, algorithm.default_iv_bits(variant.key_bits))
    )
    host_build.solve([Trial("forward", key, iv, bytes(range(3)) * operations.implementation.message_unit)])
    return host_build, []


def _spread(cases: dict[int, Case], limit: int) -> dict[int, Case]:
    numbers = list(cases)
    if len(numbers) > limit:
        numbers = [numbers[place * (len(numbers) - 1) // (limit - 1)] for place in range(limit)]
    return {number: cases[number] for number in numbers}
