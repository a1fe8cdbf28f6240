"""The agent's end of the link to the harness: numbered, checksummed frames, sent until they get through.

firmware/harness/harness.c is the other end.
"""

import math
import struct
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from cipherbed_agent.consoles import Console
from cipherbed_agent.contract import CodePlace

LINK_VERSION = 1

_REQUEST_MARK = b"\xc5"
_REPLY_MARK = b"\xc6"
_REPLY_HEAD = struct.Struct("<BBH")
_FAULT = struct.Struct("<3I")
_HAS_PC, _PC_IS_EXACT, _HAS_ADDRESS = 1, 2, 4
_MAX_DATA = 4096
_TRIES = 6
_ANSWER_SECONDS = 1.5
_QUIET_SECONDS = 0.1
_SPARE_SECONDS = 60.0
_POLL_SECONDS = 0.05


class Command(IntEnum):
    HELLO = 0
    WRITE = 1
    READ = 2
    FILL = 3
    CHECKSUM = 4
    CALL_PLAIN = 5
    CALL_TIMED = 6
    CALL_PAINTED = 7


class _Reply(IntEnum):
    DONE = 0
    STARTED = 1
    DAMAGED = 2
    REFUSED = 3
    BANNER = 4


class LinkError(Exception):
    """The harness doesn't answer, or won't do as asked."""


class Silence(Exception):
    """A call began and did not end in its time."""


class Cancelled(Exception):
    pass


@dataclass(frozen=True)
class ProcessorFault:
    """What a fault handler has found out."""

    place: CodePlace | None
    address: int | None
    """Of the access that failed."""


@dataclass(frozen=True)
class Identity:
    version: int
    guard_broken: bool
    build_id: str
    fault: ProcessorFault | None = None


class Restarted(Exception):
    """A banner came where a reply should have."""

    def __init__(self, identity: Identity) -> None:
        super().__init__("the board restarted")
        self.identity = identity


@dataclass(frozen=True)
class CallResult:
    status: int
    ticks: int
    instructions: int = 0
    repeats: int = 0


@dataclass(frozen=True)
class _Frame:
    sequence: int
    type: int
    data: bytes


def _with_crc(data: bytes) -> bytes:
    return data + struct.pack("<I", zlib.crc32(data))


def _identity(data: bytes) -> Identity:
    fault = None
    if len(data) == 10 + _FAULT.size:
        pc, address, known = _FAULT.unpack_from(data, 10)
        place = CodePlace(address=pc, exact=bool(known & _PC_IS_EXACT)) if known & _HAS_PC else None
        fault = ProcessorFault(place, address if known & _HAS_ADDRESS else None)
    return Identity(data[0], bool(data[1]), data[2:10].hex(), fault)


def _check_for_restart(frame: _Frame) -> None:
    if frame.type == _Reply.BANNER and len(frame.data) >= 10:
        raise Restarted(_identity(frame.data))


