"""Trials in SUPERCOP's interface."""

from collections.abc import Sequence
from dataclasses import replace

from cipherbed.bench.expected import Check
from cipherbed.bench.inspection.invocation import Invocation, Output, Secret
from cipherbed.bench.script import PLAIN, CallMode, Script
from cipherbed.bench.symmetric.calls import KindCalls
from cipherbed.bench.symmetric.invoker import Invoker
from cipherbed.bench.symmetric.runner import READ_BYTES, TrialRunner
from cipherbed.bench.symmetric.trial import Answer, GeneratedMessage, Trace, Trial, cycle_limit
from cipherbed.toolchain.binding import Room
from cipherbed.vectors.cases import KeystreamCase


class SupercopTrialRunner(TrialRunner):
    """One call takes the key, the IV and the whole message. A tag follows its ciphertext."""

    def __init__(self, script: Script, calls: KindCalls) -> None:
        super().__init__(script, calls)
        self._tag_bytes = 0 if self._digests else self._algorithm.manifest.tag_bytes or 0
        self.chunk = script.size_of("input") - self._tag_bytes

    @property
    def room(self) -> Room:
        return Room(self.chunk, self._script.size_of("aad") if self._tag_bytes else 0)

    def run(self, trial: Trial, mode: CallMode = PLAIN, read_all: bool = True) -> Trace:
        script, trace, message, length = self._script, Trace(), trial.message, len(trial.message)
        script.collect_heap()
        for buffer, data in (("key", trial.key), ("iv", trial.iv), ("aad", trial.aad)):
            script.write(buffer, data)
        if isinstance(message, bytes):
            script.write("input", message)
        elif isinstance(message, GeneratedMessage) and length:
            script.fill("input", length, message.seed)

        if self._digests:
            entry = self._algorithm.kind.whole_message or ""
            trace.calls[entry].append(
                self._call(entry, (length, len(trial.key))[: 1 + bool(trial.key)], mode)
            )
            trace.tags = [script.read("tag", trial.tag_bytes or script.size_of("tag"))]
            return trace
        if not self._tag_bytes:
            trace.calls["packet"].append(self._call("packet", (0 if trial.empty_call else length,), mode))
            if trial.empty_call:
                self._call("packet", (length,), PLAIN)
        elif trial.direction == "forward":
            trace.calls["encrypt"].append(self._call("encrypt", (length, len(trial.aad)), mode))
            trace.length = script.read("length", 8)
            trace.tags = [script.read("output", trial.tag_bytes or self._tag_bytes, offset=length)]
        else:
            script.write("input", trial.tag or b"", offset=length)
            call = self._call("decrypt", (length + self._tag_bytes, len(trial.aad)), mode)
            trace.calls["decrypt"], trace.calls["verify"] = [call], [call]
            trace.length = script.read("length", 8)
        if length and (read_all or length <= READ_BYTES):
            trace.reads.append(script.read("output", length))
        elif length:
            trace.checksums.append((script.checksum("output", length), slice(None)))
        return trace

    def expect(self, trial: Trial, trace: Trace, answer: Answer, case: int | None = None) -> None:
        if not answer.accepted and not self._digests:  # What it leaves in the output is its own affair.
            super().expect(trial, replace(trace, checksums=[]), Answer(accepted=False), case)
            return
        super().expect(trial, trace, answer, case)
        if trace.length is not None:
            length = len(trial.message) + (self._tag_bytes if trial.direction == "forward" else 0)
            subject = f"the length that it gave for {self._script.occasion}"
            self._script.checks.append(
                Check(
                    subject=subject,
                    case=case,
                    observations=[trace.length],
                    output=length.to_bytes(8, "little"),
                )
            )

    def check_keystream(self, case: KeystreamCase, number: int) -> None:
        """As far as the buffer reaches."""
        script, length = self._script, min(case.length, self.chunk)
        trace = self.run(
            Trial("forward", case.key, case.iv, GeneratedMessage(0, length)), read_all=length == case.length
        )
        for at, part in case.parts.items():
            if at < length:
                self._expect_part(number, at, part[: length - at], at)
        if case.folded is not None and length == case.length:
            subject = f"the keystream of {script.occasion}"
            script.checks.append(
                Check(subject=subject, case=number, observations=trace.reads, folded=case.folded)
            )


class SupercopInvoker(Invoker):
    def setups(self, trial: Trial) -> list[Invocation]:
        return []

    def message(
        self, trial: Trial, answer: Answer, cuts: Sequence[int] = (), aad_cuts: Sequence[int] = ()
    ) -> list[Invocation]:
        message, tag_bytes = trial.message, self._tag_bytes
        assert isinstance(message, bytes)
        size, limit = len(message), cycle_limit(len(message) + len(trial.aad))
        given = {"key": trial.key, "iv": trial.iv, "aad": trial.aad}
        inputs = {name: data for name, data in given.items() if data} | {
            "input": message + (trial.tag or b"")
        }
        if self._digests:
            digest = Output("digest", "tag", 0, tag_bytes, answer.tag)
            secrets = [
                Secret("message", "input", 0, size),
                *[Secret("key", "key", 0, len(trial.key))] * bool(trial.key),
            ]
            entry, arguments = self._algorithm.kind.whole_message or "", (size, len(trial.key))
            return [Invocation(entry, limit, arguments, inputs, {"tag": tag_bytes}, [digest], secrets)]

        key = Secret("key", "key", 0, len(trial.key))
        secrets = [key, Secret("plaintext", "input", 0, size)]
        outputs = [Output("ciphertext", "output", 0, size, answer.output)]
        if not tag_bytes:
            return [Invocation("packet", limit, (size,), inputs, {"output": size}, outputs, secrets)]
        # SUPERCOP gives a decryption as much room as its input has, tag included.
        writes = {"output": size + tag_bytes, "length": 8}
        if trial.direction == "forward":
            outputs += [Output("tag", "output", size, tag_bytes, answer.tag), _length(size + tag_bytes)]
            return [Invocation("encrypt", limit, (size, len(trial.aad)), inputs, writes, outputs, secrets)]
        outputs = [Output("plaintext", "output", 0, size, answer.output), _length(size)] * answer.accepted
        secrets = [key, Secret("received tag", "input", size, tag_bytes)]
        arguments = (size + tag_bytes, len(trial.aad))
        return [Invocation("decrypt", limit, arguments, inputs, writes, outputs, secrets, answer.accepted)]


def _length(expected: int) -> Output:
    return Output("length", "length", 0, 8, expected.to_bytes(8, "little"))


RUNNER = SupercopTrialRunner
INVOKER = SupercopInvoker
