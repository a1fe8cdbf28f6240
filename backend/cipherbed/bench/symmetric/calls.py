"""The calls that an algorithm of some kind has in our own interface."""

from abc import ABC, abstractmethod

from cipherbed.bench.symmetric.trial import Direction, Trial
from cipherbed.sources.implementation import Implementation

EntryCall = tuple[str, tuple[int, ...]]
"""An entry and its arguments."""


class KindCalls(ABC):
    def __init__(self, implementation: Implementation) -> None:
        self.implementation = implementation

    @abstractmethod
    def setups(self, trial: Trial) -> list[EntryCall]:
        """What comes before the associated data and the message."""

    @abstractmethod
    def operations(self, direction: Direction) -> dict[str, list[str]]:
        """Those that one trial measures, each with the entries whose calls add up to it."""


class CipherCalls(KindCalls):
    """A key setup, an IV setup if there is an IV, and then the message."""

    def setups(self, trial: Trial) -> list[EntryCall]:
        key_setup = (self._key_setup(trial.direction), (len(trial.iv),))
        return [key_setup, ("iv-setup", ())] if trial.iv else [key_setup]

    def operations(self, direction: Direction) -> dict[str, list[str]]:
        algorithm, forward = self.implementation.algorithm, direction == "forward"
        steps = [self._key_setup(direction), "encrypt" if forward else "decrypt"]
        if algorithm.manifest.iv_bits:
            steps.append("iv-setup")
        operations = {step: [step] for step in steps}
        if forward and (whole := algorithm.kind.whole_message):
            operations[whole] = [*steps, "aad", "tag"] if algorithm.authenticates else steps
        return operations

    def _key_setup(self, direction: Direction) -> str:
        own = direction == "backward" and self.implementation.manifest.decrypt_key_setup
        return "decrypt-key-setup" if own else "key-setup"
