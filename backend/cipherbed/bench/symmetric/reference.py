"""The right answers to random trials, from the host build of `portable` or of a new algorithm itself."""

from collections.abc import Sequence
from dataclasses import replace

from cipherbed.bench.host_build import HostBuild, reference_variant
from cipherbed.bench.judge import early_failure, failed_checks
from cipherbed.bench.request import MAX_MESSAGE_BYTES
from cipherbed.bench.symmetric.calls import KindCalls
from cipherbed.bench.symmetric.cases import CaseWriter
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.promises import Inspectable
from cipherbed.bench.symmetric.trial import Answer, Trial
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.cases import Case
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.sources.implementation import implementation_of
from cipherbed.toolchain.binding import Room
from cipherbed_agent.contract import Outcome


def library_reference(kind_calls: type[KindCalls], algorithm: Algorithm, key_bits: int | None) -> "Reference":
    implementation = implementation_of(algorithm, REFERENCE)
    return Reference(Operations(kind_calls, implementation, reference_variant(algorithm, key_bits)))


class Reference:
    """Each method raises `ReferenceFailed`. The library's passes its known answers before any trial."""

    def __init__(self, operations: Operations) -> None:
        self._operations = operations
        self._implementation = operations.implementation
        self._host = HostBuild(
            self._implementation,
            operations.variant,
            operations.entries(),
            Room(aad=MAX_MESSAGE_BYTES),
            inspectable=True,
        )
        self.inspectable = Inspectable(operations, self._host.board, self._host.built)

    def solve(self, trials: Sequence[Trial]) -> list[Answer]:
        """A cipher must also take each output back to its input. Going forward yields the tag."""
        answers = self._play(trials)
        if self._implementation.algorithm.kind.digests or not self._implementation.manifest.decrypts:
            return answers
        returns = self._play(
            [
                replace(
                    trial,
                    direction="backward" if trial.direction == "forward" else "forward",
                    message=answer.output or b"",
                    tag=answer.tag,
                )
                for trial, answer in zip(trials, answers, strict=True)
            ]
        )
        if any(back.output != trial.message for trial, back in zip(trials, returns, strict=True)):
            raise self._host.failure("does not decrypt what it encrypts", Outcome.WRONG_OUTPUT)
        return [
            replace(there, tag=there.tag or back.tag) for there, back in zip(answers, returns, strict=True)
        ]

    def failed_cases(self, cases: dict[int, Case]) -> list[int]:
        """Only forward, which is a fifth of the calls. The board takes its share of them both ways."""
        variant, script = self._operations.variant, self._host.script()
        forward = [name for name in variant.operations if not name.startswith("decrypt")]
        operations = replace(self._operations, variant=variant.model_copy(update={"operations": forward}))
        CaseWriter(operations).write(script, cases, "case")
        expected, observations = self._host.observe(script)
        failed = [check.case or 0 for check, _ in failed_checks(expected, observations)]
        if not failed and (failure := early_failure(expected, observations)):
            raise self._host.failure(f"failed: {failure.reason}", failure.outcome)
        return list(dict.fromkeys(failed))

    def _play(self, trials: Sequence[Trial]) -> list[Answer]:
        script, cases = self._host.script(), CaseWriter(self._operations)
        cases.write(script, {} if self._implementation.source else cases.known_answers(), "known answer")
        script.occasion = "a random input"
        runner = self._operations.runner(script)
        traces = [runner.run(trial) for trial in trials]
        steps = self._host.play(script)
        return [
            Answer(
                output=b"".join(steps[place].output or b"" for place in trace.reads),
                tag=b"".join(steps[place].output or b"" for place in trace.tags) or None,
            )
            for trace in traces
        ]
