"""`init` with the key and the nonce, the associated data, the message, and the tag."""

from cipherbed.bench.planner import Planner
from cipherbed.bench.symmetric.calls import EntryCall, KindCalls
from cipherbed.bench.symmetric.planner import SymmetricPlanner
from cipherbed.bench.symmetric.trial import Direction, Trial
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import Implementation


class AeadCalls(KindCalls):
    def setups(self, trial: Trial) -> list[EntryCall]:
        tag_bytes = (
            len(trial.tag or b"") or trial.tag_bytes or self.implementation.algorithm.manifest.tag_bytes
        )
        sizes = (len(trial.iv), tag_bytes or 0) if self.implementation.takes_sizes else ()
        calls = {"init": sizes, "lengths": (len(trial.aad), len(trial.message))}
        return [(entry, calls[entry]) for entry in self._setup_entries]

    def operations(self, direction: Direction) -> dict[str, list[str]]:
        work, last = ("encrypt", "tag") if direction == "forward" else ("decrypt", "verify")
        return {work: [*self._setup_entries, "aad", work, last]}

    @property
    def _setup_entries(self) -> list[str]:
        return ["init", "lengths"] if self.implementation.algorithm.manifest.lengths_first else ["init"]


def planner(implementation: Implementation, variant: Variant) -> Planner:
    return SymmetricPlanner(AeadCalls, implementation, variant)
