"""From the poses of Bullet's bodies back to placed pieces. Lengths are in cubes."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.rotation import matrix_of
from sim.tower.dynamics import bodies

UNMOVED = 0.02  # a piece that crept less is given back exactly as it was
_NEARLY_LEVEL = 0.01  # at the piece's far end; a piece that leans less is given back level
_CUBE_RADIUS = math.sqrt(3) / 2

Pose = Sequence[float]  # a body's position, then its quaternion


@lru_cache(maxsize=1024)
def radius_of(shape: Polycube) -> float:
    """No point of the piece is further from its centroid."""
    return float(np.linalg.norm(shape.centres, axis=1).max()) + _CUBE_RADIUS


def at_pose(placed: Placed, pose: Pose) -> Placed:
    x, y, z, w = pose[3:]
    rotation = matrix_of((x, y, z, w)) @ bodies.principal(placed.piece.shape)[1].T
    return Placed.posed(placed.piece, pose[:3], rotation, placed.density)


def nominal(placed: Placed) -> Placed:
    """Without the hair of lean and sag that Bullet leaves in a piece that lies flat."""
    if math.radians(placed.lie.lean) * radius_of(placed.piece.shape) > _NEARLY_LEVEL:
        return placed
    level = placed.levelled()
    sag = round(level.bottom) - level.bottom
    return level.moved(dz=sag) if abs(sag) < UNMOVED else level


def on_its_storey(placed: Placed) -> Placed:
    """Level and at a whole height, for a piece that rocks or has jammed a little askew."""
    level = placed.levelled()
    return level.moved(dz=round(level.bottom) - level.bottom)


def furthest_move(before: Sequence[Placed], after: Sequence[Placed]) -> float:
    """Cubes between the two places of the cube that moved most."""
    pairs = zip(before, after, strict=True)
    return max((float(np.linalg.norm(a.centres - b.centres, axis=1).max()) for a, b in pairs), default=0.0)
