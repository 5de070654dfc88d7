"""What a player sees in a tower: where a piece could go, and how safe that looks.

This is a rule of thumb, centres of mass over their supports. It chooses moves; physics judges them.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sim.bots import eye_kernel
from sim.bots.eye_kernel import AT_X, AT_Y, BEARS, BELOW, DRIFT, SEAT_Z, STANCE
from sim.parts.pieces import Piece, PieceSet
from sim.parts.placed import Placed
from sim.parts.polycube import Floats, Polycube
from sim.parts.scene import Scene
from sim.tower.dynamics.poses import on_its_storey
from sim.tower.statics.equilibrium import tipping_acceleration

Numbers = NDArray[np.intp]

_TOP_STOREY = 0.5  # cubes; a face this near the tower's height is part of its top
_STANDS = 1e-6  # of g; a stance that bears less is on the edge of its foot


class Stances:
    """Every way in which the pieces of a set stand by themselves. Each array has an entry for each."""

    def __init__(self, pieces: PieceSet, bevel: float) -> None:
        self._pieces = pieces.pieces
        found = [
            (number, shape)
            for number, piece in enumerate(pieces)
            for shape in piece.shape.orientations
            if tipping_acceleration(shape, bevel) > _STANDS
        ]
        self._owners = np.array([number for number, _ in found], dtype=np.intp)
        self.at_origin = [_about_the_origin(self._pieces[number], shape) for number, shape in found]
        self.height = np.array([shape.size[2] for _, shape in found], dtype=float)
        self.waste = np.array([max(shape.size) for _, shape in found]) - self.height  # against the tallest
        self.cubes = np.array([len(shape) for _, shape in found], dtype=float)
        self.rows = np.zeros((len(found), eye_kernel.CELLS + 3 * int(self.cubes.max(initial=0))))
        for row, (_, shape) in zip(self.rows, found, strict=True):
            highest = shape.centres[shape.centres[:, 2] > shape.centres[:, 2].max() - _TOP_STOREY]
            numbers = [len(shape), shape.centroid[2], *highest.mean(axis=0)[:2], *shape.centres.ravel()]
            row[: len(numbers)] = numbers

    def spare_in(self, scene: Scene) -> Numbers:
        used = {placed.name for placed in scene.pieces}
        spare = np.array([piece.name not in used for piece in self._pieces])
        return np.flatnonzero(spare[self._owners])


def _about_the_origin(piece: Piece, shape: Polycube) -> Placed:
    return Placed.lying(piece, shape, (-shape.centroid).tolist())


_stances = lru_cache(maxsize=256)(Stances)


def stances_of(pieces: PieceSet, bevel: float) -> Stances:
    """The bevel is rounded up to a hundredth of a cube, so that a range of bevels has few of these."""
    return _stances(pieces, math.ceil(round(bevel * 100, 6)) / 100)


class Sight:
    """Some stances, each at the safest spot of each seat in a range of heights. Lengths are in cubes.

    `bears` is the level acceleration, in g, that the tower then seems to bear. `drift` is how far the
    piece's top would be from the line over which the tower could bear the most.
    """

    def __init__(self, scene: Scene, stances: Stances, considered: Numbers, *, lower: bool = False) -> None:
        """It looks at the top, or with `lower` at the bare faces between the judged storeys and the top."""
        if not all(placed.level for placed in scene.pieces):
            scene = scene.with_pieces(map(on_its_storey, scene.pieces))
        top = scene.top - _TOP_STOREY
        heights = (scene.edition.storeys - _TOP_STOREY, top) if lower else (top, math.inf)
        self._yaws = [placed.lie.yaw for placed in scene.pieces]
        yaws = np.array([math.radians(yaw) for yaw in self._yaws])
        self._rows = eye_kernel.places(scene.cube_rows, yaws, scene.bevel, stances.rows[considered], *heights)
        self._stances = stances
        self.stance: Numbers = considered[self._rows[:, STANCE].astype(np.intp)]
        self.bottom: Floats = self._rows[:, SEAT_Z]
        self.bears: Floats = self._rows[:, BEARS]
        self.drift: Floats = self._rows[:, DRIFT]

    @property
    def top(self) -> Floats:
        return np.asarray(self.bottom + self._stances.height[self.stance])

    def aim(self, number: int, dx: float, dy: float) -> Placed:
        """One of them, square to the piece below, and off its spot by (dx, dy)."""
        row = self._rows[number].tolist()
        upright = self._stances.at_origin[int(self.stance[number])]
        position = row[AT_X] + dx, row[AT_Y] + dy, round(row[SEAT_Z], 9) - upright.bottom
        return upright.yawed(self._yaws[int(row[BELOW])], position)
