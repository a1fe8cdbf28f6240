"""Trials in FELICS's interface."""

from dataclasses import replace

from cipherbed.bench.inspection.invocation import Invocation
from cipherbed.bench.script import PLAIN, CallMode
from cipherbed.bench.symmetric.invoker import Invoker
from cipherbed.bench.symmetric.runner import TrialRunner
from cipherbed.bench.symmetric.trial import Trial


class FelicsTrialRunner(TrialRunner):
    output = "input"

    def _call(self, entry: str, arguments: tuple[int, ...], mode: CallMode) -> int:
        if entry == "decrypt-key-setup":
            super()._call("key-setup", arguments, PLAIN)
        return super()._call(entry, arguments, mode)


class FelicsInvoker(Invoker):
    output = "input"

    def setups(self, trial: Trial) -> list[Invocation]:
        """Its key is not const."""
        (last,) = super().setups(trial)
        first = replace(last, entry="key-setup", writes={"key": len(trial.key)})
        return (
            [first]
            if last.entry == "key-setup"
            else [first, replace(first, entry=last.entry, inputs={}, secrets=())]
        )


RUNNER = FelicsTrialRunner
INVOKER = FelicsInvoker
