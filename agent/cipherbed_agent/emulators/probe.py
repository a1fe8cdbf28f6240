"""The agent's end of the channel on which an emulator reports. probe.h is the other end."""

import fcntl
import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from cipherbed_agent.contract import CodePlace, Count, Function, Model, Observation

_MIN_DESCRIPTOR = 10
"""The shell that starts the sandbox uses those below."""
_MAX_BYTES = 1 << 20
_COUNTERS = ("branches", "loads", "stores")


class FunctionCounts(Model):
    index: Count = Field(description="Its place among the functions that the emulator was given")
    cycles: Count
    branches: Count = Field(description="Conditional ones, taken or not")
    loads: Count
    stores: Count
    stack_bytes: Count = Field(description="How far its stack pointer went below where the call began")


class CallReport(Model):
    report: Literal["call"]
    cycles: Count
    functions: list[FunctionCounts]


class FaultReport(Model):
    report: Literal["fault"]
    text: str
    place: CodePlace | None = None


_REPORT: TypeAdapter[CallReport | FaultReport] = TypeAdapter(
    Annotated[CallReport | FaultReport, Field(discriminator="report")]
)


class ProbeChannel:
    """A file, so that an emulator never waits for us. Read it after a reply, which follows its reports."""

    def __init__(self) -> None:
        with tempfile.TemporaryFile("a+b") as file:
            self.descriptor = fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, _MIN_DESCRIPTOR)
        fcntl.fcntl(self.descriptor, fcntl.F_SETFL, os.O_APPEND)
        self._file = os.fdopen(self.descriptor, "rb", buffering=0)
        self._faults: list[FaultReport] = []

    def arguments(self, functions: Sequence[Function] = ()) -> list[str]:
        """With functions, every call is reported."""
        return ["--probe", str(self.descriptor), ",".join(f"{address:x}" for address, _ in functions)]

    def take_calls(self) -> list[CallReport]:
        """Those since this was last asked."""
        reports = self._read()
        self._faults += [one for one in reports if isinstance(one, FaultReport)]
        os.ftruncate(self.descriptor, 0)
        return [one for one in reports if isinstance(one, CallReport)]

    def faults(self) -> list[FaultReport]:
        """Those since the last `clear`."""
        return self._faults + [one for one in self._read() if isinstance(one, FaultReport)]

    def clear(self) -> None:
        self._faults = []
        os.ftruncate(self.descriptor, 0)

    def close(self) -> None:
        self._faults = self.faults()
        self._file.close()

    def _read(self) -> list[CallReport | FaultReport]:
        if self._file.closed:
            return []
        start = max(0, os.fstat(self.descriptor).st_size - _MAX_BYTES)
        reports = []
        for line in os.pread(self.descriptor, _MAX_BYTES, start).splitlines():
            with suppress(ValidationError):  # An emulator that was killed may leave half a line.
                reports.append(_REPORT.validate_json(line))
        return reports


def profile_of(calls: Sequence[CallReport], functions: Sequence[Function]) -> Observation:
    """Its `profile` and `counters`, of the functions that have a name."""
    names = {index: name for index, (_, name) in enumerate(functions) if name}
    own = [one for call in calls for one in call.functions if one.index in names]
    cycles: Counter[str] = Counter()
    for one in own:
        cycles[names[one.index]] += one.cycles
    counters = {name: sum(getattr(one, name) for one in own) for name in _COUNTERS}
    return Observation(profile=cycles, counters=counters)
