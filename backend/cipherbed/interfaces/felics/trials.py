"""Trials in FELICS's interface."""

from cipherbed.bench.script import PLAIN, CallMode
from cipherbed.bench.symmetric.runner import TrialRunner


class FelicsTrialRunner(TrialRunner):
    output = "input"

    def _call(self, entry: str, arguments: tuple[int, ...], mode: CallMode) -> int:
        if entry == "decrypt-key-setup":
            super()._call("key-setup", arguments, PLAIN)
        return super()._call(entry, arguments, mode)


RUNNER = FelicsTrialRunner
