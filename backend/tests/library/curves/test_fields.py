"""Each back end of curves/fast against Python's integers, on numbers that make long carries."""

import random
import re
import tempfile
from pathlib import Path

import pytest

from cipherbed.catalog.library import LIBRARY, load_catalog
from cipherbed.toolchain.binding import HARNESS
from cipherbed.toolchain.compiler_driver import CompilerDriver
from cipherbed.toolchain.files import SANITIZERS
from cipherbed.toolchain.harness import HARNESS_INCLUDES, harness_tables, image_of
from cipherbed.toolchain.targets import default_optimisation, target_for
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.link import Command, Link

FAST = LIBRARY / "curves" / "fast"
CALCULATOR = Path(__file__).with_name("calculator.c")
ENTRIES = ["formula", "divide"]
BUILD_ID = "f1e1df1e1df1e1d0"
SLOTS, CASES = 11, 16
BACK_ENDS = {
    "host": "word32",
    "mega": "avr-fast",
    "pxa255": "arm-fast",
    "zero": "cortex-m-fast",
    "nucleo-l4r5": "cortex-m-fast",
}
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
P256_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551


class Field:
    def __init__(self, name, algorithm, moduli, radix, largest):
        self.name, self.algorithm, self.moduli, self.largest = name, algorithm, moduli, largest
        self.prime, self._unit = moduli[0], pow(radix, -1, moduli[0])
        self.formulas = re.findall(rf"#define FORMULAS[\s\\]+(cb_fe{name}[^#]+)", CALCULATOR.read_text())[0]
        headers = (FAST / "fe.h").read_text() + (FAST / f"fe{name}.h").read_text()
        self._slots = {slot: int(index) for slot, index in re.findall(r"#define (\w+) (\d+)\n", headers)}

    def evaluate(self, formula, numbers, condition):
        """The formula's own text, on integers. The known answers of the algorithms check that text."""
        text = (FAST / f"fe{self.name}_formulas.inc").read_text()
        body = text.partition(f"FORMULA({formula})")[2].partition("END_FORMULA")[0]
        steps = {
            "ADD": lambda a, b: a + b,
            "SUB": lambda a, b: a - b,
            "MUL": lambda a, b: a * b * self._unit,
            "SQUARE": lambda a: a * a * self._unit,
            "SELECT": lambda a, b: b if condition else a,
            "HALVE": lambda a: a * (self.prime + 1) // 2,
            "ADD_A24": lambda a, b: a + 121666 * b,
        }
        numbers = [number % self.prime for number in numbers]
        for step, operands in re.findall(r"(?m)^ +(\w+)\((.+?)\)", body):
            out, *inputs = (self._slots[slot] for slot in operands.split(", "))
            numbers[out] = steps[step](*(numbers[slot] for slot in inputs)) % self.prime
        return numbers

    def edge(self, generator, largest):
        """Near an end of the range, or made of pieces that are nearly all zeros or all ones."""
        if generator.random() < 0.3:
            near = generator.choice([0, self.prime, largest, self.prime // 2, 2**255, 2**128, 2**96])
            return min(largest, max(0, near + generator.choice([-38, -19, -2, -1, 0, 0, 1, 2, 19])))
        width = generator.choice([8, 16, 29, 32, 32, 64, 128])
        pieces = [0, 0, 1, 2**width - 1, 2**width - 1, 2**width - 2, generator.getrandbits(width)]
        number = sum(generator.choice(pieces) << place for place in range(0, 256, width)) % 2**256
        return number if number <= largest else number % 2**255


FIELDS = [
    Field("25519", "x25519", [2**255 - 19], radix=1, largest=2**256 - 38),
    Field("p256", "ecdh-p256", [P256, P256_ORDER], radix=2**256, largest=P256),
]


def build(field, board):
    algorithm, target = load_catalog().algorithms[field.algorithm], target_for(board)
    named = algorithm.manifest.implementations[BACK_ENDS[board.slug]].sources
    unused = re.compile(r"comb|table|group|look_up|^[^/]+$")
    sources = [(algorithm.folder / name).resolve() for name in named if not unused.search(name)]
    checks = list(SANITIZERS) if board.family.native else []
    level = f"-O{0 if checks else default_optimisation(board)}"
    with tempfile.TemporaryDirectory() as folder:
        driver = CompilerDriver(target, Path(folder))

        def compile_all(paths, *flags):
            return [driver.compile_shared(path, [level, *flags], HARNESS_INCLUDES) for path in paths]

        tables, buffers = driver.folder / "tables.c", {"numbers": 32 * SLOTS}
        tables.write_text(harness_tables(ENTRIES, buffers, BUILD_ID))
        around = [tables, HARNESS / "harness.c", *target.platform, *target.runtime]
        objects = compile_all([CALCULATOR, *sources], *checks, f"-DFIELD_{field.name.upper()}")
        objects += compile_all(around, *target.platform_defines)
        linked = driver.link("image.elf", [*objects, "-lgcc"], [*target.link_flags, *checks])
        return image_of(driver.image_data(linked), board, BUILD_ID, ENTRIES, buffers)


@pytest.fixture(scope="module", params=FIELDS, ids=lambda field: field.name)
def field(request):
    return request.param


@pytest.fixture(scope="module", params=BACK_ENDS)
def call(request, field):
    with open_board(BoardConfig(type=request.param, direct=True)) as board:
        link = Link(board.load(build(field, board_types()[request.param])), lambda: False)
        link.greet(30)

        def run(entry, numbers, *arguments):
            link.write(0, 0, b"".join(number.to_bytes(32, "little") for number in numbers))
            link.call(Command.CALL_PLAIN, ENTRIES.index(entry), list(arguments), 0, 60)
            data = link.read(0, 0, 32 * len(numbers))
            return [int.from_bytes(data[at : at + 32], "little") for at in range(0, len(data), 32)]

        yield run


@pytest.mark.parametrize("index", range(5))
def test_a_formula_gives_what_its_steps_give_on_integers(index, field, call):
    formula, generator = re.findall(r"\w+", field.formulas)[index], random.Random(index)
    # A formula of one step is quick, and so takes more cases.
    slots, cases = (3, CASES * 4) if formula.startswith("cb_fe") else (SLOTS, CASES)
    for case in range(cases):
        numbers = expected = [field.edge(generator, field.largest) for _ in range(slots)]
        condition, repeats = case % 2, 1 + case // 2 % 2
        for _ in range(repeats):
            expected = field.evaluate(formula, expected, condition)
        found = call("formula", numbers, index, condition, repeats)
        assert [number % field.prime for number in found[1:]] == expected[1:], (formula, case, numbers)


def test_division(field, call):
    generator = random.Random(0)
    for index, modulus in enumerate(field.moduli):
        divisors = [0, 1, 2, 2**254, modulus - 1, *(field.edge(generator, modulus - 1) for _ in range(5))]
        for divisor in divisors:
            dividend = field.edge(generator, modulus - 1)
            expected = dividend * pow(divisor, modulus - 2, modulus) % modulus
            assert call("divide", [dividend, divisor], index)[0] == expected, (dividend, divisor)
