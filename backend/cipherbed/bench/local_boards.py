"""The boards that are used when there is no server, and the four steps in one process."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from cipherbed.bench.judge import judge
from cipherbed.bench.prepare import prepare
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import Processor, Result, RunRecord
from cipherbed.errors import InputError, MachineFault
from cipherbed.sources.source import Source
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import Board, BoardConfig, LabFault
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Basis, Fault, Image, Observations, Outcome, Plan
from cipherbed_agent.play import Progress, play


@dataclass(frozen=True)
class Wiring:
    """A real board's ports. With none, boards are emulated; with a programmer alone, behind a flasher."""

    device: str | None = None
    data_device: str | None = None
    programmer: str | None = None
    may_erase: bool = False


class LocalBoards:
    """The wiring is for one board type. This computer needs none, and may run beside it."""

    def __init__(self, slugs: Sequence[str], wiring: Wiring, *sources: Source | None) -> None:
        wired = {slug for slug in slugs if not board_types()[slug].family.native}
        if wiring != Wiring() and len(wired) > 1:
            raise InputError("A device or a programmer belongs to one board: give one --board with it.")
        if wiring != Wiring() and slugs and not wired:
            raise InputError("These runs are all on the host, which takes no device and no programmer.")
        self._wirings = dict.fromkeys(wired, wiring)
        self._sources = {source.digest: source for source in sources if source}
        self._boards: dict[str, Board] = {}
        self._closing = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    def processor(self, slug: str) -> Processor:
        """Even where nothing ran: only the board knows whether its device is hardware."""
        board_type = board_types()[slug]
        try:
            board = self._board(slug)
        except LabFault:
            basis = Basis.MEASURED if self._wirings.get(slug, Wiring()).device else board_type.default_basis
            return Processor(basis=basis, cpu=board_type.cpu, clock_hz=board_type.clock_hz)
        cpu, clock_hz = board.processor()
        return Processor(basis=board.basis, cpu=cpu, clock_hz=clock_hz)

    def basis(self, slug: str) -> Basis:
        return self.processor(slug).basis or board_types()[slug].default_basis

    def bench(self, spec: RunSpec, progress: Progress = lambda fraction: None) -> RunRecord:
        if spec.profile and self._wirings.get(spec.board, Wiring()).device:
            raise InputError("A profile needs one of our own emulators. Leave out --device.")
        try:
            prepared = prepare(spec, self._sources.get(spec.variant.source or ""))
        except MachineFault as fault:
            result = Result(outcome=Outcome.LAB_FAULT, reason=str(fault))
            return RunRecord.of(spec, self.processor(spec.board), None, result)
        if prepared.result:
            result = prepared.result
        else:
            assert prepared.build.image
            assert prepared.plan
            assert prepared.expected
            result = judge(prepared.expected, self.play(prepared.build.image, prepared.plan, progress))
        return RunRecord.of(spec, self.processor(spec.board), prepared.build.record, result)

    def play(self, image: Image, plan: Plan, progress: Progress) -> Observations:
        try:
            board = self._board(image.board_type)
        except LabFault as fault:
            return Observations(fault=Fault(outcome=Outcome.LAB_FAULT, reason=str(fault)))
        return play(board, image, plan, progress)

    def _board(self, slug: str) -> Board:
        if slug not in self._boards:
            wiring = self._wirings.get(slug, Wiring())
            config = BoardConfig(
                type=slug,
                device=wiring.device,
                data_device=wiring.data_device,
                programmer=wiring.programmer,
                may_erase=wiring.may_erase,
                direct=wiring == Wiring(),
                uploads=True,  # Whoever gives a source and a board here is that board's lab.
                unsandboxed={source.trusted for source in self._sources.values()} == {True},
            )
            try:
                self._boards[slug] = self._closing.enter_context(open_board(config))
            except ValueError as error:
                raise InputError(str(error)) from error
        return self._boards[slug]
