"""How hard an area is: the pieces that a player who picks at random lays before it is filled.

The player lays any piece that fits on the first empty square, in any way that fits, all equally likely. They
clear the board and start again when nothing fits. Where a tower follows, they also start again once half of
their pieces are used, unless the area needs more, because the rulebook's tip is to use few.
"""

import math

import numpy as np

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.puzzle import kernel
from sim.puzzle.cover import fewest_pieces
from sim.puzzle.problem import Problem
from sim.puzzle.search import Search

# Play on until there are this many successes or this much work. Their means err by about 2% and 10%.
_ENOUGH = ((2000, 50_000_000), (100, 500_000_000))
_BURST = 200_000


def difficulty(board: Board, edition: str | Edition = "junior", beyond: float = math.inf) -> float | None:
    """The mean number of pieces laid, to three digits, or None if the area has no cover.

    The same area always gets the same figure. If the player never succeeds within the work allowed, it is
    the millions that they laid, and the true figure is likely to be higher. Once it is plainly more than
    `beyond`, a rough figure is returned.
    """
    edition = Edition.standard(edition)
    fewest = fewest_pieces(board, edition)
    if fewest is None:
        return None
    most = max(fewest, (len(edition.pieces) + 1) // 2) if edition.open_top else None
    search = Search(Problem.of(board, edition), budget=most, rng=np.random.default_rng(0)).without_foresight()
    for successes, work in _ENOUGH:
        while search.covers < successes and search.work < work:
            search.burst(kernel.WANDER, work=_BURST)
            if search.laid > beyond * (2 * search.covers + 20):
                break
    return float(f"{search.laid / max(search.covers, 1):.3g}")
