"""What a comparison is asked to show. Its fields are those of the dashboard's URL."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from pydantic import BeforeValidator, ConfigDict, Field

from cipherbed.bench.request import AAD, DEFAULT_BYTES, Digest, Name
from cipherbed.catalog.kind import KindName, kinds
from cipherbed.catalog.manifest import Language, OptionValue
from cipherbed.compare.cell import Cell, LeakState
from cipherbed.compare.metrics import MetricName
from cipherbed_agent.contract import Basis, Model

Display = Literal["bars", "heat", "table", "setup", "length", "sweep", "pareto", "slowdown", "histogram"]
Versions = Literal["newest", "all"]
Scale = Literal["linear", "log"]
Size = Annotated[int, Field(ge=0, lt=2**31)]

MAX_ROWS = 2_000

LENGTHS = [16, 64, 128, 256, 1024]
"""For a plot against the message length, unless others are chosen."""

OPERATION = "operation"
MESSAGE = "message"
"""Stands for each kind's operation that takes a whole message from the key on."""
WHOLE_MESSAGE = {name: kind.whole_message for name, kind in kinds().items() if kind.whole_message}

ON_ONE_BOARD: tuple[Display, ...] = ("setup", "length", "sweep", "pareto", "histogram")
SETUPS = ("key-setup", "decrypt-key-setup", "iv-setup")

MAIN_OPERATIONS = ("encrypt", "hash", "mac", "sign", "exchange", "encapsulate", "exponentiate", "multiply")
"""When none is chosen, the first of these that has results is shown."""

FACETS = ("kind", "algorithm", "implementation", "language", "key_bits", "board", "basis")
"""The filters that are named as a cell's fields. A cell with no value for one passes it."""


def _split(value: Any) -> Any:
    if not isinstance(value, list | str):
        return value
    given = [value] if isinstance(value, str) else value
    parts = (part for item in given for part in (item.split(",") if isinstance(item, str) else [item]))
    return [part for part in parts if part != ""]


Commas = BeforeValidator(_split)


class View(Model):
    """A filter lets any of its values through. They may be repeated, or joined by commas."""

    model_config = ConfigDict(extra="forbid", defer_build=False)

    view: Display = "bars"
    operation: Name | None = Field(default=None, description="`message` is a whole one, with its setups")
    metric: MetricName | None = None
    scale: Scale | None = None
    on: Name | None = Field(default=None, description="The board of a one-board view; slow-down's reference")
    x: Name | None = Field(
        default=None, description="In a sweep `key_bits` or an option; for Pareto `ram` or `flash`"
    )
    sort: Name | None = Field(
        default=None, description="`name`, a column's id, or that and `:MEASURE`; a leading `-` reverses it"
    )
    limit: int | None = Field(default=None, ge=1, le=MAX_ROWS, description="Of rows, or of lines in a plot")
    best: bool | None = Field(
        default=None,
        description="Only each algorithm's best implementation on each board. If not given: where bars or "
        "curves of several algorithms would not all be shown",
    )
    columns: Annotated[list[Name], Commas] = Field(
        default=[],
        max_length=4,
        description="In a table, the settings that get columns under each board: `bytes`, `aad_bytes`, "
        "`operation`, `key_bits` or an option",
    )
    operations: Annotated[list[Name], Commas] = Field(
        default=[], max_length=20, description="Where `operation` is among the columns. If none, all"
    )
    relative_to: Name | None = Field(
        default=None,
        description="In a table, an algorithm or a row's `id`: each figure gets its ratio to that",
    )
    one_per_cpu: bool = Field(
        default=False, description="Unless boards are named, one board type of each CPU"
    )
    published: bool = Field(default=False, description="Lay the papers' figures over ours")
    versions: Versions = Field(default="newest", description="Of each uploaded source")
    source: Annotated[list[Digest], Commas] = Field(
        default=[], max_length=50, description="Of uploaded code, only the versions with these digests"
    )

    kind: Annotated[list[KindName], Commas] = Field(default=[], max_length=20)
    algorithm: Annotated[list[Name], Commas] = Field(default=[], max_length=500)
    implementation: Annotated[list[Name], Commas] = Field(default=[], max_length=50)
    language: Annotated[list[Language], Commas] = Field(default=[], max_length=5)
    option: Annotated[list[Annotated[Name, Field(pattern="^[^=]+=.+$")]], Commas] = Field(
        default=[], max_length=50, description="As in `reduction=l2`; also for a workload, as in `iv_bits=64`"
    )
    key_bits: Annotated[list[Size], Commas] = Field(default=[], max_length=50)
    board: Annotated[list[Name], Commas] = Field(default=[], max_length=50)
    bytes: Annotated[list[Size], Commas] = Field(
        default=[], max_length=40, description="If none, each variant's length that is nearest to 128"
    )
    basis: Annotated[list[Basis], Commas] = Field(default=[], max_length=10)
    leaks: Annotated[list[LeakState], Commas] = Field(default=[], max_length=3, description="On each board")
    fits: Annotated[list[Name], Commas] = Field(
        default=[],
        max_length=20,
        description="Only what fits: `GET /fits`'s query, as in `board=uno,ram=400`",
    )

    @property
    def options(self) -> dict[str, list[str]]:
        wanted: dict[str, list[str]] = {}
        for name, _, value in (text.partition("=") for text in self.option):
            wanted.setdefault(name, []).append(value)
        return wanted

    @property
    def across(self) -> list[str]:
        """The settings that have columns. Boards always have."""
        if self.view != "table":
            return []
        return [name for name in dict.fromkeys(self.columns) if name != "board"]

    def shows(self, kind: KindName | None, operation: str) -> bool:
        if OPERATION in self.across:
            return operation in self.operations or not self.operations
        return operation == operation_of(kind, self.operation or "")

    @property
    def aad_lengths(self) -> list[int]:
        return [int(value) for value in self.options.get(AAD, ()) if re.fullmatch("[0-9]{1,6}", value)]

    @property
    def query(self) -> str:
        """For a URL."""
        given = self.model_dump(mode="json", exclude_defaults=True)
        texts = {k: ",".join(map(str, v)) if isinstance(v, list) else v for k, v in given.items()}
        return urlencode(
            {k: str(v).lower() if isinstance(v, bool) else v for k, v in texts.items()}, safe=","
        )

    def takes_settings(self, cell: Cell) -> bool:
        return not self.option or self.takes_values(cell.settings)

    def takes_leaks(self, cell: Cell) -> bool:
        return not self.leaks or cell.leak_state in self.leaks

    def takes_values(self, own: Mapping[str, OptionValue]) -> bool:
        own = {AAD: 0, **own}
        return all(name not in own or str(own[name]) in values for name, values in self.options.items())

    def takes_facets(self, cell: Cell) -> bool:
        pairs = [(getattr(self, name), getattr(cell, name)) for name in FACETS] + [(self.bytes, cell.length)]
        return all(not wanted or value is None or value in wanted for wanted, value in pairs)


def operation_of(kind: KindName | None, operation: str) -> str | None:
    return WHOLE_MESSAGE.get(kind) if operation == MESSAGE and kind else operation


def usual_length(lengths: Iterable[int]) -> int:
    """The one that is shown when none is chosen."""
    return min(lengths, key=lambda length: (abs(math.log((length or 0.5) / DEFAULT_BYTES)), length))
