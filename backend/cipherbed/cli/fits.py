"""cipherbed fits"""

from collections.abc import Iterator
from typing import Annotated, Any, get_args

import typer
from rich.table import Table

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import NON_FAILURES, RunReport, find_measurement
from cipherbed.catalog.library import find_board, load_catalog
from cipherbed.catalog.names import listed
from cipherbed.cli.client import Client, has_server
from cipherbed.cli.job_progress import wait_for
from cipherbed.cli.local import WiringOptions, bench_all
from cipherbed.cli.reporting import exit_status
from cipherbed.cli.terminal import AsJson, console, print_json, say, table
from cipherbed.compare.cell import Cell
from cipherbed.compare.fits import Candidate, FitsResult, Usage, fit
from cipherbed.compare.fits_budget import Constraints, Purpose
from cipherbed.compare.fits_runs import required_runs
from cipherbed.errors import InputError
from cipherbed.units import counted
from cipherbed_agent.contract import Outcome

_MAX_NAMES = 6


def command(
    wiring: WiringOptions,
    board: Annotated[str, typer.Option(metavar="TYPE", help="The board type.")],
    purpose: Annotated[str, typer.Option(help=f"One of: {', '.join(get_args(Purpose))}.")] = "aead",
    length: Annotated[int, typer.Option("--bytes", metavar="N", help="The packet's size.")] = 128,
    ram: Annotated[int | None, typer.Option(metavar="BYTES", help="Default: all of the board's.")] = None,
    flash: Annotated[int | None, typer.Option(metavar="BYTES", help="Default: all of the board's.")] = None,
    ms: Annotated[float | None, typer.Option(help="Milliseconds for one packet, with its setups.")] = None,
    key_bits: Annotated[int | None, typer.Option(metavar="N", help="The shortest key that will do.")] = None,
    rank: Annotated[str, typer.Option(help="By time, ram or flash.")] = "time",
    basis: Annotated[str | None, typer.Option(help="Default: real hardware where it has results.")] = None,
    weak: Annotated[bool, typer.Option("--weak", help="Include legacy and unstudied variants.")] = False,
    broken: Annotated[bool, typer.Option("--broken", help="Include those, and broken ones too.")] = False,
    measure: Annotated[
        bool, typer.Option("--measure", help="On a server: first run what is missing.")
    ] = False,
    local: Annotated[bool, typer.Option("--local", help="Measure here, even if a server is set.")] = False,
    as_json: AsJson = False,
) -> None:
    """Rank what fits a board and budgets, from the server in CIPHERBED_URL or from runs made here."""
    query = {"board": board, "purpose": purpose, "bytes": length, "ram": ram, "flash": flash, "ms": ms}
    query |= {"key_bits": key_bits, "rank": rank, "basis": basis, "weak": weak, "broken": broken}
    budget = Constraints.model_validate(query)
    here = local or wiring != Wiring() or not has_server()
    fitting, runs = _here(budget, wiring) if here else _on_server(budget, measure)
    for run in runs:
        if run.outcome not in NON_FAILURES:
            say(f"{run.algorithm} {run.implementation}: {run.outcome}: {run.reason}")
    if as_json:
        print_json(fitting.model_dump(mode="json"))
    else:
        _print(fitting, here)
    # After a fault of the lab, neither "this is the best" nor "nothing fits" is known.
    faults = [run.outcome for run in runs if run.outcome is Outcome.LAB_FAULT]
    raise typer.Exit(exit_status(faults) if faults else 0 if fitting.fits else 1)


def _on_server(budget: Constraints, measure: bool) -> tuple[FitsResult, list[RunReport]]:
    client, query, runs = Client(), budget.model_dump(mode="json", exclude_none=True), []
    if measure:
        for job_id in client.call("POST", "/fits/missing", **query)["jobs"]:
            say(f"Waiting for job {job_id}: {client.url}/jobs/{job_id}")
            runs += [RunReport.model_validate(run) for run in wait_for(client, job_id)["runs"]]
    return FitsResult.model_validate(client.call("GET", "/fits", **query)), runs


def _here(budget: Constraints, wiring: Wiring) -> tuple[FitsResult, list[RunReport]]:
    board, specs = find_board(budget.board).slug, required_runs(budget)
    with LocalBoards([board], wiring) as local_boards:
        if budget.basis not in (None, basis := local_boards.basis(board)):
            raise InputError(
                f"Here {board} gives {basis} figures, not {budget.basis} ones. --device names a real board."
            )
        say(f"Measuring here: {counted(len(specs), 'run')}.")
        runs = bench_all(specs, lambda _: local_boards)
    cells = [cell for spec, run in zip(specs, runs, strict=True) for cell in _cells(budget, spec, run)]
    return fit(budget, cells), runs


def _cells(budget: Constraints, spec: RunSpec, run: RunReport) -> Iterator[Cell]:
    algorithm, board = load_catalog().algorithms[run.algorithm], find_board(spec.board)
    for task in spec.tasks:
        if task.operation in budget.operations[algorithm.kind]:
            timed = find_measurement(run.measurements, task.operation, task.workload)
            fields: dict[str, Any] = {
                "key": f"{spec.variant.label} {task.operation}",
                "name": algorithm.manifest.name,
                "kind": algorithm.kind,
                "variant": spec.variant,
                "cpu": board.cpu,
                "clock_hz": board.clock_hz,
                "cycles": timed and timed.cycles,
                "seconds": timed and timed.seconds,
            }
            yield Cell.model_validate(dict(run) | dict(task) | fields)


def _usage(usage: Usage | None, is_bound: bool = False) -> str:
    if usage is None:
        return "-"
    text = f"at most {usage.text}" if is_bound else usage.text
    if usage.headroom is None:
        return text
    return f"{text} ({usage.headroom_text} {'over' if usage.headroom < 0 else 'spare'})"


def _table(candidates: list[Candidate]) -> Table:
    made = table("algorithm", "variant", "basis", right=("strength", "time", "RAM", "flash"), last=("notes",))
    for one in candidates:
        notes = [*one.tags, *(f"lacks {lack}" for lack in one.lacks)]
        strength = f"{one.security_bits} bits" if one.security_bits else "-"
        time = _usage(one.time, one.certainty == "at-most") if one.time or one.lacks else "not measured"
        made.add_row(
            one.title,
            one.detail,
            one.basis,
            strength,
            time,
            _usage(one.ram),
            _usage(one.flash),
            ", ".join(notes),
        )
    return made


def _print(fitting: FitsResult, here: bool) -> None:
    output = console()
    nothing = "Nothing that has been measured fits." if fitting.missing else "Nothing fits."
    output.print(_table(fitting.fits) if fitting.fits else nothing)
    if fitting.undecided:
        output.print(f"\nNot timed at {fitting.budget.bytes:,} B:", _table(fitting.undecided))
    if fitting.near_misses:
        output.print("\nNear misses:", _table(fitting.near_misses))
    if fitting.left_out:
        told = [one.text + (f" (--{one.option} adds them)" if one.option else "") for one in fitting.left_out]
        output.print(f"\nLeft out: {'; '.join(told)}.")
    if missing := fitting.missing:
        more = f", and {len(missing) - _MAX_NAMES:,} more" if len(missing) > _MAX_NAMES else ""
        output.print(
            f"\nNot yet measured: {counted(len(missing), 'run')} ({listed(missing[:_MAX_NAMES])}{more})."
        )
        if fitting.queued:
            output.print(f"Still in the queue: {counted(fitting.queued, 'run')}.")
        if not here:
            output.print("--measure queues what is missing, and waits for it.")
