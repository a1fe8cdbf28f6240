import subprocess

from cipherbed.toolchain.elf import Elf
from cipherbed_agent.board_types import board_types

# The Uno's RAM starts at 0x100, and so does this function.
PROGRAM = ".global function, variable\n.org 0x100\nfunction: ret\n.section .bss\nvariable: .skip 1\n"


def test_a_variable_at_the_address_of_a_function_is_no_code(tmp_path):
    (tmp_path / "a.S").write_text(PROGRAM)
    subprocess.run(["avr-gcc", "-mmcu=atmega328p", "-nostdlib", "a.S"], cwd=tmp_path, check=True)
    elf = Elf(tmp_path / "a.out", board_types()["uno"].family)
    assert elf.addresses()["function"] == elf.addresses()["variable"]
    assert elf.code_symbols() & {"function", "variable"} == {"function"}
