"""RSA's bare permutations, on random numbers and the stored keys."""

import math
from collections.abc import Collection

from cipherbed.bench.numeric import parameters
from cipherbed.bench.numeric.calls import ALL, Calls, packed
from cipherbed.bench.numeric.costs import SETUP_PRODUCTS, power_products
from cipherbed.bench.numeric.keygen import KeygenPlanner
from cipherbed.bench.numeric.parameters import RsaKey
from cipherbed.bench.numeric.planner import Places, Trial, number
from cipherbed.bench.request import Selection, Task, Workload
from cipherbed.catalog.cases import Case, NumberCase
from cipherbed_agent.board_types import BoardType

_KEY_FOR = {"sign": "private", "sign-crt": "crt", "verify": "public"}


def set_up(calls: Calls, form: str, key: RsaKey, measured: bool = True) -> int:
    """`form` is public, private or crt."""
    size = key.n.bit_length() // 8
    if form == "public":
        return calls.make("public-setup", packed(size, key.n), key.e, measured=measured)
    if form == "private":
        return calls.make(
            "private-setup", packed(size, key.n, key.d), measured=measured, secret=("key", slice(size, None))
        )
    p, q, d = key.p, key.q, key.d
    data = packed(size // 2, p, q, d % (p - 1), d % (q - 1), pow(q, -1, p))
    return calls.make("crt-setup", data, measured=measured, secret=("key", ALL))


def permutation_products(form: str, bits: int) -> float:
    return {"public": 20, "private": power_products(bits), "crt": power_products(bits) * 0.3}[form]


def stored_key(bits: int, trial: Trial) -> RsaKey:
    keys = parameters.rsa_keys(bits)
    return keys[trial.number % len(keys)]


class Rsa(KeygenPlanner):
    key_kind = "rsa"
    case_fields = ("n", "e", "d", "input", "output")

    def linked_for(self, operations: Collection[str]) -> list[str]:
        uses = _uses(operations)
        return self.offered({*operations, *uses, *(["key-setup"] if uses else [])})

    def entries(self) -> set[str]:
        uses = _uses(self.variant.operations)
        keygen = self.keygen_entries() if "keygen" in self.variant.operations else ()
        return {*uses, *(f"{_KEY_FOR[use]}-setup" for use in uses), *keygen}

    def workloads(self, operation: str, operations: Collection[str], selection: Selection) -> list[Workload]:
        if operation == "key-setup":
            return [{"key": _KEY_FOR[use]} for use in _uses(operations)]
        return self.keygen_workloads(selection) if operation == "keygen" else [{}]

    def products(self, task: Task, board: BoardType) -> float:
        if task.operation == "keygen":
            return self.keygen_products(task)
        if task.operation == "key-setup":
            return SETUP_PRODUCTS
        return permutation_products(_KEY_FOR[task.operation], self.bits)

    def host_task(self, task: Task, tasks: Collection[Task]) -> Task:
        if task.operation != "key-setup":
            return task
        return Task(operation=next(use for use, form in _KEY_FOR.items() if form == task.workload["key"]))

    def write_bad_inputs(self, calls: Calls) -> None:
        key, size = parameters.rsa_keys(self.bits)[0], self.size
        calls.script.occasion = "a stored key"
        for use in _uses(self.variant.operations):
            form = _KEY_FOR[use]
            for name, modulus in (("a zero modulus", bytes(size)), ("an even modulus", b"\xfe" * size)):
                calls.refuse(name, f"{form}-setup", modulus, key.e)
            set_up(calls, form, key)
            if use == "verify":
                # Modulo n it is right.
                calls.refuse("a signature out of range", use, packed(size, key.n + 1, 1))
                for flipped in (1, 1 << (self.bits - 1)):
                    message = pow(2, key.e, key.n) ^ flipped
                    calls.refuse("a forged signature", use, packed(size, 2, message))
            else:
                calls.refuse("a message out of range", use, packed(size, key.n))

    def write_trial(self, calls: Calls, trial: Trial) -> Places:
        operation = trial.task.operation
        if operation == "keygen":
            return self.write_keygen(calls, trial)
        form, key = _KEY_FOR[operation], stored_key(self.bits, trial)
        if trial.brief and form != "public":
            key = key.swapped()
        signature = trial.draw.randrange(key.n)
        places = {"key-setup": [set_up(calls, form, key)]}
        return places | {operation: [self._use(calls, operation, pow(signature, key.e, key.n), signature)]}

    def unsupported_reason(self, case: Case) -> str | None:
        if unsupported_reason := super().unsupported_reason(case):
            return unsupported_reason
        assert isinstance(case, NumberCase)
        if number(case.input).bit_length() > self.bits:
            return "its input is longer than its modulus"
        return "its e has more than 32 bits" if number(case.e) >> 32 else None

    def write_case(self, calls: Calls, case: NumberCase) -> None:
        """`input` is the padded message, and `output` its signature."""
        n, message, signature = number(case.n), number(case.input), number(case.output)
        calls.make("private-setup", packed(self.size, n, number(case.d)))
        self._use(calls, "sign", message, signature)
        calls.make("public-setup", packed(self.size, n), number(case.e))
        self._use(calls, "verify", message, signature)
        if case.p and case.q and _are_halves(number(case.p), number(case.q), n, number(case.e)):
            set_up(calls, "crt", RsaKey(number(case.p), number(case.q), number(case.e)))
            self._use(calls, "sign-crt", message, signature)

    def _use(self, calls: Calls, operation: str, message: int, signature: int) -> int:
        products = permutation_products(_KEY_FOR[operation], self.bits)
        if operation == "verify":
            return calls.make(operation, packed(self.size, signature, message), products=products)
        place = calls.make(operation, packed(self.size, message), products=products)
        calls.expect("signature", packed(self.size, signature))
        return place


def _uses(operations: Collection[str]) -> list[str]:
    """A key setup that is asked for alone needs something to check it."""
    uses = [use for use in _KEY_FOR if use in operations]
    return list(_KEY_FOR) if not uses and "key-setup" in operations else uses


def _are_halves(p: int, q: int, n: int, e: int) -> bool:
    """Whether they make a key for the CRT."""
    coprime = math.gcd(p, q) == math.gcd(e, (p - 1) * (q - 1)) == 1
    return p * q == n and p.bit_length() == q.bit_length() and coprime
