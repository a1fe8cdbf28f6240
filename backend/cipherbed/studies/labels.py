"""A study's figures in words."""

from collections.abc import Iterable

from cipherbed import units
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.variant import Variant
from cipherbed.studies.format import Figure, Metric
from cipherbed.studies.plan import MEMORY, Candidate

_UNITS = {"us": "µs", "us/byte": "µs/B", "cycles/byte": "cycles/B"} | dict.fromkeys(MEMORY, "B")


def unit(metric: Metric | None) -> str:
    return _UNITS.get(metric or "", metric or "")


def number(value: float, metric: Metric) -> str:
    return f"{value:,.1f}" if metric == "multiplications" else units.decimal(value)


def printed(figure: Figure) -> str:
    text = f"{figure.value:,f}"
    if figure.stdev is not None:
        text += f" ± {figure.stdev:,f}"
    return text if figure.corrected is None else f"{text} [{figure.corrected:,f}]"


def implementation(variant: Variant) -> str:
    """With those of its options that are not the default."""
    if variant.source:
        return variant.implementation
    offered = load_catalog().algorithms[variant.algorithm].manifest.implementations[variant.implementation]
    chosen = [f"{name}={v}" for name, v in variant.options.items() if v != offered.options[name].values[0]]
    return " ".join([variant.implementation, *chosen])


def variants(candidates: Iterable[Candidate]) -> list[str]:
    names = []
    for candidate in candidates:
        variant = candidate.variant
        size = f" {variant.key_bits}-bit" if variant.key_bits else ""
        job = " (full job)" if candidate.size == "full" else ""
        names.append(f"{variant.algorithm}{size} {implementation(variant)}{job}")
    return list(dict.fromkeys(names))
