"""cipherbed project"""

from typing import Annotated

import typer

from cipherbed.cli.client import Client
from cipherbed.cli.terminal import console, table

command = typer.Typer(help="List projects on a server, and share them.", no_args_is_help=True)

Project = Annotated[str, typer.Argument(metavar="PROJECT")]
UserName = Annotated[str, typer.Argument(metavar="USER")]
Owner = Annotated[str | None, typer.Option(metavar="NAME", help="The project's, if it is not yours.")]


def _print_members(method: str, **query: str | None) -> None:
    given = {name: value for name, value in query.items() if value}
    names = Client().call(method, "/projects/members", **given)["members"]
    print(f"Members: {', '.join(names) or 'none'}.")


@command.command("list")
def list_projects() -> None:
    """Show those whose jobs you may see."""
    rows = table("project", "owner", right=("jobs",))
    for project in Client().items("/projects"):
        rows.add_row(project["name"], project["owner"], f"{project['jobs']:,}")
    console().print(rows)


@command.command()
def members(project: Project, owner: Owner = None) -> None:
    """Show with whom a project is shared."""
    _print_members("GET", project=project, owner=owner)


@command.command()
def share(project: Project, user: UserName, owner: Owner = None) -> None:
    """Let a user see a project's history, jobs and sources, both past and future."""
    _print_members("PUT", project=project, owner=owner, user=user)


@command.command()
def unshare(project: Project, user: UserName, owner: Owner = None) -> None:
    """Take that back."""
    _print_members("DELETE", project=project, owner=owner, user=user)
