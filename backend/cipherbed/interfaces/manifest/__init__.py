"""Any interface, by way of the calls in a cipherbed.toml. sources/adapter.py writes its adapter."""

from collections.abc import Iterator

from cipherbed.sources.code import Code
from cipherbed.sources.interface import Interface
from cipherbed.sources.program import Program
from cipherbed.sources.recognition import CALLS_INTERFACE


class Calls(Interface):
    name = CALLS_INTERFACE
    description = ""
    precedence = 100
    is_last_resort = True

    def programs(self, code: Code) -> Iterator[Program]:
        """No code has it by itself."""
        return iter(())


INTERFACE = Calls()
