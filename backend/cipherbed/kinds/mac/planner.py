"""`init` with the key, the message, and `final`."""

from cipherbed.bench.planner import Planner
from cipherbed.bench.symmetric.calls import EntryCall, KindCalls
from cipherbed.bench.symmetric.planner import SymmetricPlanner
from cipherbed.bench.symmetric.trial import Direction, Trial
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import Implementation


class MacCalls(KindCalls):
    def setups(self, trial: Trial) -> list[EntryCall]:
        return [("init", (len(trial.key),))]

    def operations(self, direction: Direction) -> dict[str, list[str]]:
        return {"mac": ["init", "update", "final"], "key-setup": ["init"]} if direction == "forward" else {}


def planner(implementation: Implementation, variant: Variant) -> Planner:
    return SymmetricPlanner(MacCalls, implementation, variant)
