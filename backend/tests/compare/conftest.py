"""Made-up cells."""

import itertools

import pytest

from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.variant import Variant
from cipherbed.compare.arrange import arrange
from cipherbed.compare.cell import Cell
from cipherbed.compare.describe import describe
from cipherbed.compare.view import View
from cipherbed_agent.board_types import board_types


@pytest.fixture
def cell():
    numbers = itertools.count(1)

    def cell(algorithm="aes", cycles=1600, board="uno", length=16, variant=(), **own):
        known, kind, number = load_catalog().algorithms.get(algorithm), board_types()[board], next(numbers)
        fields = {
            "key": str(number),
            "run_id": number,
            "algorithm": algorithm,
            "name": known.manifest.name if known else algorithm,
            "kind": known.kind.name if known else "block",
            "source": None,
            "implementation": "portable",
            "options": {},
            "key_bits": 128,
            "board": board,
            "cpu": kind.cpu,
            "clock_hz": kind.clock_hz,
            "basis": kind.default_basis,
            "operation": "encrypt",
            "workload": {} if length is None else {"bytes": length},
            "outcome": "passed",
            "check": "reference",
            "inspected": True,
            "cycles": cycles if kind.clock_hz else None,
            "seconds": cycles and cycles / (kind.clock_hz or 1e9),
            "ram_bytes": 200,
            "flash_bytes": 1000,
            "compiler": "gcc 12",
            "language": "c",
        } | own
        build = {"optimisation": "s", "operations": ["key-setup", "encrypt"]} | dict(variant)
        return Cell(variant=Variant.model_validate(fields | {"compiler": "gcc"} | build), **fields)

    return cell


@pytest.fixture
def compare():
    def compare(cells, samples=None, **view):
        return describe(arrange(View(**{"operation": "encrypt"} | view), cells), [], lambda _: samples)

    return compare
