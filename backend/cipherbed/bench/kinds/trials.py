"""A trial takes one message through a symmetric algorithm, in one direction, on any image of it."""

import struct
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from cipherbed.bench.expected import Check
from cipherbed.bench.script import PLAIN, CallMode, Script
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import Implementation
from cipherbed.sources.vector_text import KeystreamCase

Direction = Literal["forward", "backward"]

# Ten times what the slowest cipher of the library needs on an AVR.
_CALL_CYCLES = 20_000_000
_BYTE_CYCLES = 250_000
_FOLDED_BYTES = 4096

READ_BYTES = 256
"""A longer output is checksummed on the board, unless all of it is wanted."""


@dataclass(frozen=True)
class GeneratedMessage:
    """A message that the board makes from a seed, so that no length is limited by its RAM or its link."""

    seed: int
    length: int

    def __len__(self) -> int:
        return self.length

    def unfold(self, chunk: int) -> tuple[bytes, int]:
        """The bytes that `Fill` gives chunk by chunk, and its state before a last, shorter chunk."""
        state = tail_state = self.seed
        parts = []
        for start in range(0, self.length, chunk):
            size, tail_state, words = min(chunk, self.length - start), state, []
            for _ in range((size + 3) // 4):
                state ^= state << 13 & 0xFFFFFFFF
                state ^= state >> 17
                state ^= state << 5 & 0xFFFFFFFF
                words.append(state)
            parts.append(struct.pack(f"<{len(words)}I", *words)[:size])
        return b"".join(parts), tail_state


@dataclass(frozen=True)
class BufferedMessage:
    """A message of one chunk that is in the board's buffer already."""

    length: int

    def __len__(self) -> int:
        return self.length


Message = bytes | GeneratedMessage | BufferedMessage


@dataclass(frozen=True)
class Trial:
    direction: Direction
    key: bytes
    iv: bytes
    message: Message
    aad: bytes = b""
    tag: bytes | None = None
    """The one to verify, going backward."""
    tag_bytes: int | None = None
    """How much of the tag to read going forward, if not all: standards cut some short."""
    empty_call: bool = False
    """Measure a call with no bytes. The message follows unmeasured, to show that the setup was right."""


@dataclass(frozen=True)
class Answer:
    output: bytes | None = None
    sha256: bytes | None = None
    tag: bytes | None = None
    accepted: bool = True


@dataclass
class Trace:
    """Where a trial's observations are."""

    calls: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    reads: list[int] = field(default_factory=list)
    checksums: list[tuple[int, slice]] = field(default_factory=list)
    tag: int | None = None
    length: int | None = None


class TrialRunner:
    output = "output"
    """The buffer."""

    def __init__(self, script: Script, algorithm: Algorithm, implementation: Implementation) -> None:
        self._script = script
        self._algorithm = algorithm
        self._implementation = implementation
        self._digests = algorithm.digests
        room, unit = script.size_of("input"), message_unit(algorithm)
        self.chunk = room - room % unit

    def run(self, trial: Trial, mode: CallMode = PLAIN, read_all: bool = True) -> Trace:
        """Unless `read_all`, an output of several chunks is checksummed on the board."""
        script, trace = self._script, Trace()

        def call(entry: str, *arguments: int) -> None:
            trace.calls[entry].append(self._call(entry, arguments, mode))

        script.write("key", trial.key)
        script.write("iv", trial.iv)
        if self._algorithm.kind in ("hash", "mac", "aead"):
            call("init", len(trial.key))
        else:
            self._set_up(trial, mode, trace)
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
            call("final" if self._digests else "tag")
            trace.tag = script.read("tag", trial.tag_bytes or tag_bytes)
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
        subject = f"the {'digest' if self._algorithm.kind == 'hash' else 'tag'} of {script.occasion}"
        tag_sha256 = answer.sha256 if self._digests else None
        if trace.tag is not None and (answer.tag is not None or tag_sha256 is not None):
            checks.append(
                Check(subject=subject, observations=[trace.tag], output=answer.tag, sha256=tag_sha256)
            )
        if verdict := trace.calls.get("verify"):
            checks.append(Check(subject=subject, observations=verdict, accepted=answer.accepted))
        script.checks += [check.model_copy(update={"case": case}) for check in checks]

    def check_keystream(self, case: KeystreamCase, number: int) -> None:
        """Of a long stream only the chunks with a part are read, and so its XOR digest goes unchecked."""
        script, chunk = self._script, self.chunk
        script.write("key", case.key)
        script.write("iv", case.iv)
        self._set_up(Trial("forward", case.key, case.iv, b""), PLAIN, Trace())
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

    def _set_up(self, trial: Trial, mode: CallMode, trace: Trace) -> None:
        entry = key_setup_entry(self._implementation, trial.direction)
        trace.calls[entry].append(self._key_setup(entry, len(trial.iv), mode))
        if trial.iv:
            trace.calls["iv-setup"].append(self._call("iv-setup", (), mode))

    def _key_setup(self, entry: str, iv_bytes: int, mode: CallMode) -> int:
        return self._call(entry, (iv_bytes,), mode)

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


def cycle_limit(length: int = 0) -> int:
    return _CALL_CYCLES + _BYTE_CYCLES * length


def key_setup_entry(implementation: Implementation, direction: Direction) -> str:
    return (
        "decrypt-key-setup" if direction == "backward" and implementation.decrypt_key_setup else "key-setup"
    )


def message_unit(algorithm: Algorithm) -> int:
    """A message's length is a multiple of this."""
    manifest = algorithm.manifest
    whole_blocks = algorithm.kind == "block" or (manifest.template and manifest.template.whole_blocks)
    return (manifest.block_bytes or 1) if whole_blocks else 1
