"""An implementation, from the library or from a user: its files, its interface, and how far it is trusted."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.manifest import ImplementationManifest, OptionValue
from cipherbed.catalog.variant import Variant
from cipherbed.errors import InputError, SetupError
from cipherbed.sources.algorithms import implementing, new_algorithm
from cipherbed.sources.interface import OWN_INTERFACE, Interface, interfaces
from cipherbed.sources.limits import Limits
from cipherbed.sources.program import SEEDS, Program, Shape
from cipherbed.sources.source import Source
from cipherbed_agent import sandbox

Trust = Literal["library", "sandboxed", "trusted"]


@dataclass(frozen=True, eq=False)
class Implementation:
    algorithm: Algorithm
    """With the sizes that this code serves. It has a `base` where a template runs over the code."""
    name: str
    program: Program
    source: Source | None
    """Its files. None for the library's."""
    max_cycles: int = 0
    """What a job allows each call, where that is more than the usual limit."""

    @property
    def manifest(self) -> ImplementationManifest:
        return self.algorithm.manifest.implementations[self.name]

    @property
    def trust(self) -> Trust:
        if self.source is None:
            return "library"
        return "trusted" if self.source.trusted else "sandboxed"

    @property
    def interface(self) -> Interface:
        return interfaces()[self.program.interface]

    @property
    def called_as(self) -> Interface:
        """The interface that the harness calls. A template has ours, whatever lies under it."""
        return interfaces()[OWN_INTERFACE] if self.algorithm.base else self.bound_as

    @property
    def bound_as(self) -> Interface:
        """The interface that its own code, or the adapter that we write for it, has."""
        return interfaces()[self.program.called_as or self.program.interface]

    @property
    def reference(self) -> Algorithm | None:
        """The catalogue's algorithm that it is checked against. None for a new one."""
        return load_catalog().algorithms.get(self.algorithm.slug)

    def limits(self, options: Mapping[str, OptionValue]) -> Limits:
        manifest, limits = self.manifest, self.called_as.limits(self.program)
        rekeys = manifest.rekeys or any(v in manifest.options[name].rekeys for name, v in options.items())
        return replace(limits, one_iv=True) if rekeys else limits

    @property
    def message_unit(self) -> int:
        """A message's length is a multiple of this."""
        return math.lcm(self.algorithm.message_unit, self.program.limits.whole_blocks)

    @property
    def split_unit(self) -> int:
        """Each call but the last has a multiple of this."""
        return math.lcm(self.message_unit, self.limits({}).split_at_blocks)

    @property
    def takes_sizes(self) -> bool:
        """Whether it is told the sizes of its nonce and its tag."""
        return bool(self.algorithm.manifest.tag_sizes) and (not self.source or bool(self.algorithm.base))

    @property
    def string_sizes(self) -> dict[str, int]:
        """Of the byte strings that its calls take."""
        sizes = self.algorithm.manifest.sizes
        return sizes if self.program.takes_seeds else sizes | dict.fromkeys(SEEDS, 0)

    @property
    def has_random_buffer(self) -> bool:
        """Whether a plan chooses what randombytes gives it."""
        return self.source is not None and bool(self.program.shape.strings)

    @property
    def recycles(self) -> bool:
        """Whether its images have the entry that round trips need."""
        kind = self.algorithm.kind
        return not self.reference and kind.is_symmetric and not kind.digests and not self.called_as.in_place


def implementation_of(algorithm: Algorithm, name: str, source: Source | None = None) -> Implementation:
    """With a source, `algorithm` is what `implementing` or `new_algorithm` made of it."""
    program = source.programs[name] if source else _library_program(algorithm.base or algorithm, name)
    return Implementation(algorithm, name, program, source)


def resolve(variant: Variant, source: Source | None = None) -> Implementation:
    """A variant names a source by its digest alone. One of the library's has no use for `source`."""
    algorithms = load_catalog().algorithms
    if variant.source is None:
        return implementation_of(algorithms[variant.algorithm], variant.implementation)
    source, known = loaded(variant.source, source), algorithms.get(variant.algorithm)
    algorithm = implementing(source, known) if known else new_algorithm(source)
    return implementation_of(algorithm, variant.implementation, source)


def loaded(digest: str, source: Source | None) -> Source:
    if source is None or source.digest != digest:
        raise InputError(f"Source {digest[:12]} is not loaded. Pass --source.")
    return source


def require_sandbox(advice: str = "") -> None:
    if reason := sandbox.problem():
        raise SetupError(f"Sources are built and run only in a sandbox, and {reason}.{advice}")


def _library_program(algorithm: Algorithm, name: str) -> Program:
    manifest, own = algorithm.manifest, algorithm.manifest.implementations[name]
    key_macro = manifest.key_macro or f"CB_{algorithm.identifier.upper()}_KEY_BITS"
    return Program(
        interface=OWN_INTERFACE,
        shape=Shape(algorithm.kind),
        folder=str(algorithm.folder),
        header=None,
        library_header=algorithm.folder / (own.header or f"{algorithm.identifier}.h"),
        entry_units=(),
        units=tuple(own.sources),
        defines=tuple(f"-D{define}" for define in own.library.defines) if own.library else (),
        prefix=f"cb_{algorithm.identifier}",
        key_macro=key_macro if manifest.key_bits and not manifest.most_key_bits else None,
        table_setup=own.table_setup,
        decrypt_key_setup=own.decrypt_key_setup,
    )
