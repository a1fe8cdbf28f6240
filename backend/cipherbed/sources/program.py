"""What recognition finds: programs, each with an interface and the sizes that it states."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.kind import Kind, kinds
from cipherbed.errors import InputError
from cipherbed.sources.limits import Limits
from cipherbed_agent.family import families

MAX_SIZE_BYTES = 1024
"""For a key, an IV, a block or a tag."""


@dataclass(frozen=True)
class Shape:
    """Sizes that are left empty are not stated."""

    kind: Kind
    key_bits: tuple[int, ...] = ()
    iv_bits: tuple[int, ...] = ()
    block_bytes: int | None = None
    tag_bytes: int | None = None


@dataclass(frozen=True)
class Program:
    """How one implementation presents itself. In a source, its paths are from the source's top."""

    interface: str
    shape: Shape
    folder: str
    header: str | None
    """The one that its adapter includes. None if it relies on the library's."""
    entry_units: tuple[str, ...]
    """Those that define the interface's functions."""
    library_header: Path | None = None
    defines: tuple[str, ...] = ()
    """What its usual harness defines."""
    algorithm: str | None = None
    """Its name, if the code states one."""
    name: str | None = None
    """The implementation's, where it is not its folder's."""
    units: tuple[str, ...] | None = None
    """All that is compiled, where the source lists it."""
    architectures: tuple[str, ...] = field(default_factory=lambda: tuple(families()))
    prefix: str = "cb_source"
    """Of its functions in our interface: its own, or those that an adapter gives it."""
    key_macro: str | None = None
    """Set if this macro chooses the key size."""
    any_key: bool = False
    """Whether it takes other key sizes than the one that it states."""
    table_setup: bool = False
    decrypt_key_setup: bool = False
    decrypts: bool = True
    chunk_unit: int = 1
    """A message can be split only at multiples of this."""
    block_calls: bool = False
    """Whether all but the last part of a message go to functions of their own."""
    one_shot: bool = False
    """Whether one call takes the key and the whole message."""
    limits: Limits = field(default_factory=Limits)
    """Those that it declares. Its interface may have more."""


def require_uploadable(algorithm: Algorithm) -> None:
    """Raises `InputError` unless users' code can be of its kind."""
    rules = [kind.source for kind in kinds().values() if kind.source]
    if not algorithm.kind.source and all(algorithm.kind.name not in one.also_implements for one in rules):
        raise InputError(f"{algorithm.slug} is {algorithm.kind.noun}, and a source cannot be one.")


def slugify(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:60].strip("-")
