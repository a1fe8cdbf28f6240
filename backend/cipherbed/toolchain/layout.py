"""Where an image's functions, variables and source lines are."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from cipherbed.catalog.library import LIBRARY, library_folders
from cipherbed.toolchain.binding import SOURCE_FOLDER
from cipherbed.toolchain.compiler_driver import CompilerDriver
from cipherbed.toolchain.elf import Elf, Label
from cipherbed.toolchain.harness import entry_symbol
from cipherbed.toolchain.records import CodeLine, ImageLayout

_NOT_VARIABLES = ("cb_buffer_", "cb_pointer_", "cb_arena", "cb_current")
_FRAME = re.compile(r"(.*)\n(.*):(\d+|\?).*\n")
_MAX_NAME = 200

FunctionLines = dict[str, list[list[CodeLine]]]
"""For each name, the lines of each function that has it, with addresses from the function's start."""


def read_lines(driver: CompilerDriver, linked: Path) -> FunctionLines:
    """From the implementation, linked alone with its debugging information."""
    family = driver.target.family
    functions = [label for label in Elf(linked, family).labels() if label.is_code]
    step = 1 if family.native else 2
    addresses = [range(one.address, one.address + one.size, step) for one in functions]
    words = "\n".join(f"{address:#x}" for span in addresses for address in span)
    (driver.folder / "addresses").write_text(words, encoding="ascii")
    text = driver.run_tool([family.inspector.addr2line, "-afiC", "-e", linked.name, "@addresses"])
    answers = iter(re.split(r"(?m)^0x[0-9a-f]+\n", text)[1:])

    roots = [folder.resolve() for folder in (driver.folder / SOURCE_FOLDER, *library_folders())]
    found: FunctionLines = defaultdict(list)
    for label, span in zip(functions, addresses, strict=True):
        lines: list[CodeLine] = []
        last_answer = None
        for address, answer in zip(span, answers, strict=False):
            if answer != last_answer:
                line = CodeLine(address - label.address, *_place(label, answer, roots))
                lines += [line] if not lines or line[1:] != lines[-1][1:] else []
            last_answer = answer
        found[label.name].append(lines)
    return found


def _place(label: Label, answer: str, roots: Sequence[Path]) -> tuple[str, str, int]:
    """Of the inlined functions at an address, the innermost that is the implementation's own."""
    places = []
    for function, file, line in _FRAME.findall(answer):
        path = Path(os.path.normpath(file))
        root = next((root for root in roots if path.is_relative_to(root)), None)
        if root and line.isdigit() and int(line):
            is_helper = path.is_relative_to(LIBRARY / "common")
            name = label.name if function == "??" else re.split(r"[(.]", function)[0] or function
            places.append((is_helper, name[:_MAX_NAME], str(path.relative_to(root))[-_MAX_NAME:], int(line)))
    if not places:
        return label.name[:_MAX_NAME], "", 0
    return min(places, key=lambda place: place[0])[1:]


def layout_of(image: Elf, entries: Elf, names: Collection[str], lines: FunctionLines) -> ImageLayout:
    """`entries` is the object that has the entries with these `names`."""
    addresses = image.addresses()
    labels = image.labels()
    code = image.code_symbols()
    callees = {name: sorted(entries.needed_by([entry_symbol(name)]) & code) for name in names}
    called = {function for functions in callees.values() for function in functions}
    taken = [
        (addresses[label.name], label.size)
        for label in labels
        if label.takes.ram and label.name.startswith(_NOT_VARIABLES)
    ]
    return ImageLayout(
        symbols={name: at for name, at in addresses.items() if name.startswith("cb_") or name in called},
        callees=callees,
        variables=[part for whole in image.writable_ranges() for part in _without(whole, sorted(taken))],
        lines=_placed(lines, [label for label in labels if label.is_code]),
    )


def _placed(lines: FunctionLines, functions: Sequence[Label]) -> list[CodeLine]:
    """The harness is linked after the implementation, so of two with one name it has the later."""
    unplaced = {name: iter(each) for name, each in lines.items()}
    placed = {}
    for label in functions:
        if own := next(unplaced.get(label.name, iter(())), None):
            for line in (*own, CodeLine(label.size, "", "", 0)):
                placed[label.address + line.address] = line._replace(address=label.address + line.address)
    return sorted(placed.values())


def _without(whole: tuple[int, int], holes: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    start, end = whole[0], sum(whole)
    for hole, length in (*(hole for hole in holes if start <= hole[0] < end), (end, 0)):
        if hole > start:
            yield start, hole - start
        start = hole + length
