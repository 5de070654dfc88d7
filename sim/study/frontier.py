"""The price of safety: the greatest height found against the tilt that it bears, and a hand's chance."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim.bots.builders import BUILDERS
from sim.game.decks import BoardName
from sim.game.searches import BoxName, area_of
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.search.level import TimeIsUp
from sim.search.steady import ORDINARY_HAND
from sim.search.tallest import SECONDS, Tallest, steadiest_towers, tallest
from sim.study.intervals import rate
from sim.study.sheets import DataTable, data_table
from sim.support.progress import Progress
from sim.support.shown import Shown
from sim.tower.collision.hand import Hand

VERSION = 1
TILTS = (0.5, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 26)  # degrees; at 26.6 everything slides
HANDS = {
    "steady": Hand(),
    "ordinary": ORDINARY_HAND,
    "child": Hand(BUILDERS["child"].slip, BUILDERS["child"].twist),
}
_SURE = 0.995  # a chance from which no lower tower is sought


class FrontierRow(NamedTuple):
    tower: int
    tilt_deg: float
    height: float
    height_cm: float
    upper_bound: int
    proven: bool
    pieces: int


class ChanceRow(NamedTuple):
    hand: str
    slip_mm: float
    twist_deg: float
    height: float
    height_cm: float
    builds: int
    chance: float
    chance_low: float
    chance_high: float


@dataclass(frozen=True)
class Frontier(Shown):
    """The tallest towers found on a board, for each tilt that they must bear.

    Each of `towers` is lower than the one before, and bears more tilt at every step of its building.
    `by_hand` has for each of `HANDS` ever lower towers that it finishes ever more often.
    """

    board: Board
    edition: Edition
    towers: tuple[Tallest, ...]
    cut_short: bool
    by_hand: dict[str, list[Tallest]] = field(default_factory=dict, hash=False)

    @property
    def rows(self) -> list[FrontierRow]:
        return [
            FrontierRow(
                number,
                one.tilt_deg,
                one.height,
                one.scene.centimetres(one.height),
                one.upper_bound,
                one.proven,
                len(one.scene.pieces),
            )
            for number, one in enumerate(self.towers, 1)
        ]

    @property
    def chances(self) -> list[ChanceRow]:
        rows = []
        for name, towers in self.by_hand.items():
            for one in towers:
                hand = name, one.hand.slip * one.scene.cube_mm, one.hand.twist
                heights = one.height, one.scene.centimetres(one.height)
                chance, low, high = (part or 0.0 for part in rate(one.builds.finished, one.builds.builds)[:3])
                rows.append(ChanceRow(*hand, *heights, one.builds.builds, chance, low, high))
        return rows

    def most_gems(self, hand: str, giraffe: Giraffe) -> Tallest:
        """The tower that earns this hand most gems on average, if one that falls earns none."""
        return max(self.by_hand[hand], key=lambda one: one.chance * giraffe.gems(one.height))

    @property
    def tables(self) -> dict[str, DataTable]:
        return {
            "frontier": data_table(FrontierRow, self.rows),
            "chances": data_table(ChanceRow, self.chances),
        }

    @property
    def summary(self) -> dict[str, Any]:
        facts = {"board": str(self.board), "edition": self.edition.name, "cut_short": self.cut_short}
        chances = [row._asdict() for row in self.chances]
        return {"version": VERSION, **facts, "bevel": self.edition.bevel, "chances": chances}


def frontier(
    board: BoardName,
    edition: str | Edition | None = None,
    tilts: Sequence[float] = TILTS,
    seconds: float = SECONDS,
    progress: Progress | None = None,
    *,
    box: BoxName = None,
) -> Frontier:
    """Search for the tallest tower at each tilt in degrees, and for the steadiest at each height.

    Each search may take `seconds`. A tilt that an earlier tower bears already is passed over.
    Ctrl-C returns the towers found so far.

    >>> two = sim.narrowed("junior", use="red-domino,blue-ell")
    >>> [row.height for row in sim.frontier("x", two, tilts=[1]).rows]
    [5]
    """
    board, edition = area_of(board, edition, box)
    found: list[Tallest] = []
    by_hand: dict[str, list[Tallest]] = {}
    cut_short, searches = False, len(tilts) + len(HANDS)
    try:
        for done, tilt in enumerate(sorted(tilts)):
            if progress is not None:
                progress(done, searches)
            if found and found[-1].tilt_deg >= tilt:
                continue
            best = tallest(board, edition, tilt, seconds, keep_on_interrupt=False)
            if best is None:
                break
            found.append(best)
            cut_short |= best.cut_short
        for done, (name, hand) in enumerate(HANDS.items() if found else (), len(tilts)):
            if progress is not None:
                progress(done, searches)
            for one in steadiest_towers(board, edition, hand, seconds):
                cut_short |= one.cut_short
                if name not in by_hand or one.chance > by_hand[name][-1].chance:
                    by_hand.setdefault(name, []).append(one)
                if one.chance >= _SURE:
                    break
    except (KeyboardInterrupt, TimeIsUp):
        if not found:
            raise
        cut_short = True
    unbeaten = [
        one for n, one in enumerate(found) if all(one.height > later.height for later in found[n + 1 :])
    ]
    return Frontier(board, edition, tuple(unbeaten), cut_short, by_hand)
