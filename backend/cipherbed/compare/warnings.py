"""Why a comparison may mislead. Rows are compared within a column, so most of these look at one at a time."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from cipherbed import units
from cipherbed.catalog.basis import model_error
from cipherbed.compare.cell import Cell, kind_of
from cipherbed.compare.comparison import ComparisonWarning, SuggestedFilter
from cipherbed.compare.grid import grouped, place_of, position
from cipherbed.compare.labels import board_name, build_of, label_of
from cipherbed.compare.metrics import Metric
from cipherbed.compare.view import View
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis

Value = TypeVar("Value", int, str)

CACHE_BYTES = 32 * 1024
"""Each of the PXA255's caches, which its model leaves out."""

_MAX_REMEDIES = 3


def _differing(groups: Sequence[Sequence[Cell]], read: Callable[[Cell], Value | None]) -> list[Value]:
    """The values in those groups that have several, the commonest first."""
    found: Counter[Value] = Counter()
    for cells in groups:
        values = Counter(value for cell in cells if (value := read(cell)) is not None)
        if len(values) > 1:
            found += values
    return [value for value, _ in found.most_common()]


def _remedies(name: str, values: Sequence[Value], title: Callable[[Value], str]) -> list[SuggestedFilter]:
    kept = sorted(values[:_MAX_REMEDIES])
    return [SuggestedFilter(title=f"Only {title(value)}", change={name: str(value)}) for value in kept]


def _names(cells: Sequence[Cell]) -> str:
    return units.some(list(dict.fromkeys(cell.name for cell in cells)))


def _task_of(cell: Cell) -> Hashable:
    return cell.algorithm, cell.key_bits, cell.length


def _outgrows_cache(cell: Cell) -> bool:
    board = board_types().get(cell.board)
    is_left_out = cell.basis is Basis.MODELLED and board is not None and board.family.has_cache
    return is_left_out and max(cell.ram_bytes or 0, cell.flash_bytes or 0) > CACHE_BYTES


def _is_one_block(cell: Cell) -> bool:
    kind = kind_of(cell)
    return kind is not None and kind.messages == "one-block"


def caveats(
    cells: Sequence[Cell], view: View, metric: Metric, along: str | None
) -> Iterator[ComparisonWarning]:
    """For the cells whose figures are shown. What a plot varies on purpose, `along`, is no unfairness."""
    # A slow-down compares each variant with itself on another board.
    across = view.view == "slowdown"

    def column_of(cell: Cell) -> Hashable:
        return place_of(cell), *(position(cell, name) for name in view.across)

    groups = grouped(cells, _task_of if across and view.best else column_of)
    columns = [] if across and not view.best else list(groups.values())
    if along != "key_bits" and (sizes := _differing(columns, lambda cell: cell.key_bits)):
        yield ComparisonWarning(
            code="key-sizes",
            title="Different key sizes",
            text=f"Keys of {units.some([str(n) for n in sorted(sizes)], 6)} bits are not equally strong.",
            remedies=_remedies("key_bits", sizes, lambda bits: f"{bits}-bit"),
        )
    if _differing(columns, lambda cell: cell.language):
        yield ComparisonWarning(
            code="languages",
            title="C against assembly",
            text="The difference may come from the implementation and not from the algorithm.",
            remedies=_remedies("language", ["c", "assembly"], lambda name: "C" if name == "c" else name),
        )
    if compilers := _differing([cells] if across else columns, lambda cell: cell.built_with):
        yield ComparisonWarning(
            code="compilers", title="Different compilers", text=f"{units.some(compilers)}."
        )
    if along != "bytes" and metric.timed:
        yield from _lengths(columns, metric)
    if bases := _differing([cells], lambda cell: cell.basis.value):
        yield ComparisonWarning(
            code="bases",
            title="Different bases",
            text=f"{units.sentence(units.some(sorted(bases)))} figures are not equally exact.",
            remedies=_remedies(
                "basis", [basis for basis in bases if basis != Basis.PUBLISHED and not across], str
            ),
        )
    if metric.timed and (large := [cell for cell in cells if _outgrows_cache(cell)]):
        yield ComparisonWarning(
            code="cache",
            title="Larger than the cache",
            text=f"{_names(large)}: over 32 KB of tables or code. The model has no caches, so a real "
            f"{board_name(large[0].board)} would be slower.",
        )
    if metric.timed and not across:
        yield from _too_close(columns, metric, along)
    if scaled := [cell for cell in cells if cell.scaled]:
        yield ComparisonWarning(
            code="scaled",
            title="Scaled figures",
            text=f"{_names(scaled)}: a part of the work was timed, and the figure scaled up.",
        )
    if unverified := [cell for cell in cells if cell.unverified]:
        yield ComparisonWarning(
            code="unverified",
            title="Unverified",
            text=f"{_names(unverified)}: checked against neither a reference nor test vectors.",
        )


def _too_close(
    columns: Sequence[Sequence[Cell]], metric: Metric, along: str | None
) -> Iterator[ComparisonWarning]:
    """One for each board. On a plot, only the figures above one another are compared."""
    close: dict[str, list[tuple[Cell, Cell]]] = {}
    for cells in columns:
        error = model_error(cells[0].basis, cells[0].board) or 0
        for group in grouped(cells, lambda cell: (cell.length, cell.key_bits) if along else None).values():
            read = [
                (value, cell) for cell in group if error and not isinstance(value := metric.read(cell), str)
            ]
            for (low, one), (high, other) in pairwise(sorted(read, key=lambda pair: pair[0])):
                if high < low * (1 + error) and one.variant != other.variant:
                    close.setdefault(one.board, []).append((one, other))
    for board, ((one, other), *rest) in close.items():
        more = f", and so are {units.counted(len(rest), 'more pair')}" if rest else ""
        names = f"{_long_name(one, other)} and {_long_name(other, one)}"
        yield ComparisonWarning(
            code="model-error",
            title="Too close to rank",
            text=f"On the {board_name(board)}, {names} are closer than the model's error of "
            f"{model_error(one.basis, board):.0%}{more}. A real board may rank them the other way.",
        )


def _long_name(cell: Cell, other: Cell) -> str:
    return f"{cell.name} ({label_of(cell, build_of(cell)).detail})" if cell.name == other.name else cell.name


def _lengths(columns: Sequence[Sequence[Cell]], metric: Metric) -> Iterator[ComparisonWarning]:
    # Per byte, a block cipher's one block is as good as another's.
    per_byte = metric.name in ("cycles-per-byte", "throughput")
    unlike = [cells for cells in columns if not (per_byte and all(map(_is_one_block, cells)))]
    if lengths := _differing(unlike, lambda cell: cell.length):
        listed = units.some([units.count(length) for length in sorted(lengths)], 6)
        yield ComparisonWarning(
            code="lengths",
            title="Different lengths",
            text=f"Messages of {listed} bytes: a call's fixed costs weigh more in a short one.",
            remedies=_remedies("bytes", lengths, units.size),
        )
