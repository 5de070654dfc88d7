"""The figures by which rounds are compared, and a group of rounds that has them all."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sim.study.intervals import Estimate
from sim.study.runs.rounds import Row
from sim.study.tally import Tally


class Measure(NamedTuple):
    """`key` names it in JSON, and `digits` is its format. `read` gives None for a round to leave out."""

    key: str
    title: str
    digits: str
    read: Callable[[Row], float | None]

    def estimate(self, group: "Group") -> Estimate:
        return group[self].rate if self.digits.endswith("%") else group[self].mean


HEIGHT = Measure(
    "mean_valid_height", "height on a correct base", ".1f", lambda row: row.height if row.base_ok else None
)
GEMS = Measure("mean_gems", "gems a round", ".2f", lambda row: row.gems)
BASES = Measure("base_ok_rate", "correct bases", ".0%", lambda row: row.base_ok)
FALLS = Measure("collapse_rate", "rounds with a fall", ".0%", lambda row: row.collapsed)
ANY_HEIGHT = Measure("mean_height", "height", ".1f", lambda row: row.height)
RELEASES = Measure("releases", "releases a round", ".1f", lambda row: row.releases)
MEASURES = (HEIGHT, GEMS, BASES, FALLS)
BY_KEY = {measure.key: measure for measure in (*MEASURES, ANY_HEIGHT, RELEASES)}


class Group(dict[Measure, Tally]):
    """The tallies of some rounds."""

    @staticmethod
    def empty(most: dict[Measure, float]) -> "Group":
        return Group({measure: Tally(0, most.get(measure, 1)) for measure in BY_KEY.values()})

    @staticmethod
    def merged(groups: Iterable["Group"]) -> "Group":
        parts = list(groups)
        return Group({measure: Tally.merged(part[measure] for part in parts) for measure in BY_KEY.values()})

    @property
    def rounds(self) -> int:
        return self[GEMS].count

    def add(self, row: Row) -> None:
        for measure, tally in self.items():
            value = measure.read(row)
            if value is not None:
                tally.add(row.deal, value)
