"""Jung and Choe's two file transfers. The board plays one end, and the plan the other."""

from cipherbed.bench.planner import Planner
from cipherbed.catalog.variant import Variant
from cipherbed.kinds.transfer.common import TransferPlanner
from cipherbed.kinds.transfer.dh import DhTransfer
from cipherbed.kinds.transfer.rsa import RsaTransfer
from cipherbed.sources.implementation import Implementation

_SCHEMES: dict[str, type[TransferPlanner]] = {"rsa": RsaTransfer, "dh": DhTransfer}


def planner(implementation: Implementation, variant: Variant) -> Planner:
    return _SCHEMES[implementation.algorithm.manifest.scheme](implementation, variant)
