"""cipherbed new"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from cipherbed.catalog.names import pick
from cipherbed.errors import InputError
from cipherbed.sources.program import slugify
from cipherbed.sources.scaffold import scaffold, scaffold_kinds


def command(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is created if it does not exist.")],
    kind: Annotated[
        str, typer.Option("--kind", metavar="KIND", help=f"{', '.join(scaffold_kinds())}.")
    ] = "block",
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Default: the folder's.")] = None,
    adapter: Annotated[
        bool, typer.Option("--adapter", help="Wrap the C or C++ in the folder, whatever its interface.")
    ] = False,
) -> None:
    """Start a source of your own, which `bench --source` can measure at once."""
    slug = slugify(name or folder.resolve().name)
    if not slug:
        raise InputError("The name needs a letter or a digit of ASCII: give --name NAME.")
    files = scaffold(slug, pick("kind", kind, scaffold_kinds()).name, adapter)
    try:
        if taken := [file for file in files if (folder / file).exists()]:
            raise InputError(f"{folder / taken[0]} exists already, and was not changed.")
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    print(f"Wrote {' and '.join(files)} in {folder}.")
    print("Change the lines that are marked `yours`, and then:" if adapter else "It works as it is:")
    print(f"    cipherbed bench --source {shlex.quote(str(folder))} --board uno")
