"""The right answers to random trials, from the host build of `portable` or of a new algorithm itself."""

from collections.abc import Sequence
from dataclasses import replace

from cipherbed.bench.expected import Expected
from cipherbed.bench.judge import early_failure, failed_checks, judge
from cipherbed.bench.planner import ReferenceFailed
from cipherbed.bench.script import Script
from cipherbed.bench.selftest import self_test
from cipherbed.bench.symmetric.calls import KindCalls
from cipherbed.bench.symmetric.cases import CaseWriter
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.promises import Inspectable
from cipherbed.bench.symmetric.trial import Answer, Trial
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.cases import Case
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.catalog.operations import operations_of
from cipherbed.catalog.variant import Variant
from cipherbed.errors import MachineFault
from cipherbed.sources.implementation import implementation_of
from cipherbed.toolchain.build import build
from cipherbed_agent.board_types import host_board_type
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Image, Observations, Outcome, Plan
from cipherbed_agent.play import play


def reference_variant(algorithm: Algorithm, key_bits: int | None) -> Variant:
    implementation = algorithm.manifest.implementations[REFERENCE]
    return Variant(
        algorithm=algorithm.slug,
        implementation=REFERENCE,
        options={name: option.values[0] for name, option in implementation.options.items()},
        key_bits=key_bits,
        operations=operations_of(algorithm, implementation),
        # Not the -O2 that the host is benchmarked at, so that no image is only ever compared with itself.
        optimisation="1",
    )


def library_reference(kind_calls: type[KindCalls], algorithm: Algorithm, key_bits: int | None) -> "Reference":
    implementation = implementation_of(algorithm, REFERENCE)
    return Reference(Operations(kind_calls, implementation, reference_variant(algorithm, key_bits)))


def _is_lab_fault(observations: Observations) -> bool:
    return observations.fault is not None and observations.fault.outcome == Outcome.LAB_FAULT


class Reference:
    """Each method raises `ReferenceFailed`. The library's passes its known answers before any trial."""

    def __init__(self, operations: Operations) -> None:
        self._operations = operations
        self._implementation = operations.implementation
        built = build(
            self._implementation,
            operations.variant,
            host_board_type(),
            operations.entries(),
            inspectable=True,
        )
        if not built.image:
            raise self._failure(f"does not build: {built.error}", Outcome.BUILD_FAILED)
        self._image: Image = built.image
        self.inspectable = Inspectable(operations, host_board_type(), built)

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
            raise self._failure("does not decrypt what it encrypts", Outcome.WRONG_OUTPUT)
        return [
            replace(there, tag=there.tag or back.tag) for there, back in zip(answers, returns, strict=True)
        ]

    def failed_cases(self, cases: dict[int, Case]) -> list[int]:
        """Only forward, which is a fifth of the calls. The board takes its share of them both ways."""
        variant, script = self._operations.variant, Script(self._image)
        forward = [name for name in variant.operations if not name.startswith("decrypt")]
        operations = replace(self._operations, variant=variant.model_copy(update={"operations": forward}))
        CaseWriter(operations).write(script, cases, "case")
        expected, observations = self._observe(script)
        failed = [check.case or 0 for check, _ in failed_checks(expected, observations)]
        if not failed and (failure := early_failure(expected, observations)):
            raise self._failure(f"failed: {failure.reason}", failure.outcome)
        return list(dict.fromkeys(failed))

    def _failure(self, problem: str, outcome: Outcome) -> ReferenceFailed:
        name = (
            "its own host build"
            if self._implementation.source
            else f"the reference (`{REFERENCE}` on the host)"
        )
        return ReferenceFailed(f"{name} {problem}", outcome)

    def _observe(self, script: Script) -> tuple[Expected, Observations]:
        plan, expected = script.finish("known-answers")
        observations = self._play_on_host(self._image, plan)
        if _is_lab_fault(observations):
            observations = self._play_on_host(self._image, plan)
        if observations.fault and _is_lab_fault(observations):
            if not self._implementation.source:
                raise MachineFault(
                    f"the reference did not run on the build machine: {observations.fault.reason}"
                )
            self._check_host()
        return expected, observations

    def _check_host(self) -> None:
        """A user's code can break the link too. Raises `MachineFault` if the self-test fails in its place."""
        image, plan = self_test(host_board_type())
        if fault := self._play_on_host(image.model_copy(update={"uploaded": True}), plan).fault:
            raise MachineFault(f"the build machine cannot run programs: {fault.reason}")

    def _play_on_host(self, image: Image, plan: Plan) -> Observations:
        config = BoardConfig(type=image.board_type, unsandboxed=self._implementation.trust == "trusted")
        with open_board(config) as host:
            return play(host, image, plan)

    def _play(self, trials: Sequence[Trial]) -> list[Answer]:
        script, cases = Script(self._image), CaseWriter(self._operations)
        cases.write(script, {} if self._implementation.source else cases.known_answers(), "known answer")
        script.occasion = "a random input"
        runner = self._operations.runner(script)
        traces = [runner.run(trial) for trial in trials]
        expected, observations = self._observe(script)
        result = judge(expected, observations)
        if result.outcome != Outcome.PASSED:
            raise self._failure(f"failed: {result.reason}", result.outcome)
        steps = observations.steps
        return [
            Answer(
                output=b"".join(steps[place].output or b"" for place in trace.reads),
                tag=None if trace.tag is None else steps[trace.tag].output,
            )
            for trace in traces
        ]
