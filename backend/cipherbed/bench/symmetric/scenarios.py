"""The scenarios that check each promise of a symmetric interface."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise, zip_longest

from cipherbed import units
from cipherbed.bench.inspection.invocation import Invocation
from cipherbed.bench.inspection.promises import LEAD_BYTES, Scenario
from cipherbed.bench.inspection.reasons import Promise
from cipherbed.bench.symmetric import inputs
from cipherbed.bench.symmetric.operations import Operations
from cipherbed.bench.symmetric.trial import Answer, Direction, Trial
from cipherbed.catalog.names import listed
from cipherbed_agent.board_types import BoardType

LONG_CALL_BYTES = 300
STREAM_BYTES = 17 << 10
"""It carries a counter of 64-byte blocks past 8 bits, and a length in bits past 16."""

_LONG_AAD_BYTES = 8_300
_STEP_BYTES = 192
_POOL = random.Random(0).randbytes(1 << 18)
_MAX_NAMED_CALLS = 6


def stream_cuts(length: int, split_unit: int) -> Sequence[int]:
    """Calls that are short, and whole blocks of all usual sizes."""
    step = inputs.rounded(_STEP_BYTES, split_unit)
    return range(step, length, step) if length > 255 else ()


class Scenarios:
    def __init__(
        self,
        operations: Operations,
        board: BoardType,
        iv_sizes: Sequence[int],
        room: int,
        answer: Callable[[Trial], Answer],
    ) -> None:
        """`room` is the longest call that the board's RAM allows. `answer` solves a forward trial."""
        implementation = operations.implementation
        self._algorithm, self._invoker = implementation.algorithm, operations.invoker()
        self._board, self._iv_sizes, self._room, self._answer = board, iv_sizes, room, answer
        self._directions = operations.directions
        self._key_bytes = (operations.variant.key_bits or 0) // 8
        self._limits = implementation.limits(operations.variant.options)
        self._one_shot = implementation.program.one_shot
        self._unit, self._split_unit = implementation.message_unit, implementation.split_unit
        self._block = inputs.block_bytes(implementation)
        self._aad = 5 if self._algorithm.authenticates else 0
        self._usual = self._trial(2 * max(self._block, self._split_unit) + 3, self._aad)

    def all(self) -> list[Scenario]:
        """A promise comes before those that build on it."""
        any_length = not self._algorithm.is_block_cipher
        groups = [
            (self._lengths, True),
            (self._long_calls, any_length),
            (self._splits, any_length and not self._one_shot),
            (self._long_streams, any_length),
            (self._squeezes, self._algorithm.kind.extendable),
            (self._iv_carries, bool(self._iv_sizes[0])),
            (self._in_place, not self._limits.no_overlap),
            (self._alignments, not self._limits.aligned_pointers),
            (self._dirty_contexts, not self._one_shot),
            (self._reuses, True),
            (self._two_contexts, not self._one_shot and not self._limits.one_context),
        ]
        found = [
            one for group, applies in groups if applies for way in self._directions for one in group(way)
        ]
        if self._algorithm.authenticates and "backward" in self._directions:
            found += self._forgeries()
        return found

    def long_trial(self) -> Trial:
        blocks = 257 * self._block if self._block <= 128 and not self._algorithm.kind.digests else 0
        return self._trial(min(self._room, STREAM_BYTES) if self._one_shot else max(STREAM_BYTES, blocks))

    def _lengths(self, way: Direction) -> Iterator[Scenario]:
        if self._algorithm.is_block_cipher:
            yield replace(self._scenario("lengths", way, self._trial(self._unit)), ordinary=True)
        else:
            yield from self._every_length(way)
        # What is wrong for the second key alone must not be blamed on the promises that use two.
        yield replace(self._scenario("lengths", way, self._other), ordinary=True)

    def _every_length(self, way: Direction) -> Iterator[Scenario]:
        block = self._block
        sizes = [(length, 0) for length in inputs.lengths(block, self._unit)]
        if self._aad:
            sizes += [(3, aad) for aad in inputs.lengths(block, 1) if 0 < aad <= inputs.dense_bytes(block)]
            edges = (1, block - 1, block, block + 1, 2 * block)
            sizes += [(length, aad) for length in (0, *edges) for aad in edges]
        ordinary = (inputs.rounded(2 * block, self._unit), 0)
        for size in sorted(set(sizes), key=lambda size: (sum(size), size[1])):
            yield replace(self._scenario("lengths", way, self._trial(*size)), ordinary=size == ordinary)

    def _long_calls(self, way: Direction) -> Iterator[Scenario]:
        for length in (n for n in (256, 257, LONG_CALL_BYTES, 530) if n <= self._room):
            yield self._scenario("long-call", way, self._trial(length))
        if self._aad and self._room >= LONG_CALL_BYTES:
            yield self._scenario("long-call", way, self._trial(3, 256))
            yield self._scenario("long-call", way, self._trial(3, LONG_CALL_BYTES))

    def _long_streams(self, way: Direction) -> Iterator[Scenario]:
        trial = self.long_trial()
        if self._one_shot:
            yield self._scenario("long-stream", way, trial)
        else:
            yield self._scenario("long-stream", way, trial, stream_cuts(len(trial.message), self._split_unit))
            if len(trial.message) <= self._room:
                yield self._scenario("long-call", way, trial)
        if self._aad and way == self._directions[0]:
            aad = min(self._room, _LONG_AAD_BYTES) if self._one_shot else _LONG_AAD_BYTES
            cuts = () if self._one_shot else stream_cuts(aad, self._split_unit)
            yield self._scenario("long-stream", way, self._trial(3, aad), aad_cuts=cuts)

    def _splits(self, way: Direction) -> Iterator[Scenario]:
        for length, cuts in inputs.splits(self._block, self._unit, self._split_unit):
            yield self._scenario("splits", way, self._trial(length), cuts)
            if self._aad and way == self._directions[0]:
                yield self._scenario("splits", way, self._trial(3, length), aad_cuts=cuts)
        if self._room >= LONG_CALL_BYTES > self._split_unit + 3:
            yield self._scenario(
                "splits", way, self._trial(LONG_CALL_BYTES), [inputs.rounded(3, self._split_unit)]
            )

    def _squeezes(self, way: Direction) -> Iterator[Scenario]:
        """The right answer is that of one call."""
        for length, cuts in ((LONG_CALL_BYTES, ()), *inputs.splits(self._block, 1, 1)):
            trial = replace(self._trial(3), tag_bytes=length)
            setups, answer = self._invoker.setups(trial), self._answer(trial)
            calls = self._invoker.message(replace(trial, tag_cuts=cuts), answer)
            occasion = f"an output of {_bytes(length)}{_calls(length, cuts)}"
            yield Scenario("splits" if cuts else "long-call", occasion, [*setups, *calls], len(setups))

    def _iv_carries(self, way: Direction) -> Iterator[Scenario]:
        for iv in (iv for size in self._iv_sizes for iv in inputs.carry_ivs(size)):
            trial = replace(self._trial(min(4 * self._block, 130)), iv=iv)
            scenario = self._scenario("iv-carry", way, trial)
            yield replace(scenario, occasion=f"{scenario.occasion} under the IV {iv.hex()}")

    def _in_place(self, way: Direction) -> Iterator[Scenario]:
        if not (overlap := self._invoker.overlap):
            return
        sizes = [self._unit] if self._algorithm.is_block_cipher else [1, 7, self._block, self._block + 9]
        trials = [(self._trial(length, self._aad), ()) for length in sizes]
        for trial, cuts in (*trials, (self._usual, ()), (self._usual, self._usual_cuts)):
            scenario = self._scenario("in-place", way, trial, cuts)
            yield replace(
                scenario, overlap=overlap, occasion=f"{scenario.occasion}, with its output over its input"
            )

    def _alignments(self, way: Direction) -> Iterator[Scenario]:
        """Each pointer also crosses a multiple of 256, where 8-bit code needs a carry."""
        alignment = self._board.family.inspector.alignment
        trial = self._trial(self._unit) if self._algorithm.is_block_cipher else self._usual
        plain = self._scenario("alignment", way, trial)
        used = chain.from_iterable((*one.inputs, *one.writes) for one in plain.invocations)
        names = [name for name in dict.fromkeys(used) if name != "length"]
        groups = [[name] for name in names] + [names]
        for past, group in ((n, group) for n in range(1, max(alignment, 2)) for group in groups):
            if past in (1, 2, 4) or group == names:
                offset = LEAD_BYTES - max(alignment, 8) + past
                where = (
                    f"{past} past a multiple of {alignment}" if alignment > 1 else "across a multiple of 256"
                )
                occasion = f"{plain.occasion}, with its {listed(group)} at an address {where}"
                yield replace(plain, shared=0, offsets=dict.fromkeys(group, offset), occasion=occasion)

    def _dirty_contexts(self, way: Direction) -> Iterator[Scenario]:
        for trial in (self._trial(1), self._usual):
            plain = self._scenario("dirty-context", way, trial)
            for name, rubbish in (("0xff", b"\xff"), ("0x01", b"\x01"), ("random bytes", _POOL[:4099])):
                occasion = f"{plain.occasion}, in a context that was full of {name}"
                yield replace(plain, shared=0, rubbish=rubbish, occasion=occasion)

    def _reuses(self, way: Direction) -> Iterator[Scenario]:
        def after(earlier: Sequence[Invocation], trial: Trial, text: str, new_key: bool = True) -> Scenario:
            scenario = self._scenario("reuse", way, trial)
            own = [one for one in scenario.invocations if new_key or "key" not in one.inputs]
            return replace(
                scenario, invocations=[*earlier, *own], shared=0, occasion=f"{scenario.occasion}, {text}"
            )

        if self._algorithm.is_block_cipher:
            blocks = bytes(self._unit) + b"\xff" * self._unit + _POOL[: 30 * self._unit]
            yield self._scenario("reuse", way, replace(self._usual, message=blocks))
        for first, second in ((self._trial(3), self._trial(20, other=True)), (self._usual, self._other)):
            earlier = self._scenario("reuse", way, first).invocations
            yield after(earlier, second, f"after one of {_bytes(len(first.message))} under another key")
            if self._algorithm.manifest.tag_bytes and not self._one_shot:
                yield after(earlier[:-1], second, f"after an unfinished one of {_bytes(len(first.message))}")
            if any(one.entry == "iv-setup" for one in earlier) and not self._limits.one_iv:
                text = f"after one of {_bytes(len(first.message))} under the same key setup and another IV"
                yield after(earlier, replace(second, key=first.key), text, new_key=False)

    def _two_contexts(self, way: Direction) -> Iterator[Scenario]:
        first, second = (
            self._scenario("two-contexts", way, t, self._usual_cuts) for t in (self._usual, self._other)
        )
        pairs = zip_longest(first.invocations, (replace(one, context=1) for one in second.invocations))
        invocations = [one for pair in pairs for one in pair if one]
        yield replace(first, invocations=invocations, shared=0, occasion=f"{first.occasion}, in each context")

    def _forgeries(self) -> Iterator[Scenario]:
        def forged(trial: Trial, text: str, only_tag: bool = False) -> Scenario:
            setups = self._invoker.setups(trial)
            invocations = [*setups, *self._invoker.message(trial, Answer(accepted=False))]
            shared = len(invocations) - 1 if only_tag else len(setups)
            return Scenario("forgeries", f"{_describe(trial)}, with {text}", invocations, shared)

        short, _ = self._directed("backward", self._trial(3, self._aad))
        for text, tag in inputs.forged_tags(short.tag or b""):
            yield forged(replace(short, tag=tag), f"a tag that has {text}", only_tag=True)
        # A comparison of strings stops at a zero byte.
        honest = [
            self._directed("backward", self._trial(n))[0] for n in inputs.lengths(self._block, self._unit)
        ]
        for trial in [one for one in honest if 0 in (one.tag or b"")[:-1]][:1]:
            tag = trial.tag or b""
            text = "a tag that is right up to a zero byte"
            yield forged(replace(trial, tag=tag[:-1] + bytes([tag[-1] ^ 1])), text)
        block = self._block
        for length in (0, 1, block - 1, block, block + 1, 2 * block):
            trial, _ = self._directed("backward", self._trial(length, length))
            tag = trial.tag or b""
            yield forged(replace(trial, tag=bytes([tag[0] ^ 1]) + tag[1:]), "a changed tag")
            for text, changed in inputs.forged_messages(trial, length == block + 1, self._unit):
                yield forged(changed, text)

    @property
    def _other(self) -> Trial:
        return self._trial(len(self._usual.message), self._aad, other=True)

    @property
    def _usual_cuts(self) -> Sequence[int]:
        cuts = {inputs.rounded(cut, self._split_unit) for cut in (3, self._block + 5)}
        return () if self._one_shot else sorted(cut for cut in cuts if cut < len(self._usual.message))

    def _trial(self, length: int, aad: int = 0, other: bool = False) -> Trial:
        """Trials have one key and IV, so that they can share their setups. `other` has a second pair."""
        pool = memoryview(_POOL)[4096 * other :]
        key, iv = bytes(pool[: self._key_bytes]), bytes(pool[1024:][: self._iv_sizes[0]])
        message = bytes(pool[2048:][: inputs.rounded(length, self._unit)])
        return Trial("forward", key, iv, message, bytes(pool[3072:][:aad]))

    def _directed(self, way: Direction, trial: Trial) -> tuple[Trial, Answer]:
        answer = self._answer(trial)
        if way == "forward":
            return trial, answer
        assert isinstance(trial.message, bytes)
        return replace(trial, direction=way, message=answer.output or b"", tag=answer.tag), Answer(
            trial.message
        )

    def _scenario(
        self,
        promise: Promise,
        way: Direction,
        trial: Trial,
        cuts: Sequence[int] = (),
        aad_cuts: Sequence[int] = (),
    ) -> Scenario:
        trial, answer = self._directed(way, trial)
        setups = self._invoker.setups(trial)
        invocations = [*setups, *self._invoker.message(trial, answer, cuts, aad_cuts)]
        return Scenario(promise, _describe(trial, cuts, aad_cuts), invocations, len(setups))


def _describe(trial: Trial, cuts: Sequence[int] = (), aad_cuts: Sequence[int] = ()) -> str:
    text = f"a message of {_bytes(len(trial.message))}{_calls(len(trial.message), cuts)}"
    if trial.aad:
        text += f" and associated data of {_bytes(len(trial.aad))}{_calls(len(trial.aad), aad_cuts)}"
    return text


def _calls(length: int, cuts: Sequence[int]) -> str:
    sizes = [end - start for start, end in pairwise([0, *cuts, length])]
    if len(sizes) > _MAX_NAMED_CALLS:
        return f" in calls of {sizes[0]}"
    return f" in calls of {' + '.join(map(str, sizes))}" if cuts else ""


def _bytes(count: int) -> str:
    return units.counted(count, "byte")
