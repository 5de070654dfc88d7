"""Where level pieces could catch one another: upright faces that touch.

These hold a hook or a peg. They push without friction, which would let a solver invent a squeeze.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.parts.boxes import TOUCH
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.tower.collision import manifold
from sim.tower.collision.contacts import Contact, near_pieces, pushing
from sim.tower.tolerances import ROUNDING, SKIN

_FACING = -math.sqrt(0.5)  # the cosine between the normals of two faces that look at each other


class Catch(Contact):
    """A contact without friction. Its `lower` is simply the earlier piece."""

    __slots__ = ()

    @property
    def rubs(self) -> bool:
        return False


class _Side(NamedTuple):
    """A cube's bare upright face: its middle and its outward normal."""

    x: float
    y: float
    z: float
    nx: float
    ny: float


@lru_cache(maxsize=2048)
def _sides(placed: Placed) -> list[_Side]:
    stance, angle = placed.lie.stance, math.radians(placed.lie.yaw)
    cells, cos, sin = set(stance.cells), math.cos(angle), math.sin(angle)
    px, py, pz = placed.position
    found = []
    for (i, j, k), (x, y, z) in zip(stance.cells, stance.centres.tolist(), strict=True):
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            if (i + dx, j + dy, k) not in cells:
                u, v = x + dx / 2, y + dy / 2
                middle = px + cos * u - sin * v, py + sin * u + cos * v, pz + z
                found.append(_Side(*middle, cos * dx - sin * dy, sin * dx + cos * dy))
    return found


def _pressed(one: _Side, other: _Side, half: float) -> tuple[Floats, Floats] | None:
    """The points where two facing flats touch, and the normal from `one` to `other`."""
    low, high = max(one.z, other.z) - half, min(one.z, other.z) + half
    # `other` is a line in the plan. Measure it along `one`, and by its gap from `one`.
    dx, dy = other.x - one.x, other.y - one.y
    middle, gap = dy * one.nx - dx * one.ny, dx * one.nx + dy * one.ny
    cos, sin = -(one.nx * other.nx + one.ny * other.ny), one.ny * other.nx - one.nx * other.ny
    start, end = max(middle - half * cos, -half), min(middle + half * cos, half)
    if high - low <= TOUCH or end - start <= TOUCH:
        return None
    touching = [along for along in (start, end) if abs(gap - (along - middle) * sin / cos) <= TOUCH]
    if not touching:
        return None
    normal = one.nx, one.ny, 0.0
    if len(touching) == 1 and abs(touching[0]) >= half - ROUNDING:  # an edge of `one` on the flat of `other`
        normal = -other.nx, -other.ny, 0.0
    points = [(one.x - along * one.ny, one.y + along * one.nx, z) for along in touching for z in (low, high)]
    return np.array(points), np.array(normal)


def _upright(first: Placed, second: Placed, bevel: float) -> list[manifold.Touch]:
    found = []
    for one in _sides(first):
        for other in _sides(second):
            near = abs(one.z - other.z) < 1 and abs(one.x - other.x) < 1.1 and abs(one.y - other.y) < 1.1
            if near and one.nx * other.nx + one.ny * other.ny <= _FACING + ROUNDING:
                patch = _pressed(one, other, 0.5 - bevel)
                if patch is not None:
                    found.append(patch)
    return manifold.outlined(manifold.merged(found))


@lru_cache(maxsize=8192)
def _between(first: Placed, second: Placed, bevel: float) -> list[Contact]:
    if not (first.level and second.level):
        return []  # all contacts of a leaning piece are ordinary ones
    if min(first.top, second.top) - max(first.bottom, second.bottom) <= SKIN:
        return []
    return [pushing(patch, normal, Catch) for patch, normal in _upright(first, second, bevel)]


def catches_of(scene: Scene) -> list[Contact]:
    found = []
    for pair in near_pieces(scene.pieces):
        for catch in _between(scene.pieces[pair[0]], scene.pieces[pair[1]], scene.bevel):
            found.append(catch._replace(lower=pair[catch.lower], upper=pair[catch.upper]))
    return found


def forget() -> None:
    """Drop what is remembered, for a benchmark that must meet each tower afresh."""
    _sides.cache_clear()
    _between.cache_clear()
