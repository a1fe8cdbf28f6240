"""Say which runs a comparison's "best" still waits for."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from cipherbed import units
from cipherbed.bench.request import Workload
from cipherbed.bench.result import run_security
from cipherbed.catalog.library import load_catalog
from cipherbed.compare.cell import Cell
from cipherbed.compare.comparison import ComparisonWarning
from cipherbed.compare.coverage import MissingRun
from cipherbed.compare.labels import board_name
from cipherbed_agent.contract import Basis

_MAX_NAMED = 3


class Provisional:
    def __init__(self, missing: Sequence[MissingRun]) -> None:
        self.names = [_name(run) for run in missing]
        self._rivals: defaultdict[Hashable, dict[str, None]] = defaultdict(dict)
        for run in missing:
            variant = run.spec.variant
            for task in run.tasks:
                key = _key(variant.algorithm, variant.key_bits, run.spec.board, run.basis, task.workload)
                self._rivals[key][variant.implementation] = None

    def rivals_of(self, cell: Cell) -> list[str]:
        """The implementations that have not run the cell's task on its board."""
        if cell.source or not self._rivals:
            return []
        key = _key(cell.algorithm, cell.key_bits, cell.board, cell.basis, cell.workload)
        return list(self._rivals.get(key, ()))

    def headline(self, winners: tuple[str, str] | None) -> list[str]:
        return [f"{winners[0]}{' so far' if self.names else ''}: {winners[1]}."] if winners else []

    def caveats(self) -> list[ComparisonWarning]:
        if not self.names:
            return []
        shown = self.names[:_MAX_NAMED]
        more = [f"and {rest:,} more"] if (rest := len(self.names) - len(shown)) else []
        text = f"The best may be among those that have no result yet: {'; '.join([*shown, *more])}."
        title = units.counted(len(self.names), "missing run")
        return [ComparisonWarning(code="missing-runs", title=title, text=text)]


def _key(algorithm: str, key_bits: int | None, board: str, basis: Basis, workload: Workload) -> Hashable:
    return algorithm, key_bits, board, basis, frozenset(workload.items())


def _name(run: MissingRun) -> str:
    """As in `PRESENT (80-bit, avr-fast, 8 B, legacy) on Arduino Uno`."""
    variant = run.spec.variant
    manifest = load_catalog().algorithms[variant.algorithm].manifest
    options = manifest.implementations[variant.implementation].options
    lengths = sorted({task.length for task in run.tasks if "bytes" in task.workload})
    settings = {
        f"{n}={v}": None for task in run.tasks for n, v in task.workload.items() if n in manifest.workloads
    }
    status = run_security(run.spec).status
    detail = [
        variant.key_bits and f"{variant.key_bits}-bit",
        variant.implementation,
        *(f"{name}={value}" for name, value in variant.options.items() if value != options[name].values[0]),
        *settings,
        *map(units.size, lengths),
        status != "sound" and status,
    ]
    return (
        f"{manifest.name} ({', '.join(str(part) for part in detail if part)}) on {board_name(run.spec.board)}"
    )
