"""A file of test vectors, and the algorithm that it is for."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.cases import Case, is_for_kind
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.names import listed
from cipherbed.documents import read_bytes
from cipherbed.errors import InputError
from cipherbed.sources.algorithms import completed, implementing, new_algorithm
from cipherbed.sources.source import Source
from cipherbed.vectors import acvp
from cipherbed.vectors.cases import Unusable, VectorFile
from cipherbed.vectors.files import parse_vectors
from cipherbed.vectors.scope import cases_for, catalogued

MAX_FILE_BYTES = 64 << 20


@dataclass(frozen=True)
class Vectors:
    algorithm: Algorithm
    cases: list[Case | Unusable]
    source: Source | None


def read_vectors(name: str, algorithm_name: str | None = None, source: Source | None = None) -> Vectors:
    """A file or, if there is no such file, the known answers of the algorithm so named."""
    path = Path(name)
    names_algorithm = not path.suffix and len(path.parts) == 1 and not path.is_file()
    file = _known_answers(name) if names_algorithm else _read_file(name)
    try:
        if source:
            algorithm, source = _implemented(file, algorithm_name, source)
        else:
            algorithm = _algorithm(file, algorithm_name)
        relevant = cases_for(file, algorithm)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    manifest = algorithm.manifest
    cases: list[Case | Unusable] = []
    for number, case in enumerate(relevant, 1):
        if isinstance(case, Case) and not is_for_kind(case, algorithm.kind):
            raise InputError(f"{name}: case {number} does not have the fields of one for {algorithm.slug}.")
        cases.append(
            completed(case, manifest.key_bits, manifest.block_bytes) if isinstance(case, Case) else case
        )
    return Vectors(algorithm, cases, source)


def _read_file(name: str) -> VectorFile:
    def read_answers() -> bytes | None:
        path = Path(name).with_name(acvp.ANSWERS)
        return read_bytes(path, MAX_FILE_BYTES) if path.is_file() else None

    return parse_vectors(name, read_bytes(Path(name), MAX_FILE_BYTES), read_answers)


def _known_answers(name: str) -> VectorFile:
    algorithm, key_bits = load_catalog().find(name)
    cases = [case for case in algorithm.manifest.known_answers if case.algorithm in (None, algorithm.slug)]
    return VectorFile(name, [case for case in cases if key_bits in (None, case.key_bits)], algorithm.slug)


def _implemented(file: VectorFile, asked: str | None, source: Source) -> tuple[Algorithm, Source]:
    """A new algorithm takes its sizes from the file, in place of the source's own vectors."""
    if (
        known := load_catalog().find(asked)[0]
        if asked
        else _first_known([file.algorithm or source.implements or ""])
    ):
        return implementing(source, known), source
    source = replace(source, given_vectors=file)
    return new_algorithm(source), source


def _algorithm(file: VectorFile, asked: str | None) -> Algorithm:
    catalog = load_catalog()
    if stated := asked or file.algorithm:
        return catalog.find(stated)[0]
    # NIST's lightweight competition and FELICS name the algorithm only in a folder.
    folder = Path(file.path).absolute().parent
    names = [folder.name] if folder.parent.name.startswith("crypto_") else []
    if felics := re.fullmatch(r"((.+)_\d+)_\d+_v\d+", folder.parent.name):
        names += felics.groups()
    several = {one.slug: one for scope in set(file.scopes) if scope.name and (one := catalogued(scope.name))}
    if len(several) > 1:
        raise InputError(f"it has cases for {listed(sorted(several))}. Choose one with --algorithm NAME.")
    if known := _first_known([*file.hints, *names]):
        return known
    raise InputError(
        "it does not say which of the catalogue's algorithms it is for. "
        "Give --algorithm NAME, or --source PATH for code of your own."
    )


def _first_known(names: list[str]) -> Algorithm | None:
    return next(filter(None, map(catalogued, filter(None, names))), None)
