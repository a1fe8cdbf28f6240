"""Check a symmetric algorithm's promises against the best answers that can be had."""

from collections.abc import Sequence
from dataclasses import dataclass

from cipherbed.bench.findings import Assessment, Failure, Findings
from cipherbed.bench.inspection.promises import PromiseRunner, Scenario
from cipherbed.bench.inspection.reasons import TITLES, broken, function_of, with_advice
from cipherbed.bench.planner import ReferenceFailed
from cipherbed.bench.symmetric import inputs
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.scenarios import STREAM_BYTES, Scenarios, stream_cuts
from cipherbed.bench.symmetric.trial import Answer, Trial
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.contract import Outcome

_COUNTED_BLOCK_BYTES = (4, 8, 16, 32, 64, 128)
_COMPARED_BYTES = 32
_SPARE_RAM_BYTES = 100


@dataclass(frozen=True)
class Inspectable:
    """A build with a pointer image."""

    operations: Operations
    board: BoardType
    built: Build

    def runner(self) -> PromiseRunner:
        implementation, image, size = (
            self.operations.implementation,
            self.built.pointer_image,
            self.built.record.footprint,
        )
        assert image
        assert size
        return PromiseRunner(implementation, self.board, image, size.context_bytes)

    def answers(self, trials: Sequence[Trial]) -> dict[Trial, Answer]:
        """In the plainest use, and as far as it gets."""
        invoker, implementation = self.operations.invoker(), self.operations.implementation
        scenarios = []
        for trial in trials:
            cuts = (stream_cuts(len(part), implementation.split_unit) for part in (trial.message, trial.aad))
            scenarios.append(
                Scenario("lengths", "", [*invoker.setups(trial), *invoker.message(trial, Answer(), *cuts)])
            )
        answers = {}
        for trial, results in zip(
            trials, self.runner().run(invoker.table_setup(), scenarios, False), strict=False
        ):
            if not any(made.stop for made in results):
                parts = [
                    pair
                    for made in results
                    for pair in zip(made.invocation.outputs, made.outputs, strict=True)
                ]
                tags = [data for output, data in parts if output.name in ("tag", "digest")]
                ciphertext = b"".join(data for output, data in parts if output.name == "ciphertext")
                answers[trial] = Answer(ciphertext, tag=b"".join(tags) or None)
        return answers


def check_promises(own: Inspectable, reference: Inspectable | None, iv_sizes: Sequence[int]) -> Findings:
    """With no reference, or one that fails, the code must at least agree with itself."""
    operations, room = own.operations, _call_room(own)
    implementation = operations.implementation
    tag_bytes = implementation.algorithm.manifest.tag_bytes
    answers: dict[Trial, Answer] = {}
    asked: dict[Trial, None] = {}

    def answer(trial: Trial) -> Answer:
        asked[trial] = None
        return answers.get(trial) or Answer(
            bytes(len(trial.message)), tag=bytes(trial.tag_bytes or tag_bytes) if tag_bytes else None
        )

    scenarios = Scenarios(operations, own.board, iv_sizes, room, answer)
    scenarios.all()  # Only to learn which answers are needed.
    answers = reference.answers(list(asked)) if reference else {}
    reference_failed = reference is not None and len(answers) < len(asked)
    if (not reference or reference_failed) and "forward" in operations.directions:
        # With one more at the start, code that counts its calls cannot agree with itself by their order.
        answers = own.answers([next(iter(asked)), *asked])

    wanted, runner = scenarios.all(), own.runner()
    failure = runner.first_failure(operations.invoker().table_setup(), wanted) if answers else None
    if not failure and reference_failed and implementation.reference:
        raise ReferenceFailed("the reference breaks a promise of its own on the host", Outcome.WRONG_OUTPUT)
    if not failure and not implementation.reference and (long := scenarios.long_trial()) in answers:
        failure = _repeated_keystream(own, long, answers[long])
    if failure:
        return Findings(failure=with_advice(failure, implementation))
    return Findings(
        assessment=Assessment(checked=_checked(own, runner, wanted, len(scenarios.long_trial().message)))
    )


def _call_room(own: Inspectable) -> int:
    """The longest call that a program on the board could make."""
    ram, size = own.board.ram_bytes, own.built.record.footprint
    assert size
    if not ram or not own.board.family.bare_metal:
        return 2 * STREAM_BYTES
    return max(255, min(ram // 3, ram - size.fixed_ram_bytes - _SPARE_RAM_BYTES))


def _repeated_keystream(own: Inspectable, trial: Trial, answer: Answer) -> Failure | None:
    """A counter that does not carry is as wrong in a new algorithm's host build, but it shows."""
    assert isinstance(trial.message, bytes)
    if own.operations.implementation.algorithm.is_block_cipher:
        return None
    keystream = bytes(a ^ b for a, b in zip(trial.message, answer.output or b"", strict=False))
    for period in (256 * size for size in _COUNTED_BLOCK_BYTES):
        # The first blocks may be set aside, as for a MAC's key, so the later half is compared.
        start = (len(keystream) - period) // 2
        later = keystream[start + period :][:_COMPARED_BYTES]
        if start >= _COMPARED_BYTES and later == keystream[start:][:_COMPARED_BYTES]:
            layout = own.runner().subject.layout
            function = function_of(layout, "encrypt" if "encrypt" in layout.callees else "packet")
            problem = f"{function} repeats its keystream after {period:,} bytes"
            return broken("long-stream", f"a message of {len(keystream):,} bytes", problem)
    return None


def _checked(
    own: Inspectable, runner: PromiseRunner, scenarios: Sequence[Scenario], stream_bytes: int
) -> dict[str, str]:
    implementation = own.operations.implementation
    algorithm, dense = implementation.algorithm, inputs.dense_bytes(inputs.block_bytes(implementation))
    parts = "message and associated data" if algorithm.authenticates else "message"
    texts = TITLES | {
        "lengths": "one block"
        if algorithm.is_block_cipher
        else f"every length of {parts} from 0 to {dense} bytes",
        "splits": TITLES["splits"] if implementation.split_unit == 1 else "splits at whole blocks",
        "long-call": "one call of over 255 bytes",
        "long-stream": f"a message of {stream_bytes:,} bytes",
    }
    kept = {scenario.promise for scenario in scenarios} | {"writes", "const-inputs"}
    if runner.saw_convention:
        kept.add("convention")
    return {name: text for name, text in texts.items() if name in kept}
