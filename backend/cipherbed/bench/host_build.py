"""An implementation built for the build machine itself, to give the answers that runs are checked against."""

from collections.abc import Collection

from cipherbed.bench.expected import Expected
from cipherbed.bench.judge import judge
from cipherbed.bench.planner import ReferenceFailed
from cipherbed.bench.script import Script
from cipherbed.bench.selftest import self_test
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.catalog.operations import operations_of
from cipherbed.catalog.variant import Variant
from cipherbed.errors import MachineFault
from cipherbed.sources.implementation import Implementation
from cipherbed.toolchain.binding import USUAL_ROOM, Room
from cipherbed.toolchain.build import build
from cipherbed_agent.board_types import host_board_type
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Image, Observation, Observations, Outcome, Plan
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


class HostBuild:
    """Each method raises `ReferenceFailed`, or `MachineFault` if the code is not to blame."""

    def __init__(
        self,
        implementation: Implementation,
        variant: Variant,
        entries: Collection[str],
        room: Room = USUAL_ROOM,
        inspectable: bool = False,
    ) -> None:
        self._implementation, self.board = implementation, host_board_type()
        self.built = build(implementation, variant, self.board, entries, room=room, inspectable=inspectable)
        if not self.built.image:
            raise self.failure(f"does not build: {self.built.error}", Outcome.BUILD_FAILED)
        self.image: Image = self.built.image

    def script(self) -> Script:
        return Script(self.image, self._implementation.max_cycles)

    def play(self, script: Script) -> list[Observation]:
        """Its checks must pass."""
        expected, observations = self.observe(script)
        result = judge(expected, observations)
        if result.outcome != Outcome.PASSED:
            raise self.failure(f"failed: {result.reason}", result.outcome)
        return observations.steps

    def failure(self, problem: str, outcome: Outcome) -> ReferenceFailed:
        name = (
            "its own host build"
            if self._implementation.source
            else f"the reference (`{REFERENCE}` on the host)"
        )
        return ReferenceFailed(f"{name} {problem}", outcome)

    def observe(self, script: Script) -> tuple[Expected, Observations]:
        plan, expected = script.finish("known-answers")
        observations = self._play_on_host(self.image, plan)
        if _is_lab_fault(observations):
            observations = self._play_on_host(self.image, plan)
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


def _is_lab_fault(observations: Observations) -> bool:
    return observations.fault is not None and observations.fault.outcome == Outcome.LAB_FAULT
