"""Which entries a variant's operations call, and in which directions."""

from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from cipherbed.bench.script import Script
from cipherbed.bench.symmetric.calls import KindCalls
from cipherbed.bench.symmetric.invoker import Invoker
from cipherbed.bench.symmetric.runner import TrialRunner
from cipherbed.bench.symmetric.trial import Direction
from cipherbed.catalog.operations import operations_of
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import Implementation


@dataclass(frozen=True)
class Operations:
    kind_calls: type[KindCalls]
    implementation: Implementation
    variant: Variant

    @property
    def offered(self) -> list[str]:
        return operations_of(self.implementation.algorithm, self.implementation.manifest)

    @property
    def directions(self) -> list[Direction]:
        """Of those that are linked."""
        return self._directions_of(self.variant.operations)

    def going(self, direction: Direction) -> dict[str, list[str]]:
        """Those that one trial measures, each with the entries whose calls add up to it."""
        if self.implementation.program.one_shot:
            return {name: [name] for name in self.offered if (name == "decrypt") == (direction == "backward")}
        return self.kind_calls(self.implementation).operations(direction)

    def takes_aad(self, operation: str) -> bool:
        """Whether associated data is part of its work."""
        if self.implementation.program.one_shot:
            return self.implementation.algorithm.authenticates
        return "aad" in (self.going("forward") | self.going("backward")).get(operation, ())

    def linked_for(self, operations: Collection[str]) -> list[str]:
        directions = self._directions_of(operations)
        if "backward" in directions and not self.implementation.reference:
            directions = ["forward", "backward"]  # A round trip needs a ciphertext to decrypt.
        linked = {name for direction in directions for name in self.going(direction)}
        return [name for name in self.offered if name in linked or name == "table-setup"]

    def entries(self) -> set[str]:
        implementation, program = self.implementation, self.implementation.program
        entries = {"recycle"} if implementation.recycles else set()
        if program.one_shot:
            return entries | set(self.variant.operations)
        for direction in self.directions:
            entries.update(*self.going(direction).values())
            if implementation.algorithm.authenticates:
                entries |= {"aad", "tag" if direction == "forward" else "verify"}
        if implementation.manifest.table_setup:
            entries.add("table-setup")
        if implementation.called_as.in_place:
            entries.add("key-setup")
        if program.block_calls:
            entries |= {f"{work}-blocks" for work in entries & {"encrypt", "decrypt"}}
        return entries

    def runner(self, script: Script) -> TrialRunner:
        runner: TrialRunner = self._trials_module().RUNNER(script, self.kind_calls(self.implementation))
        return runner

    def invoker(self) -> Invoker:
        invoker: Invoker = self._trials_module().INVOKER(self.kind_calls(self.implementation))
        return invoker

    def _trials_module(self) -> ModuleType:
        return import_module(f"cipherbed.interfaces.{self.implementation.called_as.name}.trials")

    def _directions_of(self, operations: Collection[str]) -> list[Direction]:
        """A setup alone goes forward: without a message after it, nothing could check it."""
        if not any(name in operations for name in ("decrypt", "decrypt-key-setup")):
            return ["forward"]
        only_forward = self.going("forward").keys() - self.going("backward").keys()
        return ["forward", "backward"] if only_forward & set(operations) else ["backward"]
