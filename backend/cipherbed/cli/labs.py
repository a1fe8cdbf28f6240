"""cipherbed lab"""

import shlex
from typing import Annotated, Any

import typer

from cipherbed.catalog.names import listed, unknown
from cipherbed.cli.client import Client
from cipherbed.cli.terminal import console, table
from cipherbed.errors import InputError

command = typer.Typer(help="Add labs, and look after their boards.", no_args_is_help=True)

Unit = Annotated[str, typer.Argument(metavar="UNIT", help="A board's name, or LAB/NAME.")]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="The reason, shown to other users.")]


def _full_name(board: Any) -> str:
    return f"{board['lab']}/{board['name']}"


def _path(client: Client, unit: str) -> str:
    boards = client.items("/boards")
    named = [board for board in boards if unit.lower() in (board["name"], _full_name(board))]
    if not named:
        raise unknown("unit", unit, map(_full_name, boards))
    if len(named) > 1:
        raise InputError(f"Several labs have a unit {unit}. Choose one: {listed(map(_full_name, named))}.")
    return f"/boards/{named[0]['id']}"


def _print_boards(boards: list[Any]) -> None:
    rows = table(
        "unit", "type", "basis", "state", "mode", "health", right=("runs", "flashes"), last=("note",)
    )
    for board in boards:
        facts = (str(board[name]) for name in ("type", "basis", "state", "mode", "health", "runs", "flashes"))
        rows.add_row(_full_name(board), *facts, "; ".join(filter(None, (board["note"], board["problem"]))))
    console().print(rows)


def _set_mode(unit: str, mode: str, note: str | None) -> None:
    client = Client()
    _print_boards([client.call("PATCH", _path(client, unit), {"mode": mode, "note": note})])


@command.command()
def add(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Create a lab, and print the line to paste on its computer."""
    client = Client()
    lab = client.call("POST", "/labs", {"name": name})
    token = client.call("POST", f"/labs/{lab['id']}/tokens", {"name": "agent"})["token"]
    print(shlex.join(["cipherbed", "agent", "join", client.url, token]))


@command.command()
def boards() -> None:
    """Show every board, with its state, health and use."""
    _print_boards(Client().items("/boards"))


@command.command()
def drain(unit: Unit, note: Note = None) -> None:
    """Let a board finish its run, and give it no more."""
    _set_mode(unit, "drain", note)


@command.command()
def maintain(unit: Unit, note: Note = None) -> None:
    """Stop using a board now. Its run goes back to the queue."""
    _set_mode(unit, "maintenance", note)


@command.command()
def resume(unit: Unit) -> None:
    """Put a board back in service. After maintenance it tests itself first."""
    _set_mode(unit, "service", None)


@command.command()
def test(unit: Unit) -> None:
    """Have a board test itself before its next run. Passing ends a quarantine."""
    client = Client()
    _print_boards([client.call("POST", f"{_path(client, unit)}/self-test")])
