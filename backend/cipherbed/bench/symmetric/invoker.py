"""A trial as invocations for the inspector. Other interfaces than ours have subclasses."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cipherbed.bench.inspection.invocation import Invocation, Output, Secret
from cipherbed.bench.symmetric.calls import KindCalls
from cipherbed.bench.symmetric.trial import Answer, Trial, cycle_limit

_SETUP_INPUTS = {"init": ("key", "iv"), "iv-setup": ("iv",), "lengths": ()}
"""Any other setup reads the key."""


class Invoker:
    output = "output"
    """The buffer."""

    def __init__(self, calls: KindCalls) -> None:
        self._calls = calls
        self._algorithm = calls.implementation.algorithm
        self._digests = self._algorithm.kind.digests
        self._tag_bytes = self._algorithm.manifest.tag_bytes or 0

    @property
    def overlap(self) -> tuple[str, str] | None:
        """The output and the input that share an address when it works in place."""
        return None if self._digests or self.output == "input" else (self.output, "input")

    def table_setup(self) -> list[Invocation]:
        return [Invocation("table-setup", cycle_limit())] * self._calls.implementation.manifest.table_setup

    def setups(self, trial: Trial) -> list[Invocation]:
        setups = []
        for entry, arguments in self._calls.setups(trial):
            given = {"key": trial.key, "iv": trial.iv}
            inputs = {name: given[name] for name in _SETUP_INPUTS.get(entry, ("key",)) if given[name]}
            secrets = [Secret("key", "key", 0, len(trial.key))] if "key" in inputs else []
            setups.append(Invocation(entry, cycle_limit(), arguments, inputs, secrets=secrets))
        return setups

    def message(
        self, trial: Trial, answer: Answer, cuts: Sequence[int] = (), aad_cuts: Sequence[int] = ()
    ) -> list[Invocation]:
        """All that follows the setups. A new call begins at each cut."""
        message = trial.message
        assert isinstance(message, bytes)
        if self._algorithm.is_block_cipher:
            cuts = range(0, len(message), self._algorithm.message_unit)[1:]
        invocations = [
            Invocation("aad", cycle_limit(end - start), (end - start,), {"input": trial.aad[start:end]})
            for start, end in (pairwise([0, *aad_cuts, len(trial.aad)]) if trial.aad else ())
        ]
        for count, (start, end) in enumerate(pairwise([0, *cuts, len(message)])):
            expected = None if answer.output is None else answer.output[start:end]
            invocations.append(self._work(trial, message[start:end], expected, start, count == len(cuts)))
        if self._algorithm.kind.extendable:
            invocations += self._squeezes(trial, answer)
        elif self._tag_bytes and trial.direction == "forward":
            tag = Output(self._algorithm.kind.tag_name, "tag", 0, self._tag_bytes, answer.tag)
            entry = "final" if self._digests else "tag"
            invocations.append(
                Invocation(entry, cycle_limit(), writes={"tag": self._tag_bytes}, outputs=[tag])
            )
        elif trial.tag is not None:
            received = [Secret("received tag", "tag", 0, len(trial.tag))]
            invocations.append(
                Invocation(
                    "verify",
                    cycle_limit(),
                    (),
                    {"tag": trial.tag},
                    secrets=received,
                    accepted=answer.accepted,
                )
            )
        return invocations

    def _squeezes(self, trial: Trial, answer: Answer) -> Iterator[Invocation]:
        for start, end in pairwise([0, *trial.tag_cuts, trial.tag_bytes or self._tag_bytes]):
            size = end - start
            digest = Output("digest", "tag", 0, size, answer.tag and answer.tag[start:end], start)
            yield Invocation("final", cycle_limit(size), (size,), writes={"tag": size}, outputs=[digest])

    def _work(
        self, trial: Trial, data: bytes, expected: bytes | None, position: int, last: bool
    ) -> Invocation:
        size, limit, forward = len(data), cycle_limit(len(data)), trial.direction == "forward"
        secrets = [Secret("message" if self._digests else "plaintext", "input", 0, size)] if forward else []
        if self._digests:
            return Invocation("update", limit, (size,), {"input": data}, secrets=secrets)
        entry, name = ("encrypt", "ciphertext") if forward else ("decrypt", "plaintext")
        outputs = [Output(name, self.output, 0, size, expected, position)]
        return Invocation(entry, limit, (size,), {"input": data}, {self.output: size}, outputs, secrets)
