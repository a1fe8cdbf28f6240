"""cipherbed user"""

from typing import Annotated, Any

import typer

from cipherbed.cli.client import Client
from cipherbed.cli.terminal import console, table

command = typer.Typer(help="Manage a server's users. For admins.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME")]
_ROLES = "viewer, member or admin."


def _print_link(client: Client, user_id: int) -> None:
    print(client.url + client.call("POST", f"/users/{user_id}/sign-in-link")["path"])


def _print_users(users: list[Any]) -> None:
    rows = table("name", "role", "state", right=("most boards",))
    for user in users:
        state = "disabled" if user["disabled"] else "active"
        rows.add_row(user["name"], user["role"], state, str(user["most_boards"] or ""))
    console().print(rows)


@command.command("list")
def list_users() -> None:
    """Show every user."""
    _print_users(Client().items("/users"))


@command.command()
def add(name: Name, role: Annotated[str, typer.Option(metavar="R", help=_ROLES)] = "member") -> None:
    """Add a user, and print a link with which they sign in and choose a password."""
    client = Client()
    _print_link(client, client.call("POST", "/users", {"name": name, "role": role})["id"])


@command.command()
def link(name: Name) -> None:
    """Print a new sign-in link. It works once, within a day, and lets them replace a forgotten password."""
    client = Client()
    _print_link(client, client.id_of("user", name))


@command.command()
def change(
    name: Name,
    role: Annotated[str | None, typer.Option(metavar="R", help=_ROLES)] = None,
    disabled: Annotated[
        bool | None,
        typer.Option("--disable/--enable", help="Disabling revokes their sessions and tokens permanently."),
    ] = None,
    password: Annotated[bool, typer.Option("--password", help="Ask for a new password.")] = False,
    most_boards: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="The maximum number of boards at once; 0 uses the server's default."
        ),
    ] = None,
) -> None:
    """Change a user's role or password, or shut them out."""
    client = Client()
    path = f"/users/{client.id_of('user', name)}"
    secret = typer.prompt("New password", hide_input=True, confirmation_prompt=True) if password else None
    cap = {} if most_boards is None else {"most_boards": most_boards or None}
    _print_users(
        [client.call("PATCH", path, {"role": role, "disabled": disabled, "password": secret, **cap})]
    )
