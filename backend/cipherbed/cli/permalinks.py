"""cipherbed permalink"""

from typing import Annotated
from urllib.parse import quote

import typer

from cipherbed.cli.client import Client
from cipherbed.cli.terminal import console, say, table

command = typer.Typer(help="List and delete permalinks on a server.", no_args_is_help=True)


@command.command("list")
def list_permalinks() -> None:
    """Show your own. An admin sees all."""
    rows = table("id", "owner", "made", "title")
    for link in Client().items("/permalinks"):
        rows.add_row(link["id"], link["owner"], link["made_at"][:10], link["title"])
    console().print(rows)


@command.command()
def delete(permalink: Annotated[str, typer.Argument(metavar="ID", help="Or its whole address.")]) -> None:
    """Delete one. Whoever has its address then finds nothing there."""
    Client().call("DELETE", f"/permalinks/{quote(permalink.rpartition('/')[2], safe='')}")
    say("Done.")
