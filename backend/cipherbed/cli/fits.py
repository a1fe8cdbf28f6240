"""cipherbed fits"""

from typing import Annotated, get_args

import typer
from rich.table import Table

from cipherbed.bench.result import NON_FAILURES
from cipherbed.catalog.basis import basis_text
from cipherbed.catalog.names import listed
from cipherbed.cli.local_options import WiringOptions
from cipherbed.cli.reporting import exit_status
from cipherbed.cli.runners import choose_runner
from cipherbed.cli.terminal import AsJson, console, print_json, say, table
from cipherbed.compare.fits import Candidate, Certainty, FitsResult, Usage
from cipherbed.compare.fits_budget import Constraints, Purpose
from cipherbed.units import counted
from cipherbed_agent.contract import Outcome

_MAX_NAMES = 6
_PREFIXES: dict[Certainty | None, str] = {"at-most": "at most ", "worst-sample": "worst seen "}


def command(
    wiring: WiringOptions,
    board: Annotated[str, typer.Option(metavar="TYPE", help="The board type.")],
    purpose: Annotated[str, typer.Option(help=f"One of: {', '.join(get_args(Purpose))}.")] = "aead",
    length: Annotated[int, typer.Option("--bytes", metavar="N", help="The packet's size.")] = 128,
    aad_bytes: Annotated[int, typer.Option(metavar="N", help="The packet's associated data.")] = 0,
    ram: Annotated[int | None, typer.Option(metavar="BYTES", help="Default: all of the board's.")] = None,
    flash: Annotated[int | None, typer.Option(metavar="BYTES", help="Default: all of the board's.")] = None,
    ms: Annotated[float | None, typer.Option(help="Milliseconds for one packet, with its setups.")] = None,
    key_bits: Annotated[int | None, typer.Option(metavar="N", help="The minimum key size.")] = None,
    post_quantum: Annotated[
        bool, typer.Option("--post-quantum", help="Only what resists quantum computers.")
    ] = False,
    rank: Annotated[str, typer.Option(help="By time, ram, flash, or air: the bytes that it sends.")] = "time",
    basis: Annotated[str | None, typer.Option(help="Default: real hardware where it has results.")] = None,
    weak: Annotated[bool, typer.Option("--weak", help="Include legacy and unstudied variants.")] = False,
    broken: Annotated[bool, typer.Option("--broken", help="Include those, and broken ones too.")] = False,
    leaky: Annotated[
        bool, typer.Option("--leaky", help="Include all variants that leak through timing.")
    ] = False,
    measure: Annotated[
        bool, typer.Option("--measure", help="On a server: first run what is missing.")
    ] = False,
    local: Annotated[bool, typer.Option("--local", help="Measure here, even if a server is set.")] = False,
    as_json: AsJson = False,
) -> None:
    """Rank what fits a board and budgets, from the server in CIPHERBED_URL or from runs made here."""
    query = {"board": board, "purpose": purpose, "bytes": length, "ram": ram, "flash": flash, "ms": ms}
    query |= {
        "key_bits": key_bits,
        "aad_bytes": aad_bytes,
        "post_quantum": post_quantum,
        "rank": rank,
        "basis": basis,
        "weak": weak,
        "broken": broken,
        "leaky": leaky,
    }
    budget = Constraints.model_validate(query)
    runner = choose_runner(local, wiring)
    fitting, runs = runner.fits(budget, measure)
    for run in runs:
        if run.outcome not in NON_FAILURES:
            say(f"{run.algorithm} {run.implementation}: {run.outcome}: {run.reason}")
    if as_json:
        print_json(fitting.model_dump(mode="json"))
    else:
        _print(fitting, can_queue=runner.keeps_results)
    # After a fault of the lab, neither "this is the best" nor "nothing fits" is known.
    faults = [run.outcome for run in runs if run.outcome is Outcome.LAB_FAULT]
    raise typer.Exit(exit_status(faults) if faults else 0 if fitting.fits else 1)


def _usage(usage: Usage | None, certainty: Certainty | None = None) -> str:
    if usage is None:
        return "-"
    text = _PREFIXES.get(certainty, "") + usage.text
    if usage.headroom is None:
        return text
    return f"{text} ({usage.headroom_text} {'over' if usage.headroom < 0 else 'spare'})"


def _table(candidates: list[Candidate], board: str) -> Table:
    made = table(
        "algorithm", "variant", "basis", right=("strength", "time", "RAM", "flash", "on air"), last=("notes",)
    )
    for one in candidates:
        notes = [*one.tags, *(f"lacks {lack}" for lack in one.lacks)]
        strength = f"{one.security_bits} bits" if one.security_bits else "-"
        time = _usage(one.time, one.certainty) if one.time or one.lacks else "not measured"
        made.add_row(
            one.title,
            one.detail,
            basis_text(one.basis, board),
            strength,
            time,
            _usage(one.ram),
            _usage(one.flash),
            _usage(one.air),
            ", ".join(notes),
        )
    return made


def _print(fitting: FitsResult, can_queue: bool) -> None:
    output = console()
    nothing = "Nothing that has been measured fits." if fitting.missing else "Nothing fits."
    output.print(_table(fitting.fits, fitting.budget.board) if fitting.fits else nothing)
    if fitting.undecided:
        output.print(
            f"\nNot timed at {fitting.budget.bytes:,} B:", _table(fitting.undecided, fitting.budget.board)
        )
    if fitting.near_misses:
        output.print("\nNear misses:", _table(fitting.near_misses, fitting.budget.board))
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
        if can_queue:
            output.print("--measure queues what is missing, and waits for it.")
