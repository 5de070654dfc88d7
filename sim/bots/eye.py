"""What a player sees in a tower: where a piece could go, and how safe that looks.

This is a rule of thumb, centres of mass over their supports. It chooses moves; physics judges them.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Floats, Polycube
from sim.parts.scene import Scene
from sim.tower.statics.equilibrium import tipping_acceleration

_TOP_STOREY = 0.5  # cubes; a face this near the tower's height is part of its top
_STANDS = 1e-6  # of g; a stance that bears less is on the edge of its foot


class Stance(NamedTuple):
    """A way in which a piece stands by itself."""

    piece: Piece
    shape: Polycube
    row: list[float]  # for the kernel

    @property
    def height(self) -> int:
        return self.shape.size[2]


class Sighting(NamedTuple):
    """A stance at the safest spot of one seat. Lengths are in cubes."""

    stance: Stance
    x: float  # of its centroid
    y: float
    bottom: float
    yaw: float  # degrees, square to the piece below
    bears: float  # the level acceleration, in g, that the tower then seems to bear
    drift: float  # between the piece's top and the line over which the tower could bear the most

    @property
    def top(self) -> float:
        return self.bottom + self.stance.height

    def aim(self, dx: float = 0.0, dy: float = 0.0) -> Placed:
        x, y, _ = self.stance.shape.centroid.tolist()
        corner = self.x + dx - x, self.y + dy - y, self.bottom
        return Placed.lying(self.stance.piece, self.stance.shape, corner, self.yaw)


@lru_cache(maxsize=256)
def stances(piece: Piece, bevel: float) -> tuple[Stance, ...]:
    found = []
    for shape in piece.shape.orientations:
        if tipping_acceleration(shape, bevel) > _STANDS:
            highest = shape.centres[shape.centres[:, 2] > shape.centres[:, 2].max() - _TOP_STOREY]
            crown = highest.mean(axis=0)[:2].tolist()
            row = [float(len(shape)), float(shape.centroid[2]), *crown, *shape.centres.ravel().tolist()]
            found.append(Stance(piece, shape, row))
    return tuple(found)


def tallest_stance(piece: Piece) -> int:
    return max(piece.shape.size)


def on_the_top(scene: Scene, considered: Sequence[Stance]) -> list[Sighting]:
    return _sightings(scene, considered, scene.top - _TOP_STOREY, math.inf)


def on_lower_faces(scene: Scene, considered: Sequence[Stance]) -> list[Sighting]:
    """On the bare faces between the judged storeys and the top."""
    return _sightings(scene, considered, scene.edition.storeys - _TOP_STOREY, scene.top - _TOP_STOREY)


def _sightings(scene: Scene, considered: Sequence[Stance], lowest: float, highest: float) -> list[Sighting]:
    from sim.bots.eye_kernel import places

    if not considered or not scene.pieces:
        return []
    if not all(placed.level for placed in scene.pieces):
        scene = scene.with_pieces(map(_as_if_level, scene.pieces))
    yaws = [placed.lie.yaw for placed in scene.pieces]
    rows = places(scene.cube_rows, np.radians(yaws), scene.bevel, _rows(considered), lowest, highest)
    return [
        Sighting(considered[int(stance)], x, y, round(z, 9), yaws[int(below)], bears, drift)
        for stance, below, x, y, z, bears, drift in rows.tolist()
    ]


def _rows(considered: Sequence[Stance]) -> Floats:
    width = max(len(stance.row) for stance in considered)
    return np.array([stance.row + [0.0] * (width - len(stance.row)) for stance in considered])


def _as_if_level(placed: Placed) -> Placed:
    """For a piece that has jammed a little askew."""
    level = placed.levelled()
    return level.moved(dz=round(level.bottom) - level.bottom)
