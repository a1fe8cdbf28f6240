"""A user's source in the place of one of a study's algorithms."""

from collections.abc import Iterator, Sequence

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import RunSpec, Selection
from cipherbed.catalog.names import listed, pick
from cipherbed.errors import InputError
from cipherbed.sources.source import Source
from cipherbed.studies.study import Study


def require_swappable(study: Study) -> None:
    if study.sources:
        raise InputError("This study names its own sources. Add yours to its file, under [sources.NAME].")


def swapped_runs(specs: Sequence[RunSpec], source: Source, replaces: str | None) -> list[RunSpec]:
    """The same work for the source, as far as it takes those sizes of key and IV."""
    algorithms = sorted({spec.variant.algorithm for spec in specs})
    replaces = replaces or source.implements
    if not replaces and source.name not in algorithms:
        raise InputError(f"Say which algorithm the source replaces: {listed(algorithms)}.")
    algorithm = pick("algorithm of this study:", replaces or source.name, {name: name for name in algorithms})
    selections = {
        selection.model_dump_json(): selection
        for spec in specs
        if spec.variant.algorithm == algorithm
        for selection in _selections(spec, source.digest)
    }
    runs, refusals = [], []
    for selection in selections.values():
        try:
            runs += expand(selection, source)
        except InputError as error:
            refusals.append(error)
    if not runs:
        raise refusals[0]
    return runs


def _selections(spec: RunSpec, digest: str) -> Iterator[Selection]:
    def values(name: str) -> list[int]:
        return sorted({int(task.workload[name]) for task in spec.tasks if name in task.workload})

    for iv_bits in values("iv_bits") or [0]:
        yield Selection(
            algorithms=[spec.variant.algorithm],
            source=digest,
            boards=[spec.board],
            key_bits=[spec.variant.key_bits] if spec.variant.key_bits else [],
            iv_bits=[iv_bits] if iv_bits else [],
            bytes=values("bytes"),
            aad_bytes=sorted({task.aad_length for task in spec.tasks if "bytes" in task.workload}),
            # A source with no setup of its own for decryption is still timed in the rest.
            operations=sorted({task.operation for task in spec.tasks} - {"table-setup", "decrypt-key-setup"}),
            samples=spec.samples,
            seed=spec.seed,
        )
