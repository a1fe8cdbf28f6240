"""The options that say what to run. Each may repeat, or list values with commas."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from cipherbed.bench.request import DEFAULT_SEED, MAX_CALL_CYCLES, MAX_MESSAGE_BYTES, Selection
from cipherbed.catalog.manifest import OptionValue
from cipherbed.cli.groups import Group
from cipherbed.errors import InputError
from cipherbed.sources.source import Source, read_source

_MAX_BITS = 16_384

Algorithms = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="ALGORITHM",
        help="As `cipherbed list` names them, or `all`. None, for a source that is a new algorithm.",
    ),
]
SourcePath = Annotated[
    Path | None,
    typer.Option("--source", metavar="PATH", help="Run your own code: a folder, a zip or a tar.gz."),
]
ManifestPath = Annotated[
    Path | None,
    typer.Option("--manifest", metavar="FILE", help="A cipherbed.toml that lies outside the source."),
]
MaxCycles = Annotated[
    int | None,
    typer.Option(
        "--max-cycles", metavar="N", min=1, max=MAX_CALL_CYCLES, help="Let each call take this long."
    ),
]
Compilers = Annotated[
    list[str] | None,
    typer.Option("--compiler", metavar="NAME", help="gcc, clang, a registered one, or `all`."),
]
Optimisations = Annotated[
    list[str] | None,
    typer.Option("--optimisation", "--optimization", "-O", metavar="LEVEL", help="0, 1, 2, 3, s or `all`."),
]
Boards = Annotated[list[str], typer.Option("--board", metavar="TYPE", help="A board type, or `all`.")]
KeyBits = Annotated[
    list[str] | None, typer.Option("--key-bits", metavar="N", help="Default: the usual sizes.")
]
IvBits = Annotated[list[str] | None, typer.Option("--iv-bits", metavar="N", help="Default: the usual size.")]
Bytes = Annotated[
    list[str] | None,
    typer.Option("--bytes", metavar="N", help="Message length, 0 to 64K. Default: 128; a transfer's 10K."),
]
AadBytes = Annotated[
    list[str] | None,
    typer.Option("--aad-bytes", metavar="N", help="Associated data, 0 to 64K. Default: none."),
]
Implementations = Annotated[
    list[str] | None, typer.Option("--impl", metavar="NAME", help="Default: all that suit the board.")
]
Options = Annotated[
    list[str] | None,
    typer.Option(
        "--option", metavar="NAME=V1,V2", help="Sweep a compile-time option; NAME=all for every value."
    ),
]
Workloads = Annotated[
    list[str] | None,
    typer.Option("--workload", metavar="NAME=V1,V2", help="Sweep a part of the workload, such as q=160,256."),
]
Quick = Annotated[
    bool, typer.Option("--quick", help="Time a part of key generations and RSA transfers, and scale it up.")
]
Profile = Annotated[bool, typer.Option("--profile", help="List cycles by function. Emulated boards only.")]
Operations = Annotated[
    list[str] | None, typer.Option("--operation", metavar="NAME", help="Measure, and link, only these.")
]
Samples = Annotated[int | None, typer.Option("--samples", metavar="N", help="Random inputs per operation.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="Chooses the random keys and inputs.")]


@dataclass(frozen=True)
class Selected:
    selection: Selection
    source: Source | None


def _selected(
    boards: Boards,
    algorithms: Algorithms = None,
    source_path: SourcePath = None,
    manifest: ManifestPath = None,
    key_bits: KeyBits = None,
    iv_bits: IvBits = None,
    lengths: Bytes = None,
    aad_lengths: AadBytes = None,
    implementations: Implementations = None,
    options: Options = None,
    compilers: Compilers = None,
    optimisations: Optimisations = None,
    workloads: Workloads = None,
    operations: Operations = None,
    samples: Samples = None,
    seed: Seed = DEFAULT_SEED,
    quick: Quick = False,
    profile: Profile = False,
    max_cycles: MaxCycles = None,
) -> Selected:
    source = optional_source(source_path, manifest, words(algorithms))
    if not words(algorithms) and not source:
        raise InputError("Name an ALGORITHM, as `cipherbed list` does, or give --source PATH.")
    selection = Selection(
        algorithms=words(algorithms),
        source=source.digest if source else None,
        compilers=words(compilers),
        optimisations=words(optimisations),
        boards=words(boards),
        key_bits=numbers("--key-bits", key_bits),
        iv_bits=numbers("--iv-bits", iv_bits),
        bytes=numbers("--bytes", lengths, MAX_MESSAGE_BYTES),
        aad_bytes=numbers("--aad-bytes", aad_lengths, MAX_MESSAGE_BYTES),
        implementations=words(implementations),
        options=option_values(options),
        workloads=option_values(workloads, "--workload"),
        operations=words(operations),
        samples=samples,
        seed=seed,
        quick=quick,
        profile=profile,
        max_cycles=max_cycles,
    )
    return Selected(selection, source)


Matrix = Annotated[Selected, Group(_selected)]


def optional_source(
    path: Path | None, manifest: Path | None, algorithms: Sequence[str | None]
) -> Source | None:
    """`algorithms` are those that are asked for, of which the source may hold more."""
    if manifest and not path:
        raise InputError("--manifest describes a source: give --source PATH too.")
    return read_source(path, manifest, list(filter(None, algorithms))) if path else None


def words(values: list[str] | None) -> list[str]:
    return [word.strip() for value in values or [] for word in value.split(",") if word.strip()]


def option_values(values: list[str] | None, flag: str = "--option") -> dict[str, list[OptionValue]]:
    options: dict[str, list[OptionValue]] = {}
    for value in values or []:
        name, _, choices = value.partition("=")
        if not name.strip() or not words([choices]):
            raise InputError(f"{flag} takes NAME=VALUE or NAME=V1,V2, not {value!r}.")
        _refuse_thousands(f"{flag} {name.strip()}", choices, _MAX_BITS)
        options.setdefault(name.strip(), []).extend(words([choices]))
    return options


def numbers(flag: str, values: list[str] | None, largest: int = _MAX_BITS) -> list[int]:
    """`largest` is the most that a user could mean by a number with a thousands separator."""
    for value in values or []:
        _refuse_thousands(flag, value, largest)
    found = []
    for word in words(values):
        match = re.fullmatch(r"(0|-?[1-9][0-9]{0,11})\s*(k|kb|kib)?", word.lower())
        if not match:
            raise InputError(f"{flag} takes whole numbers, not {word!r}.")
        found.append(int(match[1]) * (1024 if match[2] else 1))
    return found


def _refuse_thousands(flag: str, text: str, largest: int) -> None:
    """Refuses 1,500, which may be one number or two. The dashboard's `lib/numbers.ts` has the same rule."""
    for joined in re.findall(r"[0-9]{1,12}(?:,[0-9]{1,12})+", text):
        parts = joined.split(",")
        # Whoever writes 16,64,100 uses commas for the list.
        rising_list = len(parts) > 2 and all(int(a) < int(b) for a, b in pairwise(parts))
        for head, tail in pairwise(parts):
            if not re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", f"{head},{tail}"):
                continue
            if tail.startswith("0"):
                raise InputError(f"{flag}: commas separate values, so write {head},{tail} as {head}{tail}.")
            usual_sizes = int(head) >= 8 and int(head).bit_count() == int(tail).bit_count() == 1
            if int(head + tail) <= largest and not usual_sizes and not rising_list:
                raise InputError(
                    f"{flag}: {head},{tail} may be one number or two. "
                    f"Write {head}{tail} for one, or '{head}, {tail}' with a space for two."
                )
