"""A comparison of only what fits: its filter `fits` holds the budgets."""

from collections.abc import Sequence

from cipherbed import units
from cipherbed.bench.request import AAD
from cipherbed.compare.cell import Cell
from cipherbed.compare.fits import FitsResult
from cipherbed.compare.fits_budget import Constraints
from cipherbed.compare.grid import grouped
from cipherbed.compare.labels import board_name
from cipherbed.compare.metrics import METRICS
from cipherbed.compare.view import View


def only_fitting(
    view: View, cells: Sequence[Cell], fitting: FitsResult, judged: Sequence[Cell]
) -> list[Cell]:
    """Those of `cells` whose variant fits, on any board. `judged` are the cells that gave `fitting`."""
    keys = {candidate.cell for candidate in fitting.fits}
    by_label = grouped((cell for cell in judged if cell.key in keys), lambda cell: cell.variant.label)
    swept = "bytes" if view.view == "length" else None

    def alike(cell: Cell, fitted: Cell) -> bool:
        # Another board has its own compiler settings.
        same_build = (
            cell.variant == fitted.variant if cell.board == fitted.board else cell.source == fitted.source
        )
        settings = (cell.workload.keys() & fitted.workload.keys()) - {swept}
        if view.bytes and fitted.length not in view.bytes:
            settings -= {"bytes"}
        same_aad = cell.length is None or cell.workload.get(AAD) == fitted.workload.get(AAD)
        return (
            same_build and same_aad and all(cell.workload[name] == fitted.workload[name] for name in settings)
        )

    return [cell for cell in cells if any(alike(cell, one) for one in by_label.get(cell.variant.label, []))]


def filter_notes(view: View, fitting: FitsResult) -> list[str]:
    """They travel with every export."""
    notes = [f"Only what fits the {board_name(fitting.budget.board)}: {_in_words(fitting.budget)}."]
    if fitting.missing:
        notes.append(f"The list is not complete: {units.counted(len(fitting.missing), 'run')} not made yet.")
    if unprotected := sorted({one.title for one in fitting.fits if one.authenticated is False}):
        notes.append(f"These give no integrity, and need a MAC: {', '.join(unprotected)}.")
    if not fitting.budget.takes_packets:
        others = {one.operation for one in fitting.fits} - {view.operation}
        notes += [f"More variants fit with the operation {name}." for name in sorted(others)]
    return notes


def _in_words(budget: Constraints) -> str:
    parts = [
        budget.takes_packets and f"packets of {units.size(budget.bytes)}",
        budget.aad_bytes and f"{units.size(budget.aad_bytes)} of associated data",
        budget.ms and f"at most {METRICS['time'].text(budget.ms / 1e3)}",
        budget.ram and f"at most {budget.ram:,} B of RAM",
        budget.flash and f"at most {budget.flash:,} B of flash",
        budget.key_bits and f"keys of at least {budget.key_bits} bits",
        budget.post_quantum and "post-quantum",
        "broken variants included"
        if budget.broken
        else "no broken variants"
        if budget.weak
        else "sound variants",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))
