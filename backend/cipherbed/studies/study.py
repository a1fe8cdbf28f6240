"""A study with each of its figures and checks tied to our cells."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cipherbed.catalog.library import find_board
from cipherbed.catalog.names import listed, unknown
from cipherbed.errors import InputError
from cipherbed.studies.format import Check, Figure, Place, Platform, Row, StudyFile, Table, merged
from cipherbed.studies.plan import Plan, Target
from cipherbed.studies.sources import SourceLoader, StudySources


@dataclass(frozen=True)
class Spot:
    """A whole place, and our cell for it."""

    place: Place
    platform: Platform
    target: Target | None
    """None if the place is `unmapped`."""

    @property
    def caveats(self) -> list[str]:
        place = self.place
        return list(filter(None, [self.platform.unlike, *place.unlike, place.no_ratio, place.unmapped]))


@dataclass(frozen=True)
class Entry:
    figure: Figure
    spot: Spot


@dataclass(frozen=True)
class Test:
    check: Check
    first: Spot
    second: Spot | None


class Study:
    def __init__(self, name: str, file: StudyFile, load: SourceLoader | None = None) -> None:
        self.name, self.file = name, file
        self.sources = StudySources(file.sources, load)
        self.plan = Plan(file, self.sources)
        self._platforms = file.platforms or {board: Platform(board=board) for board in self.boards}
        self._boards = {name: find_board(platform.board).slug for name, platform in self._platforms.items()}
        self.grids = [[list(self._entries(table, row)) for row in table.rows] for table in file.tables]
        """By table, row and column, with None for a blank."""
        self.tests = [
            [self._test(f"conclusions #{number}, {check.label!r}", shared, check) for check in shared.checks]
            for number, shared in enumerate(file.conclusions, 1)
        ]

    @property
    def algorithms(self) -> list[str]:
        return sorted({spec.variant.algorithm for spec in self.plan.runs["full"]})

    @property
    def boards(self) -> list[str]:
        return list(dict.fromkeys(spec.board for spec in self.plan.runs["full"]))

    @cached_property
    def counting(self) -> set[tuple[str, str]]:
        """The algorithms and boards whose multiplications are wanted."""
        spots = [entry.spot for _, entry in self.entries()]
        spots += [
            spot for tests in self.tests for test in tests for spot in (test.first, test.second) if spot
        ]
        targets = [spot.target for spot in spots if spot.target and spot.target.metric == "multiplications"]
        return {(target.like[0].variant.algorithm, target.board) for target in targets}

    def entries(self) -> Iterator[tuple[Table, Entry]]:
        for table, grid in zip(self.file.tables, self.grids, strict=True):
            yield from ((table, entry) for row in grid for entry in row if entry)

    def _entries(self, table: Table, row: Row) -> Iterator[Entry | None]:
        for column, figure in zip(table.columns, row.values, strict=True):
            where = f"{table.name}, {row.label!r}, {column.label!r}"
            yield Entry(figure, self._spot(where, table, row, column, figure)) if figure else None

    def _test(self, where: str, shared: Place, check: Check) -> Test:
        # An outcome is a run's, as its memory is.
        first = [shared, check, Place(metric="context")] if check.outcome else [shared, check]
        other = check.over or check.minus
        test = Test(check, self._spot(where, *first), self._spot(where, *first, other) if other else None)
        if test.second and test.second.place.metric != test.first.place.metric:
            raise InputError(f"{where}: both of its figures must have one `metric`.")
        return test

    def _spot(self, where: str, *parts: Place) -> Spot:
        place, platforms = merged(parts), self._platforms
        try:
            if place.platform is None and len(platforms) > 1:
                raise InputError(f"it needs a `platform`: {listed(platforms)}.")
            name = place.platform or next(iter(platforms))
            if name not in platforms:
                raise unknown("platform", name, platforms)
            target = None if place.unmapped else self.plan.target(place, self._boards[name])
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        return Spot(place, platforms[name], target)
