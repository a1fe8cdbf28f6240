"""Where the right outputs of an implementation's calls come from, and the name of that check."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from cipherbed.bench.byte_strings.answers import complete, disagreement, require_agreement
from cipherbed.bench.byte_strings.calls import MESSAGE, RANDOM_BYTES, SIGNATURE, Prototype, Values
from cipherbed.bench.byte_strings.cases import checked_by, size_problem, values_of
from cipherbed.bench.byte_strings.dialect import NIST_SEED, Dialect
from cipherbed.bench.byte_strings.parties import HostParty, InspectedParty, Party
from cipherbed.bench.planner import ReferenceFailed
from cipherbed.bench.request import MAX_MESSAGE_BYTES
from cipherbed.catalog.variant import DEFAULT_COMPILER, Variant
from cipherbed.toolchain.binding import Room
from cipherbed_agent.board_types import host_board_type
from cipherbed_agent.contract import Outcome

MESSAGE_BYTES = 32
"""What is signed in a run: the hash of a firmware image."""

_CASES_ON_HOST, _CASES_ON_BOARD = 10, 2
_NONCE_BYTES = 16


class Checker:
    """The library's code must give what the reference gives. Each method raises `ReferenceFailed`."""

    name = "reference"

    def __init__(self, prototypes: Sequence[Prototype], reference: Callable[[], HostParty]) -> None:
        self._prototypes, self._reference = prototypes, reference

    @cached_property
    def peer(self) -> Party:
        return self._reference()

    def complete(self, prototype: Prototype, given: Sequence[Values]) -> list[Values]:
        """With all the inputs and outputs of this operation."""
        return complete(self._prototypes, lambda _: self.peer, given)

    def side_of(self, prototype: Prototype) -> bool:
        """Operations with the same answer share their completed values."""
        return True

    def keys_of(self, seeds: Sequence[Values]) -> list[Values]:
        return complete(self._prototypes[:1], lambda _: self.peer, seeds)

    def is_standard(self, prototype: Prototype, output: str) -> bool:
        """Whether this output is the peer's for the same seed or coins, so that a vector can say what it must
        be.
        """
        return True

    def exact_checks(self, values: Values, valid: bool, linked: Sequence[Prototype]) -> list[Prototype]:
        """The linked operations whose results a vector with these values can say."""
        return [one for one in checked_by(values, valid, self._prototypes) if one in linked]


