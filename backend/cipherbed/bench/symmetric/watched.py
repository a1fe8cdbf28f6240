"""The trials of a symmetric algorithm whose stack and leaks the inspector follows."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cipherbed.bench.inspection.invocation import Invocation
from cipherbed.bench.inspection.watch import WatchedTrial
from cipherbed.bench.symmetric import inputs
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.scenarios import LONG_CALL_BYTES
from cipherbed.bench.symmetric.trial import Answer, Direction, Trial, forged_tag
from cipherbed.toolchain.binding import WHOLE_AAD_BYTES

_WORK = ("encrypt", "decrypt", "update", "hash", "mac", "packet")
"""The entries that take the message."""


class WatchedTrials:
    def __init__(self, operations: Operations, chunk: int) -> None:
        self._operations, self._chunk = operations, chunk
        self._implementation = operations.implementation
        self._invoker = operations.invoker()

    def for_paths(self, iv_bytes: int) -> list[tuple[Trial, Sequence[int]]]:
        """Trials and cuts that take the code along its usual paths: empty, partial and whole blocks."""
        implementation = self._implementation
        block, algorithm = inputs.block_bytes(implementation), implementation.algorithm
        if algorithm.is_block_cipher:
            return [(self.trial(block, iv_bytes), ())]
        max_aad = WHOLE_AAD_BYTES * algorithm.authenticates
        lengths = [0, 1, block - 1, block, 2 * block + 3, min(LONG_CALL_BYTES, self._chunk)]
        trials = [self.trial(length, iv_bytes, min(length, max_aad)) for length in lengths]
        cuts = (
            [3, block + 5] if implementation.split_unit == 1 and not implementation.program.one_shot else []
        )
        return [*((trial, ()) for trial in trials), (trials[-2], cuts)]

    def trial(self, length: int, iv_bytes: int, aad_bytes: int = 0) -> Trial:
        """A message of many chunks takes no other path than one of two and its rest."""
        draw, chunk = random.Random(length), self._chunk
        length = inputs.rounded(length, self._implementation.message_unit)
        if length > chunk:
            length = (
                chunk if self._implementation.program.one_shot else min(length, 2 * chunk + length % chunk)
            )
        if not self._implementation.program.one_shot:
            aad_bytes = min(aad_bytes, 2 * chunk + aad_bytes % chunk)
        key_bytes = (self._operations.variant.key_bits or 0) // 8
        key, iv, message, aad = map(draw.randbytes, (key_bytes, iv_bytes, length, aad_bytes))
        return Trial("forward", key, iv, message, aad)

    def watched(
        self,
        trial: Trial,
        answer: Answer | None,
        cuts: Sequence[int] = (),
        tasks: Mapping[int, str] | None = None,
    ) -> WatchedTrial:
        """Given the answer to `trial`, it goes backward. `tasks` are the operations to measure."""
        direction: Direction = "backward" if answer else "forward"
        if answer:
            trial = replace(trial, direction=direction, message=answer.output or b"", tag=answer.tag)
        cuts = sorted({*cuts, *range(self._chunk, len(trial.message), self._chunk)})
        aad_cuts = range(self._chunk, len(trial.aad), self._chunk)

        def invocations(trial: Trial) -> list[Invocation]:
            return [*self._invoker.setups(trial), *self._invoker.message(trial, Answer(), cuts, aad_cuts)]

        calls, going = invocations(trial), self._operations.going(direction)
        entries = [one.entry.removesuffix("-blocks") for one in calls]
        # An entry that is part of several operations counts for the smallest.
        smallest = {
            entry: name for name in sorted(going, key=lambda n: -len(going[n])) for entry in going[name]
        }
        work = next(smallest[entry] for entry in reversed(entries) if entry in _WORK)
        tag = trial.tag or b""
        forged = (
            [forged_tag(tag, place) for place in (0, len(tag) // 2, -1)] + [bytes(b ^ 255 for b in tag)]
            if tag
            else []
        )
        return WatchedTrial(
            f"a message of {len(trial.message):,} bytes",
            calls,
            [smallest.get(entry, work) for entry in entries],
            {
                task: [place for place, entry in enumerate(entries) if entry in going[operation]]
                for task, operation in (tasks or {}).items()
            },
            [invocations(replace(trial, tag=one))[-1] for one in forged],
        )
