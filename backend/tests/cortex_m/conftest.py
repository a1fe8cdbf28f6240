import pytest

from cipherbed.toolchain.selftest import link_entries
from cipherbed_agent.board_types import board_types
from scripts.support.avr_probes import Probe


@pytest.fixture(scope="session")
def assemble(tmp_path_factory):
    """assemble("zero", {"name": "nop; nop"}): the harness around those entries. Each ends with `bx lr`."""

    def build(slug, entries):
        source = tmp_path_factory.mktemp("entries") / "entries.S"
        functions = (f"function cb_entry_{name}\n{code}\nbx lr\n.ltorg\n" for name, code in entries.items())
        source.write_text('#include "common/arm.inc"\n' + "".join(functions))
        return Probe(*link_entries(board_types()[slug], [*entries, "delay", "push"], [source]))

    return build
