"""The options for running on this computer: a real board's ports, and the sandbox."""

from dataclasses import replace
from typing import Annotated

import typer

from cipherbed.bench.local_boards import Wiring
from cipherbed.cli.groups import Group
from cipherbed.sources.implementation import require_sandbox
from cipherbed.sources.source import Source

NoSandbox = Annotated[
    bool,
    typer.Option("--no-sandbox", help="Build and run the source with all your rights. Only if you trust it."),
]
Device = Annotated[
    str | None,
    typer.Option("--device", metavar="PORT", help="A real board's serial port, or ssh://USER@HOST."),
]
DataDevice = Annotated[
    str | None, typer.Option("--data-device", metavar="PORT", help="Its data port, if it has two.")
]
Programmer = Annotated[
    str | None, typer.Option("--programmer", metavar="NAME", help="Its bootloader or programming board.")
]
MayErase = Annotated[bool, typer.Option("--may-erase", help="Write to it without saving what it holds.")]


def _wiring(
    device: Device = None,
    data_device: DataDevice = None,
    programmer: Programmer = None,
    may_erase: MayErase = False,
) -> Wiring:
    return Wiring(device, data_device, programmer, may_erase)


WiringOptions = Annotated[Wiring, Group(_wiring)]


def with_trust(source: Source | None, no_sandbox: bool) -> Source | None:
    """For running on this computer. Raises `SetupError` if it needs a sandbox and there is none."""
    if source and no_sandbox:
        return replace(source, trusted=True)
    if source:
        require_sandbox(" If you trust this source, add --no-sandbox.")
    return source
