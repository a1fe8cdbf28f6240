"""cipherbed agent"""

import getpass
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from cipherbed.errors import InputError, SetupError
from cipherbed_agent.boards.base import Diagnosis, LabFault
from cipherbed_agent.lab import backup as backups
from cipherbed_agent.lab import detect as detection
from cipherbed_agent.lab import doctor as examinations
from cipherbed_agent.lab import file as lab_file
from cipherbed_agent.lab import ports, server, supervisor, system
from cipherbed_agent.logs import start_logging
from cipherbed_agent.worker.client import Unreachable

command = typer.Typer(help="Serve this computer's boards to a Cipherbed server.", no_args_is_help=True)

File = Annotated[
    Path | None,
    typer.Option(
        "--file", metavar="FILE", envvar="CIPHERBED_LAB_FILE", help="Default: ~/.config/cipherbed/lab.toml."
    ),
]
Ports = Annotated[
    list[str] | None,
    typer.Option(
        "--port", metavar="PORT[,DATA]", help="Probe only this port, or a MIB520's two. May repeat."
    ),
]
Unit = Annotated[str, typer.Argument(metavar="UNIT", help="A board's name in the lab's file.")]
WhileRunning = Annotated[
    bool,
    typer.Option("--while-running", help="Do it while the agent runs. The board must be in maintenance."),
]

_NO_BOARDS = """\
# No board was found. Each has a table of its own; one with no device is emulated.
# [boards.uno-1]
# type = "uno"
# device = "/dev/serial/by-path/..."
"""


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except supervisor.InUse:
        raise SetupError(
            "The agent, or another command, is using this lab's boards. Stop it first. For doctor, backup "
            "and restore, you can instead put the board in maintenance and add --while-running."
        ) from None
    except (LabFault, Unreachable) as error:
        raise SetupError(str(error)) from error
    except ValueError as error:
        raise InputError(str(error)) from error


@contextmanager
def _lab(file: Path | None, shared: bool = False) -> Iterator[lab_file.Lab]:
    path = file or lab_file.default_path()
    with _plain_errors():
        lab = lab_file.read_lab(path)
        with nullcontext() if shared else supervisor.exclusive_lock(path):
            yield lab


def _detected(named: list[str] | None) -> list[detection.Finding]:
    asked: list[ports.Port] = []
    for devices in (word.split(",") for word in named or []):
        described = [ports.describe_port(device) for device in devices]
        asked += [ports.Port(port.device, port.usb_id, described[0].device) for port in described]
    if candidates := asked or ports.usb_ports():
        print(f"Probing {len(candidates)} serial port(s), which resets their boards...", file=sys.stderr)
    return detection.detect(candidates, asked_for=bool(asked))


def _tables(findings: list[detection.Finding]) -> str:
    found = any(finding.settings for finding in findings)
    return detection.draft(findings) + ("" if found else _NO_BOARDS)


# A token may begin with a dash.
@command.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def join(
    url: Annotated[str, typer.Argument(metavar="URL")],
    token: Annotated[str, typer.Argument(metavar="TOKEN", help="The lab's.")],
    ca_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The certificate of the private CA that signed the server's."),
    ] = None,
    port: Ports = None,
    file: File = None,
) -> None:
    """Check the server and the token, and write the lab's file. One that exists keeps its boards."""
    path = file or lab_file.default_path()
    settings = {"url": url, "token": token} | ({"ca_file": str(ca_file.absolute())} if ca_file else {})
    with _plain_errors():
        before = lab_file.read_text(path) if path.exists() else ""
        text = lab_file.with_settings(before if before.strip() else f"format = {lab_file.FORMAT}\n", settings)
        lab = lab_file.parse_lab(text, path)
        server.check_server(lab)
        if not lab.boards:
            text = f"{text.replace(_NO_BOARDS, '').rstrip()}\n\n{_tables(_detected(port))}"
            lab = lab_file.parse_lab(text, path)
        lab_file.write_private(path, text)

    print(f"{lab.url} accepts the token. Wrote {path}, with the boards: {', '.join(lab.boards) or 'none'}.")
    flag = f" --file {shlex.quote(str(path))}" if file else ""
    steps = [] if lab.boards else [f"Add boards to {path}: `cipherbed agent detect` drafts their tables"]
    steps.append(f"Check them:                cipherbed agent doctor{flag}")
    steps.append(f"Serve them:                cipherbed agent run{flag}")
    steps.append(f"Or, from every boot:       cipherbed agent systemd-unit{flag}")
    print("Next:", *steps, sep="\n  ")


