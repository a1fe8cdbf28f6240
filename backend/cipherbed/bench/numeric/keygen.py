"""Key generation: whole and judged by the key's properties, or scaled up from one primality test."""

from typing import ClassVar

from cipherbed.bench.expected import Check, KeyKind
from cipherbed.bench.numeric import parameters
from cipherbed.bench.numeric.calls import Calls, packed
from cipherbed.bench.numeric.costs import power_products, rounds_per_prime, sieves_per_prime
from cipherbed.bench.numeric.planner import NumericPlanner, Places, Trial
from cipherbed.bench.request import SCALED, Selection, Task, Workload
from cipherbed_agent.board_types import BoardType

# A scaled sample names each of its two calls this many times for each time that a search makes it.
_SHARES = 10

# With the margin that every call has, one search in e^30 is cut short.
_BAD_LUCK = 3


class KeygenPlanner(NumericPlanner):
    key_kind: ClassVar[KeyKind]

    def keygen_entries(self) -> set[str]:
        return {"keygen", "prime-test", *(["sieve-test"] if self._sieves else [])}

    def keygen_workloads(self, selection: Selection) -> list[Workload]:
        return [{SCALED: "prime-test"} if selection.quick else {}]

    def keygen_products(self, task: Task) -> float:
        return self._round_products * (3 if task.scaled else self._rounds)

    def scaling(self, task: Task, board: BoardType) -> tuple[float, str]:
        sieving = f"{self._sieves:.1f} of them after sieving" if self._sieves else "with no sieving"
        return 1 / _SHARES, f"scaled to the {self._rounds:.1f} primality tests of an average key, {sieving}"

    def write_keygen(self, calls: Calls, trial: Trial) -> Places:
        if trial.painted and trial.number:
            return {}
        if trial.task.scaled:
            return self._write_prime_test(calls, trial)
        place = calls.make(
            "keygen", trial.draw.randbytes(32), products=_BAD_LUCK * self.keygen_products(trial.task)
        )
        key = calls.read(self.size * 9 // 2 if self.key_kind == "rsa" else self.size * 3)
        calls.add(Check(subject=calls.subject("key"), observations=[key], key=(self.key_kind, self.bits)))
        return {"keygen": [place]}

    def _write_prime_test(self, calls: Calls, trial: Trial) -> Places:
        size, products = self._prime_bits // 8, self._round_products
        if self.key_kind == "rsa":
            prime = trial.draw.choice(parameters.rsa_keys(self.bits)).p
        else:
            prime = parameters.group(self.bits, trial.draw.choice(parameters.Q_SIZES)).p
        if trial.painted:
            calls.refuse("a composite", "prime-test", b"\xff" * size, products=products)
        places = []
        for entry, times in (("prime-test", self._rounds - self._sieves), ("sieve-test", self._sieves)):
            if times:
                place = calls.make(entry, packed(size, prime), products=_BAD_LUCK * products)
                places += [place] * round(_SHARES * times)
        return {"keygen": places}

    @property
    def _sieves(self) -> float:
        """GMP's sieve cannot be called apart."""
        primes = 2 if self.key_kind == "rsa" else 1
        return 0 if self.variant.implementation == "gmp" else primes * sieves_per_prime(self._prime_bits)

    @property
    def _prime_bits(self) -> int:
        return self.bits // 2 if self.key_kind == "rsa" else self.bits

    @property
    def _round_products(self) -> float:
        return power_products(self._prime_bits) * (self._prime_bits / self.bits) ** 2

    @property
    def _rounds(self) -> float:
        """RSA needs two primes; Diffie-Hellman one, and a power that costs as much as a round."""
        rounds = rounds_per_prime(self._prime_bits, self.variant)
        return 2 * rounds if self.key_kind == "rsa" else rounds + 1
