"""What the commands that need no server share: a real board's ports, the sandbox, and running in turn."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Annotated

import typer

from cipherbed.bench.local_boards import LocalBoards, Wiring, bench
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import RunReport
from cipherbed.cli.groups import Group
from cipherbed.cli.terminal import run_with_progress
from cipherbed.sources.in_use import require_sandbox, using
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


@contextmanager
def running_here(source: Source | None, no_sandbox: bool) -> Iterator[None]:
    if source and not no_sandbox:
        require_sandbox(" If you trust this source, add --no-sandbox.")
    with using(source, sandboxed=not no_sandbox):
        yield


def bench_all(specs: Sequence[RunSpec], desk_for: Callable[[str], LocalBoards]) -> list[RunReport]:
    """`desk_for` gives the local_boards that has a board type."""
    return run_with_progress(
        [(f"{s.label} on {s.board}", partial(bench, s, desk_for(s.board))) for s in specs]
    )
