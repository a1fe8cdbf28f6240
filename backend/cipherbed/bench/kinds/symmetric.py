"""Block and stream ciphers, modes, hashes, MACs and AEADs: known answers, then random inputs."""

import math
import random
from collections.abc import Collection
from dataclasses import dataclass, replace

from cipherbed.bench.expected import MeasurementPlan
from cipherbed.bench.kinds.base import Kind
from cipherbed.bench.kinds.reference import Reference, reference_variant
from cipherbed.bench.kinds.trials import (
    Answer,
    Direction,
    GeneratedMessage,
    Trace,
    Trial,
    TrialRunner,
    cycle_limit,
    key_setup_entry,
    message_unit,
)
from cipherbed.bench.request import RunSpec, Selection, Task, Workload
from cipherbed.bench.script import PAINTED, PLAIN, TIMED, CallMode, Script
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import Case
from cipherbed.catalog.names import listed
from cipherbed.catalog.operations import operations_of
from cipherbed.sources.vector_text import KeystreamCase

DEFAULT_BYTES = 128
LONG_BYTES = 1024
"""A longer known answer is left to `verify`, and a longer message gets fewer samples by default."""

_SETUPS = ("table-setup", "key-setup", "decrypt-key-setup", "iv-setup")


@dataclass(frozen=True)
class _Series:
    """Trials that differ only in their random keys and inputs."""

    direction: Direction
    iv_bits: int
    length: int


