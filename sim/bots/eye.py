"""What a player sees in a tower: how a piece could stand on its top, and how safe that looks.

This is a rule of thumb, centres of mass over their supports. It chooses moves; physics judges them.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Floats, Polycube
from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, contacts_of, faces, with_all_above
from sim.tower.collision.polygons import Polygon, edges, hull
from sim.tower.statics.equilibrium import tipping_acceleration

_SPOTS = np.array([(u, v) for u in np.linspace(0.1, 0.9, 9) for v in np.linspace(0.1, 0.9, 9)])


class Stance(NamedTuple):
    """A way in which a piece stands by itself. Lengths are in cubes."""

    shape: Polycube
    push: float  # the level push, in g, that tips it off its foot
    lift: float  # the height of its centroid
    crown: tuple[float, float]  # the middle of its highest faces, seen from its centroid


@lru_cache(maxsize=256)
def stances(piece: Piece) -> tuple[Stance, ...]:
    found = []
    for shape in piece.shape.orientations:
        x, y, z = shape.centroid.tolist()
        if (push := tipping_acceleration(shape)) * z > 1e-6:
            top = np.mean([cell[:2] for cell in shape.cells if cell[2] == shape.size[2] - 1], axis=0)
            found.append(Stance(shape, push, z, (float(top[0]) + 0.5 - x, float(top[1]) + 0.5 - y)))
    return tuple(found)


def tallest_stance(piece: Piece) -> int:
    return max(piece.shape.size)


class Sight:
    """The top of a tower, and the joints that a piece put there would weigh on."""

    def __init__(self, scene: Scene) -> None:
        self.height = max(placed.top for placed in scene.pieces)
        top = max(n for n, placed in enumerate(scene.pieces) if placed.top > self.height - 0.1)
        upward = faces(scene.pieces[top], 1)  # of a piece that has jammed askew, as if it lay level
        tops = [face.corners for face in upward if face.z > max(other.z for other in upward) - 0.5]
        self.yaw = scene.pieces[top].lie.yaw
        self.spots = np.concatenate([a + _SPOTS @ (b - a, d - a) for a, b, _, d in np.array(tops)])
        # A row for each edge of each joint: its normal, the moments of the mass on it about the
        # edge and about the joint's level, and the places of the edge and of the level.
        rows = _edge_rows(hull(c for corners in tops for c in corners), self.height, 0.0, np.zeros(3))
        contacts, own_edges = contacts_of(scene), len(rows)
        group: set[int] = set()
        while top != TABLE:
            group = with_all_above(group | {top}, contacts)
            under = [c for c in contacts if c.upper in group and c.lower not in group]
            if not under:
                break
            mass = sum(scene.pieces[n].mass for n in group)
            centre = np.dot([scene.pieces[n].mass for n in group], [scene.pieces[n].position for n in group])
            highest = max(under, key=lambda contact: contact.points[0][2])
            outline = hull(point[:2] for contact in under for point in contact.points)
            rows += _edge_rows(outline, highest.points[0][2], mass, centre / mass)
            top = highest.lower
        self._rows = np.array(rows).T
        # Where a little more weight would do the most good.
        around = self.spots.mean(axis=0) + 4 * (_SPOTS - 0.5)
        holding = self._rows[:, own_edges:]
        best = self._pushes(holding, 8.0, 3.0, around).argmax() if holding.size else len(around) // 2
        self.plumb = around[best].tolist()

    def safest(self, weights: list[tuple[int, float]]) -> list[tuple[float, int]]:
        """For each (mass, height of its centre above the top), the best push in g and its spot."""
        mass, lift = np.array(weights).T[:, :, None, None]
        pushes = self._pushes(self._rows, mass, lift, self.spots)
        return list(zip(pushes.max(axis=1).tolist(), pushes.argmax(axis=1).tolist(), strict=True))

    def _pushes(self, rows: Floats, mass: Floats | float, lift: Floats | float, places: Floats) -> Floats:
        """The push that the tower seems to bear with `mass` centred `lift` above each (x, y)."""
        x, y, holding, leaning, edge, level = rows[:, :, None]
        scale = 1 / np.abs(leaning + mass * (self.height + lift - level))
        inside = edge - x * places[:, 0] - y * places[:, 1]
        return np.asarray((holding * scale + mass * scale * inside).min(axis=-2))

    def aim(self, piece: Piece, stance: Stance, x: float, y: float) -> Placed:
        """The piece on the top, square to the one below, with its centroid over (x, y)."""
        middle = stance.shape.centroid
        return Placed.lying(piece, stance.shape, (x - middle[0], y - middle[1], self.height), self.yaw)

    def drift(self, stance: Stance, spot: int) -> float:
        """Cubes between the plumb line and the next top, with a piece's centroid over that spot."""
        cos, sin = math.cos(math.radians(self.yaw)), math.sin(math.radians(self.yaw))
        (x, y), (dx, dy) = self.spots[spot].tolist(), stance.crown
        return math.dist((x + cos * dx - sin * dy, y + sin * dx + cos * dy), self.plumb)


def _edge_rows(outline: Polygon, level: float, mass: float, centre: Floats) -> list[tuple[float, ...]]:
    cx, cy, cz = centre.tolist()
    return [
        (x, y, mass * inside, mass * (cz - level) + 1e-9, inside + x * cx + y * cy, level)
        for inside, x, y in edges(outline, cx, cy)
    ]
