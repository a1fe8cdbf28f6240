"""What recognition finds: programs, each with an interface and the sizes that it states."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.kind import Kind, source_kinds
from cipherbed.errors import InputError
from cipherbed.sources.limits import Limits
from cipherbed_agent.family import families

ONLY_IMPLEMENTATION = "source"
"""Whatever its folder is called, so that a gate finds it again in another checkout."""
MAX_SIZE_BYTES = 1024
"""For a key, an IV, a block or a tag."""
SEEDS = ("seed", "coins")
"""The byte strings that stand for randomness."""


@dataclass(frozen=True)
class Shape:
    """Sizes that are left empty are not stated."""

    kind: Kind
    key_bits: tuple[int, ...] = ()
    iv_bits: tuple[int, ...] = ()
    block_bytes: int | None = None
    tag_bytes: int | None = None
    strings: tuple[tuple[str, int], ...] = ()
    """The bytes of each of its kind's byte strings, such as `public_key`."""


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
    called_as: str | None = None
    """The interface that the harness calls, if it is another."""
    generated: tuple[tuple[str, str], ...] = ()
    """The path and the text of each file that we write for it."""
    include: tuple[str, ...] = ()
    """Folders that are searched before the others."""
    library_units: tuple[Path, ...] = ()
    """Files of the library that it lists among its own."""
    takes_seeds: bool = True
    """If not, it calls randombytes for what our interface gives as a seed or as coins."""
    signs_in_message: bool = False
    """Whether `sign` gives a signed message, from which `verify` takes the message again."""
    lacks: tuple[str, ...] = ()
    """Operations on byte strings that it leaves to the other side, as a verifier does."""
    problem: str | None = None
    """Why it cannot be used. That matters only if it is chosen."""


def calling_kind(algorithm: Algorithm) -> Kind:
    """The kind whose interface it has. Raises `InputError` unless users' code can be of it."""
    alike = (
        kind for kind, rules in source_kinds() if algorithm.kind.name in (kind.name, *rules.also_implements)
    )
    if kind := next(alike, None):
        return kind
    raise InputError(f"{algorithm.slug} is {algorithm.kind.noun}, and a source cannot be one.")


def checked_strings(kind: Kind, sizes: Mapping[str, int], place: str) -> tuple[tuple[str, int], ...]:
    """Raises `InputError` for a size that is over the kind's limit."""
    assert kind.source
    for name, size in sizes.items():
        if not 0 < size <= kind.source.max_string_bytes:
            raise InputError(
                f"{place}: its {name.replace('_', ' ')} has {size:,} bytes. "
                f"For {kind.noun} that may be 1 to {kind.source.max_string_bytes:,}."
            )
    return tuple(sizes.items())


def slugify(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:60].strip("-")
