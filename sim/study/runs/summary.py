"""What a run shows, gathered in one pass over its journal."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from sim.parts.giraffe import ON_THE_LINE
from sim.study.runs.folder import Run
from sim.study.runs.plan import Settings
from sim.study.runs.rounds import Record, Row
from sim.study.runs.tally import Tally

Value = str | int | float | None


def whole_cubes(height: float) -> int:
    """Rounded as the giraffe does, so that a bar of a histogram lies in one field."""
    return math.floor(height + ON_THE_LINE + 1e-9)


@dataclass
class Group:
    """The figures of some rounds. `valid` ones are those with a correct base."""

    height: Tally = field(default_factory=Tally)
    valid_height: Tally = field(default_factory=Tally)
    gems: Tally = field(default_factory=Tally)
    base_ok: Tally = field(default_factory=Tally)
    collapsed: Tally = field(default_factory=Tally)
    releases: Tally = field(default_factory=Tally)
    # Against the first value of the thing that is compared, on the same deal with all else equal.
    more_height: Tally = field(default_factory=Tally)
    more_gems: Tally = field(default_factory=Tally)
    gem_shares: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    falls_by_height: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    valid_heights: Counter[int] = field(default_factory=Counter)
    other_heights: Counter[int] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)

    def add(self, record: Record, most_gems: int) -> None:
        row = record.row
        for name in ("height", "gems", "base_ok", "collapsed", "releases"):
            getattr(self, name).add(row.deal, getattr(row, name))
        if row.base_ok:
            self.valid_height.add(row.deal, row.height)
        (self.valid_heights if row.base_ok else self.other_heights)[whole_cubes(row.height)] += 1
        for gems in range(most_gems + 1):
            self.gem_shares[gems].add(row.deal, row.gems == gems)
        for release in record.releases:
            self.falls_by_height[whole_cubes(release.height_before)].add(row.deal, release.fell)
        self.endings[row.ended] += 1


@dataclass
class BoardHeights:
    """Heights on the correct bases of one board in one edition."""

    row: Row
    height: Tally = field(default_factory=Tally)
    tallest: float = 0.0


@dataclass
class Summary:
    """`by[column][value]` holds the rounds with that value, for each thing that the run compares."""

    run: Run
    overall: Group = field(default_factory=Group)
    by: dict[str, dict[Value, Group]] = field(default_factory=dict)
    boards: dict[tuple[str, str], BoardHeights] = field(default_factory=dict)
    simulated: Tally = field(default_factory=Tally)
    tallest: Record | None = None
    fallen: Record | None = None  # the greatest fall
    _examples: dict[int, Record] = field(default_factory=dict)

    @property
    def rounds(self) -> int:
        return self.overall.height.count

    @property
    def typical(self) -> Record | None:
        """The first round of the median height on a correct base."""
        left = self.overall.valid_height.count / 2
        for height, count in sorted(self.overall.valid_heights.items()):
            if (left := left - count) <= 0:
                return self._examples[height]
        return None

    def _add(self, record: Record) -> None:
        row, most_gems = record.row, len(self.run.head.settings.giraffe)
        self.overall.add(record, most_gems)
        for column, groups in self.by.items():
            groups.setdefault(getattr(row, column), Group()).add(record, most_gems)
        for release in record.releases:
            self.simulated.add(row.deal, release.simulated)
        board = self.boards.setdefault((row.edition, row.board), BoardHeights(row))
        if row.base_ok:
            board.height.add(row.deal, row.height)
            board.tallest = max(board.tallest, row.height)
            self._examples.setdefault(whole_cubes(row.height), record)
            if self.tallest is None or row.height > self.tallest.row.height:
                self.tallest = record
        if record.fallen and (self.fallen is None or _drop(record) > _drop(self.fallen)):
            self.fallen = record

    def _pair(self, deal: list[Row]) -> None:
        for column, groups in self.by.items():
            firsts: dict[tuple[Value, ...], Row] = {}
            for row in deal:
                first = firsts.setdefault(
                    tuple(getattr(row, other) for other in self.by if other != column), row
                )
                if first is not row:
                    group = groups[getattr(row, column)]
                    group.more_gems.add(row.deal, row.gems - first.gems)
                    if row.base_ok and first.base_ok:
                        group.more_height.add(row.deal, row.height - first.height)


def _drop(record: Record) -> float:
    """Cubes of height that the first fall cost. The builder may have taken some more off."""
    for fall, following in zip(record.releases, [*record.releases[1:], None], strict=False):
        if fall.fell:
            return fall.height_before - (following.height_before if following else record.row.height)
    return 0.0


def _compared(settings: Settings) -> Iterable[str]:
    columns = {
        "builder": settings.builders,
        "level": settings.levels,
        "edition": settings.editions,
        "hand_error": settings.hand_errors,
        "friction": settings.frictions,
        "hourglass": settings.hourglasses,
    }
    return (column for column, values in columns.items() if len(values) > 1)


def summarise(run: Run, rounds: int | None = None) -> Summary:
    summary = Summary(run, by={column: {} for column in _compared(run.head.settings)})
    for _, records in groupby(run.records(0, rounds), key=lambda record: record.row.deal):
        deal = list(records)
        for record in deal:
            summary._add(record)
        summary._pair([record.row for record in deal])
    return summary
