"""Tables, JSON and progress. Results go to standard output, and all else to standard error."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

T = TypeVar("T")

INTERRUPTED = 130
"""The exit status after Ctrl-C."""

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def console() -> Console:
    """With no markup, so that users' text stays text, and no wrapping in a file or a pipe."""
    output = Console(markup=False, highlight=False, emoji=False)
    if not output.is_terminal:
        output.width = 200
    return output


def table(*left: str, right: Sequence[str] = (), last: Sequence[str] = ()) -> Table:
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in left:
        made.add_column(heading, overflow="fold")
    for heading in right:
        made.add_column(heading, justify="right", no_wrap=True)
    for heading in last:
        made.add_column(heading, overflow="fold")
    return made


def progress_bar() -> Progress:
    errors = Console(stderr=True)
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    return Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)


def run_with_progress(work: Sequence[tuple[str, Callable[[Callable[[float], None]], T]]]) -> list[T]:
    """Do each named piece of work under one progress bar. A piece gets a way to tell its fraction done."""
    results: list[T] = []
    with progress_bar() as bar:
        task = bar.add_task("", total=len(work))
        for description, do in work:
            bar.update(task, description=description, completed=len(results))
            results.append(do(lambda fraction: bar.update(task, completed=len(results) + fraction)))
    return results
