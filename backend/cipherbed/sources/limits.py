"""What code says that it cannot do. A limit takes the place of a check, and stands beside the figures."""

from dataclasses import dataclass, fields, replace
from typing import Any

from cipherbed.catalog.names import listed
from cipherbed.errors import InputError
from cipherbed.sources.macros import Macros

PREFIX = "CB_LIMIT_"
MAX_BLOCK_BYTES = 1024


@dataclass(frozen=True)
class Limits:
    """A header declares one with a macro: CB_LIMIT_ and its name in capitals."""

    whole_blocks: int = 1
    split_at_blocks: int = 1
    no_overlap: bool = False
    aligned_pointers: bool = False
    one_context: bool = False
    one_iv: bool = False
    unchecked_input: bool = False
    """It may take a public key or a signature that the standard forbids. This is shown only if it does."""

    def joined(self, other: "Limits") -> "Limits":
        pairs = {
            field.name: (getattr(self, field.name), getattr(other, field.name)) for field in fields(self)
        }
        return replace(self, **{name: max(pair) for name, pair in pairs.items()})

    def texts(self) -> list[str]:
        stated = {
            f"only whole blocks of {self.whole_blocks} bytes": self.whole_blocks > 1,
            f"splits only at blocks of {self.split_at_blocks} bytes": self.split_at_blocks > 1,
            "not in place": self.no_overlap,
            "only aligned pointers": self.aligned_pointers,
            "only one context at a time": self.one_context,
            "only one IV for each key setup": self.one_iv,
        }
        return [text for text, applies in stated.items() if applies]


def declared_limits(macros: Macros) -> Limits:
    """Raises `InputError`."""
    known = {PREFIX + field.name.upper(): field for field in fields(Limits)}
    values: dict[str, Any] = {}
    for name in macros.names(PREFIX):
        if name not in known:
            raise InputError(f"{name[:100]} is not a limit. These are: {listed(known)}.")
        number = macros.number(name)
        if known[name].type is bool:
            values[known[name].name] = number != 0
        elif number is not None and 1 < number <= MAX_BLOCK_BYTES:
            values[known[name].name] = number
        else:
            raise InputError(f"Define {name} as the bytes in a block, from 2 to {MAX_BLOCK_BYTES:,}.")
    # SUPERCOP's own macro counts whatever its value is.
    return (
        replace(Limits(**values), no_overlap=True) if macros.names("CRYPTO_NOOVERLAP") else Limits(**values)
    )
