"""cipherbed new"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from cipherbed.catalog.kind import source_kinds
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.names import pick
from cipherbed.errors import InputError
from cipherbed.sources.archives import read_path
from cipherbed.sources.draft import draft
from cipherbed.sources.manifest import MANIFEST_FILE
from cipherbed.sources.program import slugify
from cipherbed.sources.scaffold import scaffold, scaffold_kinds


def command(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is created if it does not exist.")],
    kind: Annotated[
        str, typer.Option("--kind", metavar="KIND", help=f"{', '.join(scaffold_kinds())}.")
    ] = "block",
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Default: the folder's.")] = None,
    adapter: Annotated[
        bool,
        typer.Option("--adapter", help="Draft a cipherbed.toml for the C or C++ in the folder or archive."),
    ] = False,
    algorithm: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With --adapter: the catalogue's algorithm that it implements."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With --adapter: write it here, and leave the folder as it is."),
    ] = None,
) -> None:
    """Start a source of your own, which `bench --source` can measure at once."""
    if not adapter and (algorithm or output):
        raise InputError("--algorithm and --output are for a draft: add --adapter.")
    slug, arguments = slugify(name or folder.resolve().name), ["--source", str(folder)]
    if not slug:
        raise InputError("The name needs a letter or a digit of ASCII: give --name NAME.")
    if adapter:
        kind = pick("kind", kind, {one.name: one.name for one, _ in source_kinds()})
        target = output or (folder if folder.is_dir() else folder.parent) / MANIFEST_FILE
        named = load_catalog().find(algorithm)[0].slug if algorithm else name and slug
        files = {target: draft(read_path(folder), named, kind)}
        arguments += ["--manifest", str(target)] * (target != folder / MANIFEST_FILE)
    else:
        toy = scaffold(slug, pick("kind", kind, scaffold_kinds()).name)
        files = {folder / file: text for file, text in toy.items()}
    _write(files)
    print(f"Wrote {' and '.join(file.name for file in files)} in {next(iter(files)).parent}.")
    print("It is a guess from the headers. Check it, and then:" if adapter else "It works as it is:")
    print(f"    cipherbed bench {shlex.join(arguments)} --board uno")


def _write(files: dict[Path, str]) -> None:
    try:
        if taken := [path for path in files if path.exists()]:
            raise InputError(f"{taken[0]} exists already, and was not changed.")
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write to {next(iter(files)).parent}: {error.strerror}.") from error
