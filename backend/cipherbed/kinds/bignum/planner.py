"""One modular product or square."""

from collections.abc import Collection

from cipherbed.bench.numeric import parameters
from cipherbed.bench.numeric.calls import ALL, Calls, packed
from cipherbed.bench.numeric.costs import SETUP_PRODUCTS
from cipherbed.bench.numeric.planner import NumericPlanner, Places, Trial
from cipherbed.bench.planner import Planner
from cipherbed.bench.request import Selection, Task, Workload
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import Implementation
from cipherbed_agent.board_types import BoardType


class Modular(NumericPlanner):
    def linked_for(self, operations: Collection[str]) -> list[str]:
        return self.offered({"key-setup", *({"multiply", "square"} & {*operations} or {"multiply"})})

    def entries(self) -> set[str]:
        return {*self.variant.operations, "load", "result"}

    def workloads(self, operation: str, operations: Collection[str], selection: Selection) -> list[Workload]:
        return self.sweep(selection, "modulus")

    def default_samples(self, tasks: Collection[Task]) -> int:
        return 16

    def table_bytes(self) -> int:
        return 0

    def products(self, task: Task, board: BoardType) -> float:
        return SETUP_PRODUCTS if task.operation == "key-setup" else 4

    def host_task(self, task: Task, tasks: Collection[Task]) -> Task:
        if task.operation == "key-setup":
            return Task(operation=self.variant.operations[1], workload=task.workload)
        return task

    def write_bad_inputs(self, calls: Calls) -> None:
        calls.refuse("a zero modulus", "key-setup", bytes(self.size))
        if self.variant.options.get("reduction") == "montgomery":
            calls.refuse("an even modulus", "key-setup", packed(self.size, 2**self.bits - 2))

    def write_trial(self, calls: Calls, trial: Trial) -> Places:
        operation = trial.task.operation
        if trial.task.workload["modulus"] == "special":
            modulus = parameters.oakley_group(self.bits).p
        else:
            modulus = trial.draw.choice(parameters.rsa_keys(self.bits)).n
        setup = calls.make("key-setup", packed(self.size, modulus))
        operands = [trial.draw.randrange(modulus) for _ in range(2 if operation == "multiply" else 1)]
        for place, operand in enumerate(operands):
            calls.make("load", packed(self.size, operand), place, measured=False, secret=("operand", ALL))
        product = calls.make(operation)
        calls.make("result", measured=False)
        calls.expect("product", packed(self.size, operands[0] * operands[-1] % modulus))
        return {"key-setup": [setup], operation: [product]}


def planner(implementation: Implementation, variant: Variant) -> Planner:
    return Modular(implementation, variant)
