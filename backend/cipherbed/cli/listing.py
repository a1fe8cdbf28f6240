"""cipherbed list"""

from typing import Annotated

import typer

from cipherbed import units
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.listing import (
    AlgorithmInfo,
    CatalogInfo,
    KeySizeInfo,
    describe_algorithm,
    describe_catalog,
)
from cipherbed.catalog.names import listed
from cipherbed.cli import matrix_options
from cipherbed.cli.terminal import AsJson, console, table
from cipherbed.compare.grid import grouped


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="ALGORITHM", help="Show the details of these algorithms.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also every derived pair, such as lea-ctr.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show the algorithms and board types."""
    catalog = describe_catalog(everything)
    if names:
        named = [describe_algorithm(load_catalog().find(name)[0]) for name in matrix_options.words(names)]
        catalog = catalog.model_copy(update={"algorithms": named})
    if as_json:
        print(catalog.model_dump_json(indent=2))
    elif names:
        for algorithm in catalog.algorithms:
            _print_facts(algorithm)
    else:
        _print_overview(catalog, everything)


def _print_overview(catalog: CatalogInfo, everything: bool) -> None:
    output = console()
    algorithms = table("algorithm", "kind", "key bits", "status", "implementations")
    for a in catalog.algorithms:
        names = listed(implementation.name for implementation in a.implementations)
        algorithms.add_row(a.slug, a.kind, listed(a.key_bits) if a.key_bits else "", _statuses(a), names)
    output.print(algorithms)
    if not everything:
        output.print(
            "--all adds every derived pair. Name an algorithm for its facts and options.", style="dim"
        )
    boards = table("board", "name", "CPU", right=("MHz", "flash", "RAM"), last=("basis here",))
    for b in catalog.boards:
        clock = f"{b.clock_hz / 1e6:g}" if b.clock_hz else ""
        sizes = (f"{size:,}" if size else "" for size in (b.flash_bytes, b.ram_bytes))
        boards.add_row(b.slug, b.name, b.cpu, clock, *sizes, b.default_basis)
    output.print()
    output.print(boards)


def _statuses(algorithm: AlgorithmInfo) -> str:
    """As in `legacy`, or `broken: 512, 768` and a line for each other status."""
    sizes = grouped(algorithm.key_sizes, lambda size: size.security.status)
    if len(sizes) == 1:
        return algorithm.security.status
    return "\n".join(f"{status}: {listed(size.key_bits for size in own)}" for status, own in sizes.items())


def _strength(size: KeySizeInfo) -> str:
    key, security = f"{size.key_bits}-bit: " if size.key_bits else "", size.security
    strength = f", {security.bits} bits of strength" if security.bits else ""
    return key + security.status + strength + (", post-quantum" if security.post_quantum else "")


def _print_facts(algorithm: AlgorithmInfo) -> None:
    security, evidence = algorithm.security, algorithm.evidence
    facts = {
        "kind": algorithm.kind,
        "designers": f"{listed(algorithm.designers)} ({algorithm.year})",
        "standard": algorithm.standard,
        "written from": algorithm.specification,
        "key bits": algorithm.key_bits and listed(algorithm.key_bits),
        "IV bits": algorithm.iv_bits and listed(algorithm.iv_bits),
        "sizes": units.sizes(algorithm.sizes),
        "status": "\n".join(map(_strength, algorithm.key_sizes)),
        "security": f"{security.note} ({security.source})",
        "to use it safely": "\n".join(f"- {advice}" for advice in algorithm.usage),
        "patents": algorithm.patents,
        "vectors": f"{evidence.strength} evidence. {evidence.note}",
    }
    rows = table(algorithm.slug, f"{algorithm.name}: {algorithm.summary}")
    for name, fact in facts.items():
        if fact:
            rows.add_row(name, str(fact))
    for axis in algorithm.workloads:
        text = f"{listed(axis.values)}; default {listed(axis.default)}. {axis.description}"
        rows.add_row(f"--workload {axis.name}", text)
    for implementation in algorithm.implementations:
        sizes = (
            ""
            if implementation.key_bits == algorithm.key_bits
            else f" Keys of {listed(implementation.key_bits)} bits."
        )
        rows.add_row(
            f"--impl {implementation.name}",
            f"{implementation.description} On {listed(implementation.boards)}.{sizes}",
        )
        for option in implementation.options:
            rows.add_row(f"  --option {option.name}", f"{listed(option.values)}. {option.description}")
    console().print(rows, "")
