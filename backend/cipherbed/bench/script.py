"""Write a plan and its expectations side by side, by the names of an image's buffers and entries."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from cipherbed.bench.expected import Check, Expected, MeasurementPlan
from cipherbed.bench.inspection.invocation import SecretName
from cipherbed.toolchain.harness import COLLECT, COLLECT_CYCLES, HEAP_PEAK
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Call, Checksum, Fill, Image, Plan, Read, Repeat, SimpleStep, Step, Write


@dataclass(frozen=True)
class CallMode:
    """How a call is made."""

    mode: Literal["plain", "timed", "painted"]
    paint: int = 0


PLAIN = CallMode("plain")
TIMED = CallMode("timed")
PAINTED = (CallMode("painted", 0xA5), CallMode("painted", 0x5A))
"""Twice, since data that equals the paint would hide."""


class Script:
    """The methods that observe something return its place among the observations."""

    def __init__(self, image: Image, max_cycles: int = 0) -> None:
        """`max_cycles` raises each call's limit."""
        self.image, self._max_cycles = image, max_cycles
        self.checks: list[Check] = []
        self.recipes: list[MeasurementPlan] = []
        self.occasion = ""
        """What the steps now being written are for, such as `random input 3`."""
        self._steps: list[Step] = []
        self._repeated: list[SimpleStep] | None = None
        self._activities: list[str] = []
        self._buffers = {buffer.name: place for place, buffer in enumerate(image.buffers)}
        if "input" in self._buffers:  # An image that works in place has no other.
            self._buffers.setdefault("output", self._buffers["input"])
        self._heap_peaks: list[int] = []

    def size_of(self, buffer: str) -> int:
        return self.image.buffers[self._buffers[buffer]].size

    def write(self, buffer: str, data: bytes, offset: int = 0) -> None:
        if data:
            self._add(Write(buffer=self._buffers[buffer], data=data, offset=offset))

    def mark_secret(self, name: SecretName, buffer: str, offset: int, length: int) -> None:
        """For the leak checker: of what has been written for the next call. A board has no use for it."""

    def fill(self, buffer: str, length: int, seed: int) -> None:
        self._add(Fill(buffer=self._buffers[buffer], length=length, seed=seed))

    def call(self, entry: str, *arguments: int, mode: CallMode, cycle_limit: int) -> int:
        step = Call(
            entry=self.image.entries.index(entry),
            arguments=list(arguments),
            cycle_limit=max(cycle_limit, self._max_cycles),
            mode=mode.mode,
            paint=mode.paint,
        )
        return self._observe(step, entry)

    def read(self, buffer: str, length: int, offset: int = 0) -> int:
        step = Read(buffer=self._buffers[buffer], length=length, offset=offset)
        return self._observe(step, f"reading the {buffer}")

    def checksum(self, buffer: str, length: int) -> int:
        return self._observe(Checksum(buffer=self._buffers[buffer], length=length), f"summing the {buffer}")

    def collect_heap(self, new_peak: bool = False) -> None:
        """Free what only the last context held. With `new_peak`, the calls so far do not count as RAM."""
        if COLLECT in self.image.entries:
            self.call(COLLECT, int(new_peak), mode=PLAIN, cycle_limit=COLLECT_CYCLES)

    def read_heap_peak(self) -> None:
        if HEAP_PEAK in self.image.entries:
            self.call(HEAP_PEAK, mode=PLAIN, cycle_limit=COLLECT_CYCLES)
            self._heap_peaks.append(self.read("heap", self.size_of("heap")))

    @contextmanager
    def repeat(self, times: int) -> Iterator[None]:
        if times == 1:
            yield
            return
        self._repeated = []
        yield
        self._steps.append(Repeat(times=times, steps=self._repeated))
        self._repeated = None

    def finish(self, check: str, stack_shortfall_reason: str | None = None) -> tuple[Plan, Expected]:
        expected = Expected(
            check=check,
            clock_hz=board_types()[self.image.board_type].clock_hz,
            activities=self._activities,
            checks=self.checks,
            recipes=self.recipes,
            heap_peaks=self._heap_peaks,
            stack_shortfall_reason=stack_shortfall_reason,
        )
        return Plan(steps=self._steps), expected

    def _add(self, step: SimpleStep) -> None:
        if self._repeated is None:
            self._steps.append(step)
        else:
            self._repeated.append(step)

    def _observe(self, step: SimpleStep, activity: str) -> int:
        self._add(step)
        self._activities.append(f"{activity} of {self.occasion}" if self.occasion else activity)
        return len(self._activities) - 1
