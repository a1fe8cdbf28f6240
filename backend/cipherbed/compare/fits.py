"""What fits a board's budgets of RAM, flash and time. docs/fits.md gives the rules."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from cipherbed import units
from cipherbed.bench.findings import leak_summary
from cipherbed.bench.request import AAD
from cipherbed.bench.result import NO_VERDICT
from cipherbed.catalog.library import find_board
from cipherbed.catalog.manifest import LeakKind
from cipherbed.catalog.security import MIN_SOUND_BITS
from cipherbed.compare.cell import Cell, cell_security
from cipherbed.compare.comparison import Label
from cipherbed.compare.fits_budget import ROLES, Constraints, Exclusion, Resource, does_the_whole_work
from cipherbed.compare.fits_runs import missing_runs, run_name
from cipherbed.compare.grid import grouped, lay_out
from cipherbed.compare.metrics import METRICS
from cipherbed.compare.view import MESSAGE, View
from cipherbed_agent.contract import Basis, Model, Outcome

Certainty = Literal["measured", "worst-sample", "at-most"]
Inclusion = Literal["weak", "broken", "leaky"]
Reason = Exclusion | Literal["leaks", "far-miss", "failed"]

BOUND_MARGIN_BYTES = 64
"""A slightly longer packet can be faster, since a partial block costs extra. One that is this much longer
has at least one more whole block to process, which costs more than that."""

_NEAR = 2
"""A near miss needs at most this many times any budget."""
_TOO_BIG = (Outcome.DOES_NOT_FIT, Outcome.STACK_OVERFLOW)
_REASONS: dict[Reason, str] = {
    "broken": "broken",
    "legacy": f"legacy or under {MIN_SOUND_BITS} bits of strength",
    "unstudied": "unstudied",
    "short-key": "with a shorter key than you asked for",
    "pre-quantum": "not post-quantum",
    "leaks": "that leak on this board, where a clean variant of the same algorithm fits",
    "far-miss": "far over a budget",
    "failed": "whose run failed",
}


class Usage(Model):
    value: float = Field(description="In seconds or bytes")
    text: str
    budget: float | None
    headroom: float | None = Field(description="Negative where it lacks some")
    headroom_text: str | None


class Candidate(Label):
    key_bits: int | None
    implementation: str
    operation: str
    basis: Basis
    run_id: int | None
    cell: str = Field(description="The key of the cell that gave its figures")
    time: Usage | None = Field(description="None if it cannot run, or no run says how long this length takes")
    certainty: Certainty | None = Field(
        description="`at-most` is the time of a longer packet, and `worst-sample` that of the slowest try"
    )
    ram: Usage | None
    flash: Usage | None
    air: Usage | None = Field(description="The bytes of a whole exchange, of a signature, or of a tag")
    wire_bytes: dict[str, int]
    post_quantum: bool
    lacks: list[str]
    leak_kinds: list[LeakKind] | None = Field(description="On this board. None if it was not assessed")

    @property
    def tags(self) -> list[str]:
        return [*super().tags, *([leak_summary(self.leak_kinds)] if self.leak_kinds else [])]


class LeftOut(Model):
    reason: Reason
    count: int
    text: str
    option: Inclusion | None = Field(description="The one that includes them")


class FitsResult(Model):
    budget: Constraints = Field(description="As asked, with the board's own sizes filled in")
    fits: list[Candidate] = Field(description="The best first")
    undecided: list[Candidate] = Field(description="They fit the memory, but no run says if they are in time")
    near_misses: list[Candidate] = Field(description="Within twice every budget; the nearest first")
    left_out: list[LeftOut] = Field(description="The variants that have results but are in no list")
    far_misses: int
    broken: int = Field(description="How many were left out for being broken")
    failed: int = Field(description="How many were left out because their run failed")
    missing: list[str] = Field(description="The runs that have no result. The lists are complete without any")
    queued: int = Field(default=0, description="How many of those are in the queue")
    comparison: str = Field(description="The query of a comparison of what fits")


def fit(asked: Constraints, cells: Sequence[Cell]) -> FitsResult:
    """The cells are the board's, for the purpose's operations, at every length."""
    board = find_board(asked.board)
    asked = asked.model_copy(update={"board": board.slug})
    sizes = {"ram": asked.ram or board.ram_bytes, "flash": asked.flash or board.flash_bytes}
    budget = asked.model_copy(update=sizes)

    counts: Counter[Reason] = Counter()
    candidates = []
    for label, own in _variants([c for c in cells if c.workload.get(AAD, 0) == budget.aad_bytes]):
        if reason := budget.exclusion(own[0][0].key_bits, cell_security(own[0][0])):
            counts[reason] += 1
        elif candidate := _candidate(label, own, budget):
            candidates.append(candidate)
        else:
            counts["failed"] += 1

    def rank(candidate: Candidate) -> list[float]:
        usages = (getattr(candidate, budget.rank), candidate.time, candidate.ram, candidate.flash)
        return [usage.value if usage else math.inf for usage in usages]

    def is_fit(one: Candidate) -> bool:
        return not one.lacks and (one.time is not None or budget.ms is None)

    if not budget.leaky:
        clean = {one.algorithm for one in candidates if is_fit(one) and one.leak_kinds == []}
        safer = [one for one in candidates if not (one.leak_kinds and one.algorithm in clean)]
        counts["leaks"], candidates = len(candidates) - len(safer), safer

    within = sorted((one for one in candidates if not one.lacks), key=rank)
    fits = list(filter(is_fit, within))
    misses = sorted((one for one in candidates if one.lacks), key=_strain)
    near = [one for one in misses if _strain(one) <= _NEAR]
    counts["far-miss"] = len(misses) - len(near)
    shown = {one.cell for one in fits}
    return FitsResult(
        budget=budget,
        fits=fits,
        undecided=[one for one in within if one.cell not in shown],
        near_misses=near,
        left_out=[_left_out(reason, counts[reason]) for reason in _REASONS if counts[reason]],
        far_misses=counts["far-miss"],
        broken=counts["broken"],
        failed=counts["failed"],
        missing=[run_name(budget, spec) for spec in missing_runs(budget, cells)],
        comparison=_comparison(asked, fits, [cell for cell in cells if cell.key in shown]).query,
    )


def _variants(cells: Sequence[Cell]) -> Iterator[tuple[Label, list[list[Cell]]]]:
    """Each with its cells at every length, board by board. Real hardware comes first."""
    decided = (c for c in cells if c.outcome not in NO_VERDICT and does_the_whole_work(c.workload))
    for alike in grouped(decided, lambda cell: ROLES.get(cell.operation)).values():
        grid = lay_out(alike, [METRICS["time"]], "bytes")
        for lines in grouped(grid.lines, lambda line: line.series).values():
            by_column = [[s.cell for line in lines if (s := line.spots.get(c.id))] for c in grid.columns]
            yield grid.label(lines[0]), [own for own in by_column if own]


def _evidence(cells: Sequence[Cell], length: int) -> tuple[Cell, Certainty | None]:
    """The cell that says most about this length, and what its time says."""
    if exact := next((cell for cell in cells if cell.length in (length, None)), None):
        return exact, "measured"
    # Nothing is known of how an upload's time grows, and a clock's readings are too noisy to be bounds.
    longer = [
        cell
        for cell in cells
        if cell.passed
        and cell.cycles
        and not cell.source
        and (cell.length or 0) >= length + BOUND_MARGIN_BYTES
    ]
    if longer:
        return min(longer, key=lambda cell: cell.length or 0), "at-most"
    return max(cells, key=lambda cell: (cell.passed, cell.outcome in _TOO_BIG, cell.ram_bytes or 0)), None


def _candidate(label: Label, by_board: Sequence[Sequence[Cell]], budget: Constraints) -> Candidate | None:
    """None if it failed."""
    found = [_evidence(cells, budget.bytes) for cells in by_board]
    usable = [(cell, certainty) for cell, certainty in found if cell.passed or cell.outcome in _TOO_BIG]
    if not usable or any(cell.outcome is Outcome.WRONG_OUTPUT for cells in by_board for cell in cells):
        return None
    cell, certainty = min(usable, key=lambda pair: ("measured", "at-most", None).index(pair[1]))
    seconds = cell.max_seconds or cell.seconds
    time = _usage("time", seconds, budget.ms and budget.ms / 1e3) if cell.passed and certainty else None
    if time and certainty == "at-most" and (time.headroom or 0) < 0:
        time = None  # An upper bound that is over the budget decides nothing.
    ram, flash = _usage("ram", cell.ram_bytes, budget.ram), _usage("flash", cell.flash_bytes, budget.flash)
    usages = {"time": time, "RAM": ram, "flash": flash}
    lacks = [f"{u.headroom_text} of {name}" for name, u in usages.items() if u and (u.headroom or 0) < 0]
    if not cell.passed and not lacks:
        lacks = [cell.reason or units.words(cell.outcome)]
    return Candidate.model_validate(
        dict(label)
        | {
            name: getattr(cell, name)
            for name in (
                "key_bits",
                "implementation",
                "operation",
                "basis",
                "run_id",
                "leak_kinds",
                "limits",
                "wire_bytes",
            )
        }
        | {
            "detail": ", ".join(filter(None, [label.detail, ROLES.get(cell.operation)])),
            "cell": cell.key,
            "time": time,
            "certainty": time and ("worst-sample" if cell.max_seconds else certainty),
            "ram": ram,
            "flash": flash,
            "air": _usage("air", cell.air_bytes, None),
            "post_quantum": cell.security.post_quantum,
            "lacks": lacks,
        }
    )


def _usage(resource: Resource, value: float | None, budget: float | None) -> Usage | None:
    if value is None:
        return None
    text, room = METRICS[resource].text, None if budget is None else budget - value
    room_text = None if room is None else text(abs(room))
    return Usage(value=value, text=text(value), budget=budget, headroom=room, headroom_text=room_text)


def _strain(candidate: Candidate) -> float:
    """Its largest share of a budget."""
    usages = (candidate.time, candidate.ram, candidate.flash)
    return max((usage.value / usage.budget for usage in usages if usage and usage.budget), default=0)


def _left_out(reason: Reason, count: int) -> LeftOut:
    options: dict[Reason, Inclusion] = {
        "broken": "broken",
        "legacy": "weak",
        "unstudied": "weak",
        "leaks": "leaky",
    }
    return LeftOut(
        reason=reason, count=count, text=f"{count:,} {_REASONS[reason]}", option=options.get(reason)
    )


def _comparison(asked: Constraints, fits: Sequence[Candidate], cells: Sequence[Cell]) -> View:
    """`cells` are those behind `fits`. A comparison has one operation, so it takes the first row's."""
    (first, *_), *_ = asked.operations.values()
    lengths = {asked.bytes, *(cell.length for cell in cells if cell.length is not None)}
    return View(
        view="table",
        operation=MESSAGE if asked.takes_packets else fits[0].operation if fits else first,
        metric="time",
        best=False,
        kind=list(asked.operations),
        board=[asked.board],
        bytes=sorted(lengths) if asked.takes_packets else [],
        option=[f"{AAD}={asked.aad_bytes}"] if asked.aad_bytes else [],
        basis=[Basis(asked.basis)] if asked.basis else [],
        fits=asked.terms,
    )
