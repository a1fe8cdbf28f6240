"""Where a command's runs are made: on this computer's boards, or as jobs on a server."""

from cipherbed.bench.local_boards import Wiring
from cipherbed.cli.client import Client, has_server
from cipherbed.cli.runners.base import Runner
from cipherbed.cli.runners.local import LocalRunner
from cipherbed.cli.runners.remote import RemoteRunner


def choose_runner(
    local: bool, wiring: Wiring, no_sandbox: bool = False, needs_server: bool = False
) -> Runner:
    """The server in CIPHERBED_URL, unless there is none, or --local or a device says otherwise."""
    if needs_server or (has_server() and not local and wiring == Wiring()):
        return RemoteRunner(Client())
    return LocalRunner(wiring, no_sandbox)
