"""Write invocations as a script for the inspector, run it, and pair each with what it did."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, get_args

from cipherbed.bench.inspection.invocation import Invocation, SecretName
from cipherbed.errors import MachineFault
from cipherbed.sources.implementation import Implementation
from cipherbed.toolchain.harness import COLLECT, COLLECT_CYCLES, entry_symbol
from cipherbed.toolchain.records import ImageLayout, PointerImage
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.emulators import inspector as steps
from cipherbed_agent.emulators.inspector import CallReport, ReadReport, Region, Stop, run_inspector

SECRET_BITS = {name: 1 << place for place, name in enumerate(get_args(SecretName))} | {
    "received tag": steps.RECEIVED_TAG
}

MAX_CYCLES = 15 * 10**9
"""For all the calls of a script. The slowest cipher of the library takes a tenth of it."""

_CALLS_AT_LIMIT = 20
_HEAP_PEAK = "cb_heap_peak"
_ARGUMENTS_OFFSET = 4
"""In harness.h's cb_request."""

Buffers = Mapping[str, tuple[int, int]]
"""Each one's address and size."""


@dataclass(frozen=True)
class Subject:
    """A program that can be inspected."""

    board: BoardType
    data: bytes
    layout: ImageLayout
    sandboxed: bool
    max_cycles: int = 0
    """It raises each call's limit."""

    @classmethod
    def of(cls, implementation: Implementation, board: BoardType, data: bytes, layout: ImageLayout) -> Self:
        return cls(board, data, layout, implementation.trust == "sandboxed", implementation.max_cycles)

    @property
    def has_heap(self) -> bool:
        return _HEAP_PEAK in self.layout.symbols

    @property
    def budget(self) -> int:
        """The cycles for all the calls of a script."""
        return max(MAX_CYCLES, _CALLS_AT_LIMIT * self.max_cycles)


@dataclass(frozen=True)
class Made:
    """An invocation, and what came of it. One that stopped the script has neither report nor outputs."""

    invocation: Invocation
    buffers: Buffers
    report: CallReport | None = None
    outputs: tuple[bytes, ...] = ()
    status: int | None = None
    stop: Stop | None = None


def regions_of(image: PointerImage, arena_bytes: int) -> list[bytes]:
    """The steps that tell where its buffers are, and its heap if that lies outside its variables."""
    heap = [steps.region(kind, *image.heap) for kind in (Region.ARENA, Region.STATIC)] if image.heap else []
    return [steps.region(Region.ARENA, image.arena[0], arena_bytes), *heap]


class InspectorScript:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self._calls: list[tuple[Invocation, Buffers]] = []
        self._collections = 0
        self.heap_bytes = 0
        """Its peak, once the script has run to its end."""
        layout = subject.layout
        called = {name for functions in layout.callees.values() for name in functions}
        self._steps = [
            steps.budget(subject.budget),
            *(steps.region(Region.STATIC, *part) for part in layout.variables),
            *(steps.region(Region.INTERFACE, layout.symbols[name], 1) for name in sorted(called)),
            *(
                steps.region(Region.OWN_CODE, line.address, after.address - line.address)
                for line, after in pairwise(layout.lines)
                if line.file
            ),
        ]
        if declassify := layout.symbols.get("cb_declassify"):
            self._steps.append(steps.region(Region.DECLASSIFY, declassify, 1))

    def __len__(self) -> int:
        """The calls so far."""
        return len(self._calls) - self._collections

    def collect_heap(self) -> None:
        """Free what only the last contexts held. It is no call of the code, and `run` leaves it out."""
        if self.subject.has_heap:
            self.call(Invocation(COLLECT, COLLECT_CYCLES), {}, watched=False)
            self._collections += 1

    def add(self, *more: bytes) -> None:
        """Steps that report nothing."""
        self._steps += more

    def call(self, invocation: Invocation, buffers: Buffers, watched: bool, tracked: bool = False) -> None:
        symbols, add = self.subject.layout.symbols, self._steps.append
        buffers = invocation.located(buffers)
        for name, data in invocation.inputs.items():
            add(steps.write(buffers[name][0], data))
        for secret in invocation.secrets if tracked else ():
            add(
                steps.mark(buffers[secret.buffer][0] + secret.offset, secret.length, SECRET_BITS[secret.name])
            )
        if "context" in buffers:
            add(steps.region(Region.OUTPUT, *buffers["context"]))
        for name, length in invocation.writes.items():
            add(steps.region(Region.OUTPUT, buffers[name][0], length))
        arguments = struct.pack("<3I", *(*invocation.arguments, 0, 0, 0)[:3])
        if "cb_current" in symbols:
            add(steps.write(symbols["cb_current"] + _ARGUMENTS_OFFSET, arguments))

        add(
            steps.call(
                symbols[entry_symbol(invocation.entry)],
                max(invocation.cycle_limit, self.subject.max_cycles),
                watched,
                tracked,
            )
        )
        for output in invocation.outputs:
            add(steps.read(buffers[output.buffer][0] + output.offset, output.length))
        if invocation.accepted is not None:
            add(steps.read(symbols["cb_status"], 2))
        self._calls.append((invocation, buffers))

    def run(self) -> list[Made]:
        """As far as it gets. Raises `MachineFault`."""
        subject = self.subject
        start = subject.layout.symbols.get("cb_serve", 0)
        if subject.has_heap:
            self.add(steps.read(subject.layout.symbols[_HEAP_PEAK], 4))
        try:
            reports = run_inspector(
                subject.board, subject.data, start, b"".join(self._steps), subject.sandboxed
            )
        except LabFault as fault:
            raise MachineFault(f"on the build machine, {fault}") from fault
        made, taken = list[Made](), 0
        for invocation, buffers in self._calls:
            count = 1 + len(invocation.outputs) + (invocation.accepted is not None)
            own, taken = reports.steps[taken : taken + count], taken + count
            reads = [bytes.fromhex(one.data) for one in own if isinstance(one, ReadReport)]
            if len(reads) != count - 1 or not own or not isinstance(own[0], CallReport):
                stop = reports.stop or Stop(type="crash", text="the program disturbed the inspector")
                return [*made, Made(invocation, buffers, stop=stop)]
            status = None if invocation.accepted is None else int.from_bytes(reads.pop(), "little")
            made += [Made(invocation, buffers, own[0], tuple(reads), status)] * (invocation.entry != COLLECT)
        peaks = (bytes.fromhex(one.data) for one in reports.steps[taken:] if isinstance(one, ReadReport))
        self.heap_bytes = int.from_bytes(next(peaks, b""), "little")
        return made
