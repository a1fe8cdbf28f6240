"""Plan a run: known answers, then random inputs under the clock and on a painted stack."""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from cipherbed.bench.expected import MeasurementPlan
from cipherbed.bench.findings import Findings
from cipherbed.bench.inspection.watch import WatchedTrial, WatchPlan
from cipherbed.bench.planner import Planner, ReferenceFailed
from cipherbed.bench.request import AAD, DEFAULT_BYTES, RunSpec, Selection, Task, Workload
from cipherbed.bench.script import PAINTED, TIMED, CallMode, Script
from cipherbed.bench.symmetric import monte_carlo
from cipherbed.bench.symmetric.calls import KindCalls
from cipherbed.bench.symmetric.cases import CaseWriter
from cipherbed.bench.symmetric.checkers import Checker, checker_for
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.promises import Inspectable, check_promises
from cipherbed.bench.symmetric.trial import (
    LONG_BYTES,
    Answer,
    Direction,
    GeneratedMessage,
    Trace,
    Trial,
    cycle_limit,
)
from cipherbed.bench.symmetric.watched import WatchedTrials
from cipherbed.catalog.cases import Case
from cipherbed.catalog.variant import Variant
from cipherbed.errors import InputError
from cipherbed.sources.implementation import Implementation
from cipherbed.toolchain.binding import USUAL_ROOM, Room
from cipherbed.toolchain.records import Build
from cipherbed.vectors.cases import MonteCarloCase
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.contract import Outcome

_SETUPS = ("table-setup", "key-setup", "decrypt-key-setup", "iv-setup")
_BATCH_BYTES = 1 << 20
"""Of messages whose answers are held at a time."""


@dataclass(frozen=True)
class _Series:
    """Trials that differ only in their random keys and inputs."""

    direction: Direction
    iv_bits: int
    length: int
    aad_length: int


