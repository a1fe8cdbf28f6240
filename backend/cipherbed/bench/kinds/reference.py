"""The right answers to random trials, from the host build of `portable` or of a new algorithm itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cipherbed.bench.expected import Expected
from cipherbed.bench.judge import early_failure, failed_checks, judge
from cipherbed.bench.kinds.base import Kind, ReferenceFailed
from cipherbed.bench.kinds.trials import Answer, Trial, TrialRunner
from cipherbed.bench.script import Script
from cipherbed.bench.selftest import self_test
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.catalog.operations import operations_of
from cipherbed.catalog.variant import Variant
from cipherbed.errors import MachineFault
from cipherbed.sources.in_use import is_sandboxed
from cipherbed.toolchain.build import build
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.process import HostBoard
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


def _play_on_host(image: Image, plan: Plan) -> Observations:
    with HostBoard(board_types()["host"], unsandboxed=not is_sandboxed()) as host:
        return play(host, image, plan)


def _may_be_the_machine(observations: Observations) -> bool:
    return observations.fault is not None and observations.fault.outcome == Outcome.LAB_FAULT


def _check_host() -> None:
    """A user's code can break the link too. Raises `MachineFault` if the self-test fails in its place."""
    image, plan = self_test(board_types()["host"])
    if fault := _play_on_host(image.model_copy(update={"uploaded": True}), plan).fault:
        raise MachineFault(f"the build machine cannot run programs: {fault.reason}")


class Reference:
    def __init__(
        self, kind: Kind, trials: Callable[[Script], TrialRunner], preamble: Callable[[Script], None]
    ) -> None:
        """`preamble` writes what comes before any trial: table setup, and the known answers to pass."""
        self._kind = kind
        self._trials = trials
        self._preamble = preamble
        self._own = kind.variant.source is not None
        built = build(kind.variant, board_types()["host"], kind.entries())
        if not built.image:
            raise ReferenceFailed(f"does not build: {built.error}", Outcome.BUILD_FAILED, self._own)
        self._image: Image = built.image

    def solve(self, trials: Sequence[Trial]) -> list[Answer]:
        """A cipher must also take each output back to its input. Going forward yields the tag."""
        answers = self._play(trials)
        if self._kind.algorithm.digests or not self._kind.implementation.decrypts:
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
            raise ReferenceFailed("does not decrypt what it encrypts", Outcome.WRONG_OUTPUT, self._own)
        return [
            replace(there, tag=there.tag or back.tag) for there, back in zip(answers, returns, strict=True)
        ]

    def failed_cases(self, write: Callable[[Script], None]) -> list[int]:
        """Of those that `write` puts in a script. Raises `ReferenceFailed`."""
        script = Script(self._image)
        write(script)
        expected, observations = self._observe(script)
        failed = [check.case or 0 for check, _ in failed_checks(expected, observations)]
        if not failed and (ending := early_failure(expected, observations)):
            raise ReferenceFailed(f"failed: {ending.reason}", ending.outcome, self._own)
        return list(dict.fromkeys(failed))

    def _observe(self, script: Script) -> tuple[Expected, Observations]:
        plan, expected = script.finish("known-answers")
        observations = _play_on_host(self._image, plan)
        if _may_be_the_machine(observations):
            observations = _play_on_host(self._image, plan)
        if observations.fault and _may_be_the_machine(observations):
            if not self._own:
                raise MachineFault(
                    f"the reference did not run on the build machine: {observations.fault.reason}"
                )
            _check_host()
        return expected, observations

    def _play(self, trials: Sequence[Trial]) -> list[Answer]:
        script = Script(self._image)
        self._preamble(script)
        script.occasion = "a random input"
        runner = self._trials(script)
        traces = [runner.run(trial) for trial in trials]
        expected, observations = self._observe(script)
        result = judge(expected, observations)
        if result.outcome != Outcome.PASSED:
            raise ReferenceFailed(f"failed: {result.reason}", result.outcome, self._own)
        steps = observations.steps
        return [
            Answer(
                output=b"".join(steps[place].output or b"" for place in trace.reads),
                tag=None if trace.tag is None else steps[trace.tag].output,
            )
            for trace in traces
        ]
