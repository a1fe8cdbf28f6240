"""The papers' figures, as cells."""

from functools import cache

from cipherbed.catalog.library import load_catalog
from cipherbed.compare.cell import Cell
from cipherbed.studies import published_figures
from cipherbed_agent.contract import Basis, Outcome


@cache
def published_cells() -> tuple[Cell, ...]:
    """A paper has one column on each of its CPUs, and one more for a table that times a thing again."""
    cells, taken = [], set()
    for number, figure in enumerate(published_figures()):
        variant = figure.variant
        algorithm = load_catalog().algorithms[variant.algorithm]
        task = (figure.operation, frozenset(figure.workload.items()))
        spot = (figure.study, figure.board, figure.cpu, figure.clock_hz, variant.label, task)
        cells.append(
            Cell(
                key=f"{figure.study}-{number}",
                algorithm=algorithm.slug,
                name=algorithm.manifest.name,
                kind=algorithm.kind.name,
                source=None,
                implementation=variant.implementation,
                options=variant.options,
                key_bits=variant.key_bits,
                variant=variant,
                board=figure.board,
                cpu=figure.cpu,
                clock_hz=figure.clock_hz,
                basis=Basis.PUBLISHED,
                operation=figure.operation,
                workload=figure.workload,
                outcome=Outcome.PASSED,
                cycles=figure.cycles,
                seconds=figure.seconds,
                citation=f"{figure.citation}, {figure.place}" if spot in taken else figure.citation,
                remarks=[f"{figure.place}.", *figure.caveats],
            )
        )
        taken.add(spot)
    return tuple(cells)
