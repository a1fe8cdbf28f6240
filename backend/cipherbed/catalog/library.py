"""Read the library: every firmware/lib/<kind>/<algorithm>/algorithm.toml, and the pairs derived from them."""

import os
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.derive import derive, suits
from cipherbed.catalog.kind import Kind, kinds
from cipherbed.catalog.manifest import Manifest
from cipherbed.catalog.names import fold, listed, unknown
from cipherbed.documents import parse_toml, validated
from cipherbed.errors import InputError
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.paths import FIRMWARE
from cipherbed_agent.text import decode_text

LIBRARY = FIRMWARE / "lib"


@dataclass(frozen=True)
class Catalog:
    algorithms: dict[str, Algorithm]
    templates: dict[str, Algorithm]

    @property
    def featured(self) -> list[Algorithm]:
        return [algorithm for algorithm in self.algorithms.values() if algorithm.featured]

    def find(self, name: str) -> tuple[Algorithm, int | None]:
        """The algorithm, and the key size if the name has one, as `AES-128` and `aes-256-cbc` have."""
        folded = fold(name)
        if folded in self._spellings:
            return self._spellings[folded], None
        # `speck-64-128` folds to speck64128, so any tail of a number may be the key size.
        for number in re.finditer(r"\d+", folded[:64]):
            for start in range(number.start(), number.end()):
                algorithm = self._spellings.get(folded[:start] + folded[number.end() :])
                if algorithm and algorithm.manifest.key_bits:
                    return algorithm, int(folded[start : number.end()])
        error = unknown("algorithm", name, [algorithm.slug for algorithm in self.featured])
        patterns = [
            template.slug.format(base=f"<{template.over}>")
            for algorithm in self.templates.values()
            if (template := algorithm.manifest.template)
        ]
        raise InputError(f"{error} Derived: {listed(patterns)}." if patterns else str(error))

    @cached_property
    def _spellings(self) -> dict[str, Algorithm]:
        everything = self.algorithms.values()
        spellings = {fold(n): a for a in everything for n in (a.manifest.name, *a.manifest.aliases)}
        return spellings | {fold(algorithm.slug): algorithm for algorithm in everything}


def find_board(name: str) -> BoardType:
    for board in board_types().values():
        if fold(name) in map(fold, (board.slug, board.name, *board.aliases)):
            return board
    raise unknown("board", name, board_types())


def load_catalog() -> Catalog:
    """The library, and any folders of the same layout that CIPHERBED_LIBRARY lists."""
    return _load(library_folders())


def library_folders() -> tuple[Path, ...]:
    more = os.environ.get("CIPHERBED_LIBRARY", "").split(os.pathsep)
    return LIBRARY, *(Path(folder).absolute() for folder in more if folder)


@cache
def _load(roots: tuple[Path, ...]) -> Catalog:
    found: dict[str, Algorithm] = {}
    for root in roots:
        if not root.is_dir():
            raise InputError(f"CIPHERBED_LIBRARY names {root}, which is not a folder.")
        for kind in kinds().values():
            for path in root.glob(f"{kind.name}/*/algorithm.toml"):
                slug = path.parent.name
                if slug in found:
                    raise InputError(
                        f"{path}: there is an algorithm {slug} already, in {found[slug].folder}."
                    )
                found[slug] = Algorithm(slug, kind, path.parent, _read_manifest(path, kind))

    templates = {slug: algorithm for slug, algorithm in found.items() if algorithm.manifest.template}
    plain = [algorithm for algorithm in found.values() if not algorithm.manifest.template]
    derived = [derive(t, base) for t in templates.values() for base in plain if suits(t, base)]
    ordered = sorted(plain + derived, key=lambda algorithm: (algorithm.kind.order, algorithm.slug))
    return Catalog({algorithm.slug: algorithm for algorithm in ordered}, dict(sorted(templates.items())))


def _read_manifest(path: Path, kind: Kind) -> Manifest:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", path.parent.name):
        raise InputError(
            f"{path.parent}: an algorithm's folder is named in lower-case letters, digits and `-`."
        )
    fields = parse_toml(str(path), decode_text(path.read_bytes()))
    if isinstance(implementations := fields.get("implementations"), dict):
        try:
            fields["implementations"] = {
                name: _with_library(_extended(own, implementations)) for name, own in implementations.items()
            }
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    manifest = validated(Manifest, str(path), fields)
    if manifest.scheme not in kind.schemes:
        raise InputError(f"{path}: `scheme` must be one of: {listed(kind.schemes)}.")
    return manifest


def _extended(implementation: Any, others: dict[str, Any]) -> Any:
    """An implementation takes the fields that it leaves out from the one that it `extends`."""
    if not isinstance(implementation, dict) or "extends" not in implementation:
        return implementation
    own = dict(implementation)
    base = others.get(name := str(own.pop("extends")))
    if not isinstance(base, dict) or "extends" in base:
        raise InputError(f"`extends` takes an implementation that extends none, not {name!r}.")
    return base | own


def _with_library(implementation: Any) -> Any:
    """An implementation has its library's options, but for those that it declares anew or sets to false."""
    if not isinstance(implementation, dict) or "library" not in implementation:
        return implementation
    library = _read_library(LIBRARY / str(implementation["library"]))
    options = library.pop("options") | implementation.get("options", {})
    return implementation | {"library": library, "options": {name: o for name, o in options.items() if o}}


def _read_library(path: Path) -> dict[str, Any]:
    if not path.resolve().is_relative_to(LIBRARY.resolve()) or not path.is_file():
        raise InputError(f"firmware/lib has no library {path.name!r} in that place.")
    fields = parse_toml(path.name, decode_text(path.read_bytes()))
    base = _read_library(path.with_name(fields.pop("extends"))) if "extends" in fields else {}
    options = base.get("options", {}) | fields.get("options", {})
    return base | fields | {"folder": path.parent, "options": options}
