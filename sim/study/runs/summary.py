"""What a run shows, gathered in one pass over its journal."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import combinations
from typing import Any

from sim.game.setup import USUAL_HOURGLASS
from sim.parts.giraffe import ON_THE_LINE
from sim.study.runs.dealing import DealtBoard
from sim.study.runs.folder import Run
from sim.study.runs.measures import ANY_HEIGHT, GEMS, HEIGHT, RELEASES, Group
from sim.study.runs.rounds import RoundRecord, Row
from sim.study.runs.settings import BOX_COLUMNS, STANDARD, WHOLE_SET, Value
from sim.study.tally import Tally
from sim.support.ranges import Figure, Range, ends

BAND = 3  # cubes of height whose releases are counted together
_ROUNDING = 1e-9  # cubes; keeps a height that is exactly on a line's edge above it


def whole_cubes(height: float) -> int:
    """Rounded as the giraffe does, so that a bar of a histogram lies in one field."""
    return math.floor(height + ON_THE_LINE + _ROUNDING)


def value_name(column: str, value: Value) -> str:
    """What to call one of the values that are compared, such as "level 2" or "eager"."""
    match column:
        case "builder" | "edition" | "board":
            return str(value)
        case "hourglass":
            return f"{value:g} s"
        case "without":
            return "the whole set" if value == WHOLE_SET else f"without {value}"
        case _:
            return f"{column.replace('_', ' ')} {value:{'' if isinstance(value, str) else 'g'}}"


def column_name(column: str) -> str:
    return {"without": "piece left out", "pieces": "piece set"}.get(column, column.replace("_", " "))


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
class BoardRounds:
    """The rounds of one board in one edition on the usual terms: heights on correct bases, and gems."""

    card: DealtBoard
    height: Tally
    gems: dict[str, Tally]  # by builder
    tallest: float = 0.0


class Summary:
    """The first `rounds` rounds of a run. `compared` holds the values of each column that varies."""

    def __init__(self, run: Run, rounds: int | None = None) -> None:
        self.run = run
        self.profiles: dict[str, Profile] = {}
        self.simulated = Tally()
        self.tallest: RoundRecord | None = None
        self.fallen: RoundRecord | None = None  # the greatest fall
        self.rounds = min(len(run), rounds or len(run))
        self._settings = settings = run.head.settings
        self._examples: dict[int, RoundRecord] = {}
        self._variants: dict[tuple[Value, ...], Group] = {}
        self._merged: dict[frozenset[tuple[str, Value]], Group] = {}
        self._most_gems = max(len(box.giraffe.lines) for box in run.dealer.boxes)
        played = settings.variants[: self.rounds]
        columns = dict.fromkeys(
            column for column in ("builder", "level", *settings.values) if column in played[0]
        )
        seen = {column: [variant[column] for variant in played] for column in columns}
        seen["model"] = [one.model for one in run.head.provenances if one.first < self.rounds]
        self.compared: dict[str, list[Any]] = {
            column: list(dict.fromkeys(seen[column])) for column in seen if len(set(seen[column])) > 1
        }
        asked = {column: settings.values.get(column, seen[column]) for column in seen}
        self._varied = [column for column in seen if len(set(asked[column])) > 1]
        self.boards = self._empty_boards()
        for record in self.records():
            self._add(record)

    def records(self) -> Iterator[RoundRecord]:
        return self.run.records(0, self.rounds)

    def facts(self, row: Row) -> dict[str, Any]:
        """All by which a round can be picked out."""
        more = {"model": row.model, "tier": (row.edition, row.level), "area": row.board}
        return {**self._settings.variant_of(row.round), **more}

    def called(self, builder: str) -> str:
        """A short name for sentences: "the child crowd" for the only builder like `child:slip=0.1..0.2`."""
        kind = builder.partition(":")[0]
        is_alone = [name.partition(":")[0] for name in self._settings.builders].count(kind) == 1
        return f"the {kind} crowd" if is_alone and ".." in builder else builder

    @property
    def asked_first(self) -> list[str]:
        """Builders and levels are compared by default, so any other column is what was asked about."""
        return sorted(self.compared, key=lambda column: column in ("builder", "level"))

    def usual(self, column: str) -> Value:
        """The value with which the others are compared: the game's own, or the one that is nearest to it."""
        values: list[Any] = self.compared[column]
        own = self._own(column)
        if isinstance(own, float):
            own = min(values, key=partial(_distance, own))
        if own in values:
            return own
        return values[0] if column in BOX_COLUMNS else None

    def usual_name(self, column: str) -> str:
        name, own = value_name(column, self.usual(column)), self._own(column)
        if not isinstance(own, float):
            return name
        return (
            f"the usual {name}" if own == self.usual(column) else f"{name}, the nearest to the usual {own:g}"
        )

    def _own(self, column: str) -> Value:
        box = self.run.dealer.boxes[0]
        sizes = {"hourglass": float(USUAL_HOURGLASS), "friction": box.friction, "bevel": box.bevel}
        names = {"edition": "junior", "without": WHOLE_SET, "box": STANDARD, "pieces": STANDARD}
        return names.get(column) or sizes.get(column)

    @cached_property
    def usual_terms(self) -> dict[str, Value]:
        """The values under which boards are judged. Each edition has boards of its own."""
        usual = {column: self.usual(column) for column in self.compared if column != "edition"}
        return {column: value for column, value in usual.items() if value is not None}

    def pairs(self, column: str) -> list[tuple[Value, Value]]:
        """The usual value with each other one, or if there is none, every two values."""
        usual, values = self.usual(column), self.compared[column]
        if usual is None:
            return list(combinations(values, 2))
        return [(usual, value) for value in values if value != usual]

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

    def crossings(self) -> list[tuple[str, str]]:
        """Each two columns that the run compares. The builder, if it is one of them, comes first."""
        return list(combinations(self.compared, 2))

    def groups(self) -> list[tuple[dict[str, Value], Group]]:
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

    def _empty_boards(self) -> dict[tuple[str, str], BoardRounds]:
        box = self._settings.place(self._settings.variants[0] | self.usual_terms, *BOX_COLUMNS)
        return {
            (card.edition, card.board): BoardRounds(
                card, Tally(0, self.run.bound_on(card)), defaultdict(lambda: Tally(0, self._most_gems))
            )
            for card in self.run.head.cards
            if card.box == box and (not self._settings.levels or card.level in self._settings.levels)
        }

    def _add(self, record: RoundRecord) -> None:
        row, run = record.row, self.run
        facts = self.facts(row)
        variant = tuple(facts[column] for column in self._varied)
        if variant not in self._variants:
            tallest = max(map(run.bound_on, run.dealer.pile(row.round)), default=run.height_bound)
            most_gems = run.box_of(row.round).giraffe.gems(run.height_bound)
            most = {HEIGHT: tallest, GEMS: most_gems, ANY_HEIGHT: run.height_bound, RELEASES: 1}
            self._variants[variant] = Group.empty(most)
        self._variants[variant].add(row)
        if row.builder not in self.profiles:
            self.profiles[row.builder] = Profile([Tally() for _ in range(self._most_gems + 1)])
        self.profiles[row.builder].add(record)
        for release in record.releases:
            self.simulated.add(row.deal, release.simulated)
        board = self.boards.get((row.edition, row.board))
        if board is not None and self.usual_terms.items() <= facts.items():
            board.gems[row.builder].add(row.deal, row.gems)
            if row.base_ok:
                board.height.add(row.deal, row.height)
                board.tallest = max(board.tallest, row.height)
        self._keep_if_notable(record)

    def _keep_if_notable(self, record: RoundRecord) -> None:
        row = record.row
        if row.base_ok:
            self._examples.setdefault(whole_cubes(row.height), record)
            if self.tallest is None or row.height > self.tallest.row.height:
                self.tallest = record
        if record.fallen and (self.fallen is None or _drop(record) > _drop(self.fallen)):
            self.fallen = record


def _distance(usual: float, value: Figure) -> tuple[float, bool]:
    return abs(sum(ends(value)) / 2 - usual), isinstance(value, Range)


def _drop(record: RoundRecord) -> float:
    """Cubes of height that the first fall cost. The builder may have taken some more off."""
    heights_after = [release.height_before for release in record.releases[1:]] + [record.row.height]
    for release, after in zip(record.releases, heights_after, strict=False):
        if release.fell:
            return release.height_before - after
    return 0.0
