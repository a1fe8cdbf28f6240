"""Play a plan on a board. Outcomes come from the link alone; an emulator only adds detail to the reason."""

import struct
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from cipherbed_agent.boards.base import Board, LabFault
from cipherbed_agent.consoles import ConsoleClosed, ProgramEnded
from cipherbed_agent.contract import (
    OBSERVED_STEPS,
    PLAN_VERSION,
    Call,
    Checksum,
    CodePlace,
    Fault,
    Fill,
    Image,
    Observation,
    Observations,
    Outcome,
    Plan,
    Read,
    Repeat,
    SimpleStep,
    Write,
)
from cipherbed_agent.link import (
    LINK_VERSION,
    Cancelled,
    Command,
    Link,
    LinkError,
    ProcessorFault,
    Restarted,
    Silence,
)

Progress = Callable[[float], None]

_GREETING_SECONDS = 10.0
_GRACE_SECONDS = 1.0
# A cycle limit needs some clock on a board that states none; few computers are slower than this.
_HOST_HZ = 500_000_000
_COMMANDS = {"plain": Command.CALL_PLAIN, "timed": Command.CALL_TIMED, "painted": Command.CALL_PAINTED}
_OVERFLOW = "the stack grew past its end, into the guard bytes below it"


class _OverLimit(Exception):
    pass


