"""Say what deleting something would do, ask, and do it."""

import sys
from typing import Annotated

import typer

from cipherbed.cli.client import Client
from cipherbed.cli.terminal import say
from cipherbed.errors import InputError

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask, whatever depends on it.")]


def delete(client: Client, path: str, yes: bool, **scope: object) -> None:
    """With no terminal to ask on, it needs `yes` only if something depends on the thing."""
    told = client.call("GET", f"{path}/consequences", **scope)
    for sentence in (*told["effects"], *told["dependents"]):
        say(sentence)
    if not yes and sys.stdin.isatty():
        yes = typer.confirm("Go ahead?", abort=True, err=True)
    if told["dependents"] and not yes:
        raise InputError("Nothing was changed. To go ahead, add --yes.")
    client.call("DELETE", path, confirm=yes, **scope)
    say("Done.")
