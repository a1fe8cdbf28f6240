"""The starter's runs, the most useful first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from cipherbed.bench.request import MAX_RUNS, RunSpec, Selection
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import library_folders, load_catalog
from cipherbed.compare.coverage import runs_of
from cipherbed.compare.fits_budget import Constraints
from cipherbed.compare.fits_runs import required_runs
from cipherbed.compare.grid import grouped
from cipherbed.errors import InputError
from cipherbed.toolchain.digests import digest_sources
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.paths import FIRMWARE

_USUAL_KEY_BITS = 128


def library_digest() -> str:
    """Of all that goes into the library's images."""
    files = {
        path for folder in (FIRMWARE, *library_folders()) for path in folder.rglob("*") if path.is_file()
    }
    return digest_sources(sorted(files), [])


def starter_runs(boards: Sequence[BoardType]) -> list[RunSpec]:
    """The boards come in the catalogue's order, so the first is the one that "What fits?" opens on."""
    runs: dict[str, RunSpec] = {}
    for spec in _by_use(boards):
        with suppress(InputError):
            spec.require_work_within_limits()
            runs.setdefault(spec.model_dump_json(), spec)
    return list(runs.values())[:MAX_RUNS]


def _by_use(boards: Sequence[BoardType]) -> Iterator[RunSpec]:
    cores = grouped(boards, lambda board: board.core).values()
    main, others = [own[0].slug for own in cores], [board.slug for own in cores for board in own[1:]]
    featured = sorted(load_catalog().featured, key=lambda one: (not one.kind.is_symmetric, one.kind.order))
    # Big numbers take minutes, and nobody would deploy them on these boards.
    usual, numeric = ([one for one in featured if one.kind.numeric == wanted] for wanted in (False, True))

    aeads = required_runs(Constraints(board=main[0])) if main else []
    slugs = {one.slug for one in featured}
    yield from sorted(aeads, key=lambda spec: spec.variant.algorithm not in slugs)
    yield from (spec for one in usual for board in main for spec in _runs(one, board, _usual_size(one)))
    for board in main[1:]:
        yield from required_runs(Constraints(board=board))
    for some in (main, others):
        yield from (spec for one in usual for board in some for spec in _runs(one, board, []))
    yield from (spec for one in numeric for board in reversed(main) for spec in _runs(one, board, []))


def _usual_size(algorithm: Algorithm) -> list[int]:
    sizes = algorithm.default_key_bits
    return [_USUAL_KEY_BITS] if _USUAL_KEY_BITS in sizes else list(sizes[-1:])


def _runs(algorithm: Algorithm, board: str, key_bits: list[int]) -> list[RunSpec]:
    """Without implementations that link a library which may not be installed."""
    ways = algorithm.manifest.implementations
    specs = runs_of(Selection(algorithms=[algorithm.slug], boards=[board], key_bits=key_bits))
    return [spec for spec in specs if not ((own := ways[spec.variant.implementation].library) and own.links)]
