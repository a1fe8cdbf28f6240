"""A key setup, an IV setup, and a message."""

from cipherbed.bench.planner import Planner
from cipherbed.bench.symmetric.calls import CipherCalls
from cipherbed.bench.symmetric.planner import SymmetricPlanner
from cipherbed.catalog.variant import Variant
from cipherbed.sources.implementation import Implementation


def planner(implementation: Implementation, variant: Variant) -> Planner:
    return SymmetricPlanner(CipherCalls, implementation, variant)
