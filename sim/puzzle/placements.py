"""Every way in which a piece can lie on the grid and help to fill an area."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube

Cells = NDArray[np.int64]  # (n, 3)


def fitting(board: Board, edition: Edition, shape: Polycube) -> Iterator[tuple[Polycube, Cells, Cells]]:
    """Groups of placements: a stance, those of its cubes that are in judged storeys, its lowest corners."""
    squares = np.array(sorted(board.squares))
    margin = max(shape.size)
    area = np.zeros((board.width + 2 * margin, board.depth + 2 * margin), dtype=bool)
    area[squares[:, 0] + margin, squares[:, 1] + margin] = True
    for stance in shape.orientations:
        cubes = np.array(stance.cells)
        for lifts in _lifts(stance, edition):
            judged = cubes[cubes[:, 2] + lifts[0] < edition.storeys]
            corners = squares - judged[0, :2]
            under = corners[:, None] + judged[:, :2] + margin
            corners = corners[area[under[..., 0], under[..., 1]].all(axis=1)]
            if len(corners):
                heights = np.repeat(lifts, len(corners))
                yield stance, judged, np.column_stack([np.tile(corners, (len(lifts), 1)), heights])


def _lifts(stance: Polycube, edition: Edition) -> Iterator[range]:
    """The heights of a stance's lowest cubes, grouped so that the same cubes are in judged storeys."""
    wholly_inside = range(edition.storeys - stance.size[2] + 1)
    if wholly_inside:
        yield wholly_inside
    if edition.open_top:
        for z in range(len(wholly_inside), edition.storeys):
            yield range(z, z + 1)


def placements(board: Board, piece: Piece, edition: str | Edition = "junior") -> tuple[Placed, ...]:
    """Each pose on the grid in which `piece` fills squares of the empty area and stays within its edge."""
    return _placements(board, piece, Edition.of(edition))


@lru_cache(maxsize=64)
def _placements(board: Board, piece: Piece, edition: Edition) -> tuple[Placed, ...]:
    return tuple(
        Placed.lying(piece, stance, corner)
        for stance, _, corners in fitting(board, edition, piece.shape)
        for corner in corners.tolist()
    )
