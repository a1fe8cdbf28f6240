"""Names and colours."""

import re
import zlib
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from cipherbed import units
from cipherbed.bench.request import AAD, SCALED
from cipherbed.compare.cell import Cell, catalogued, catalogued_implementation
from cipherbed.compare.comparison import Label, Mark
from cipherbed.sources.manifest import Credit
from cipherbed.sources.program import ONLY_IMPLEMENTATION
from cipherbed_agent.board_types import board_types

PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c")
"""Okabe and Ito's, for colour-blind readers. Grey replaces black and yellow, which vanish in one theme."""

DIGEST_SHOWN = 8
_COLOUR_SEED = 4864
"""One under which the algorithms that are most often compared get different colours."""


@lru_cache(maxsize=4096)
def natural_key(text: str) -> tuple[str | int, ...]:
    """A sort key that puts AES-64 before AES-128."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return tuple(int(part) if at % 2 else part for at, part in enumerate(parts))


def board_name(slug: str) -> str:
    board = board_types().get(slug)
    return board.name if board else slug


def board_order(slug: str) -> tuple[int, str]:
    slugs = list(board_types())
    return slugs.index(slug) if slug in slugs else len(slugs), slug


def marks_of(cell: Cell) -> list[Mark]:
    flags: dict[Mark, bool] = {"scaled": cell.scaled, "unverified": cell.unverified}
    return [mark for mark, is_set in flags.items() if is_set]


def build_of(cell: Cell, telling: Collection[str] = (), leave_out: str | None = None) -> list[str]:
    """The implementation, with the options that are not its defaults and those in `telling`."""
    known = catalogued_implementation(cell)
    defaults = {name: option.values[0] for name, option in known.options.items()} if known else {}
    return [
        cell.implementation,
        *(
            f"{name}={value}"
            for name, value in cell.options.items()
            if name != leave_out and (name in telling or value != defaults.get(name))
        ),
    ]


def source_tag(digest: str, credit: Credit | None) -> str:
    """Anyone can give a source any name, so the start of its digest is always there."""
    return f"{credit.title} ({digest[:DIGEST_SHOWN]})" if credit else f"upload {digest[:DIGEST_SHOWN]}"


def label_of(
    cell: Cell, build: Collection[str], telling: Collection[str] = (), leave_out: str | None = None
) -> Label:
    """`leave_out` is what a plot's horizontal axis says."""
    workload = {name: value for name, value in cell.workload.items() if name not in (leave_out, SCALED)}
    length, iv_bits = workload.pop("bytes", None), workload.pop("iv_bits", None)
    aad = workload.pop(AAD, None)
    detail = [
        cell.key_bits and leave_out != "key_bits" and f"{cell.key_bits}-bit",
        cell.source and source_tag(cell.source, cell.credit),
        *(part for part in build if not (cell.credit and part == ONLY_IMPLEMENTATION)),
        *(f"{name}={value}" for name, value in workload.items()),
        iv_bits and "iv_bits" in telling and f"{iv_bits}-bit IV",
        isinstance(length, int) and units.size(length),
        isinstance(aad, int) and f"{units.size(aad)} of AAD",
    ]
    algorithm = catalogued(cell)
    # By the name alone, so that an algorithm and the modes over it keep one colour whatever else is shown.
    family = algorithm.base.slug if algorithm and algorithm.base else cell.algorithm
    return Label(
        algorithm=cell.algorithm,
        title=cell.name,
        detail=", ".join(str(part) for part in detail if part),
        colour=PALETTE[zlib.crc32(family.encode(), _COLOUR_SEED) % len(PALETTE)],
        catalogued=algorithm is not None,
        marks=marks_of(cell),
        limits=cell.limits,
        **security_fields(cell),
    )


def security_fields(cell: Cell) -> dict[str, Any]:
    """Those of a `Label`."""
    security = cell.security
    return {
        "status": security.status,
        "security_bits": security.bits,
        "authenticated": security.authenticated,
        "status_reason": security.reason,
    }