class Link:
    def __init__(self, console: Console, cancelled: Callable[[], bool] = lambda: False) -> None:
        self._console = console
        self._cancelled = cancelled
        self._received = bytearray()
        self._sequence = 0
        # A user's own code can send sound frames for ever, and each would start a new wait.
        self._give_up_at = math.inf

    def greet(self, seconds: float) -> Identity:
        """Wait for a harness that may be starting, or may have announced itself before we listened.

        The first greeting waits for the banner or a silence: bytes sent into a bootloader are lost, and can
        hold it there.
        """
        deadline = self._console.clock() + seconds
        self._give_up_at = deadline + _SPARE_SECONDS
        self._next_frame(min(self._console.greeting_delay, seconds))
        while True:
            request = self._request(Command.HELLO, 0, ())
            self._console.write(request)
            while frame := self._next_frame(0.5):
                if frame.type == _Reply.DONE and frame.sequence == self._sequence and len(frame.data) >= 10:
                    return _identity(frame.data)
                if frame.type in (_Reply.BANNER, _Reply.DAMAGED):
                    break
            if self._console.clock() > deadline:
                raise LinkError(f"the harness did not answer within {seconds:g} s of starting")
            if not frame:
                self._resynchronise(len(request))

    def write(self, buffer: int, offset: int, data: bytes) -> None:
        for start in range(0, len(data), _MAX_DATA):
            part = data[start : start + _MAX_DATA]
            self._exchange(
                self._request(Command.WRITE, buffer, (offset + start, len(part))) + _with_crc(part)
            )

    def read(self, buffer: int, offset: int, length: int) -> bytes:
        return b"".join(
            self._exchange(
                self._request(Command.READ, buffer, (offset + start, min(_MAX_DATA, length - start)))
            )
            for start in range(0, length, _MAX_DATA)
        )

    def fill(self, buffer: int, length: int, state: int) -> int:
        """Returns the generator's new state."""
        return int.from_bytes(
            self._exchange(self._request(Command.FILL, buffer, (0, length, state))), "little"
        )

    def checksum(self, buffer: int, length: int, so_far: int) -> int:
        request = self._request(Command.CHECKSUM, buffer, (0, length, so_far))
        return int.from_bytes(self._exchange(request), "little")

    def call(
        self, command: Command, entry: int, arguments: Sequence[int], paint: int, seconds: float
    ) -> CallResult:
        data = self._exchange(self._request(command, entry, arguments, paint), seconds)
        if len(data) not in (10, 26):
            raise LinkError(f"the harness described a call in {len(data)} bytes")
        *costs, status = struct.unpack("<Qh" if len(data) == 10 else "<QQQh", data)
        return CallResult(status, *costs)

    def _request(self, command: Command, target: int, arguments: Sequence[int], paint: int = 0) -> bytes:
        self._sequence = self._sequence % 255 + 1
        words = [*arguments, 0, 0, 0][:3]
        return _REQUEST_MARK + _with_crc(struct.pack("<4B3I", self._sequence, command, target, paint, *words))

    def _exchange(self, request: bytes, call_seconds: float = 0) -> bytes:
        """Every request may be sent twice: the harness answers a repeated call from memory."""
        call_deadline: float | None = None
        self._give_up_at = self._console.clock() + _TRIES * call_seconds + _SPARE_SECONDS
        for attempt in range(_TRIES):
            if attempt:
                for late in self._resynchronise(len(request)):
                    _check_for_restart(late)
            self._console.write(request)
            wait = _ANSWER_SECONDS
            while frame := self._next_frame(wait):
                _check_for_restart(frame)
                if frame.type == _Reply.DAMAGED:
                    break
                if frame.sequence != self._sequence:
                    continue
                if frame.type == _Reply.DONE:
                    return frame.data
                if frame.type == _Reply.REFUSED:
                    raise LinkError("the harness refused a step: the plan was not made for this image")
                call_deadline = self._console.clock() + call_seconds
                wait = call_seconds
            if frame is None and call_seconds:
                # Nothing, or noise: the call may be running though its start went unheard.
                if call_deadline is None and attempt:
                    call_deadline = self._console.clock() + call_seconds
                if call_deadline is not None and (data := self._await_call(request, call_deadline)):
                    return data
        raise LinkError(f"no valid answer from the harness in {_TRIES} tries")

    def _await_call(self, request: bytes, deadline: float) -> bytes | None:
        """Ask again now and then until a call's time is up, in case its answer was lost on the way."""
        while True:
            overdue = self._console.clock() >= deadline
            self._console.write(bytes(len(request)) + request)
            while frame := self._next_frame(_ANSWER_SECONDS / 3 if overdue else _ANSWER_SECONDS):
                _check_for_restart(frame)
                if frame.type == _Reply.DAMAGED:
                    return None
                if frame.type == _Reply.DONE and frame.sequence == self._sequence:
                    return frame.data
            if overdue:
                raise Silence

    def _resynchronise(self, length: int) -> list[_Frame]:
        """The harness has no time-outs. Zeros complete any frame that it is still waiting in.

        Returns what it sends until the line falls quiet.
        """
        self._console.write(bytes(length))
        deadline = time.monotonic() + _ANSWER_SECONDS
        while time.monotonic() < deadline and (data := self._console.read(_QUIET_SECONDS)):
            self._received += data
        return list(iter(lambda: self._parse(final=True), None))

    def _next_frame(self, seconds: float) -> _Frame | None:
        """None after `seconds` of silence, or as soon as the line falls quiet after noise."""
        if (now := self._console.clock()) > self._give_up_at:
            raise LinkError("the program keeps sending data, but no answer")
        deadline = now + seconds if seconds else 0.0
        noisy = False
        while True:
            noisy = noisy or bool(self._received)
            if frame := self._parse(final=False):
                return frame
            if self._cancelled():
                raise Cancelled
            data = self._console.read(_QUIET_SECONDS * 3 if noisy else _POLL_SECONDS) if seconds else b""
            self._received += data
            if (noisy and not data) or self._console.clock() > deadline:
                return self._parse(final=not data)

    def _parse(self, final: bool) -> _Frame | None:
        """Take the first sound frame. Unless no more bytes are coming, an unfinished one is waited for."""
        received = self._received
        while (start := received.find(_REPLY_MARK)) >= 0:
            del received[:start]
            end = 1 + _REPLY_HEAD.size
            plausible = True
            if len(received) >= end:
                sequence, kind, length = _REPLY_HEAD.unpack_from(received, 1)
                plausible = kind <= _Reply.BANNER and length <= _MAX_DATA
                body = bytes(received[1 : end + length])
                end += length + 4
                if plausible and received[1:end] == _with_crc(body):
                    del received[:end]
                    return _Frame(sequence, kind, body[_REPLY_HEAD.size :])
            if plausible and len(received) < end and not final:
                return None
            del received[0]
        received.clear()
        return None
