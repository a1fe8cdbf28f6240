"""Test vectors as trials."""

from dataclasses import replace

from cipherbed.bench.script import PLAIN, Script
from cipherbed.bench.symmetric import monte_carlo
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.trial import (
    LONG_BYTES,
    Answer,
    GeneratedMessage,
    Trial,
    cycle_limit,
    forged_tag,
)
from cipherbed.catalog.cases import Case
from cipherbed.catalog.names import listed
from cipherbed.toolchain.binding import Room
from cipherbed.vectors.cases import KeystreamCase, MonteCarloCase

_HOST_ROOM = Room(LONG_BYTES, LONG_BYTES)


class CaseWriter:
    def __init__(self, operations: Operations) -> None:
        self._operations = operations
        self._implementation = operations.implementation
        self._algorithm = operations.implementation.algorithm
        self._one_shot = operations.implementation.program.one_shot

    def known_answers(self, room: Room = _HOST_ROOM) -> dict[int, Case]:
        """By their numbers. The library's code must take every one, so only a source may skip some."""
        cases = enumerate(self._algorithm.known_answers(self._operations.variant.key_bits), 1)
        return {
            number: case
            for number, case in cases
            if case.length <= LONG_BYTES
            and not isinstance(case, MonteCarloCase)
            and not (
                self._implementation.source and (self.unsupported_reason(case) or self.too_long(case, room))
            )
        }

    def too_long(self, case: Case, room: Room) -> str | None:
        needed = min(case.parts) + 1 if isinstance(case, KeystreamCase) else case.length
        if self._one_shot and needed > room.message:
            whole = f"one call would take all its {case.length:,} bytes"
            return f"{whole}, and this board has room for {room.message:,}"
        if self._one_shot and len(case.aad) > room.aad:
            return (
                f"it has {len(case.aad):,} bytes of associated data, and this board has room for {room.aad:,}"
            )
        return None

    def unsupported_reason(self, case: Case) -> str | None:
        algorithm = self._algorithm
        if self._one_shot and algorithm.authenticates and not self._verifiable(case):
            return "one call for a whole message needs a ciphertext and all of its tag"
        iv_sizes = algorithm.iv_bits(self._operations.variant.key_bits)
        if len(case.iv) * 8 not in (iv_sizes or [0]):
            return f"its IV has {len(case.iv) * 8} bits; {algorithm.slug} takes: {listed(iv_sizes)}"
        if isinstance(case, MonteCarloCase):
            return monte_carlo.unsupported_reason(self._operations, case)
        if not case.valid and (reason := self._unrefusable(case)):
            return reason
        if (
            case.valid
            and case.output is not None
            and not algorithm.kind.digests
            and len(case.output) != case.length
        ):
            return f"its input has {case.length:,} bytes, and its output {len(case.output):,}"
        if case.length % (unit := self._implementation.message_unit) or (
            algorithm.is_block_cipher and not case.length
        ):
            return f"its input has {case.length} bytes; {algorithm.slug} takes whole blocks of {unit}"
        if case.aad and not algorithm.authenticates:
            return f"it has associated data, which {algorithm.slug} does not take"
        if case.tag is not None and not algorithm.manifest.tag_bytes:
            return f"it has a tag, which {algorithm.slug} does not make"
        if isinstance(case, KeystreamCase) and not algorithm.kind.makes_keystream:
            return f"it is a keystream, which {algorithm.slug} does not make"
        tag = self._tag_of(case)
        if tag is not None and not self._can_make(len(tag)):
            noun = algorithm.kind.tag_name
            return f"its {noun} has {len(tag)} bytes; {algorithm.slug} makes {listed(self._whole_tag_sizes)}"
        if (limit := algorithm.max_message_bytes(8 * len(case.iv))) and case.length > limit:
            return f"its input has {case.length:,} bytes; with this IV, {algorithm.slug} takes {limit:,}"
        return None

    def write(
        self, script: Script, cases: dict[int, Case], noun: str | None, tables_ready: bool = False
    ) -> None:
        """With no `noun`, a reason names a case by its file."""
        if self._implementation.manifest.table_setup and not tables_ready:
            script.call("table-setup", mode=PLAIN, cycle_limit=cycle_limit())
        runner = self._operations.runner(script)
        tagged = [n for n, case in cases.items() if case.valid and self._verifiable(case)]
        shortest = min(tagged, key=lambda n: cases[n].length + len(cases[n].aad), default=None)
        for number, case in cases.items():
            script.occasion = name = f"{noun} {number}" if noun else case.source
            if isinstance(case, KeystreamCase):
                runner.check_keystream(case, number)
                continue
            if isinstance(case, MonteCarloCase):
                monte_carlo.write(self._operations, script, case, number)
                continue
            for occasion, trial, answer in self._trials_of(case, forge_every_byte=number == shortest):
                script.occasion = name + occasion
                runner.expect(trial, runner.run(trial), answer, number)

    def _trials_of(self, case: Case, forge_every_byte: bool) -> list[tuple[str, Trial, Answer]]:
        message = GeneratedMessage(0, case.length) if case.input is None else case.input
        given = self._tag_of(case)
        kind = self._algorithm.kind
        whole = (kind.tag_name == "digest" and not kind.extendable) or (kind.digests and case.sha256)
        cut = len(given) if given and not whole else None
        forward = Trial("forward", case.key, case.iv, message, case.aad, tag_bytes=cut)
        if kind.digests:
            return [("", forward, Answer(sha256=case.sha256, tag=given, accepted=case.valid))]
        if not case.valid:
            forged = replace(forward, direction="backward", message=case.output or b"", tag=case.tag)
            return [(", which is a forgery,", forged, Answer(accepted=False))]
        directions = self._operations.directions
        trials = []
        if "forward" in directions:
            trials.append(("", forward, Answer(case.output, case.sha256, case.tag)))
        if "backward" in directions and case.output is not None and len(case.output) == case.length:
            plaintext = bytes(case.length) if case.input is None else case.input
            tag = case.tag if self._verifiable(case) else None
            backward = replace(forward, direction="backward", message=case.output, tag=tag)
            trials.append(("", backward, Answer(plaintext)))
            if tag:
                trials += [
                    (
                        " with a forged tag",
                        replace(backward, tag=forged_tag(tag, place)),
                        Answer(accepted=False),
                    )
                    for place in (range(len(tag)) if forge_every_byte else [-1])
                ]
        return trials

    def _unrefusable(self, case: Case) -> str | None:
        if self._algorithm.kind.digests:
            return None if self._tag_of(case) else "it must be refused, but has no tag"
        if not self._algorithm.authenticates:
            return f"it must be refused, but {self._algorithm.slug} has no tag to check"
        if "backward" not in self._operations.directions or not self._verifiable(case):
            return "it must be refused, which takes a decryption and a whole tag"
        return None

    def _tag_of(self, case: Case) -> bytes | None:
        """A hash's or a MAC's may be given as its `output`."""
        return case.output if self._algorithm.kind.digests and case.tag is None else case.tag

    def _verifiable(self, case: Case) -> bool:
        """Whether it has a ciphertext and a whole tag."""
        return case.output is not None and len(case.tag or b"") in self._whole_tag_sizes

    def _can_make(self, size: int) -> bool:
        """A tag that does not depend on its size can be cut short."""
        manifest, kind = self._algorithm.manifest, self._algorithm.kind
        if manifest.tag_sizes or (kind.tag_name == "digest" and not kind.extendable):
            return size in self._whole_tag_sizes
        return size > 0 and (kind.extendable or size <= (manifest.tag_bytes or 0))

    @property
    def _whole_tag_sizes(self) -> list[int | None]:
        manifest = self._algorithm.manifest
        return [*manifest.tag_sizes] if self._implementation.takes_sizes else [manifest.tag_bytes]