@command.command()
def detect(port: Ports = None) -> None:
    """Find boards, and print a lab's file for them. It resets them, and writes nothing."""
    print(f"format = {lab_file.FORMAT}\n\n{_tables(_detected(port))}", end="")


@command.command()
def doctor(
    units: Annotated[list[str] | None, typer.Argument(metavar="UNIT", help="Default: all.")] = None,
    while_running: WhileRunning = False,
    file: File = None,
) -> None:
    """Explain what is wrong with the lab's file, its server and its boards. Exits 3 if anything is."""
    problems = 0

    def say(subject: str, remarks: Iterable[Diagnosis]) -> None:
        nonlocal problems
        for remark in remarks:
            problems += remark.level == "problem"
            print(f"{remark.level:8}{subject}: {remark.text}", flush=True)

    with _lab(file, while_running) as lab:
        boards = {unit: lab.board(unit) for unit in units or lab.boards}
        if lab.token:
            say("file", examinations.examine_file(file or lab_file.default_path()))
        if not boards:
            say("file", [Diagnosis("problem", "it has no boards; try `cipherbed agent detect`")])
        say("server", examinations.examine_server(lab))
        for unit, config in boards.items():
            say(unit, examinations.examine_board(config))
    raise typer.Exit(3 if problems else 0)


@command.command()
def backup(
    unit: Unit,
    to: Annotated[Path, typer.Argument(metavar="FILE")],
    while_running: WhileRunning = False,
    file: File = None,
) -> None:
    """Save a board's flash and EEPROM, which jobs overwrite."""
    with _lab(file, while_running) as lab:
        print(f"Saved {backups.back_up(lab.board(unit), to).summary} in {to}.")


@command.command()
def restore(
    unit: Annotated[
        str,
        typer.Argument(metavar="UNIT", help="A board's name in the lab's file, or the backup's own port."),
    ],
    source: Annotated[Path, typer.Argument(metavar="FILE")],
    while_running: WhileRunning = False,
    file: File = None,
) -> None:
    """Put back what `backup` saved, or what was saved before a run."""
    with ExitStack() as stack:
        stack.enter_context(_plain_errors())
        config = backups.read_backup(source).board
        if config is None or config.device != unit:
            config = stack.enter_context(_lab(file, while_running)).board(unit)
        elif not while_running:
            stack.enter_context(supervisor.exclusive_lock(file or lab_file.default_path()))
        print(f"Wrote and verified {backups.restore(config, source).summary}.")


@command.command()
def run(
    json_logs: Annotated[
        bool | None, typer.Option("--json-logs/--text-logs", help="Default: text on a terminal, else JSON.")
    ] = None,
    file: File = None,
) -> None:
    """Serve the lab's boards until Ctrl-C or SIGTERM."""
    as_json = not sys.stderr.isatty() if json_logs is None else json_logs
    with _lab(file) as lab:
        start_logging("json" if as_json else "text", process="agent")
        supervisor.serve(lab, "json" if as_json else "text")


@command.command()
def systemd_unit(file: File = None) -> None:
    """Print a unit that runs this installation, as this user, from every boot."""
    path = (file or lab_file.default_path()).absolute()
    words = [sys.executable, "-P", "-m", "cipherbed", "agent", "run", "--file", str(path)]
    print(system.systemd_unit(words, getpass.getuser()), end="")


@command.command()
def udev_rules() -> None:
    """Print udev rules for the boards' USB adapters."""
    print(system.udev_rules(), end="")
