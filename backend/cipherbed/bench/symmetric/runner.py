"""Write a trial's calls and checks into a script. Other interfaces than ours have subclasses."""

import zlib

from cipherbed.bench.expected import Check
from cipherbed.bench.script import PLAIN, CallMode, Script
from cipherbed.bench.symmetric.calls import KindCalls
from cipherbed.bench.symmetric.trial import (
    Answer,
    BufferedMessage,
    Message,
    Trace,
    Trial,
    cycle_limit,
)
from cipherbed.toolchain.binding import Room
from cipherbed.vectors.cases import KeystreamCase

_FOLDED_BYTES = 4096

READ_BYTES = 256
"""A longer output is checksummed on the board, unless all of it is wanted."""


class TrialRunner:
    output = "output"
    """The buffer."""

    def __init__(self, script: Script, calls: KindCalls) -> None:
        self._script = script
        self._calls = calls
        self._algorithm = calls.implementation.algorithm
        self._digests = self._algorithm.kind.digests
        room, unit = script.size_of("input"), calls.implementation.split_unit
        self.chunk = room - room % unit

    @property
    def room(self) -> Room:
        """What one call can be given."""
        return Room(self.chunk, self.chunk)

    def run(self, trial: Trial, mode: CallMode = PLAIN, read_all: bool = True) -> Trace:
        """Unless `read_all`, an output of several chunks is checksummed on the board."""
        script, trace = self._script, Trace()

        def call(entry: str, *arguments: int) -> None:
            trace.calls[entry].append(self._call(entry, arguments, mode))

        self.set_up(trial, mode, trace)
        for start in range(0, len(trial.aad), self.chunk):
            part = trial.aad[start : start + self.chunk]
            script.write("input", part)
            call("aad", len(part))

        entry = "update" if self._digests else {"forward": "encrypt", "backward": "decrypt"}[trial.direction]
        if trial.empty_call or not len(trial.message):
            call(entry, 0)
        calls = self._feed(entry, trial.message, PLAIN if trial.empty_call else mode, read_all, trace)
        if not trial.empty_call:
            trace.calls[entry] += calls

        tag_bytes = self._algorithm.manifest.tag_bytes
        if tag_bytes and trial.direction == "forward":
            wanted = trial.tag_bytes or tag_bytes
            for size in (min(tag_bytes, wanted - start) for start in range(0, wanted, tag_bytes)):
                call("final" if self._digests else "tag", *[size] * self._algorithm.kind.extendable)
                trace.tags.append(script.read("tag", size))
        elif trial.tag is not None:
            script.write("tag", trial.tag)
            call("verify")
        return trace

    def expect(self, trial: Trial, trace: Trace, answer: Answer, case: int | None = None) -> None:
        script = self._script
        noun = "ciphertext" if trial.direction == "forward" else "plaintext"
        subject = f"the {noun} of {script.occasion}"
        checks = []
        if trace.checksums:
            assert answer.output is not None
            for place, part in trace.checksums:
                checks.append(
                    Check(subject=subject, observations=[place], checksum=zlib.crc32(answer.output[part]))
                )
        elif not self._digests and (answer.output is not None or answer.sha256 is not None):
            checks.append(
                Check(subject=subject, observations=trace.reads, output=answer.output, sha256=answer.sha256)
            )
        subject = f"the {self._algorithm.kind.tag_name} of {script.occasion}"
        tag_sha256 = answer.sha256 if self._digests else None
        if trace.tags and self._digests and not answer.accepted:
            checks.append(Check(subject=subject, observations=trace.tags, other_than=answer.tag))
        elif trace.tags and (answer.tag is not None or tag_sha256 is not None):
            checks.append(
                Check(subject=subject, observations=trace.tags, output=answer.tag, sha256=tag_sha256)
            )
        if verdict := trace.calls.get("verify"):
            checks.append(Check(subject=subject, observations=verdict, accepted=answer.accepted))
        script.checks += [check.model_copy(update={"case": case}) for check in checks]

    def check_keystream(self, case: KeystreamCase, number: int) -> None:
        """Of a long stream only the chunks with a part are read, and so its XOR digest goes unchecked."""
        script, chunk = self._script, self.chunk
        self.set_up(Trial("forward", case.key, case.iv, b""))
        script.fill("input", min(chunk, case.length), 0)
        whole = case.folded is not None and case.length <= _FOLDED_BYTES
        reads, idle = [], 0
        for start in range(0, case.length, chunk):
            size = min(chunk, case.length - start)
            parts = {at: part for at, part in case.parts.items() if start - len(part) < at < start + size}
            if not parts and not whole:
                idle += 1
                continue
            if idle:
                with script.repeat(idle):
                    self._work("encrypt", chunk, PLAIN, last=False)
                idle = 0
            self._work("encrypt", size, PLAIN, last=start + size == case.length)
            for at, part in parts.items():
                first, end = max(at, start), min(at + len(part), start + size)
                self._expect_part(number, first, part[first - at : end - at], first - start)
            if whole:
                reads.append(script.read(self.output, size))
        if whole:
            subject = f"the keystream of {script.occasion}"
            script.checks.append(Check(subject=subject, case=number, observations=reads, folded=case.folded))

    def _expect_part(self, number: int, at: int, part: bytes, offset: int) -> None:
        script = self._script
        subject = f"the keystream of {script.occasion}, counting from byte {at},"
        read = script.read(self.output, len(part), offset)
        script.checks.append(Check(subject=subject, case=number, observations=[read], output=part))

    def set_up(self, trial: Trial, mode: CallMode = PLAIN, trace: Trace | None = None) -> None:
        trace = trace or Trace()
        self._script.collect_heap()
        self._script.write("key", trial.key)
        self._script.write("iv", trial.iv)
        for entry, arguments in self._calls.setups(trial):
            trace.calls[entry].append(self._call(entry, arguments, mode))

    def _work(self, entry: str, size: int, mode: CallMode, last: bool) -> int:
        return self._call(entry, (size,), mode)

    def _feed(self, entry: str, message: Message, mode: CallMode, read_all: bool, trace: Trace) -> list[int]:
        script, chunk, calls = self._script, self.chunk, []

        def process(size: int, part: slice) -> None:
            last = part.stop is None or (part.stop >= len(message) and part.stop - part.start == chunk)
            calls.append(self._work(entry, size, mode, last))
            if self._digests:
                return
            if read_all or len(message) <= min(chunk, READ_BYTES):
                trace.reads.append(script.read(self.output, size))
            else:
                trace.checksums.append((script.checksum(self.output, size), part))

        if isinstance(message, BufferedMessage):
            if message.length:
                process(message.length, slice(0, None))
            return calls
        if isinstance(message, bytes):
            for start in range(0, len(message), chunk):
                data = message[start : start + chunk]
                script.write("input", data)
                process(len(data), slice(start, start + chunk))
            return calls

        whole, rest = divmod(message.length, chunk)
        if whole:
            with script.repeat(whole):
                script.fill("input", chunk, message.seed)
                process(chunk, slice(0, whole * chunk))
        if rest:
            script.fill("input", rest, message.unfold(chunk)[1])
            process(rest, slice(whole * chunk, None))
        return calls

    def _call(self, entry: str, arguments: tuple[int, ...], mode: CallMode) -> int:
        return self._script.call(entry, *arguments, mode=mode, cycle_limit=cycle_limit(sum(arguments)))
