"""A user's source. It is checked against the catalogue's algorithm that it implements or, being a new one,
against its own vectors and its own build for the host. Without that build, round trips are all that is left.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

from cipherbed.bench.expected import Check
from cipherbed.bench.kinds.base import ReferenceFailed
from cipherbed.bench.kinds.foreign_trials import EstreamTrialRunner, FelicsTrialRunner, SupercopTrialRunner
from cipherbed.bench.kinds.reference import Reference
from cipherbed.bench.kinds.symmetric import LONG_BYTES, SymmetricKind, library_reference
from cipherbed.bench.kinds.trials import (
    Answer,
    BufferedMessage,
    Direction,
    GeneratedMessage,
    Trace,
    Trial,
    TrialRunner,
    cycle_limit,
    message_unit,
)
from cipherbed.bench.request import RunSpec, Task
from cipherbed.bench.script import PLAIN, CallMode, Script
from cipherbed.catalog.manifest import Case
from cipherbed.catalog.variant import DEFAULT_COMPILER, Variant
from cipherbed.sources.algorithms import Brought, new_algorithm
from cipherbed.sources.source import Source
from cipherbed.sources.vector_text import KeystreamCase
from cipherbed.toolchain.adapters import WHOLE_AAD_BYTES, in_place, recycles
from cipherbed_agent.board_types import BoardType

CASES_ON_BOARD = 32
CASES_ON_HOST = 2_000
"""Of a source's own vectors, in each run. They are taken evenly from all that there are."""


@dataclass(frozen=True)
class _Host:
    """How a new algorithm fares on the host."""

    reference: Reference | None = None
    """None if it cannot be one."""
    failed_cases: tuple[int, ...] = ()


