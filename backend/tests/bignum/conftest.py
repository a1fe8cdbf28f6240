"""The bignum library behind the harness, on any board, as a calculator for Python integers."""

import re
import struct
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from cipherbed.catalog.library import LIBRARY
from cipherbed.toolchain.binding import HARNESS
from cipherbed.toolchain.compiler_driver import CompilerDriver
from cipherbed.toolchain.elf import Elf
from cipherbed.toolchain.files import SANITIZERS
from cipherbed.toolchain.harness import HARNESS_INCLUDES, harness_tables, image_of
from cipherbed.toolchain.targets import default_optimisation, target_for
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.link import Command, Link

CALCULATOR = Path(__file__).with_name("calculator.c")
ENTRIES = re.findall(r"^ENTRY\((\w+)\)", CALCULATOR.read_text(), re.MULTILINE)
BUILD_ID = "b16b16b16b16b16b"
ARENA, EFFORT = 0, 1

# Every limb width has both C back ends, and every reduction meets every width or the assembly.
HOST_OPTIONS = [
    "BACKEND_PLAIN LIMB_BITS=8 REDUCTION_MONTGOMERY KARATSUBA=2 KARATSUBA_SQUARE=6",
    "BACKEND_WIDE LIMB_BITS=8 REDUCTION_L2 FOLDS=3 KARATSUBA=6",
    "BACKEND_PLAIN LIMB_BITS=16 REDUCTION_L1",
    "BACKEND_WIDE LIMB_BITS=16 REDUCTION_CLASSICAL KARATSUBA=1 KARATSUBA_SQUARE=1",
    "BACKEND_PLAIN LIMB_BITS=32 REDUCTION_L2 FOLDS=1",
    "BACKEND_WIDE LIMB_BITS=32 REDUCTION_MONTGOMERY",
    "BACKEND_PLAIN LIMB_BITS=64 REDUCTION_CLASSICAL KARATSUBA=3",
    "BACKEND_WIDE LIMB_BITS=64 REDUCTION_L2 FOLDS=2 KARATSUBA=2 KARATSUBA_SQUARE=2",
    "BACKEND_ASSEMBLY REDUCTION_MONTGOMERY",
    "BACKEND_ASSEMBLY REDUCTION_L1 KARATSUBA=1 KARATSUBA_SQUARE=1",
]


def build_calculator(board, options):
    target, host = target_for(board), board.family.native
    checks = list(SANITIZERS) if host else []
    plain = [f"-O{0 if host else default_optimisation(board)}", *checks]
    flags = [*plain, *(f"-DCB_BN_{option}" for option in options.split())]
    with tempfile.TemporaryDirectory() as folder:
        driver = CompilerDriver(target, Path(folder))

        def compile_all(sources, flags):
            return [driver.compile_shared(source, flags, HARNESS_INCLUDES) for source in sources]

        ours = compile_all([CALCULATOR, LIBRARY / "bignum/bignum.c", LIBRARY / "bignum/assembly.S"], flags)
        tables = driver.folder / "tables.c"
        sizes = Elf(ours[0], board.family).defined("cb_buffer_")
        buffers = {name: sizes[name] for name in ("arena", "effort")}
        tables.write_text(harness_tables(ENTRIES, buffers, BUILD_ID))
        around = [tables, HARNESS / "harness.c", *target.platform, *target.runtime]
        harness = compile_all(around, [f"-O{default_optimisation(board)}", *target.platform_defines])
        linked = driver.link("image.elf", [*ours, *harness, "-lgcc"], [*target.link_flags, *checks])
        return image_of(driver.image_data(linked), board, BUILD_ID, ENTRIES, buffers)


@dataclass
class Answer:
    status: int
    numbers: list[int]
    """The operands as the call left them."""
    cycles: int
    instructions: int
    candidates: int
    exponentiations: int
    multiplications: int

    @property
    def result(self):
        assert self.status == 0
        return self.numbers[0]


class Calculator:
    def __init__(self, link, options, timed):
        self._link = link
        self._command = Command.CALL_TIMED if timed else Command.CALL_PLAIN
        self.montgomery = not re.search("REDUCTION_(L|CLASSICAL)", options)
        self.folding = "REDUCTION_L" in options
        self.width = self("limb_bits").status

    def limbs(self, bits):
        return max(1, -(-bits // self.width))

    def __call__(self, entry, *operands, arguments=()):
        """An operand is bytes, or a number and its length in limbs."""
        arena, places = b"", []
        for operand in operands:
            if not isinstance(operand, bytes):
                operand = operand[0].to_bytes(operand[1] * self.width // 8, "little")
            arena += struct.pack("<Q", len(operand))
            places.append(slice(len(arena), len(arena) + len(operand)))
            arena += operand + bytes(-len(operand) % 8)
        self._link.write(ARENA, 0, arena)
        call = self._link.call(self._command, ENTRIES.index(entry), list(arguments), 0, 120)
        arena = self._link.read(ARENA, 0, len(arena))
        numbers = [int.from_bytes(arena[place], "little") for place in places]
        effort = struct.unpack("<3I", self._link.read(EFFORT, 0, 12))
        return Answer(call.status, numbers, call.ticks, call.instructions, *effort)

    def modular(self, entry, modulus, *operands, arguments=()):
        """A bare number among the operands is as long as the modulus."""
        n = self.limbs(modulus.bit_length())
        sized = [(operand, n) if isinstance(operand, int) else operand for operand in (*operands, modulus)]
        return self(entry, *sized, arguments=arguments)

    def power(self, method, modulus, base, exponent, bits, *shape):
        return self.modular(method, modulus, base, (exponent, self.limbs(bits)), arguments=[bits, *shape])


@pytest.fixture(scope="session")
def calculator():
    """calculator("micaz", "BACKEND_ASSEMBLY"): options are the library's macros without CB_BN_."""
    opened = {}
    with ExitStack() as closing:

        def open_calculator(slug, options):
            if (slug, options) not in opened:
                board = closing.enter_context(open_board(BoardConfig(type=slug, direct=True)))
                link = Link(board.load(build_calculator(board_types()[slug], options)), lambda: False)
                link.greet(30)
                opened[slug, options] = Calculator(link, options, timed=slug != "host")
            return opened[slug, options]

        yield open_calculator


@pytest.fixture(scope="session", params=HOST_OPTIONS, ids=lambda options: options.lower().replace(" ", "-"))
def bn(request, calculator):
    """The host's builds, under AddressSanitizer and UBSan."""
    return calculator("host", request.param)


@pytest.fixture(scope="session")
def fast(calculator):
    """One of the host's builds, for what no option changes."""
    return calculator("host", "BACKEND_ASSEMBLY REDUCTION_MONTGOMERY")
