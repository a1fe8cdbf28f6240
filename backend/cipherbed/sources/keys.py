"""Bind crypto_kem, crypto_sign and crypto_scalarmult, as SUPERCOP and NaCl both have them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cipherbed.sources.adapter import FOLDER
from cipherbed.sources.interface import ONE_SHOT_INTERFACE
from cipherbed.sources.limits import Limits
from cipherbed.sources.program import Program


def public_key_program(
    program: Program, declaring: Sequence[str], namespace: str, size_macros: Mapping[str, str]
) -> Program:
    """`declaring` are the headers with its prototypes. If there are none, it relies on its harness's."""
    sizes = dict(program.shape.strings)
    lines = [
        *(f'#include "../{path}"' for path in dict.fromkeys([program.header, *declaring])),
        *(
            f'_Static_assert({macro} == {sizes[string]}, "write {macro} as a plain number");'
            for string, macro in size_macros.items()
        ),
        f"#define CB_CALL(name) {namespace}{'##' * bool(namespace)}name",
        *["#define CB_DECLARED"] * bool(declaring),
        '#include "cb_public_key.h"\n',
    ]
    header = f"{FOLDER}/adapter.h"
    return replace(
        program,
        called_as=ONE_SHOT_INTERFACE,
        header=header,
        generated=((header, "\n".join(lines)),),
        takes_seeds=False,
        signs_in_message="signature" in sizes,
        # Neither interface says that a key or a signature of a wrong form must get an error.
        limits=Limits(unchecked_input=True),
    )