class SymmetricPlanner(Planner):
    def __init__(self, kind_calls: type[KindCalls], implementation: Implementation, variant: Variant) -> None:
        super().__init__(implementation, variant)
        self._operations = Operations(kind_calls, implementation, variant)
        self._cases = CaseWriter(self._operations)
        self._one_shot = implementation.program.one_shot

    def linked_for(self, operations: Collection[str]) -> list[str]:
        return self._operations.linked_for(operations)

    def entries(self) -> set[str]:
        return self._operations.entries()

    def tasks(self, operations: Collection[str], selection: Selection) -> list[Task]:
        offered = self.algorithm.iv_bits(self.variant.key_bits)
        iv_sizes = (
            [bits for bits in selection.iv_bits if bits in offered] if selection.iv_bits else offered[:1]
        )
        lengths = [self._default_length] if self.algorithm.is_block_cipher else selection.bytes
        ivs: list[Workload] = [{"iv_bits": bits} for bits in dict.fromkeys(iv_sizes)] if offered else [{}]
        tasks = []
        for operation in (name for name in self._operations.offered if name in operations and ivs):
            workloads = ivs
            if operation == "table-setup":
                workloads = [{}]
            elif operation not in _SETUPS:
                aad_lengths = selection.aad_bytes if self._operations.takes_aad(operation) else []
                workloads = [
                    {"bytes": n, **({AAD: aad} if aad else {}), **iv}
                    for iv in ivs
                    for n in sorted(set(lengths or [DEFAULT_BYTES]))
                    for aad in sorted(set(aad_lengths or [0]))
                ]
            tasks += [Task(operation=operation, workload=workload) for workload in workloads]
        for task in tasks:
            bits = int(task.workload.get("iv_bits", 0))
            if (limit := self.algorithm.max_message_bytes(bits)) and task.length > limit:
                raise InputError(
                    f"With a {bits}-bit nonce, {self.algorithm.slug} takes at most {limit:,} bytes, "
                    f"not {task.length:,}. Choose a shorter message, or a shorter nonce with --iv-bits."
                )
        return tasks

    def default_samples(self, tasks: Collection[Task]) -> int:
        return 4 if any(task.length + task.aad_length > LONG_BYTES for task in tasks) else 16

    def split_into_runs(self, tasks: list[Task], board: BoardType) -> list[list[Task]]:
        """A message that is too long for the RAM must not take the shorter ones with it."""
        runs: dict[Room, list[Task]] = {}
        for task in tasks:
            room = Room(max(task.length, board.message_bytes), max(task.aad_length, board.message_bytes))
            runs.setdefault(room if self._one_shot else USUAL_ROOM, []).append(task)
        return list(runs.values())

    def message_room(self, tasks: Collection[Task]) -> Room:
        whole = self._one_shot or self._checker.needs_whole_message
        longest = max((task.length for task in tasks), default=0) if whole else 0
        return Room(longest, max((task.aad_length for task in tasks), default=0) if self._one_shot else 0)

    def case_room(self, cases: Collection[Case], board: BoardType) -> Room:
        chained = [
            monte_carlo.room_for(self.algorithm, one) for one in cases if isinstance(one, MonteCarloCase)
        ]
        whole = cases if self._one_shot else []
        longest = min(max((case.length for case in whole), default=0), _max_one_shot_bytes(board))
        return Room(
            max([longest, *chained]), max((len(case.aad) for case in whole), default=0), bool(chained)
        )

    def may_work_in_place(self, room: Room, board: BoardType) -> bool:
        overlaps = not self.implementation.limits(self.variant.options).no_overlap
        return (
            self._one_shot
            and overlaps
            and not self.algorithm.kind.digests
            and room.message > board.message_bytes
        )

    def too_long(self, case: Case, board: BoardType) -> str | None:
        limit = _max_one_shot_bytes(board)
        return self._cases.too_long(case, Room(limit, limit))

    def unsupported_reason(self, case: Case) -> str | None:
        return self._cases.unsupported_reason(case)

    def write_cases(self, script: Script, cases: dict[int, Case], noun: str) -> None:
        self._cases.write(script, cases, noun)

    def write_benchmark(self, script: Script, spec: RunSpec) -> str:
        measurements = {}
        for place, task in enumerate(spec.tasks):
            if task.operation == "table-setup":
                # The timed call goes last: its tables are those that every later output depends on.
                calls = [
                    script.call("table-setup", mode=m, cycle_limit=cycle_limit()) for m in (*PAINTED, TIMED)
                ]
                measurements[place] = MeasurementPlan(task=task, samples=[calls[-1:]], painted=calls[:-1])
                script.read_heap_peak()
        check = self._checker.write_known_answers(script, tables_ready=bool(measurements))
        script.collect_heap(new_peak=True)

        series_of = {
            n: self._series(task, spec.tasks) for n, task in enumerate(spec.tasks) if n not in measurements
        }
        wanted = dict.fromkeys(series_of.values() or [self._series(Task(operation="key-setup"), [])])
        chunk = self._operations.runner(script).chunk
        traces = self._write_random_trials(script, chunk, list(wanted), spec)
        for place, series in series_of.items():
            measurements[place] = self._measurement_plan(spec.tasks[place], series, traces[series], chunk)
        script.recipes += [measurements[place] for place in sorted(measurements)]
        names = {buffer.name for buffer in script.image.buffers}
        if self._one_shot and not self.algorithm.kind.digests and "output" not in names:
            notes = (
                ", ".join(filter(None, [one.note, "in place, to fit the RAM"])) for one in script.recipes
            )
            script.recipes = [
                one.model_copy(update={"note": note}) for one, note in zip(script.recipes, notes, strict=True)
            ]
        return check

    def promise_key(self, spec: RunSpec) -> str:
        reference = self._checker.inspectable_reference()
        answers = reference and reference.built.record.image_digest
        return f"{self._iv_sizes(spec)} {self.variant.key_bits} {self.variant.operations} {answers}"

    def check_promises(self, spec: RunSpec, board: BoardType, built: Build) -> Findings:
        own = Inspectable(self._operations, board, built)
        return check_promises(own, self._checker.inspectable_reference(), self._iv_sizes(spec))

    def watch_plan(self, spec: RunSpec, built: Build) -> WatchPlan:
        operations, image = self._operations, built.image
        assert image
        trials = WatchedTrials(operations, operations.runner(Script(image)).chunk)
        wanted: list[tuple[Direction, Trial, Sequence[int], dict[int, str]]] = [
            (direction, trial, cuts, {})
            for trial, cuts in trials.for_paths(self._iv_sizes(spec)[0])
            for direction in operations.directions
        ]
        tasks: dict[_Series, dict[int, str]] = {}
        tables = []
        for place, task in enumerate(spec.tasks):
            if task.operation == "table-setup":
                tables.append(place)
            else:
                tasks.setdefault(self._series(task, spec.tasks), {})[place] = task.operation
        wanted += [
            (s.direction, trials.trial(s.length, s.iv_bits // 8, s.aad_length), (), own)
            for s, own in tasks.items()
        ]

        backward = [trial for direction, trial, *_ in wanted if direction == "backward"]
        answers = self._right_answers(backward, spec, built)
        watched = [
            trials.watched(trial, answers[trial] if direction == "backward" else None, cuts, own)
            for direction, trial, cuts, own in wanted
        ]
        if setup := operations.invoker().table_setup():
            watched.insert(0, WatchedTrial("its tables", setup, ["table-setup"], dict.fromkeys(tables, (0,))))
        return WatchPlan(watched)

    def _right_answers(self, trials: list[Trial], spec: RunSpec, built: Build) -> dict[Trial, Answer]:
        """Only a check of a tag needs them. Any bytes will do as a ciphertext."""
        if not self.algorithm.authenticates or not trials:
            return {
                trial: Answer(trial.message if isinstance(trial.message, bytes) else b"") for trial in trials
            }
        own = Inspectable(self._operations, board_types()[spec.board], built)
        solver = own if "forward" in self._operations.directions else self._checker.inspectable_reference()
        answers = solver.answers(trials) if solver else {}
        if any(trial not in answers for trial in trials):
            raise ReferenceFailed("it failed to encrypt a message for the leak check", Outcome.CRASHED)
        return answers

    def _iv_sizes(self, spec: RunSpec) -> list[int]:
        """In bytes."""
        default = self.algorithm.default_iv_bits(self.variant.key_bits)
        asked = [int(task.workload["iv_bits"]) for task in spec.tasks if "iv_bits" in task.workload]
        return [bits // 8 for bits in dict.fromkeys(asked or [default])]

    def _write_random_trials(
        self, script: Script, chunk: int, wanted: list[_Series], spec: RunSpec
    ) -> dict[_Series, list[Trace]]:
        """Each series has its timed trials, and then two painted ones."""
        modes: list[CallMode] = [*[TIMED] * spec.samples, *PAINTED]
        traces: dict[_Series, list[Trace]] = {series: [] for series in wanted}
        todo = [(series, number, mode) for series in wanted for number, mode in enumerate(modes, 1)]
        size = _BATCH_BYTES // max(1, *(series.length + series.aad_length for series in wanted))
        for batch in (todo[start : start + size] for start in range(0, len(todo), size)):
            drawn = [self._draw(series, spec.seed, number) for series, number, _ in batch]
            answers = self._checker.solve(
                [trial for trial, _ in drawn], [message.unfold(chunk)[0] for _, message in drawn]
            )
            for (series, number, mode), (trial, answer) in zip(batch, answers, strict=True):
                script.occasion = f"random input {number}"
                traces[series].append(self._checker.write_trial(script, trial, answer, mode))
        return traces

    def _draw(self, series: _Series, seed: int, number: int) -> tuple[Trial, GeneratedMessage]:
        """The inputs depend on the seed alone, so that implementations and boards meet the same ones."""
        draw = random.Random(f"{seed}/{series.direction}/{number}")
        unit = self.implementation.message_unit
        empty_call = not series.length and not self.algorithm.manifest.tag_bytes
        length = 16 if empty_call else series.length
        message = GeneratedMessage(draw.randrange(1, 2**32), math.ceil(length / unit) * unit)
        key, iv = draw.randbytes((self.variant.key_bits or 0) // 8), draw.randbytes(series.iv_bits // 8)
        aad = draw.randbytes(series.aad_length)
        return Trial(series.direction, key, iv, message, aad, empty_call=empty_call), message

    def _series(self, task: Task, tasks: Collection[Task]) -> _Series:
        """A setup is timed in the trials of the shortest message that is measured anyway."""
        directions = self._operations.directions
        direction = next(
            (d for d in directions if task.operation in self._operations.going(d)), directions[0]
        )
        lengths = [int(other.workload["bytes"]) for other in tasks if "bytes" in other.workload]
        length = task.workload.get("bytes", min(lengths, default=self._default_length))
        iv_bits = task.workload.get("iv_bits", self.algorithm.default_iv_bits(self.variant.key_bits))
        return _Series(direction, int(iv_bits), int(length), task.aad_length)

    def _measurement_plan(
        self, task: Task, series: _Series, traces: list[Trace], chunk: int
    ) -> MeasurementPlan:
        entries = self._operations.going(series.direction)[task.operation]
        calls = [[place for entry in entries for place in trace.calls[entry]] for trace in traces]
        length = 0 if task.operation in _SETUPS else series.length
        padding = -length % self.implementation.message_unit
        return MeasurementPlan(
            task=task,
            samples=calls[: -len(PAINTED)],
            painted=[place for places in calls[-len(PAINTED) :] for place in places],
            chunk_bytes=chunk
            if max(length + padding, 0 if self._one_shot else task.aad_length) > chunk
            else None,
            note=f"padded to {length + padding} bytes, a whole number of blocks" if padding else None,
        )

    @cached_property
    def _checker(self) -> Checker:
        return checker_for(self._operations)

    @property
    def _default_length(self) -> int:
        return self.implementation.message_unit if self.algorithm.is_block_cipher else DEFAULT_BYTES


def _max_one_shot_bytes(board: BoardType) -> int:
    """Where RAM is small, input and output may take a quarter of it."""
    return max(board.message_bytes, (board.ram_bytes or 0) // 8 if board.family.bare_metal else 0)
