"""cipherbed lab"""

import shlex
from typing import Annotated, Any

import typer

from cipherbed.catalog.names import listed, unknown
from cipherbed.cli import deleting
from cipherbed.cli.client import Client
from cipherbed.cli.terminal import console, table
from cipherbed.errors import InputError

command = typer.Typer(help="Add labs, and look after their boards.", no_args_is_help=True)

Unit = Annotated[str, typer.Argument(metavar="UNIT", help="A board's name, or LAB/NAME.")]
LabName = Annotated[str, typer.Argument(metavar="LAB")]
NewName = Annotated[str, typer.Argument(metavar="NAME")]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="The reason, shown to other users.")]


def _full_name(board: Any) -> str:
    return f"{board['lab']}/{board['name']}"


def _path(client: Client, unit: str) -> str:
    boards = client.items("/boards", retired=True)
    named = [board for board in boards if unit.lower() in (board["name"], _full_name(board))]
    named = [board for board in named if board["mode"] != "retired"] or named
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
def rename(lab: LabName, name: NewName) -> None:
    """Rename a lab. Its agents need no change."""
    client = Client()
    print(client.call("PATCH", f"/labs/{client.id_of('lab', lab, retired=True)}", {"name": name})["name"])


@command.command()
def retire(lab: LabName, yes: deleting.Yes = False) -> None:
    """Retire a lab with its boards, and revoke its tokens. Its results stay."""
    client = Client()
    deleting.delete(client, f"/labs/{client.id_of('lab', lab)}", yes)


@command.command()
def restore(lab: LabName) -> None:
    """Bring a retired lab back, with its boards. Its agents need a new token."""
    client = Client()
    print(client.call("PATCH", f"/labs/{client.id_of('lab', lab, retired=True)}", {"retired": False})["name"])


@command.command()
def boards(retired: Annotated[bool, typer.Option("--retired", help="Retired ones too.")] = False) -> None:
    """Show every board, with its state, health and use."""
    _print_boards(Client().items("/boards", retired=retired))


@command.command("rename-board")
def rename_board(unit: Unit, name: NewName) -> None:
    """Rename a board. Its agent's lab file need not change."""
    client = Client()
    _print_boards([client.call("PATCH", _path(client, unit), {"name": name})])


@command.command("retire-board")
def retire_board(unit: Unit, yes: deleting.Yes = False) -> None:
    """Take a board off the lists. Its results stay, and `resume` brings it back."""
    client = Client()
    deleting.delete(client, _path(client, unit), yes)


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