class SymmetricKind(Kind):
    check = "reference"

    def linked_for(self, operations: Collection[str]) -> list[str]:
        linked = {name for direction in self._directions(operations) for name in self._sums(direction)}
        return [name for name in self._offered() if name in linked or name == "table-setup"]

    def entries(self) -> set[str]:
        entries = {"table-setup"} if self.implementation.table_setup else set()
        for direction in self._directions(self.variant.operations):
            entries.update(*self._sums(direction).values())
            if self._authenticates:
                entries |= {"aad", "tag" if direction == "forward" else "verify"}
        return entries

    def tasks(self, operations: Collection[str], selection: Selection) -> list[Task]:
        offered = self.algorithm.iv_bits(self.variant.key_bits)
        iv_sizes = (
            [bits for bits in selection.iv_bits if bits in offered] if selection.iv_bits else offered[:1]
        )
        lengths = [self._default_length] if self.algorithm.kind == "block" else selection.bytes
        ivs: list[Workload] = [{"iv_bits": bits} for bits in dict.fromkeys(iv_sizes)] if offered else [{}]
        tasks = []
        for operation in (name for name in self._offered() if name in operations and ivs):
            workloads = ivs
            if operation == "table-setup":
                workloads = [{}]
            elif operation not in _SETUPS:
                workloads = [
                    {"bytes": n, **iv} for iv in ivs for n in sorted(set(lengths or [DEFAULT_BYTES]))
                ]
            tasks += [Task(operation=operation, workload=workload) for workload in workloads]
        return tasks

    def default_samples(self, tasks: Collection[Task]) -> int:
        return 4 if any(task.length > LONG_BYTES for task in tasks) else 16

    def unsupported_reason(self, case: Case) -> str | None:
        algorithm = self.algorithm
        iv_sizes = algorithm.iv_bits(self.variant.key_bits)
        if len(case.iv) * 8 not in (iv_sizes or [0]):
            return f"its IV has {len(case.iv) * 8} bits; {algorithm.slug} takes: {listed(iv_sizes)}"
        if case.length % (unit := message_unit(algorithm)) or (algorithm.kind == "block" and not case.length):
            return f"its input has {case.length} bytes; {algorithm.slug} takes whole blocks of {unit}"
        if case.aad and not self._authenticates:
            return f"it has associated data, which {algorithm.slug} does not take"
        if case.tag is not None and not algorithm.manifest.tag_bytes:
            return f"it has a tag, which {algorithm.slug} does not make"
        if isinstance(case, KeystreamCase) and algorithm.kind not in ("stream", "mode"):
            return f"it is a keystream, which {algorithm.slug} does not make"
        tag = self._tag_of(case)
        if tag is not None and not 0 < len(tag) <= (algorithm.manifest.tag_bytes or 0):
            noun = "digest" if algorithm.kind == "hash" else "tag"
            return f"its {noun} has {len(tag)} bytes; {algorithm.slug} makes {algorithm.manifest.tag_bytes}"
        return None

    def write_cases(self, script: Script, cases: dict[int, Case], noun: str) -> None:
        if self.implementation.table_setup:
            script.call("table-setup", mode=PLAIN, cycle_limit=cycle_limit())
        self._write_cases(script, cases, noun)

    def _write_cases(self, script: Script, cases: dict[int, Case], noun: str) -> None:
        trials = self.trials(script)
        tagged = [n for n, case in cases.items() if self._verifiable(case)]
        shortest = min(tagged, key=lambda n: cases[n].length + len(cases[n].aad), default=None)
        for number, case in cases.items():
            script.occasion = name = self._name_of(case, f"{noun} {number}")
            if isinstance(case, KeystreamCase):
                trials.check_keystream(case, number)
                continue
            for occasion, trial, answer in self._trials_of(case, forge_every_byte=number == shortest):
                script.occasion = name + occasion
                trials.expect(trial, trials.run(trial), answer, number)

    def _name_of(self, case: Case, numbered: str) -> str:
        return numbered

    def trials(self, script: Script) -> TrialRunner:
        return TrialRunner(script, self.algorithm, self.implementation)

    def write_known_answers(self, script: Script, tables_ready: bool = False) -> None:
        write = self._write_cases if tables_ready else self.write_cases
        write(script, self._known_answers(script), "known answer")

    def _known_answers(self, script: Script) -> dict[int, Case]:
        cases = enumerate(self.algorithm.known_answers(self.variant.key_bits), 1)
        return {number: case for number, case in cases if case.length <= LONG_BYTES}

    def write_benchmark(self, script: Script, spec: RunSpec) -> None:
        recipes = {}
        for place, task in enumerate(spec.tasks):
            if task.operation == "table-setup":
                # The timed call goes last: its tables are those that every later output depends on.
                calls = [
                    script.call("table-setup", mode=m, cycle_limit=cycle_limit()) for m in (*PAINTED, TIMED)
                ]
                recipes[place] = MeasurementPlan(task=task, samples=[calls[-1:]], painted=calls[:-1])
        self.write_known_answers(script, tables_ready=bool(recipes))

        series_of = {
            n: self._series(task, spec.tasks) for n, task in enumerate(spec.tasks) if n not in recipes
        }
        wanted = dict.fromkeys(series_of.values() or [self._series(Task(operation="key-setup"), [])])
        trials = self.trials(script)
        traces = self._write_random_trials(script, trials, list(wanted), spec)
        for place, series in series_of.items():
            recipes[place] = self._recipe(spec.tasks[place], series, traces[series], trials.chunk)
        script.recipes += [recipes[place] for place in sorted(recipes)]

    def _write_random_trials(
        self, script: Script, trials: TrialRunner, wanted: list[_Series], spec: RunSpec
    ) -> dict[_Series, list[Trace]]:
        """Each series has its timed trials, and then two painted ones."""
        modes: list[CallMode] = [*[TIMED] * spec.samples, *PAINTED]
        drawn = [
            (series, number, mode, self._draw(series, spec.seed, number))
            for series in wanted
            for number, mode in enumerate(modes, 1)
        ]
        answers = self._solve([pair for *_, pair in drawn], trials.chunk)
        traces: dict[_Series, list[Trace]] = {series: [] for series in wanted}
        for (series, number, mode, _), (trial, answer) in zip(drawn, answers, strict=True):
            script.occasion = f"random input {number}"
            traces[series].append(self._write_trial(script, trials, trial, answer, mode))
        return traces

    def _solve(self, drawn: list[tuple[Trial, GeneratedMessage]], chunk: int) -> list[tuple[Trial, Answer]]:
        """Each trial with its answer, and with its tag if it goes backward."""
        unfolded = [replace(trial, message=message.unfold(chunk)[0]) for trial, message in drawn]
        return [
            (replace(trial, tag=answer.tag) if trial.direction == "backward" else trial, answer)
            for (trial, _), answer in zip(drawn, self._reference().solve(unfolded), strict=True)
        ]

    def _reference(self) -> Reference:
        return library_reference(self.algorithm, self.variant.key_bits)

    def _write_trial(
        self, script: Script, trials: TrialRunner, trial: Trial, answer: Answer, mode: CallMode
    ) -> Trace:
        trace = trials.run(trial, mode, read_all=False)
        trials.expect(trial, trace, answer)
        if trial.tag is not None and mode in PAINTED:
            script.occasion += " with a forged tag"
            forged = replace(trial, tag=_forged(trial.tag, -1 if mode == PAINTED[0] else 0))
            trials.expect(forged, trials.run(forged, read_all=False), replace(answer, accepted=False))
        return trace

    def _draw(self, series: _Series, seed: int, number: int) -> tuple[Trial, GeneratedMessage]:
        """The inputs depend on the seed alone, so that implementations and boards meet the same ones."""
        draw = random.Random(f"{seed}/{series.direction}/{number}")
        unit = message_unit(self.algorithm)
        empty_call = not series.length and not self.algorithm.manifest.tag_bytes
        length = 16 if empty_call else series.length
        message = GeneratedMessage(draw.randrange(1, 2**32), math.ceil(length / unit) * unit)
        key, iv = draw.randbytes((self.variant.key_bits or 0) // 8), draw.randbytes(series.iv_bits // 8)
        return Trial(series.direction, key, iv, message, empty_call=empty_call), message

    def _series(self, task: Task, tasks: Collection[Task]) -> _Series:
        """A setup is timed in the trials of the shortest message that is measured anyway."""
        directions = self._directions(self.variant.operations)
        direction = next((d for d in directions if task.operation in self._sums(d)), directions[0])
        lengths = [int(other.workload["bytes"]) for other in tasks if "bytes" in other.workload]
        length = task.workload.get("bytes", min(lengths, default=self._default_length))
        iv_bits = task.workload.get("iv_bits", self.algorithm.default_iv_bits(self.variant.key_bits))
        return _Series(direction, int(iv_bits), int(length))

    def _recipe(self, task: Task, series: _Series, traces: list[Trace], chunk: int) -> MeasurementPlan:
        entries = self._sums(series.direction)[task.operation]
        calls = [[place for entry in entries for place in trace.calls[entry]] for trace in traces]
        length = 0 if task.operation in _SETUPS else series.length
        padding = -length % message_unit(self.algorithm)
        return MeasurementPlan(
            task=task,
            samples=calls[: -len(PAINTED)],
            painted=[place for places in calls[-len(PAINTED) :] for place in places],
            chunk_bytes=chunk if length + padding > chunk else None,
            note=f"padded to {length + padding} bytes, a whole number of blocks" if padding else None,
        )

    def _trials_of(self, case: Case, forge_every_byte: bool) -> list[tuple[str, Trial, Answer]]:
        message = GeneratedMessage(0, case.length) if case.input is None else case.input
        given = self._tag_of(case)
        whole = self.algorithm.kind == "hash" or (self.algorithm.digests and case.sha256)
        cut = len(given) if given and not whole else None
        forward = Trial("forward", case.key, case.iv, message, case.aad, tag_bytes=cut)
        if self.algorithm.digests:
            return [("", forward, Answer(sha256=case.sha256, tag=given))]
        directions = self._directions(self.variant.operations)
        trials = []
        if "forward" in directions:
            trials.append(("", forward, Answer(case.output, case.sha256, case.tag)))
        if "backward" in directions and case.output is not None and len(case.output) == case.length:
            plaintext = bytes(case.length) if case.input is None else case.input
            tag = case.tag if self._verifiable(case) else None
            backward = replace(forward, direction="backward", message=case.output, tag=tag)
            trials.append(("", backward, Answer(plaintext)))
            if tag:
                trials += [
                    (" with a forged tag", replace(backward, tag=_forged(tag, place)), Answer(accepted=False))
                    for place in (range(len(tag)) if forge_every_byte else [-1])
                ]
        return trials

    def _tag_of(self, case: Case) -> bytes | None:
        """A hash's or a MAC's may be given as its `output`."""
        return case.output if self.algorithm.digests and case.tag is None else case.tag

    def _verifiable(self, case: Case) -> bool:
        """Whether it has a ciphertext and a whole tag."""
        return case.output is not None and len(case.tag or b"") == self.algorithm.manifest.tag_bytes

    def _sums(self, direction: Direction) -> dict[str, list[str]]:
        """The operations that one trial measures, each with the entries whose calls add up to it."""
        kind, forward = self.algorithm.kind, direction == "forward"
        if self.algorithm.digests:
            if not forward:
                return {}
            whole: dict[str, list[str]] = {kind: ["init", "update", "final"]}
            return whole | {"key-setup": ["init"]} if kind == "mac" else whole
        work = "encrypt" if forward else "decrypt"
        if kind == "aead":
            return {work: ["init", work, "tag" if forward else "verify"]}
        steps = [key_setup_entry(self.implementation, direction), work]
        if self.algorithm.manifest.iv_bits:
            steps.append("iv-setup")
        sums = {step: [step] for step in steps}
        if forward and kind != "block":
            sums["packet"] = [*steps, "tag"] if self._authenticates else steps
        return sums

    def _directions(self, operations: Collection[str]) -> list[Direction]:
        """A setup alone goes forward: without a message after it, nothing could check it."""
        backward = any(name in operations for name in ("decrypt", "decrypt-key-setup"))
        only_forward = self._sums("forward").keys() - self._sums("backward").keys()
        if not backward:
            return ["forward"]
        return ["forward", "backward"] if only_forward & set(operations) else ["backward"]

    def _offered(self) -> list[str]:
        return operations_of(self.algorithm, self.implementation)

    @property
    def _authenticates(self) -> bool:
        return bool(self.algorithm.manifest.tag_bytes) and not self.algorithm.digests

    @property
    def _default_length(self) -> int:
        return message_unit(self.algorithm) if self.algorithm.kind == "block" else DEFAULT_BYTES


def library_reference(algorithm: Algorithm, key_bits: int | None) -> Reference:
    on_host = SymmetricKind(algorithm, reference_variant(algorithm, key_bits))
    return Reference(on_host, on_host.trials, on_host.write_known_answers)


def _forged(tag: bytes, place: int) -> bytes:
    """Another bit is off for each place: a comparison that skips a byte or a bit lets one through."""
    forged = bytearray(tag)
    forged[place] ^= 1 << place % 8
    return bytes(forged)
