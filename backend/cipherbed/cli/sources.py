"""cipherbed source"""

from pathlib import Path
from typing import Annotated, Any

import typer

from cipherbed.cli import deleting
from cipherbed.cli.client import Client
from cipherbed.cli.matrix_options import ManifestPath
from cipherbed.cli.terminal import console, table
from cipherbed.compare.labels import DIGEST_SHOWN
from cipherbed.sources.source import read_source

command = typer.Typer(help="List, name, publish and delete sources on a server.", no_args_is_help=True)

SourceId = Annotated[int, typer.Argument(metavar="ID", min=1, help="Of a version, from `source list`.")]

_LISTED = 50


def _print_sources(sources: list[Any]) -> None:
    rows = table("id", "name", "owner", "digest", "seen by", right=("versions",), last=("jobs", "outcomes"))
    for one in sources:
        rows.add_row(
            *(str(one["id"]), one["source_name"], one["owner"], one["digest"][:DIGEST_SHOWN]),
            "all" if one["published"] else "members" if one["shared"] else "owner",
            str(one["versions"]),
            ", ".join(map(str, one["jobs"])),
            ", ".join(f"{count} {outcome}" for outcome, count in one["outcomes"].items()),
        )
    console().print(rows)


@command.command("list")
def list_sources() -> None:
    """Show the newest version of each source, for the newest fifty."""
    _print_sources(Client().call("GET", "/sources", newest=True, limit=_LISTED)["items"])


@command.command()
def versions(source_id: SourceId) -> None:
    """Show a source's newest fifty versions, with their jobs and outcomes."""
    _print_sources(Client().call("GET", "/sources", versions_of=source_id, limit=_LISTED)["items"])


@command.command()
def upload(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A folder, a zip or a tar.gz.")],
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The source that it is a version of.")
    ] = None,
    manifest: ManifestPath = None,
) -> None:
    """Upload a version, and run nothing. `submit --source` then finds it by its files."""
    _print_sources([Client().upload(read_source(path, manifest), name)])


@command.command()
def rename(source_id: SourceId, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Rename a source with all its versions. If the owner has one of that name, they become one."""
    _print_sources([Client().call("PATCH", f"/sources/{source_id}", {"source_name": name})])


@command.command()
def publish(
    source_id: SourceId, undo: Annotated[bool, typer.Option("--undo", help="Make it private again.")] = False
) -> None:
    """Let every user read and run a version, and see its results."""
    _print_sources([Client().call("PATCH", f"/sources/{source_id}", {"published": not undo})])


@command.command()
def delete(
    source_id: SourceId,
    versions: Annotated[str, typer.Option(metavar="WHICH", help="this, older or all.")] = "this",
    yes: deleting.Yes = False,
) -> None:
    """Delete versions of a source, with their jobs and results."""
    deleting.delete(Client(), f"/sources/{source_id}", yes, versions=versions)
