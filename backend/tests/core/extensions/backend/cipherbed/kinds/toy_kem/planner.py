"""A kind on byte strings, with one operation."""

import random

from cipherbed.bench.expected import Check, MeasurementPlan
from cipherbed.bench.planner import Planner
from cipherbed.bench.request import Task
from cipherbed.bench.script import PAINTED, PLAIN, TIMED


class ToyKemPlanner(Planner):
    def linked_for(self, operations):
        return ["encapsulate"]

    def entries(self):
        return {"encapsulate"}

    def tasks(self, operations, selection):
        return [Task(operation=name) for name in operations]

    def default_samples(self, tasks):
        return 2

    def write_benchmark(self, script, spec):
        key = random.Random(spec.seed).randbytes(script.size_of("public_key"))
        masked = bytes(byte ^ place % 256 for place, byte in enumerate(key))
        samples = [[self._call(script, key, masked, TIMED)] for _ in range(spec.samples)]
        painted = [self._call(script, key, masked, mode) for mode in PAINTED]
        script.recipes.append(MeasurementPlan(task=spec.tasks[0], samples=samples, painted=painted))
        return "reference"

    def unsupported_reason(self, case):
        return None

    def write_cases(self, script, cases, noun):
        for number, case in cases.items():
            self._call(script, case.strings["public_key"], case.strings["ciphertext"], PLAIN, number)

    def _call(self, script, key, ciphertext, mode, case=None):
        script.write("public_key", key)
        call = script.call("encapsulate", mode=mode, cycle_limit=10**6)
        read = script.read("ciphertext", len(ciphertext))
        script.checks.append(
            Check(subject="the ciphertext", case=case, observations=[read], output=ciphertext)
        )
        return call


planner = ToyKemPlanner
