"""The `cipherbed` command."""

import importlib
import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer
from pydantic import ValidationError

from cipherbed.cli.groups import with_groups
from cipherbed.errors import InputError, SetupError, first_problem

COMMANDS = {
    "list": "listing",
    "bench": "bench",
    "verify": "verify",
    "new": "new",
    "doctor": "doctor",
    "emulate": "emulate",
    "up": "up",
    "submit": "submit",
    "job": "jobs",
    "source": "sources",
    "project": "projects",
    "permalink": "permalinks",
    "gate": "gate",
    "study": "study",
    "fits": "fits",
    "export": "export",
    "export-library": "export_library",
    "lab": "labs",
    "agent": "agent",
    "server": "server",
    "user": "users",
    "token": "tokens",
}
"""Each module has a `command`: a function, or a Typer with commands of its own."""


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"cipherbed {version('cipherbed')}")
        raise typer.Exit


def _top(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Checked cycles, RAM and flash for cryptography on small boards."""


def application(only: str | None = None) -> typer.Typer:
    """Naming the command spares importing the others."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top)
    for name in [only] if only in COMMANDS else COMMANDS:
        command = importlib.import_module(f"cipherbed.cli.{COMMANDS[name]}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(with_groups(command))
    return app


def main() -> None:
    # Minutes of results must not be lost to a locale that has no µ, and what reads our formats expects UTF-8.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        application(sys.argv[1] if len(sys.argv) > 1 else None)()
    except InputError as error:
        _fail(str(error), 2)
    except ValidationError as error:
        _fail(first_problem(error), 2)
    except SetupError as error:
        _fail(str(error), 3)
    except (OSError, MemoryError) as error:  # Python would exit with 1, which blames the code under test.
        _fail(f"This computer failed: {str(error) or 'out of memory'}", 3)


def _fail(message: str, status: int) -> None:
    print(f"cipherbed: {message}", file=sys.stderr)
    sys.exit(status)
