"""Where pieces carry one another.

Between level pieces only overlapping level faces count. Real pieces have play, so upright faces and
bare edges carry nothing; with friction on them, a solver could squeeze a block into mid-air.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from sim.parts.boxes import TOUCH, near_bounds
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.tower.collision import manifold
from sim.tower.collision.polygons import Polygon, area, hull, overlap

TABLE = -1
UP = (0.0, 0.0, 1.0)
_BARE_EDGE = 1e-6  # square cubes


class Contact(NamedTuple):
    """A patch on which piece `lower` (or TABLE) pushes piece `upper` along `normal`."""

    lower: int
    upper: int
    points: tuple[Point, ...]  # the corners of the patch's convex hull, in order
    normal: Point
    level: bool  # between level faces, and not where a piece leans


class Face(NamedTuple):
    """A level rectangle of a piece's surface."""

    z: float
    corners: Polygon


@lru_cache(maxsize=4096)
def _rectangles(stance: Polycube, side: int) -> list[list[float]]:
    """The faces that look up (`side` 1) or down (-1) as x0, y0, x1, y1, z from the centroid."""
    cells, storeys = set(stance.cells), defaultdict(list)
    for x, y, z in stance.cells:
        if (x, y, z + side) not in cells:
            storeys[z].append((x, y, z))
    found = []
    for bare in storeys.values():
        middles, halves = Polycube.of(bare).boxes
        middles = middles + np.mean(bare, axis=0) + 0.5 - stance.centroid
        low, high = (middles - halves)[:, :2], (middles + halves)[:, :2]
        found += np.column_stack([low, high, middles[:, 2] + side / 2]).tolist()
    return found


@lru_cache(maxsize=2048)
def faces(placed: Placed, side: int) -> tuple[Face, ...]:
    """The faces of a level piece that look up (`side` 1) or down (-1)."""
    (px, py, pz), turn = placed.position, math.radians(placed.lie.yaw)
    cos, sin = math.cos(turn), math.sin(turn)
    found = []
    for a, b, c, d, z in _rectangles(placed.lie.stance, side):
        x, y = px + cos * a - sin * b, py + sin * a + cos * b
        ux, uy, vx, vy = cos * (c - a), sin * (c - a), sin * (b - d), cos * (d - b)
        found.append(Face(pz + z, [(x, y), (x + ux, y + uy), (x + ux + vx, y + uy + vy), (x + vx, y + vy)]))
    return tuple(found)


def _patches(parts: list[Face]) -> list[tuple[Point, ...]]:
    """One hull for each height: forces at its corners can do all that forces inside it can."""
    heights: dict[float, list[Polygon]] = {}
    for z, corners in parts:
        heights.setdefault(round(z, 6), []).append(corners)
    return [
        tuple([(x, y, z) for x, y in (same[0] if len(same) == 1 else hull(chain(*same)))])
        for z, same in heights.items()
    ]


def _carried(lower: Placed, upper: Placed) -> list[tuple[Point, ...]]:
    if upper.top - lower.bottom < 2 - 2 * TOUCH:
        return []
    parts, bottoms = [], faces(upper, -1)
    for z, top in faces(lower, 1):
        for bottom in bottoms:
            if (
                abs(z - bottom.z) <= TOUCH
                and (both := overlap(bottom.corners, top))
                and area(both) > _BARE_EDGE
            ):
                parts.append(Face(z, both))
    return _patches(parts) if parts else []


@lru_cache(maxsize=8192)
def _between(first: Placed, second: Placed) -> tuple[Contact, ...]:
    """Contacts with the two pieces numbered 0 and 1. Searches ask for the same pairs again and again."""
    if first.level and second.level:
        found = [Contact(0, 1, patch, UP, True) for patch in _carried(first, second)]
        return (*found, *[Contact(1, 0, patch, UP, True) for patch in _carried(second, first)])
    return tuple(
        Contact(0, 1, patch, (x, y, z), False) if z >= 0 else Contact(1, 0, patch, (-x, -y, -z), False)
        for patch, (x, y, z) in manifold.touches(first.boxes, second.boxes)
    )


@lru_cache(maxsize=2048)
def _on_table(placed: Placed) -> list[tuple[Point, ...]]:
    if placed.level:
        return _patches([face for face in faces(placed, -1) if abs(face.z) <= TOUCH])
    return [manifold.lowest_corners(placed.boxes)]


def contacts_of(scene: Scene) -> list[Contact]:
    return list(_all_contacts(scene.pieces))


@lru_cache(maxsize=16)
def _all_contacts(pieces: tuple[Placed, ...]) -> list[Contact]:
    found = [
        Contact(TABLE, n, patch, UP, placed.level)
        for n, placed in enumerate(pieces)
        if placed.bottom <= TOUCH
        for patch in _on_table(placed)
    ]
    bounds = np.array([placed.spans for placed in pieces]).reshape(-1, 3, 2).transpose(0, 2, 1)
    for pair in near_bounds(bounds, TOUCH):
        for lower, upper, points, normal, level in _between(pieces[pair[0]], pieces[pair[1]]):
            found.append(Contact(pair[lower], pair[upper], points, normal, level))
    return found


def joined(start: Iterable[int], contacts: Iterable[Contact]) -> set[int]:
    """`start` and every piece that a chain of these contacts links to it. The table links nothing."""
    beside = defaultdict(list)
    for contact in contacts:
        if contact.lower != TABLE:
            beside[contact.lower].append(contact.upper)
            beside[contact.upper].append(contact.lower)
    found = set(start)
    queue = list(found)
    for piece in queue:
        queue += (new := set(beside[piece]) - found)
        found |= new
    return found


def groups(pieces: set[int], contacts: list[Contact]) -> Iterator[set[int]]:
    """The pieces in sets that these contacts link, in the order of their first pieces."""
    while pieces:
        group = joined([min(pieces)], contacts)
        pieces = pieces - group
        yield group


def with_all_above(pieces: set[int], contacts: list[Contact]) -> set[int]:
    """`pieces` and all that rest on them, directly or not."""
    while above := {contact.upper for contact in contacts if contact.lower in pieces} - pieces:
        pieces = pieces | above
    return pieces


def among(pieces: set[int], contacts: Iterable[Contact]) -> list[Contact]:
    """The contacts that would be left if only `pieces` were on the table."""
    return [c for c in contacts if c.upper in pieces and (c.lower == TABLE or c.lower in pieces)]


def forget() -> None:
    """Drop what is remembered, for a benchmark that must meet each tower afresh."""
    for remembered in (faces, _between, _on_table, _all_contacts):
        remembered.cache_clear()
