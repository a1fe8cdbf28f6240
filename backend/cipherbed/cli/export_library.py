"""cipherbed export-library"""

from pathlib import Path
from typing import Annotated

import typer

from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.manifest import REFERENCE
from cipherbed.catalog.security import security_of
from cipherbed.cli import matrix_options
from cipherbed.errors import InputError
from cipherbed.export.library.choice import choose
from cipherbed.export.library.folder import export_to


def command(
    names: Annotated[
        list[str], typer.Argument(metavar="ALGORITHM...", help="As `cipherbed list` names them.")
    ],
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier export to add to.")
    ],
    implementation: Annotated[
        str, typer.Option("--impl", metavar="NAME", help="An algorithm that lacks it gets portable.")
    ] = REFERENCE,
    key_bits: Annotated[int | None, typer.Option(metavar="N", help="Default: the usual sound size.")] = None,
    options: Annotated[
        list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="A compile-time option.")
    ] = None,
) -> None:
    """Write algorithms of the library as a folder for Arduino, PlatformIO or make, with an example."""
    chosen = choose(
        matrix_options.words(names), implementation, key_bits, matrix_options.option_values(options)
    )
    try:
        variants = export_to(folder, chosen)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    print(f"{folder} now has:")
    for variant in variants:
        tags = security_of(load_catalog().algorithms[variant.algorithm], variant.key_bits).tags
        print(f"    {variant.label}" + (f" ({', '.join(tags)})" if tags else ""))
    print("Its README.md says how to build it, and what you must get right.")
