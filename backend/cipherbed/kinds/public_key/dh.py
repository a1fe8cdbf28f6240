"""Diffie-Hellman's exponentiations, modulo the Oakley primes."""

import math
from collections.abc import Collection

from cipherbed.bench.numeric import parameters
from cipherbed.bench.numeric.calls import Calls, packed
from cipherbed.bench.numeric.costs import SETUP_PRODUCTS, power_products
from cipherbed.bench.numeric.planner import (
    NumericPlanner,
    Places,
    Trial,
    full_length,
    joint_table_bytes,
    number,
)
from cipherbed.bench.request import Selection, Task, Workload
from cipherbed.catalog.cases import Case, NumberCase
from cipherbed_agent.board_types import BoardType

_BRIEF_BITS = 32


class DiffieHellman(NumericPlanner):
    case_fields = ("p", "g", "x", "y")

    @property
    def _comb(self) -> tuple[int, int] | None:
        kind, _, shape = str(self.variant.options.get("method")).partition("-")
        h, _, v = shape.partition("x")
        return (int(h), int(v)) if kind == "comb" else None

    @property
    def _joint(self) -> bool:
        return self.variant.options.get("method") == "joint-window"

    def linked_for(self, operations: Collection[str]) -> list[str]:
        return self.offered({"key-setup", "exponentiate", *(["table-setup"] if self._comb else [])})

    def entries(self) -> set[str]:
        return {"key-setup", "public", "comb-setup" if self._comb else "joint" if self._joint else "shared"}

    def workloads(self, operation: str, operations: Collection[str], selection: Selection) -> list[Workload]:
        both = operation == "exponentiate" and not self._joint
        found = self.sweep(selection, "exponent", *(["base"] if both else []))
        found = [workload for workload in found if self._exponent_bits(workload) <= self.bits]
        if operation == "key-setup":
            return [{}] if found else []
        if operation == "table-setup":
            return found if self._comb else []
        return [workload for workload in found if not self._comb or workload["base"] == "fixed"]

    def table_bytes(self) -> int:
        if self._comb:
            h, v = self._comb
            return ((1 << h) - 1) * v * self.size
        joint = joint_table_bytes(self.size, self.variant.options.get("window")) if self._joint else 0
        return max(super().table_bytes(), joint)

    def products(self, task: Task, board: BoardType) -> float:
        if task.operation == "key-setup":
            return SETUP_PRODUCTS
        bits = self._exponent_bits(task.workload)
        if not self._comb:
            return power_products(bits)
        h, v = self._comb
        return bits + (v << h) if task.operation == "table-setup" else bits / h * (1 + 1 / v)

    def host_task(self, task: Task, tasks: Collection[Task]) -> Task:
        if task.operation == "exponentiate":
            return task
        workloads = [other.workload for other in (task, *tasks) if other.workload]
        workload = workloads[0] if workloads else {"exponent": 160}
        return Task(
            operation="exponentiate", workload=workload if self._joint else {"base": "fixed"} | workload
        )

    def write_bad_inputs(self, calls: Calls) -> None:
        group = parameters.oakley_group(self.bits)
        calls.refuse("a zero modulus", "key-setup", packed(self.size, 0, group.g))
        calls.refuse("an even modulus", "key-setup", packed(self.size, group.p - 1, group.g))
        if "shared" in self.entries():
            calls.script.occasion = "the stored group"
            calls.make("key-setup", packed(self.size, group.p, group.g))
            for peer in (1, group.p - 1, group.p):
                calls.refuse("a peer's value out of range", "shared", packed(self.size, peer) + b"\3", 1)

    def write_trial(self, calls: Calls, trial: Trial) -> Places:
        group, workload = parameters.oakley_group(self.bits), trial.task.workload
        bits = _BRIEF_BITS if trial.brief else self._exponent_bits(workload)
        places = {}
        if not self._comb or trial.number == 0:
            places = self._set_up(calls, group.p, group.g, bits)

        x, y = full_length(trial.draw, bits), trial.draw.randrange(2, group.p - 1)
        entry, data, base, factor = "public", packed(bits // 8, x), group.g, 1
        if self._joint:
            r = full_length(trial.draw, bits)
            entry, data, factor = "joint", data + packed(bits // 8, r), pow(group.g, r, group.p)
        elif workload["base"] == "variable":
            entry = "shared"
        if entry != "public":
            data, base = packed(self.size, y) + data, y
        exponents = slice(0 if entry == "public" else self.size, None)
        call = calls.make(entry, data, bits // 8, products=power_products(bits), secret=("key", exponents))
        places["exponentiate"] = [call]
        calls.expect("power", packed(self.size, pow(base, x, group.p) * factor % group.p))
        return places

    def unsupported_reason(self, case: Case) -> str | None:
        return super().unsupported_reason(case) or (
            None if number(getattr(case, "x", None)) else "its x is zero"
        )

    def write_case(self, calls: Calls, case: NumberCase) -> None:
        length = math.ceil(number(case.x).bit_length() / 8)
        self._set_up(calls, number(case.p), number(case.g), 8 * length)
        calls.make("public", packed(length, number(case.x)), length, products=power_products(8 * length))
        calls.expect("public value", packed(self.size, number(case.y)))

    def _set_up(self, calls: Calls, p: int, g: int, exponent_bits: int) -> Places:
        places = {"key-setup": [calls.make("key-setup", packed(self.size, p, g))]}
        if self._comb:
            products = exponent_bits + self.table_bytes() // self.size
            places["table-setup"] = [calls.make("comb-setup", b"", exponent_bits // 8, products=products)]
        return places

    def _exponent_bits(self, workload: Workload) -> int:
        return self.bits if workload["exponent"] == "full" else int(workload["exponent"])
