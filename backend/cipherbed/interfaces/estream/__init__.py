"""The interface of eSTREAM's stream ciphers."""

import math
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from cipherbed.catalog.kind import kinds
from cipherbed.errors import InputError
from cipherbed.sources.code import Code, is_under
from cipherbed.sources.interface import ADAPTERS, Adapter, Interface
from cipherbed.sources.limits import Limits
from cipherbed.sources.macros import Macros
from cipherbed.sources.program import MAX_SIZE_BYTES, Program, Shape
from cipherbed_agent.board_types import BoardType

_MAX_SIZES = 256


class Estream(Interface):
    name = "estream"
    description = "eSTREAM's (ECRYPT_keysetup)"
    precedence = 20
    states_name = True
    # It reads bytes as words, and was written when gcc had other defaults.
    flags = ("-fno-strict-aliasing", "-fcommon")
    c_flags = ("-fgnu89-inline",)

    def programs(self, code: Code) -> Iterator[Program]:
        for folder in dict.fromkeys(map(posixpath.dirname, code.defining("ECRYPT_keysetup"))):
            header = code.find("ecrypt-sync.h", folder) or _with_context(code, folder)
            if header is None:
                raise InputError(f"{folder or 'The source'} has ECRYPT_keysetup, but no ecrypt-sync.h.")
            macros, units = Macros(code, [header]), code.defining("ECRYPT_keysetup", folder)
            # SUPERCOP keeps the submitted files in a folder `e`, and includes them from the one above.
            if posixpath.basename(folder) == "e" and posixpath.join(folder[:-1], "api.h") in code.files:
                folder = posixpath.dirname(folder)
            blocks = any(code.defining(f"ECRYPT_{verb}_blocks", folder) for verb in ("process", "encrypt"))
            yield Program(
                interface=self.name,
                shape=Shape(kinds()["stream"], _series(macros, header, "KEY"), _series(macros, header, "IV")),
                folder=folder,
                header=header,
                entry_units=tuple(units),
                defines=("-DECRYPT_API=",),
                algorithm=macros.string("ECRYPT_NAME"),
                architectures=code.architectures(folder),
                table_setup=bool(code.defining("ECRYPT_init", folder)),
                chunk_unit=max(1, min(macros.number("ECRYPT_BLOCKLENGTH") or 1, 1 << 16)),
                block_calls=blocks,
            )

    def limits(self, program: Program) -> Limits:
        unit = math.lcm(program.chunk_unit, program.limits.split_at_blocks)
        return replace(program.limits, split_at_blocks=unit, aligned_pointers=True, no_overlap=True)

    def adapter(self, program: Program, header: str, board: BoardType) -> Adapter:
        return Adapter("cb_estream.h", ADAPTERS / self.name, (f'-DCB_SOURCE_HEADER="{header}"',))


def _with_context(code: Code, folder: str) -> str | None:
    """Some rename ecrypt-sync.h after their cipher."""
    headers = (path for path in code.headers if is_under(path, folder))
    return next((path for path in headers if re.search(r"\bECRYPT_ctx\s*+;", code.text(path))), None)


def _series(macros: Macros, header: str, what: str) -> tuple[int, ...]:
    """eSTREAM lists sizes as ECRYPT_KEYSIZE(0), ECRYPT_KEYSIZE(1) and on, up to ECRYPT_MAXKEYSIZE."""
    maximum = macros.number(f"ECRYPT_MAX{what}SIZE")
    sizes: list[int] = []
    for place in range(_MAX_SIZES):
        bits = macros.number(f"ECRYPT_{what}SIZE({place})")
        if (
            maximum is None
            or bits is None
            or bits in sizes
            or not 0 <= bits <= min(maximum, 8 * MAX_SIZE_BYTES)
        ):
            break
        sizes.append(bits)
    whole = tuple(bits for bits in sizes if bits % 8 == 0 and (bits or what == "IV"))
    if not whole:
        raise InputError(
            f"{header} should give sizes in bits, as ECRYPT_{what}SIZE(i) up to ECRYPT_MAX{what}SIZE."
        )
    return whole


INTERFACE = Estream()
