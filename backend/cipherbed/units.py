"""Figures as people read them."""

from collections.abc import Mapping, Sequence

_Units = Sequence[tuple[float, str]]
_MEGABYTE = 1 << 20


def _three_digits(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.12f}".rstrip("0").rstrip(".")


def _scaled(value: float, units: _Units) -> str:
    """Rounds first, so that 999.7 µs becomes 1 ms. Units go from large to small."""
    rounded = float(f"{value:.3g}")
    size, suffix = next((unit for unit in units if rounded >= unit[0]), units[-1])
    return _three_digits(rounded / size) + suffix if rounded else "0"


def count(value: float) -> str:
    return f"{value:,.0f}"


def decimal(value: float) -> str:
    """Three digits, but never fewer than the whole part has."""
    return count(value) if value >= 100 else _three_digits(value)


def compact(value: float) -> str:
    return _scaled(value, ((1e9, "G"), (1e6, "M"), (1e3, "k"), (1, "")))


def seconds(value: float) -> str:
    return _scaled(value, ((1, " s"), (1e-3, " ms"), (1e-6, " µs"), (1e-9, " ns")))


def joules(value: float) -> str:
    return _scaled(value, ((1, " J"), (1e-3, " mJ"), (1e-6, " µJ"), (1e-9, " nJ")))


def rate(bytes_per_second: float) -> str:
    return _scaled(bytes_per_second, ((1e9, " GB/s"), (1e6, " MB/s"), (1e3, " kB/s"), (1, " B/s")))


def size(value: float) -> str:
    """Exact below a megabyte: on these boards single bytes decide."""
    return f"{decimal(value / _MEGABYTE)} MB" if value >= _MEGABYTE else f"{count(value)} B"


def exact_seconds(value: float, sign: str = "") -> str:
    """For a gate, where small changes count. `sign` is "+" to show it for a rise too."""
    units = (("s", 1), ("ms", 1e3), ("µs", 1e6))
    unit, scale = next(((unit, scale) for unit, scale in units if abs(value) * scale >= 1), ("ns", 1e9))
    return f"{value * scale:{sign},.2f} {unit}"


def exact_cycles(value: float, sign: str = "") -> str:
    return f"{round(value):{sign},} {'cycle' if abs(value) == 1 else 'cycles'}"


def exact_bytes(value: float, sign: str = "") -> str:
    return f"{round(value):{sign},} B"


def times(ratio: float) -> str:
    return decimal(ratio) + "\N{MULTIPLICATION SIGN}"


def hertz(value: float) -> str:
    return f"{value / 1e6:.6g} MHz"


def words(slug: str) -> str:
    """`does-not-fit` as "does not fit"."""
    text = slug.replace("-", " ").replace("_", " ")
    return "IV" + text[2:] if text.startswith("iv ") else text


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(number: int, noun: str) -> str:
    """As in "1 run" and "1,200 runs"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some(names: Sequence[str], limit: int = 4) -> str:
    """A list that stays short: "a, b, c and 9 more"."""
    shown = list(names) if len(names) <= limit else [*names[: limit - 1], f"{len(names) - limit + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def sizes(named: Mapping[str, int]) -> str:
    """As in `public key 800 B, ciphertext 768 B`."""
    return ", ".join(f"{words(name)} {count:,} B" for name, count in named.items())
