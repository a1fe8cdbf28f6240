"""Code that can be asked for the results of calls while a run is planned."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

from cipherbed.bench.byte_strings.calls import Call, Prototype, Values
from cipherbed.bench.byte_strings.dialect import Dialect
from cipherbed.bench.host_build import HostBuild
from cipherbed.bench.inspection.promises import PromiseRunner, Scenario
from cipherbed.bench.inspection.reasons import stopped
from cipherbed.bench.planner import ReferenceFailed
from cipherbed.bench.script import PLAIN
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import Implementation
from cipherbed.toolchain.binding import Room
from cipherbed.toolchain.build import build
from cipherbed_agent.board_types import BoardType, host_board_type
from cipherbed_agent.contract import Outcome

Question = tuple[Prototype, Values]


class Reply(NamedTuple):
    accepted: bool
    values: Values


class Party(ABC):
    """Making one, and each of its methods, raise `ReferenceFailed`."""

    dialect: Dialect
    name: str
    """For a reason."""

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        """One after another, in one program."""
        return self._replies([self.dialect.call(*question) for question in questions]) if questions else []

    @abstractmethod
    def _replies(self, calls: Sequence[Call]) -> list[Reply]: ...


class HostParty(Party):
    def __init__(self, implementation: Implementation, variant: Variant, room: Room) -> None:
        self.dialect = Dialect(implementation, host_board_type())
        self.name = "its own host build" if implementation.source else "Cipherbed's implementation"
        self.host = HostBuild(implementation, variant, variant.operations, room)

    def _replies(self, calls: Sequence[Call]) -> list[Reply]:
        script = self.host.script()
        places = [(call.write(script, PLAIN), call.read_all(script)) for call in calls]
        steps = self.host.play(script)
        return [
            Reply(steps[place].status == 0, call.results([steps[read].output or b"" for read in reads]))
            for call, (place, reads) in zip(calls, places, strict=True)
        ]


class InspectedParty(Party):
    """The very code that a board will run, in the inspector. So it makes the same use of its random bytes."""

    name = "the source"

    def __init__(
        self,
        implementation: Implementation,
        variant: Variant,
        board: BoardType,
        operations: Collection[str],
        room: Room,
    ) -> None:
        self.dialect = Dialect(implementation, board)
        linked = variant.model_copy(update={"operations": list(operations)})
        built = build(implementation, linked, board, operations, room=room, inspectable=True)
        size = built.record.footprint
        if not built.pointer_image or not size:
            raise ReferenceFailed(str(built.error), Outcome.BUILD_FAILED)
        if size.image_flash_bytes > (board.flash_bytes or 2**63):
            reason = (
                f"does not fit, since `{'` and `'.join(operations)}`, which "
                "its checks need, take too much flash"
            )
            raise ReferenceFailed(reason, Outcome.DOES_NOT_FIT)
        self._runner = PromiseRunner(implementation, board, built.pointer_image)
        self._watched: set[str] = set()

    def _replies(self, calls: Sequence[Call]) -> list[Reply]:
        scenarios = []
        for call in calls:
            # Only a watched call shows that its stack is too deep, which a small board's emulator must know
            # first.
            is_first = self.dialect.board.family.bare_metal and call.prototype.operation not in self._watched
            self._watched.add(call.prototype.operation)
            scenarios.append(Scenario("lengths", "", [call.invocation(reads_all=True)], watched=is_first))
        replies = []
        for call, (made, *_) in zip(calls, self._runner.run([], scenarios, False), strict=False):
            if made.stop:
                failure = stopped(self._runner.subject.layout, made, None, "a random input")
                raise ReferenceFailed(failure.reason, failure.outcome)
            replies.append(Reply(made.status == 0, call.results(made.outputs)))
        return replies
