"""From an address in an image to its function and line."""

from bisect import bisect_right
from collections.abc import Sequence

from cipherbed.toolchain.records import CodeLine


def line_at(lines: Sequence[CodeLine], address: int) -> CodeLine | None:
    """None outside the implementation."""
    after = bisect_right(lines, address, key=lambda line: line.address)
    return lines[after - 1] if after and lines[after - 1].function else None


def place_text(line: CodeLine) -> str:
    return f"{line.function} ({line.file}:{line.line})" if line.file else line.function
