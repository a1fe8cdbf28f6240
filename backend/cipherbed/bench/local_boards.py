"""The boards at hand when there is no server, and the four steps in one process."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from cipherbed.bench.judge import judge
from cipherbed.bench.prepare import prepare
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import Result, RunReport
from cipherbed.errors import InputError, MachineFault
from cipherbed.sources.in_use import is_sandboxed
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import Board, BoardConfig, LabFault
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.boards.process import ProcessBoard
from cipherbed_agent.contract import Basis, Fault, Image, Observations, Outcome, Plan
from cipherbed_agent.play import Progress, play


@dataclass(frozen=True)
class Wiring:
    """A real board's ports. With none, boards are emulated; with a programmer alone, through avrdude."""

    device: str | None = None
    data_device: str | None = None
    programmer: str | None = None
    may_erase: bool = False


class LocalBoards:
    def __init__(self, slugs: Sequence[str], wiring: Wiring, profile: bool = False) -> None:
        if profile and (wiring != Wiring() or any(board_types()[s].architecture == "host" for s in slugs)):
            raise InputError(
                "A profile comes from an emulator: leave out the host, --device and --programmer."
            )
        if wiring != Wiring() and len(set(slugs)) > 1:
            raise InputError("A device or a programmer belongs to one board: give one --board with it.")
        self._wiring = wiring
        self._profile = profile
        self._boards: dict[str, Board] = {}
        self._closing = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    def basis(self, slug: str) -> Basis:
        """Even where nothing ran: only the board knows whether its device is hardware."""
        if not self._wiring.device:
            return board_types()[slug].default_basis
        try:
            return self._board(slug).basis
        except LabFault:
            return Basis.MEASURED

    def play(
        self, image: Image, plan: Plan, progress: Progress, functions: Sequence[tuple[int, str]] = ()
    ) -> Observations:
        try:
            board = self._board(image.board_type)
        except LabFault as fault:
            return Observations(fault=Fault(outcome=Outcome.LAB_FAULT, reason=str(fault)))
        if self._profile and isinstance(board, ProcessBoard):
            board.profiled = functions
        return play(board, image, plan, progress)

    def _board(self, slug: str) -> Board:
        if slug not in self._boards:
            wiring = self._wiring
            config = BoardConfig(
                type=slug,
                device=wiring.device,
                data_device=wiring.data_device,
                programmer=wiring.programmer,
                may_erase=wiring.may_erase,
                direct=wiring == Wiring(),
                uploads=True,  # Whoever gives a source and a board here is that board's lab.
                unsandboxed=not is_sandboxed(),
            )
            try:
                self._boards[slug] = self._closing.enter_context(open_board(config))
            except ValueError as error:
                raise InputError(str(error)) from error
        return self._boards[slug]


def bench(spec: RunSpec, local_boards: LocalBoards, progress: Progress = lambda fraction: None) -> RunReport:
    try:
        prepared = prepare(spec)
    except MachineFault as fault:
        return RunReport.of(
            spec, local_boards.basis(spec.board), None, Result(outcome=Outcome.LAB_FAULT, reason=str(fault))
        )
    result = prepared.result
    if result is None:
        assert prepared.build.image
        assert prepared.plan
        assert prepared.expected
        observations = local_boards.play(
            prepared.build.image, prepared.plan, progress, prepared.build.functions
        )
        result = judge(prepared.expected, observations)
    return RunReport.of(spec, local_boards.basis(spec.board), prepared.build.record, result)
