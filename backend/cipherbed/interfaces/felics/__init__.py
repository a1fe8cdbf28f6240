"""The interface of FELICS's block ciphers."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from cipherbed.catalog.kind import kinds
from cipherbed.errors import InputError
from cipherbed.sources.code import Code
from cipherbed.sources.interface import ADAPTERS, Adapter, Interface, stated_size
from cipherbed.sources.limits import Limits
from cipherbed.sources.macros import Macros
from cipherbed.sources.program import Program, Shape
from cipherbed_agent.board_types import BoardType


class Felics(Interface):
    name = "felics"
    description = "FELICS's for block ciphers (RunEncryptionKeySchedule)"
    precedence = 30
    in_place = True
    # It reads bytes as words, and was written when gcc had other defaults.
    flags = ("-fno-strict-aliasing", "-fcommon")
    c_flags = ("-fgnu89-inline",)

    def programs(self, code: Code) -> Iterator[Program]:
        for folder in dict.fromkeys(map(posixpath.dirname, code.defining("RunEncryptionKeySchedule"))):
            header = code.find("constants.h", folder)
            if header is None:
                raise InputError(f"{folder or 'The source'} has FELICS's functions, but no constants.h.")
            macros = Macros(code, [header])
            key_bytes, block_bytes = (
                stated_size(macros, header, name) for name in ("KEY_SIZE", "BLOCK_SIZE")
            )
            yield Program(
                interface=self.name,
                shape=Shape(kinds()["block"], (8 * key_bytes,), block_bytes=block_bytes),
                folder=folder,
                header=header,
                entry_units=(
                    *code.defining("RunEncryptionKeySchedule", folder),
                    *code.defining("Encrypt", folder),
                ),
                decrypt_key_setup=bool(code.defining("RunDecryptionKeySchedule", folder)),
                decrypts=code.mentions("Decrypt", folder),
            )

    def limits(self, program: Program) -> Limits:
        return replace(program.limits, aligned_pointers=True)

    def adapter(self, program: Program, header: str, board: BoardType) -> Adapter:
        defines = (f"-D{board.filled(board.family.uploads.felics_macro)}", f'-DCB_SOURCE_HEADER="{header}"')
        return Adapter("cb_felics.h", ADAPTERS / self.name, defines)


INTERFACE = Felics()