class BroughtKind(SymmetricKind):
    algorithm: Brought

    def __init__(self, algorithm: Brought, variant: Variant) -> None:
        super().__init__(algorithm, variant)
        self._program = algorithm.source.programs[variant.implementation]
        self._new = algorithm.catalogued is None

    def linked_for(self, operations: Collection[str]) -> list[str]:
        """A round trip needs a ciphertext to decrypt."""
        backward = self._new and "backward" in self._directions(operations)
        return super().linked_for([*operations, "encrypt"] if backward else operations)

    def entries(self) -> set[str]:
        entries = set(self.variant.operations) if self._program.one_shot else super().entries()
        if self._program.block_calls:
            entries |= {f"{work}-blocks" for work in entries & {"encrypt", "decrypt"}}
        if in_place(self.algorithm, self._program):
            entries.add("key-setup")
        return entries | ({"recycle"} if recycles(self.algorithm, self._program) else set())

    def trials(self, script: Script) -> TrialRunner:
        if self._program.one_shot:
            return SupercopTrialRunner(script, self.algorithm, self.implementation)
        if self._program.interface == "estream":
            return EstreamTrialRunner(script, self.algorithm, self.implementation, self._program)
        usual = FelicsTrialRunner if in_place(self.algorithm, self._program) else TrialRunner
        return usual(script, self.algorithm, self.implementation)

    def apart(self, tasks: list[Task], board: BoardType) -> list[list[Task]]:
        """A message that is too long for the RAM must not take the shorter ones with it."""
        runs: dict[int, list[Task]] = {}
        for task in tasks:
            room = max(task.length, board.message_bytes) if self._program.one_shot else 0
            runs.setdefault(room, []).append(task)
        return list(runs.values())

    def message_room(self, tasks: Collection[Task]) -> int:
        whole = self._program.one_shot or (self._new and not self._host.reference)
        return max((task.length for task in tasks), default=0) if whole else 0

    def case_room(self, cases: Collection[Case], board: BoardType) -> int:
        longest = max((case.length for case in cases), default=0)
        return min(longest, _max_one_shot_bytes(board)) if self._program.one_shot else 0

    def too_long(self, case: Case, board: BoardType) -> str | None:
        return self._beyond(case, _max_one_shot_bytes(board))

    def unsupported_reason(self, case: Case) -> str | None:
        if self._program.one_shot and len(case.aad) > WHOLE_AAD_BYTES:
            return f"it has more than the {WHOLE_AAD_BYTES} bytes of associated data that one call is given"
        if self._program.one_shot and self._authenticates and not self._verifiable(case):
            return "one call for a whole message needs a ciphertext and all of its tag"
        return super().unsupported_reason(case)

    def write_benchmark(self, script: Script, spec: RunSpec) -> None:
        super().write_benchmark(script, spec)
        if not self._new:
            return
        if self._known_answers(script) or (self._host.reference and self._cases_on_host()):
            self.check = "vectors"
        else:
            self.check = "own-host-build" if self._host.reference else "round-trip"

    def _beyond(self, case: Case, room: int) -> str | None:
        needed = min(case.parts) + 1 if isinstance(case, KeystreamCase) else case.length
        if self._program.one_shot and needed > room:
            return f"one call would take all its {case.length:,} bytes, and this board has room for {room:,}"
        return None

    def _name_of(self, case: Case, numbered: str) -> str:
        return case.source if self._new and numbered.startswith("known") else numbered

    def _cases(self, room: int) -> dict[int, Case]:
        cases = enumerate(self.algorithm.known_answers(self.variant.key_bits), 1)
        return {
            number: case
            for number, case in cases
            if case.length <= LONG_BYTES
            and not self.unsupported_reason(case)
            and not self._beyond(case, room)
        }

    def _cases_on_host(self) -> dict[int, Case]:
        return _spread(self._cases(LONG_BYTES), CASES_ON_HOST)

    def _known_answers(self, script: Script) -> dict[int, Case]:
        cases = self._cases(self.trials(script).chunk)
        if not self._new:
            return cases
        suspects = [number for number in self._host.failed_cases if number in cases][:CASES_ON_BOARD]
        return {number: cases[number] for number in suspects} | _spread(cases, CASES_ON_BOARD)

    @cached_property
    def _host(self) -> _Host:
        if "host" not in self._program.architectures:
            return _Host()
        # Never the level that is measured, so that no image is only compared with itself.
        level = "2" if self.variant.optimisation == "1" else "1"
        changes = {"compiler": DEFAULT_COMPILER, "optimisation": level, "operations": self._offered()}
        try:
            return _tried_on_host(
                self.algorithm.source, self.variant.model_copy(update=changes).model_dump_json()
            )
        except ReferenceFailed:
            return _Host()

    def try_on_host(self) -> _Host:
        """For a variant that is made for the host. Raises `ReferenceFailed`."""
        reference = Reference(self, self.trials, lambda script: self.write_cases(script, {}, ""))
        # Only forward, which is a fifth of the calls. The board takes its share of them both ways.
        operations = [name for name in self.variant.operations if not name.startswith("decrypt")]
        forward = BroughtKind(self.algorithm, self.variant.model_copy(update={"operations": operations}))
        cases = self._cases_on_host()
        write = partial(forward.write_cases, cases=cases, noun="case")
        if cases and (failed := reference.failed_cases(write)):
            return _Host(failed_cases=tuple(failed))
        iv_bits = self.algorithm.default_iv_bits(self.variant.key_bits)
        key, iv = (bytes(bits // 8) for bits in (self.variant.key_bits or 0, iv_bits))
        reference.solve([Trial("forward", key, iv, bytes(range(3)) * message_unit(self.algorithm))])
        return _Host(reference)

    def _reference(self) -> Reference:
        if self.algorithm.catalogued:
            return library_reference(self.algorithm.catalogued, self.variant.key_bits)
        assert self._host.reference
        return self._host.reference

    def _solve(self, drawn: list[tuple[Trial, GeneratedMessage]], chunk: int) -> list[tuple[Trial, Answer]]:
        plaintexts = [message.unfold(chunk)[0] for _, message in drawn]
        if self._new and not self._host.reference:
            return [(trial, Answer(text)) for (trial, _), text in zip(drawn, plaintexts, strict=True)]
        if not self._program.one_shot:
            return super()._solve(drawn, chunk)
        # One call decrypts nothing without its tag, so every trial starts from a plaintext.
        forward = super()._solve([(replace(t, direction="forward"), message) for t, message in drawn], chunk)
        return [
            (trial, answer)
            if trial.direction == "forward"
            else (replace(trial, message=answer.output or b"", tag=answer.tag), Answer(text))
            for (trial, _), (_, answer), text in zip(drawn, forward, plaintexts, strict=True)
        ]

    def _write_trial(
        self, script: Script, trials: TrialRunner, trial: Trial, answer: Answer, mode: CallMode
    ) -> Trace:
        if self._new and self._host.reference:
            script.occasion += ", next to its own build for the host,"
        if not self._new or self._host.reference:
            return super()._write_trial(script, trials, trial, answer, mode)
        stream = self._program.one_shot and not self.algorithm.digests and not self._authenticates
        if stream or "backward" in self._directions(self.variant.operations):
            return self._write_round_trip(script, trials, trial, answer, mode)
        traces = [trials.run(trial, mode), trials.run(trial)]
        places = [place for trace in traces for place in (*trace.reads, trace.tag) if place is not None]
        script.checks.append(
            Check(subject=f"the output of {script.occasion}", observations=places, twice=True)
        )
        return traces[0]

    def _write_round_trip(
        self, script: Script, trials: TrialRunner, trial: Trial, answer: Answer, mode: CallMode
    ) -> Trace:
        forward = trial.direction == "forward"
        there = trials.run(replace(trial, direction="forward"), mode if forward else PLAIN, read_all=False)
        if recycles(self.algorithm, self._program):
            script.call("recycle", mode=PLAIN, cycle_limit=cycle_limit(trials.chunk))
        script.occasion += ", after a round trip,"
        # The tag is where it was made, so there is nothing to write.
        tag = b"" if self._authenticates else None
        backward = replace(trial, direction="backward", message=BufferedMessage(len(trial.message)), tag=tag)
        back = trials.run(backward, PLAIN if forward else mode, read_all=False)
        trials.expect(backward, back, answer)
        return there if forward else back

    def _sums(self, direction: Direction) -> dict[str, list[str]]:
        if not self._program.one_shot:
            return super()._sums(direction)
        names = [name for name in self._offered() if (name == "decrypt") == (direction == "backward")]
        return {name: [name] for name in names}


@lru_cache(maxsize=4)
def _tried_on_host(source: Source, variant_json: str) -> _Host:
    """Once for all the boards of a job. What it raises may be chance, such as a timeout, and is not kept."""
    return BroughtKind(new_algorithm(source), Variant.model_validate_json(variant_json)).try_on_host()


def _max_one_shot_bytes(board: BoardType) -> int:
    """On an AVR, input and output may take a quarter of the RAM."""
    return max(board.message_bytes, (board.ram_bytes or 0) // 8 if board.architecture == "avr" else 0)


def _spread(cases: dict[int, Case], most: int) -> dict[int, Case]:
    numbers = list(cases)
    if len(numbers) > most:
        numbers = [numbers[place * (len(numbers) - 1) // (most - 1)] for place in range(most)]
    return {number: cases[number] for number in numbers}
