"""cipherbed server"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherbed.cli.up import DEFAULT_PORT, server_libraries
from cipherbed.errors import InputError, SetupError
from cipherbed_agent.logs import start_logging

if TYPE_CHECKING:
    from cipherbed.server.runtime import Runtime

command = typer.Typer(
    help="Run one part of a deployed service. Settings come from CIPHERBED_ variables.", no_args_is_help=True
)

PemFile = Annotated[
    Path | None, typer.Option(metavar="FILE", exists=True, dir_okay=False, help="PEM, for TLS.")
]


@contextmanager
def _runtime(process: str) -> Iterator["Runtime"]:
    with server_libraries():
        from sqlalchemy.exc import ArgumentError, OperationalError

        from cipherbed.server.migrate import require_current
        from cipherbed.server.runtime import Runtime
        from cipherbed.server.settings import Settings

    settings = Settings()
    start_logging(settings.log_format, settings.log_level, process=process)
    try:
        with closing(Runtime(settings)) as runtime:
            if process != "migrate":
                require_current(runtime.engine)
            yield runtime
    except ArgumentError as error:
        raise InputError(
            "CIPHERBED_DATABASE_URL should be like postgresql+psycopg://USER@HOST/NAME."
        ) from error
    except OperationalError as error:
        raise SetupError(f"The database does not answer: {error.orig}") from error


@command.command()
def migrate(
    draft: Annotated[
        str | None,
        typer.Option(metavar="TITLE", help="For developers: write a migration for changed tables."),
    ] = None,
) -> None:
    """Bring the database up to date. Run it before the other parts, after each upgrade."""
    with _runtime("migrate") as runtime:
        from cipherbed.server import migrate as migrations

        migrations.migrate(runtime.engine)
        if draft:
            migrations.draft(runtime.engine, draft)


@command.command()
def api(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="To listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=1, max=65_535)] = DEFAULT_PORT,
    certificate: PemFile = None,
    key: PemFile = None,
) -> None:
    """Serve the API and the front end. Any number may run side by side."""
    if key and not certificate:
        raise InputError("--key needs a --certificate.")
    with _runtime("api") as runtime:
        from cipherbed.server.serve import ApiServer

        try:
            ApiServer(runtime, host, port, certificate, key).run()
        except OSError as error:
            raise InputError(f"Cannot serve with {certificate} and its key: {error}") from error


@command.command()
def builder() -> None:
    """Compile and plan runs, and draw exports. Any number may run side by side."""
    with _runtime("builder") as runtime:
        from cipherbed.server.queue.worker import run_builder

        run_builder(runtime)


@command.command()
def admin(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    url: Annotated[str, typer.Option(metavar="URL", help="Where browsers find the service.")] = "",
) -> None:
    """Make NAME an admin, new or not, and print a sign-in link. For the first admin, or one locked out."""
    with _runtime("admin") as runtime:
        from cipherbed.server.accounts.service import create_link, make_admin

        with runtime.transaction() as db:
            link = create_link(db, make_admin(db, name).id)
    print(url.rstrip("/") + link.path)