class SourceChecker(Checker):
    def __init__(
        self,
        prototypes: Sequence[Prototype],
        reference: Callable[[], HostParty],
        dialect: Dialect,
        variant: Variant,
    ) -> None:
        super().__init__(prototypes, reference)
        self._dialect, self._implementation, self._variant = dialect, dialect.implementation, variant
        self._operations = [one.operation for one in prototypes]
        self._draws = any("seed" in one.fields for one in prototypes)
        """A key exchange does not, so its results are the peer's."""
        self._parties: dict[tuple[object, ...], Party] = {}
        self._probes: dict[str, tuple[Values, Values]] = {}
        self._nonces: dict[tuple[bytes, bytes], bytes] = {}

    @cached_property
    def peer(self) -> Party:
        """A new algorithm's has passed its vectors."""
        if self._implementation.reference:
            return self._reference()
        cases = self._own_cases
        if host_board_type().architecture in self._implementation.manifest.architectures:
            with suppress(ReferenceFailed):
                return self._host_party(cases)
        party = self._inspected(self._operations, self._has_nist_seeds)
        self._run_cases(party, cases, self._operations)
        self.name = "vectors" if cases else "round-trip"
        return party

    def own(self, prototype: Prototype) -> Party:
        """An operation that the run does not link has its own image. One that it lacks is the peer's."""
        if prototype.operation in self._implementation.program.lacks:
            return self.peer
        linked = self._variant.operations
        return self._inspected(linked if prototype.operation in linked else [prototype.operation])

    def side_of(self, prototype: Prototype) -> bool:
        return prototype.holds_secret or not self._draws

    def complete(self, prototype: Prototype, given: Sequence[Values]) -> list[Values]:
        if not self._draws:
            return super().complete(prototype, given)
        peer, last = self.peer, self._prototypes[-1]

        def sides(one: Prototype) -> Party:
            return self.own(one) if one.holds_secret == prototype.holds_secret else peer

        done = complete(self._prototypes, sides, given)
        if sides(last) is peer:
            require_agreement(last, peer, self.own(prototype), done)
        elif last.operation not in self._variant.operations:  # Else the board does it.
            require_agreement(last, self.own(last), peer, done)
        if prototype.holds_secret:
            self._require_standard_results(done)
        return done

    def keys_of(self, seeds: Sequence[Values]) -> list[Values]:
        return complete(self._prototypes[:1], self.own if self._draws else lambda _: self.peer, seeds)

    def is_standard(self, prototype: Prototype, output: str) -> bool:
        implementation = self._implementation
        if prototype.operation in implementation.algorithm.manifest.randomised:
            is_fixed = False
        elif not implementation.reference:
            is_fixed = True
        else:
            is_random = (
                bool({"seed", "coins"} & set(prototype.fields)) and not implementation.program.takes_seeds
            )
            is_fixed = not self._draws or (output != "secret_key" and not is_random)
        if is_fixed:
            return True
        if prototype.operation not in self._probes:
            (ours,) = super().complete(prototype, [self._probe_inputs])
            has_our_keys = not prototype.holds_secret or "seed" in prototype.fields
            keys = {} if has_our_keys else self.keys_of([{"seed": ours["seed"]}])[0]
            self._probes[prototype.operation] = (
                ours,
                self.own(prototype).ask([(prototype, {**ours, **keys})])[0].values,
            )
        ours, theirs = self._probes[prototype.operation]
        return ours[output] == theirs[output]

    def exact_checks(self, values: Values, valid: bool, linked: Sequence[Prototype]) -> list[Prototype]:
        keygen, implementation = self._prototypes[0], self._implementation
        if NIST_SEED in values and keygen in linked:  # Each call goes on with the generator of the last.
            return list(linked)
        given = {name: data for name, data in values.items() if name != NIST_SEED}
        is_silent = not implementation.reference and not implementation.program.takes_seeds

        def applies(one: Prototype) -> bool:
            if (
                is_silent
            ):  # Nothing says which calls of a new algorithm draw random bytes, but the last does not.
                return one is self._prototypes[-1] or not self._draws
            # Our interface fixes a key's seed, and where its own keys are the standard's, so is the rest.
            needs = [(keygen, "public_key")] if "seed" in given and one.holds_secret else []
            needs += [(keygen, "secret_key")] if "secret_key" in given and one.holds_secret else []
            needs += [
                (one, name)
                for name in one.outputs
                if valid and name in given and one is not self._prototypes[-1]
            ]
            return not self._draws or all(self.is_standard(*need) for need in needs)

        return [one for one in super().exact_checks(given, valid, linked) if applies(one)]

    def require_own_vectors(self) -> None:
        """Of a new algorithm, on the board's CPU too. These are the operations that need no random bytes."""
        cases = [
            {k: v for k, v in one.items() if k != NIST_SEED} for one in self._own_cases[:_CASES_ON_BOARD]
        ]
        if cases:
            self._run_cases(self._inspected(self._variant.operations), cases, self._variant.operations)

    def _require_standard_results(self, completed: Sequence[Values]) -> None:
        """What works with a peer may still not be the standard's, and may give away its key."""
        algorithm, program = self._implementation.algorithm, self._implementation.program
        if not self._implementation.reference:
            return
        seeded = [values for values in completed if "seed" in values]
        inputs = [{name: one[name] for name in ("seed", MESSAGE) if name in one} for one in seeded]
        for theirs, ours in zip(seeded, complete(self._prototypes, lambda _: self.peer, inputs), strict=True):
            has_same_key = theirs["public_key"] == ours["public_key"]
            if program.takes_seeds and not has_same_key:
                raise ReferenceFailed(
                    "its public key is not the standard's for its seed", Outcome.WRONG_OUTPUT
                )
            if (
                has_same_key
                and not algorithm.manifest.randomised
                and theirs.get(SIGNATURE) != ours.get(SIGNATURE)
            ):
                raise ReferenceFailed(
                    "its signature is valid, but not the one that the standard fixes", Outcome.WRONG_OUTPUT
                )
        for values in (one for one in completed if SIGNATURE in one):
            start = values["public_key"], values[SIGNATURE][:_NONCE_BYTES]
            if self._nonces.setdefault(start, values[MESSAGE]) != values[MESSAGE]:
                reason = (
                    "its signatures of two messages begin alike: it uses a "
                    "nonce twice, which gives away its key"
                )
                raise ReferenceFailed(reason, Outcome.WRONG_OUTPUT)

    def _host_party(self, cases: Sequence[Values]) -> Party:
        # Never the level that is measured, so that no image is only compared with itself.
        level = "2" if self._variant.optimisation == "1" else "1"
        changes = {"compiler": DEFAULT_COMPILER, "optimisation": level, "operations": self._operations}
        room = Room(MAX_MESSAGE_BYTES, nist_random=self._has_nist_seeds)
        party = HostParty(self._implementation, self._variant.model_copy(update=changes), room)
        self._run_cases(party, cases, self._operations)
        if self._draws:
            tried = complete(self._prototypes, lambda _: party, [self._probe_inputs])
            require_agreement(self._prototypes[-1], party, party, tried)
        self.name = "vectors" if cases else "own-host-build"
        return party

    def _inspected(self, operations: Sequence[str], nist_random: bool = False) -> Party:
        key, room = (*operations, nist_random), Room(MESSAGE_BYTES, nist_random=nist_random)
        if key not in self._parties:
            self._parties[key] = InspectedParty(
                self._implementation, self._variant, self._dialect.board, operations, room
            )
        return self._parties[key]

    def _run_cases(self, party: Party, cases: Sequence[Values], operations: Sequence[str]) -> None:
        linked = [one for one in self._prototypes if one.operation in operations]
        questions = [(one, values) for values in cases for one in self.exact_checks(values, True, linked)]
        for (prototype, values), reply in zip(questions, party.ask(questions), strict=True):
            if problem := disagreement(values, reply):
                reason = f"for {values['source'].decode()}, `{prototype.operation}` {problem}"
                raise ReferenceFailed(reason, Outcome.WRONG_OUTPUT)

    @cached_property
    def _own_cases(self) -> list[Values]:
        algorithm = self._implementation.algorithm
        cases = [] if self._implementation.reference else algorithm.known_answers(None)
        each = (
            {**values_of(case, self._dialect), "source": case.source.encode()} for case in cases if case.valid
        )
        usable = (
            one
            for one in each
            if not size_problem(one, self._dialect) and checked_by(one, True, self._prototypes)
        )
        return [values for _, values in zip(range(_CASES_ON_HOST), usable, strict=False)]

    @property
    def _has_nist_seeds(self) -> bool:
        return any(NIST_SEED in values for values in self._own_cases)

    @property
    def _probe_inputs(self) -> Values:
        sizes = {"seed": RANDOM_BYTES, "coins": RANDOM_BYTES, **self._implementation.algorithm.manifest.sizes}
        draw = random.Random(0).randbytes
        return {"seed": draw(sizes["seed"]), "coins": draw(sizes["coins"]), MESSAGE: draw(MESSAGE_BYTES)}
