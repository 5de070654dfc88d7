"""The price of safety: the greatest height found against the tilt that a tower must bear."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.game.decks import BoardName
from sim.game.searches import BoxName, area_of
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.search.tallest import SECONDS, Tallest, tallest
from sim.study.sheets import DataTable, data_table
from sim.support.progress import Progress
from sim.support.shown import Shown

VERSION = 1
TILTS = (0.5, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 26)  # degrees; at 26.6 everything slides


class FrontierRow(NamedTuple):
    tower: int
    tilt_deg: float
    height: float
    height_cm: float
    upper_bound: int
    proven: bool
    pieces: int


@dataclass(frozen=True)
class Frontier(Shown):
    """The tallest towers found on a board, for each tilt that they must bear.

    Each of `towers` is lower than the one before, and bears more tilt at every step of its building.
    """

    board: Board
    edition: Edition
    towers: tuple[Tallest, ...]
    cut_short: bool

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
    def tables(self) -> dict[str, DataTable]:
        return {"frontier": data_table(FrontierRow, self.rows)}

    @property
    def summary(self) -> dict[str, Any]:
        facts = {"board": str(self.board), "edition": self.edition.name, "cut_short": self.cut_short}
        return {"version": VERSION, **facts, "bevel": self.edition.bevel}


def frontier(
    board: BoardName,
    edition: str | Edition | None = None,
    tilts: Sequence[float] = TILTS,
    seconds: float = SECONDS,
    progress: Progress | None = None,
    *,
    box: BoxName = None,
) -> Frontier:
    """Search for the tallest tower at each tilt in degrees, for at most `seconds` each.

    A tilt that an earlier tower bears already is passed over. Ctrl-C returns the towers found so far.

    >>> two = sim.narrowed("junior", use="red-domino,blue-ell")
    >>> [row.height for row in sim.frontier("x", two, tilts=[1]).rows]
    [5]
    """
    board, edition = area_of(board, edition, box)
    found: list[Tallest] = []
    cut_short = False
    try:
        for done, tilt in enumerate(sorted(tilts)):
            if progress is not None:
                progress(done, len(tilts))
            if found and found[-1].tilt_deg >= tilt:
                continue
            best = tallest(board, edition, tilt, seconds, keep_on_interrupt=False)
            if best is None:
                break
            found.append(best)
            cut_short |= best.cut_short
    except KeyboardInterrupt:
        if not found:
            raise
        cut_short = True
    unbeaten = [
        one for n, one in enumerate(found) if all(one.height > later.height for later in found[n + 1 :])
    ]
    return Frontier(board, edition, tuple(unbeaten), cut_short)
