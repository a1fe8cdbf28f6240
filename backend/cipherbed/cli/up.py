"""cipherbed up"""

import logging
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from cipherbed.errors import SetupError
from cipherbed.system import NO_SERVER_EXTRA, has_server_extra

DEFAULT_PORT = 8300

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def server_libraries() -> Iterator[None]:
    """Around imports that the plain install cannot satisfy."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(
            f"The server needs {error.name}: install Cipherbed with its extra [server]."
        ) from None


def _stop(*_: object) -> None:
    # A second Ctrl-C must not break off the tidying up.
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    sys.exit(0)


def command(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65_535, help="On loopback; 0 takes any free one.")
    ] = DEFAULT_PORT,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The data folder. Default: ~/.local/share/cipherbed.")
    ] = None,
    starter: Annotated[bool, typer.Option(help="Let idle emulated boards measure the catalogue.")] = True,
) -> None:
    """Run the whole service on this computer, with an emulated board of each type, until Ctrl-C."""
    if not has_server_extra():
        raise SetupError(NO_SERVER_EXTRA)
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _stop)
    from cipherbed.server.embedded.folder import default_path, open_folder

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    with open_folder(data.expanduser() if data else default_path()) as folder:
        print("Starting PostgreSQL, Redis, the API, a builder and the boards...", file=sys.stderr, flush=True)
        with server_libraries():
            from cipherbed.server.embedded.up import embedded_service

        with embedded_service(folder, port, starter) as service:
            lines = [
                f"Cipherbed is at {service.url}",
                "",
                f"  Sign in:  {service.sign_in_link}",
                f"  Boards:   {', '.join(service.units) or 'none'} (all emulated, except the host)",
                f"  Data:     {folder.path}",
                f"  Shell:    set -a; . {shlex.quote(str(folder.env))}; set +a",
                "",
                *(
                    ["Idle boards measure the catalogue. The first page shows how far they are."]
                    if starter
                    else []
                ),
                "The link works once. Ctrl-C stops everything, and keeps the data.",
            ]
            print("\n".join(lines), flush=True)
            service.supervise()
