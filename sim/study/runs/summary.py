"""What a run shows, gathered in one pass over its journal."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields

from sim.parts.giraffe import ON_THE_LINE
from sim.study.runs.folder import Run
from sim.study.runs.rounds import RoundRecord, Row
from sim.study.tally import Tally

Value = str | int | float | None

COLUMNS = ("builder", "level", "edition", "hand_error", "friction", "hourglass", "model")
"""The columns of the rows that a run can compare."""

BAND = 3  # cubes of height whose releases are counted together
_ROUNDING = 1e-9  # cubes; keeps a height that is exactly on a line's edge above it


def whole_cubes(height: float) -> int:
    """Rounded as the giraffe does, so that a bar of a histogram lies in one field."""
    return math.floor(height + ON_THE_LINE + _ROUNDING)


def value_name(column: str, value: Value) -> str:
    """What to call one of the values that are compared, such as "level 2" or "eager"."""
    match column:
        case "builder" | "edition":
            return str(value)
        case "hourglass":
            return f"{value:g} s"
        case _:
            return f"{column_name(column)} {value:g}"


def column_name(column: str) -> str:
    return column.replace("_", " ")


@dataclass
class Group:
    """The figures of some rounds. `valid_height` is of those with a correct base."""

    height: Tally
    valid_height: Tally
    gems: Tally
    base_ok: Tally
    collapsed: Tally
    releases: Tally

    @staticmethod
    def empty(tallest: float, most_gems: int) -> "Group":
        return Group(Tally(0, tallest), Tally(0, tallest), Tally(0, most_gems), Tally(), Tally(), Tally())

    @staticmethod
    def merged(groups: Iterable["Group"]) -> "Group":
        parts = list(groups)
        return Group(*(Tally.merged(getattr(part, one.name) for part in parts) for one in fields(Group)))

    def add(self, row: Row) -> None:
        self.height.add(row.deal, row.height)
        if row.base_ok:
            self.valid_height.add(row.deal, row.height)
        self.gems.add(row.deal, row.gems)
        self.base_ok.add(row.deal, row.base_ok)
        self.collapsed.add(row.deal, row.collapsed)
        self.releases.add(row.deal, row.releases)


@dataclass
class Profile:
    """How one builder's rounds are spread. Heights are in whole cubes."""

    gem_shares: list[Tally]
    falls_by_band: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    valid_heights: Counter[int] = field(default_factory=Counter)
    other_heights: Counter[int] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)

    @property
    def rounds(self) -> int:
        return self.endings.total()

    def add(self, record: RoundRecord) -> None:
        row = record.row
        heights = self.valid_heights if row.base_ok else self.other_heights
        heights[whole_cubes(row.height)] += 1
        for number, share in enumerate(self.gem_shares):
            share.add(row.deal, number == row.gems)
        for release in record.releases:
            band = whole_cubes(release.height_before) // BAND
            self.falls_by_band[band].add(row.deal, release.fell)
        self.endings[row.ended] += 1


@dataclass
class BoardHeights:
    """Heights on the correct bases of one board in one edition."""

    row: Row
    height: Tally
    tallest: float = 0.0


class Summary:
    """The first `rounds` rounds of a run. `compared` holds the values of each column that varies."""

    def __init__(self, run: Run, rounds: int | None = None) -> None:
        self.run = run
        self.giraffe = run.giraffe
        self.profiles: dict[str, Profile] = {}
        self.boards: dict[tuple[str, str], BoardHeights] = {}
        self.simulated = Tally()
        self.tallest: RoundRecord | None = None
        self.fallen: RoundRecord | None = None  # the greatest fall
        self._examples: dict[int, RoundRecord] = {}
        self._variants: dict[tuple[Value, ...], Group] = {}
        self._merged: dict[frozenset[tuple[str, Value]], Group] = {}
        self._varied = [column for column in COLUMNS if run.varies(column)]
        for record in run.records(0, rounds):
            self._add(record)
        seen = {
            column: list(dict.fromkeys(variant[place] for variant in self._variants))
            for place, column in enumerate(self._varied)
        }
        self.compared = {column: values for column, values in seen.items() if len(values) > 1}

    @property
    def rounds(self) -> int:
        return self.overall.height.count

    @property
    def overall(self) -> Group:
        return self.where({})

    def where(self, wanted: Mapping[str, Value]) -> Group:
        """The rounds that have these values. A column that the run does not vary selects nothing out."""
        key = frozenset(wanted.items())
        if key not in self._merged:
            places = {self._varied.index(c): value for c, value in wanted.items() if c in self._varied}
            self._merged[key] = Group.merged(
                group
                for variant, group in self._variants.items()
                if all(variant[place] == value for place, value in places.items())
            )
        return self._merged[key]

    def by(self, column: str) -> dict[str, Group]:
        """A group for each value of a compared column, under its name for people."""
        return {value_name(column, value): self.where({column: value}) for value in self.compared[column]}

    def crossed(self, first: str, second: str) -> dict[str, dict[str, Group]]:
        """One compared column against another: for each value of `first`, a group for each of `second`."""
        return {
            value_name(first, value): {
                value_name(second, other): self.where({first: value, second: other})
                for other in self.compared[second]
            }
            for value in self.compared[first]
        }

    def combinations(self) -> list[tuple[dict[str, Value], Group]]:
        """Each combination of the varied values that was played."""
        return [(dict(zip(self._varied, key, strict=True)), group) for key, group in self._variants.items()]

    @property
    def typical(self) -> RoundRecord | None:
        """The first round of the median height on a correct base."""
        heights = sum((profile.valid_heights for profile in self.profiles.values()), Counter[int]())
        passed = 0
        for height, count in sorted(heights.items()):
            passed += count
            if passed >= heights.total() / 2:
                return self._examples[height]
        return None

    def _add(self, record: RoundRecord) -> None:
        row = record.row
        most_gems = len(self.giraffe.lines)
        variant = tuple(getattr(row, column) for column in self._varied)
        if variant not in self._variants:
            self._variants[variant] = Group.empty(
                self.run.height_bound, self.giraffe.gems(self.run.height_bound)
            )
        self._variants[variant].add(row)
        if row.builder not in self.profiles:
            self.profiles[row.builder] = Profile([Tally() for _ in range(most_gems + 1)])
        self.profiles[row.builder].add(record)
        for release in record.releases:
            self.simulated.add(row.deal, release.simulated)
        self._add_to_board(row)
        self._keep_if_notable(record)

    def _add_to_board(self, row: Row) -> None:
        key = row.edition, row.board
        if key not in self.boards:
            self.boards[key] = BoardHeights(row, Tally(0, self.run.height_bound))
        if row.base_ok:
            board = self.boards[key]
            board.height.add(row.deal, row.height)
            board.tallest = max(board.tallest, row.height)

    def _keep_if_notable(self, record: RoundRecord) -> None:
        row = record.row
        if row.base_ok:
            self._examples.setdefault(whole_cubes(row.height), record)
            if self.tallest is None or row.height > self.tallest.row.height:
                self.tallest = record
        if record.fallen and (self.fallen is None or _drop(record) > _drop(self.fallen)):
            self.fallen = record


def _drop(record: RoundRecord) -> float:
    """Cubes of height that the first fall cost. The builder may have taken some more off."""
    heights_after = [release.height_before for release in record.releases[1:]] + [record.row.height]
    for release, after in zip(record.releases, heights_after, strict=False):
        if release.fell:
            return release.height_before - after
    return 0.0
