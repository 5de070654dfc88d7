"""Where a hand may bring a piece."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.puzzle.placements import placements
from sim.tower.collision.squares import trespassed_by
from sim.tower.collision.sweep import can_reach, landing, lowered
from sim.tower.tolerances import GRAZE
from sim.tower.verdict.judge import filled_cells

ARMS_LENGTH = 40.0  # cubes from the board or from a piece on the table


def within_arms_length(scene: Scene, placed: Placed) -> bool:
    squares = scene.board.squares if scene.board else [(0, 0)]
    near = chain((other.position for other in scene.pieces), ((x, y, 0.0) for x, y in squares))
    return any(math.dist(point, placed.position) <= ARMS_LENGTH for point in near)


def reachable(scene: Scene, placed: Placed) -> Placed:
    """The pose itself if a hand can bring a piece there, and otherwise as far down as it gets from above."""
    return placed if can_reach(scene, placed) else landing(scene, placed)


def grid_placements(scene: Scene, piece: Piece) -> Iterator[Placed]:
    """The poses on the grid at which a hand can set the piece down without making the base wrong.

    First come those that fill open squares of the area, then those that lie higher, over the area or the
    tower. Each one touches something below it. Whether it stays there is for physics to say.
    """
    if scene.board is None:
        return
    filled = filled_cells(scene).keys()
    for placed in placements(scene.board, piece, scene.edition):
        if filled.isdisjoint(placed.cells) and can_reach(scene, placed) and _touches(scene, placed):
            yield placed
    if scene.edition.flat:
        return
    covered = np.array([cell[:2] for placed in scene.pieces for cell in placed.cells]).reshape(-1, 2)
    for stance in piece.shape.orientations:
        corners = covered[:, None] - np.array(stance.cells)[:, :2]
        for x, y in np.unique(corners.reshape(-1, 2), axis=0).tolist():
            placed = landing(scene, Placed.lying(piece, stance, (x, y, 0)))
            above_base = placed.bottom > scene.edition.storeys - 0.5
            if above_base and not trespassed_by(scene, placed):
                yield placed


def _touches(scene: Scene, placed: Placed) -> bool:
    return placed.bottom - lowered(scene, placed).bottom <= GRAZE
