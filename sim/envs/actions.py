"""The fixed, numbered actions of an environment, and which of them a scene allows."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

MARGIN = 2  # squares around the largest board, over which a tower may hang


class Actions:
    """An action lowers one piece in one orientation onto one square of a grid. Three more follow those.

    The grid is the board with a margin: its square (x, y) is the board's (x - MARGIN, y - MARGIN).
    For each placing action, `piece` has the piece's index, and `cubes` the x, y and z of its cubes before it
    is lowered. A piece with fewer cubes than the largest repeats its last one.
    """

    def __init__(self, edition: Edition, boards: Iterable[Board]) -> None:
        self.edition = edition
        self.side = max(max(board.width, board.depth) for board in boards) + 2 * MARGIN
        most = max(len(piece.shape) for piece in edition.pieces)
        self._placings = [
            (number, stance, x, y)
            for number, piece in enumerate(edition.pieces)
            for stance in piece.shape.orientations
            for x in range(self.side - stance.size[0] + 1)
            for y in range(self.side - stance.size[1] + 1)
        ]
        self.piece: Ints = np.array([number for number, *_ in self._placings])
        self.cubes: Ints = np.array(
            [
                np.add(stance.cells + stance.cells[-1:] * (most - len(stance)), (x, y, 0))
                for _, stance, x, y in self._placings
            ]
        )
        # Cube by cube, so that numpy works along the long axis.
        self._columns = np.ascontiguousarray((self.cubes[..., 0] * self.side + self.cubes[..., 1]).T)
        self._levels = np.ascontiguousarray(self.cubes[..., 2].T, dtype=np.int16)
        self.take_last, self.take_fallen, self.done = range(len(self._placings), len(self._placings) + 3)
        self.count = self.done + 1

    def area(self, board: Board) -> Bools:
        area = np.zeros((self.side, self.side), dtype=bool)
        for x, y in board.squares:
            area[x + MARGIN, y + MARGIN] = True
        return area

    def cells(self, scene: Scene) -> Ints:
        """The grid's cells that hold the middles of the scene's cubes."""
        cells = np.floor(scene.cube_rows[:, :3]).astype(np.int64) + np.array([MARGIN, MARGIN, 0])
        return np.asarray(cells[((cells[:, :2] >= 0) & (cells[:, :2] < self.side)).all(axis=1)])

    def heights(self, scene: Scene) -> NDArray[np.int16]:
        """The height in whole cubes over each square of the grid."""
        heights = np.zeros((self.side, self.side), dtype=np.int16)
        x, y, z = self.cells(scene).T
        np.maximum.at(heights, (x, y), z + 1)
        return heights

    def landings(self, heights: NDArray[np.int16]) -> NDArray[np.int16]:
        """For each placing action, the height at which the piece's bottom would come to lie."""
        return np.asarray((heights.ravel()[self._columns] - self._levels).max(axis=0))

    def keep_within(self, area: Bools, landings: NDArray[np.int16]) -> Bools:
        """The placing actions that leave no cube outside the area in the judged storeys."""
        judged = self._levels + landings < self.edition.storeys
        return np.asarray(~(judged & ~area.ravel()[self._columns]).any(axis=0))

    def aim(self, action: int, bottom: int) -> Placed:
        number, stance, x, y = self._placings[action]
        return Placed.lying(self.edition.pieces.pieces[number], stance, (x - MARGIN, y - MARGIN, bottom))