def play(
    board: Board,
    image: Image,
    plan: Plan,
    progress: Progress = lambda fraction: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Observations:
    """Load the image and make the plan's calls. Whatever goes wrong is reported, not raised.

    `progress` is told the fraction done. `cancelled` is asked many times a second, during calls too.
    """
    player = _Player(board, image, progress, cancelled)
    board.cancelled, flashes = cancelled, board.flashes
    try:
        fault = player.play(plan)
        log = board.log()
        return Observations(steps=player.observed, fault=fault, log=log, flashes=board.flashes - flashes)
    finally:
        board.unload()


class _Player:
    def __init__(self, board: Board, image: Image, progress: Progress, cancelled: Callable[[], bool]) -> None:
        self._board = board
        self._image = image
        self._progress = progress
        self._cancelled = cancelled
        self._work_done = 0
        self._work_planned = 0
        self._observing: int | None = None
        self._cycle_limit = 0
        self.observed: list[Observation] = []

    def play(self, plan: Plan) -> Fault | None:
        try:
            link = self._start(plan)
        except Cancelled:
            return Fault(outcome=Outcome.CANCELLED, reason="cancelled")
        except (LabFault, LinkError, ConsoleClosed) as error:
            return self._fault(Outcome.LAB_FAULT, str(error))

        groups = [(s.times, s.steps) if isinstance(s, Repeat) else (1, [s]) for s in plan.steps]
        self._work_planned = sum(times * _work(step) for times, steps in groups for step in steps)
        try:
            for times, steps in groups:
                self._run(link, times, steps)
        except Cancelled:
            return Fault(outcome=Outcome.CANCELLED, reason="cancelled")
        except Restarted as restart:
            if restart.identity.guard_broken:
                return self._fault(Outcome.STACK_OVERFLOW, _OVERFLOW)
            if fault := restart.identity.fault:
                return self._fault(Outcome.CRASHED, _in_words(fault), fault.place)
            return self._fault(Outcome.CRASHED, "the program crashed, and the board restarted")
        except ProgramEnded as error:
            return self._fault(Outcome.CRASHED, str(error))
        except _OverLimit:
            return self._fault(Outcome.TIMED_OUT, f"the call took more than {self._cycle_limit:,} cycles")
        except Silence:
            return self._after_silence()
        except (LinkError, ConsoleClosed) as error:
            return self._fault(Outcome.LAB_FAULT, str(error))
        return None

    def _start(self, plan: Plan) -> Link:
        if plan.version > PLAN_VERSION:
            raise LabFault(
                f"this agent plays plans up to version {PLAN_VERSION}, not {plan.version}: update it"
            )
        if self._image.board_type != self._board.type.slug:
            raise LabFault(f"the image is for {self._image.board_type}, not {self._board.type.slug}")
        if self._image.uploaded and (refusal := self._board.upload_refusal()):
            raise LabFault(refusal)
        self._board.set_profiled(plan.profile)
        link = Link(self._board.load(self._image), self._cancelled)
        try:
            identity = link.greet(_GREETING_SECONDS)
        except LinkError as error:
            raise LabFault(". ".join(filter(None, [str(error), self._board.silence_advice()]))) from error
        if identity.version != LINK_VERSION:
            raise LabFault(f"the harness speaks link version {identity.version}, this agent {LINK_VERSION}")
        if identity.build_id != self._image.build_id:
            raise LabFault(f"the board runs build {identity.build_id}, not {self._image.build_id} as loaded")
        return link

    def _after_silence(self) -> Fault:
        """A stack that ran through all of RAM leaves nobody to report it, but the guard survives a reset."""
        try:
            console = self._board.restart()
            if console and Link(console, self._cancelled).greet(_GREETING_SECONDS).guard_broken:
                return self._fault(Outcome.STACK_OVERFLOW, _OVERFLOW)
        except Cancelled:
            return Fault(outcome=Outcome.CANCELLED, reason="cancelled")
        except (LabFault, LinkError, ConsoleClosed) as error:
            return self._fault(Outcome.LAB_FAULT, f"the board stopped answering, also after a reset: {error}")
        return self._fault(Outcome.TIMED_OUT, f"the call did not return within {self._cycle_limit:,} cycles")

    def _fault(self, outcome: Outcome, reason: str, place: CodePlace | None = None) -> Fault:
        detail = self._board.detail()
        return Fault.model_validate(
            {
                "outcome": outcome,
                "reason": f"{reason} ({detail.text})" if detail else reason,
                "place": (detail and detail.place) or place,
                "observation": self._observing,
            }
        )

    def _run(self, link: Link, times: int, steps: Sequence[SimpleStep]) -> None:
        seeds = {place: step.seed for place, step in enumerate(steps) if isinstance(step, Fill)}
        totals = {
            place: Observation() for place, step in enumerate(steps) if isinstance(step, OBSERVED_STEPS)
        }
        numbers = {place: len(self.observed) + n for n, place in enumerate(totals)}
        for _ in range(times):
            for place, step in enumerate(steps):
                self._observing = numbers.get(place, self._observing)
                match step:
                    case Write():
                        link.write(step.buffer, step.offset, step.data)
                    case Fill():
                        seeds[place] = link.fill(step.buffer, step.length, seeds[place])
                    case Read():
                        data = link.read(step.buffer, step.offset, step.length)
                        totals[place] = Observation(output=(totals[place].output or b"") + data)
                    case Checksum():
                        crc = link.checksum(step.buffer, step.length, totals[place].checksum or 0)
                        totals[place] = Observation(checksum=crc)
                    case Call():
                        totals[place] = _add_calls(totals[place], self._call(link, step))
        self.observed += totals.values()

    def _call(self, link: Link, call: Call) -> Observation:
        names = self._image.counters
        counters_at = [buffer.name for buffer in self._image.buffers].index("counters") if names else 0
        if names:
            link.write(counters_at, 0, bytes(4 * len(names)))

        self._cycle_limit = call.cycle_limit
        seconds = call.cycle_limit / (self._board.type.clock_hz or _HOST_HZ) * self._board.slowdown
        paint_or_pin = self._board.trigger if call.mode == "timed" else call.paint
        began = time.monotonic()
        result = link.call(
            _COMMANDS[call.mode], call.entry, call.arguments, paint_or_pin, seconds + _GRACE_SECONDS
        )
        elapsed = time.monotonic() - began if self._board.real_time else None
        profiled = self._board.take_profile()
        self._work_done += _work(call)
        self._progress(self._work_done / self._work_planned)

        counters = {"instructions": result.instructions} if result.instructions else {}
        if names:
            words = struct.unpack(f"<{len(names)}I", link.read(counters_at, 0, 4 * len(names)))
            counters |= dict(zip(names, words, strict=True))
        seen = partial(Observation, status=result.status, counters=counters, elapsed=elapsed)
        if call.mode == "plain":
            return seen()
        if call.mode == "painted":
            return seen(stack_bytes=result.ticks)
        if result.repeats:
            return seen(seconds=result.ticks / result.repeats / 1e9)
        if result.ticks > call.cycle_limit:
            raise _OverLimit
        return seen(cycles=result.ticks, profile=profiled.profile, counters=counters | profiled.counters)


def _in_words(fault: ProcessorFault) -> str:
    where = (
        "" if fault.place is None else f" {'at' if fault.place.exact else 'near'} {fault.place.address:#x}"
    )
    access = "" if fault.address is None else f", on an access to {fault.address:#x}"
    return f"the processor took a fault{where}{access}"


def _work(step: SimpleStep) -> int:
    """A call's limit follows its expected cost, so one long signature counts for more than many set-ups."""
    return 1 + step.cycle_limit if isinstance(step, Call) else 0


def _add_calls(total: Observation, call: Observation) -> Observation:
    if total.status is None:
        return call
    return Observation(
        status=total.status or call.status,
        cycles=None if call.cycles is None else (total.cycles or 0) + call.cycles,
        seconds=None if call.seconds is None else (total.seconds or 0) + call.seconds,
        elapsed=None if call.elapsed is None else (total.elapsed or 0) + call.elapsed,
        stack_bytes=None if call.stack_bytes is None else max(total.stack_bytes or 0, call.stack_bytes),
        counters={name: total.counters.get(name, 0) + count for name, count in call.counters.items()},
        profile=Counter(total.profile) + Counter(call.profile),
    )
