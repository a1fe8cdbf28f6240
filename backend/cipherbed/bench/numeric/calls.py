"""Calls on an image whose entries follow firmware/harness/entries/numbers.h, each with its checks."""

import hashlib
from collections.abc import Sequence

from cipherbed.bench.expected import Check
from cipherbed.bench.inspection.invocation import SecretName
from cipherbed.bench.script import PLAIN, CallMode, Script

# A call may take this many times its expected cost, and then as long as some setups and hashes take besides.
_MARGIN = 10
_SPARE_PRODUCTS = 50
_SPARE_CYCLES = 20_000_000

ALL = slice(None)


def packed(size: int, *numbers: int) -> bytes:
    return b"".join(number.to_bytes(size) for number in numbers)


class Calls:
    def __init__(self, script: Script, product_cycles: float) -> None:
        self.script = script
        self.mode: CallMode = PLAIN
        self.case: int | None = None
        """The test vector that the checks belong to."""
        self._product_cycles = product_cycles

    def make(
        self,
        entry: str,
        data: bytes = b"",
        *arguments: int,
        products: float = 0,
        measured: bool = True,
        accepted: bool = True,
        secret: tuple[SecretName, slice] | None = None,
    ) -> int:
        """`products` is the cost expected, in modular multiplications. `secret` names a part of `data`."""
        script = self.script
        script.write("io", data)
        if secret:
            start, end, _ = secret[1].indices(len(data))
            script.mark_secret(secret[0], "io", start, end - start)
        limit = _MARGIN * (products + _SPARE_PRODUCTS) * self._product_cycles + _SPARE_CYCLES
        place = script.call(entry, *arguments, mode=self.mode if measured else PLAIN, cycle_limit=int(limit))
        self.add(Check(subject=f"{entry} of {script.occasion}", observations=[place], accepted=accepted))
        return place

    def refuse(self, occasion: str, entry: str, data: bytes, *arguments: int, products: float = 0) -> None:
        before, self.script.occasion = self.script.occasion, occasion
        self.make(entry, data, *arguments, products=products, measured=False, accepted=False)
        self.script.occasion = before

    def read(self, length: int, within: int | None = None) -> int:
        """The output, or the first bytes of one of `within` bytes."""
        return self.script.read("io", length, self.script.size_of("io") - (within or length))

    def expect(self, noun: str, output: bytes) -> None:
        self.add(Check(subject=self.subject(noun), observations=[self.read(len(output))], output=output))

    def expect_joined(self, noun: str, reads: Sequence[int], output: bytes) -> None:
        digest = hashlib.sha256(output).digest()
        self.add(Check(subject=self.subject(noun), observations=list(reads), sha256=digest))

    def subject(self, noun: str) -> str:
        return f"the {noun} of {self.script.occasion}"

    def add(self, check: Check) -> None:
        self.script.checks.append(check.model_copy(update={"case": self.case}))
