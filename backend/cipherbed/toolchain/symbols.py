"""Where an implementation's flash and RAM go, and where its functions lie in an image."""

from collections import Counter

from cipherbed.toolchain.elf import Elf
from cipherbed.toolchain.records import Footprint, SymbolSize

MAX_SYMBOLS = 300
REST = "(the rest)"


def symbol_sizes(alone: Elf, footprint: Footprint) -> list[SymbolSize]:
    """The largest first. With `REST`, which is padding and what has no name, they add up to the footprint."""
    flash: Counter[str] = Counter()
    ram: Counter[str] = Counter()
    covered = 0
    for label in alone.labels():
        if label.address >= covered:  # Or else it is a label within the last function.
            covered = label.address + label.size
            if label.name not in alone.startup_symbols:
                flash[label.name[:200]] += label.takes.flash
                ram[label.name[:200]] += label.takes.ram
    names = [name for name, _ in (flash + ram).most_common(MAX_SYMBOLS)]
    sizes = [SymbolSize(name=name, flash_bytes=flash[name], ram_bytes=ram[name]) for name in names]
    rest = SymbolSize(
        name=REST,
        flash_bytes=footprint.flash_bytes - sum(size.flash_bytes for size in sizes),
        ram_bytes=footprint.static_ram_bytes - sum(size.ram_bytes for size in sizes),
    )
    return [*sizes, rest] if rest.flash_bytes or rest.ram_bytes else sizes


def functions(whole: Elf, alone: Elf) -> list[tuple[int, str]]:
    """Each one's address and name. Those of the harness have no name."""
    own = {label.name for label in alone.labels()}
    code = [label for label in whole.labels() if label.is_code]
    return [(label.address, label.name if label.name in own else "") for label in code]
