"""What a ray from the player's eye points at."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.parts.boxes import Boxes
from sim.parts.placed import Placed
from sim.parts.polycube import Cell, Floats
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, UP
from sim.tower.verdict.judge import filled_cells

_PARALLEL = 1e-12  # a ray that nears a face more slowly never meets it
_DOT_RADIUS = 0.27  # cubes; a little more than a drawn dot, for a child's aim
_STEEP = -0.85  # the z of a ray that looks down on the tower, from where nothing is "above" it
_AIR = 3.0  # cubes above a top in which the pointer still means that top
_WIDE_FROM = 1.0  # cubes above a top from where it is meant from half a cube further aside too
_TOWARDS_MIDDLE = 0.3  # cubes from the middle of a top, at most, when it is aimed at through the air


class Ray(NamedTuple):
    start: Floats
    along: Floats  # a unit vector


class Target(NamedTuple):
    """A point on the surface of piece number `piece`, or of the TABLE, and the outward normal there."""

    point: Point
    normal: Point = UP
    piece: int = TABLE

    @staticmethod
    def under(cell: Cell) -> "Target":
        return Target((cell[0] + 0.5, cell[1] + 0.5, float(cell[2])))

    @property
    def on_top(self) -> bool:
        return self.normal[2] > 0.7

    @property
    def cell(self) -> Cell:
        """The grid cell in front of the surface."""
        x, y, z = np.floor(np.add(self.point, np.multiply(self.normal, 0.5))).astype(int).tolist()
        return x, y, max(z, 0)


def _entries(boxes: Boxes, start: Floats, along: Floats) -> tuple[Floats, Floats]:
    """For each box, how far along the ray it begins (inf if missed), and the normal of that face."""
    place, pace = (boxes.axes @ (start - boxes.middles)[..., None])[..., 0], boxes.axes @ along
    pace = np.where(np.abs(pace) < _PARALLEL, _PARALLEL, pace)
    reach = boxes.halves * np.sign(pace)
    enter, leave = (-reach - place) / pace, (reach - place) / pace
    face = np.arange(len(enter)), enter.argmax(axis=1)
    met = (enter[face] <= leave.min(axis=1)) & (enter[face] > 0)
    return np.where(met, enter[face], np.inf), -boxes.axes[face] * np.sign(pace[face])[:, None]


def on_level(start: Floats, along: Floats, z: float) -> Target | None:
    """Where the ray comes down to that height."""
    if along[2] >= -_PARALLEL or start[2] <= z:
        return None
    x, y, _ = (start + along * (z - start[2]) / along[2]).tolist()
    return Target((x, y, z))


def pick(pieces: Sequence[Placed], start: Floats, along: Floats) -> Target | None:
    """The first surface that the ray meets; None for the sky."""
    if pieces:
        distances, normals = _entries(Boxes.joined([placed.boxes for placed in pieces]), start, along)
        box = int(distances.argmin())
        if np.isfinite(distances[box]):
            owner = np.searchsorted(np.cumsum([len(placed.boxes.halves) for placed in pieces]), box, "right")
            point = start + along * distances[box]
            return Target(tuple(point.tolist()), tuple(normals[box].tolist()), int(owner))
    return on_level(start, along, 0.0)


def piece_under(pieces: Sequence[Placed], ray: Ray) -> int | None:
    """The number of the first piece that the ray meets."""
    target = pick(pieces, *ray)
    return None if target is None or target.piece == TABLE else target.piece


def top_of(scene: Scene, x: float, y: float) -> Target:
    """The highest surface over a point of the table."""
    above = max((placed.top for placed in scene.pieces), default=0.0) + 1
    return pick(scene.pieces, np.array([x, y, above]), np.array([0.0, 0.0, -1.0])) or Target((x, y, 0.0))


_filled = lru_cache(maxsize=8)(filled_cells)  # the pointer asks at every move


def open_cells(scene: Scene) -> tuple[Cell, ...]:
    """The empty squares of the judged storeys that have the table or a filled square under them."""
    filled = _filled(scene)
    cells = scene.board.cells(scene.edition.storeys) if scene.board else []
    empty = [cell for cell in cells if cell not in filled]
    return tuple((x, y, z) for x, y, z in empty if z == 0 or (x, y, z - 1) in filled)


def dot_of(cell: Cell) -> Point:
    """Where the dot that marks an empty square is drawn: on the board, or afloat in an upper storey."""
    x, y, z = cell
    return x + 0.5, y + 0.5, z + 0.45 if z else 0.02


def _upright_boxes(middles: Floats, halves: Point) -> Boxes:
    return Boxes(middles, np.tile(halves, (len(middles), 1)), np.tile(np.eye(3), (len(middles), 1, 1)))


def _dot_pointed_at(scene: Scene, gaps: Sequence[Cell], ray: Ray) -> Cell | None:
    """The dot of an upper storey that floats over a gap means that gap, which has to be filled first."""
    filled = _filled(scene)
    dots = [
        (gap, (gap[0], gap[1], z))
        for gap in gaps
        for z in range(gap[2], scene.edition.storeys)
        if (gap[0], gap[1], z) not in filled
    ]
    offsets = np.array([dot_of(cell) for _, cell in dots]) - ray.start
    misses = np.linalg.norm(np.cross(offsets, ray.along), axis=1)
    nearest = int(misses.argmin())
    return dots[nearest][0] if misses[nearest] <= _DOT_RADIUS else None


def _gap_passed(gaps: Sequence[Cell], ray: Ray) -> Cell | None:
    """The last gap that the ray goes through."""
    distances, _ = _entries(_upright_boxes(np.add(gaps, 0.5), (0.5, 0.5, 0.5)), *ray)
    passed = np.isfinite(distances)
    return gaps[int(np.where(passed, distances, -1).argmax())] if passed.any() else None


def _top_below(scene: Scene, ray: Ray) -> Target | None:
    """The highest top that the ray passes just above."""
    if not scene.pieces or ray.along[2] < _STEEP:
        return None
    tops = np.concatenate([placed.centres for placed in scene.pieces])
    tops[:, 2] += 0.5
    narrow = _upright_boxes(np.add(tops, (0, 0, _WIDE_FROM / 2)), (0.5, 0.5, _WIDE_FROM / 2))
    wide = _upright_boxes(np.add(tops, (0, 0, (_AIR + _WIDE_FROM) / 2)), (1, 1, (_AIR - _WIDE_FROM) / 2))
    # Beside the tower the ray passes above its lower cubes too, but there it means the table.
    highest = tops[:, 2] > tops[:, 2].max() - 0.5
    passed = highest & (np.isfinite(_entries(narrow, *ray)[0]) | np.isfinite(_entries(wide, *ray)[0]))
    if not passed.any():
        return None
    heading = ray.along[:2] / np.linalg.norm(ray.along[:2])
    aside = np.array([-heading[1], heading[0]])
    middles = tops[passed, :2]
    misses = (ray.start[:2] - middles) @ aside
    best = int(np.abs(misses).argmin())
    x, y = middles[best] + aside * np.clip(misses[best], -_TOWARDS_MIDDLE, _TOWARDS_MIDDLE)
    return top_of(scene, float(x), float(y))


def pointed_at(scene: Scene, start: Floats, along: Floats) -> Target | None:
    """What a player means by a ray, which is not always the first surface that it meets.

    A gap's dot means the gap, also where it shows through a piece. A ray through a gap means the gap and
    not the table behind it, and a ray just above the tower means its top.
    """
    ray, gaps = Ray(start, along), open_cells(scene)
    dotted = _dot_pointed_at(scene, gaps, ray) if gaps else None
    if dotted is not None:
        return Target.under(dotted)
    target = pick(scene.pieces, start, along)
    if target is not None and (target.piece != TABLE or target.cell in gaps):
        return target
    passed = _gap_passed(gaps, ray) if gaps else None
    if passed is not None:
        return Target.under(passed)
    return _top_below(scene, ray) or target
