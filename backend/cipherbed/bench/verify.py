"""Check test vectors on boards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cipherbed.bench.fitting import fitted_build, stack_shortfall_reason
from cipherbed.bench.judge import early_failure, failed_checks
from cipherbed.bench.local_boards import LocalBoards
from cipherbed.bench.matrix import expand
from cipherbed.bench.planner import Planner, ReferenceFailed, planner_for
from cipherbed.bench.request import RunSpec, Selection
from cipherbed.bench.result import Result
from cipherbed.bench.script import Script
from cipherbed.bench.vectors import Vectors
from cipherbed.catalog.cases import Case
from cipherbed.catalog.manifest import OptionValue
from cipherbed.catalog.names import listed
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import implementation_of
from cipherbed.vectors.cases import Unusable
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis, Model, Outcome
from cipherbed_agent.play import Progress


@dataclass(frozen=True)
class Batch:
    """The cases that one image can run, by their numbers in the file."""

    planner: Planner
    spec: RunSpec
    cases: dict[int, Case]

    @property
    def board(self) -> str:
        return self.spec.board

    @property
    def variant(self) -> Variant:
        return self.planner.variant


class Verdict(Model):
    variant: Variant
    board: str
    basis: Basis
    outcome: Outcome
    reasons: list[str]
    passed: list[int]
    failed: list[int]


def sort_cases(
    vectors: Vectors,
    boards: Sequence[str],
    implementations: Sequence[str],
    options: dict[str, list[OptionValue]],
    compilers: Sequence[str] = (),
    optimisations: Sequence[str] = (),
    operations: Sequence[str] = (),
    max_cycles: int | None = None,
) -> tuple[list[Batch], dict[int, str]]:
    """The batches to run, and why each case that is in none was skipped."""
    algorithm = vectors.algorithm
    by_key: dict[int, dict[int, Case]] = {}
    skipped = {}
    for number, case in enumerate(vectors.cases, 1):
        if isinstance(case, Unusable):
            skipped[number] = case.reason
            continue
        bits = case.key_bits
        if algorithm.takes_key(bits):
            by_key.setdefault(bits, {})[number] = case
        else:
            skipped[number] = (
                f"its key has {bits} bits; {algorithm.slug} takes: {listed(algorithm.manifest.key_bits)}"
            )
    if algorithm.manifest.most_key_bits and by_key:
        # Such an algorithm is told each key's length, so the image for the longest runs them all.
        by_key = {max(by_key): dict(sorted(item for cases in by_key.values() for item in cases.items()))}

    selection = Selection(
        algorithms=[algorithm.slug],
        source=vectors.source.digest if vectors.source else None,
        compilers=list(compilers),
        optimisations=list(optimisations),
        boards=list(boards),
        implementations=list(implementations),
        options=options,
        operations=list(operations),
        max_cycles=max_cycles,
        key_bits=[bits for bits in by_key if bits],
    )
    batches = []
    for spec in expand(selection, vectors.source):
        implementation = implementation_of(algorithm, spec.variant.implementation, vectors.source)
        planner, cases = planner_for(replace(implementation, max_cycles=max_cycles or 0), spec.variant), {}
        for number, case in by_key.get(spec.variant.key_bits or 0, {}).items():
            if reason := planner.unsupported_reason(case) or planner.too_long(
                case, board_types()[spec.board]
            ):
                skipped[number] = reason
            else:
                cases[number] = case
        if cases:
            batches.append(Batch(planner, spec, cases))
    for bits, cases in by_key.items():
        for number in cases.keys() - skipped.keys() - {n for batch in batches for n in batch.cases}:
            skipped[number] = f"no chosen implementation serves keys of {bits} bits"
    return batches, dict(sorted(skipped.items()))


def verify(batch: Batch, local_boards: LocalBoards, progress: Progress = lambda fraction: None) -> Verdict:
    board, planner = board_types()[batch.board], batch.planner
    built, failure = fitted_build(
        planner, batch.spec, planner.case_room(batch.cases.values(), board), inspectable=False
    )
    complaints: dict[int, str] = {}
    passed: list[int] = []
    if failure is None:
        assert built.image
        script = Script(built.image, planner.implementation.max_cycles)
        try:
            planner.write_cases(script, batch.cases, "case")
        except ReferenceFailed as error:
            failure = Result(outcome=error.outcome, reason=str(error))
    if failure is None:
        assert built.image
        plan, expected = script.finish("vectors", stack_shortfall_reason(built, board, planner))
        observations = local_boards.play(built.image, plan, progress)
        for check, complaint in failed_checks(expected, observations):
            complaints.setdefault(check.case or 0, complaint)
        failure = early_failure(expected, observations)
        unreached = {
            c.case for c in expected.checks if max(c.observations, default=0) >= len(observations.steps)
        }
        checked = {check.case for check in expected.checks} - unreached
        passed = [number for number in batch.cases if number in checked and number not in complaints]

    outcome = failure.outcome if failure else Outcome.PASSED
    return Verdict(
        variant=batch.variant,
        board=batch.board,
        basis=local_boards.basis(batch.board),
        outcome=Outcome.WRONG_OUTPUT if complaints else outcome,
        reasons=[*complaints.values(), *([failure.reason] if failure and failure.reason else [])],
        passed=passed,
        failed=list(complaints),
    )
