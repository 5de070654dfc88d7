"""Where pieces carry one another.

Between level pieces the flat parts of level faces count. Bare edges carry nothing, and upright faces
are a matter for `catches`: with friction on them, a solver could squeeze a block into mid-air.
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
from sim.tower.tolerances import BARE_EDGE_AREA, CARRIES, HEIGHT_DIGITS, LEVEL_NORMAL, ROUNDING, SKIN

TABLE = -1
UP = (0.0, 0.0, 1.0)


class Contact(NamedTuple):
    """A patch on which piece `lower` (or TABLE) pushes piece `upper` along `normal`."""

    lower: int
    upper: int
    points: tuple[Point, ...]  # the corners of the patch's convex hull, in order
    normal: Point
    level: bool  # between level faces, and not where a piece leans

    @property
    def rubs(self) -> bool:
        """Whether friction acts here."""
        return True


class Face(NamedTuple):
    """A level rectangle of a piece's surface."""

    z: float
    corners: Polygon


@lru_cache(maxsize=4096)
def _rectangles(stance: Polycube, side: int, grooved: bool) -> list[list[float]]:
    """The sharp faces that look up (`side` 1) or down (-1) as x0, y0, x1, y1, z from the centroid."""
    cells = set(stance.cells)
    runs = defaultdict(list)  # sharp cubes of one storey run together, and a groove parts bevelled ones
    for x, y, z in stance.cells:
        if (x, y, z + side) not in cells:
            runs[(x, y, z) if grooved else (0, 0, z)].append((x, y, z))
    found = []
    for bare in runs.values():
        middles, halves = Polycube.of(bare).boxes
        middles = middles + np.mean(bare, axis=0) + 0.5 - stance.centroid
        low, high = (middles - halves)[:, :2], (middles + halves)[:, :2]
        found += np.column_stack([low, high, middles[:, 2] + side / 2]).tolist()
    return found


@lru_cache(maxsize=2048)
def faces(placed: Placed, side: int, bevel: float = 0.0) -> tuple[Face, ...]:
    """The flat faces of a level piece that look up (`side` 1) or down (-1)."""
    px, py, pz = placed.position
    angle = math.radians(placed.lie.yaw)
    cos, sin = math.cos(angle), math.sin(angle)
    found = []
    for x0, y0, x1, y1, z in _rectangles(placed.lie.stance, side, bevel > 0):
        x0, y0, x1, y1 = x0 + bevel, y0 + bevel, x1 - bevel, y1 - bevel
        corners = ((x0, y0), (x1, y0), (x1, y1), (x0, y1))
        found.append(Face(pz + z, [(px + cos * x - sin * y, py + sin * x + cos * y) for x, y in corners]))
    return tuple(found)


def _patches(parts: list[Face]) -> list[tuple[Point, ...]]:
    """One hull for each height: forces at its corners can do all that forces inside it can."""
    heights: dict[float, list[Polygon]] = defaultdict(list)
    for z, corners in parts:
        heights[round(z, HEIGHT_DIGITS)].append(corners)
    patches = []
    for z, polygons in heights.items():
        outline = polygons[0] if len(polygons) == 1 else hull(chain(*polygons))
        patches.append(tuple([(x, y, z) for x, y in outline]))
    return patches


def _carried(lower: Placed, upper: Placed, bevel: float) -> list[tuple[Point, ...]]:
    if upper.top - lower.bottom < 2 - 2 * TOUCH:
        return []
    parts = []
    bottoms = faces(upper, -1, bevel)
    for top in faces(lower, 1, bevel):
        for bottom in bottoms:
            if abs(top.z - bottom.z) <= TOUCH:
                shared = overlap(bottom.corners, top.corners)
                if shared and area(shared) > BARE_EDGE_AREA:
                    parts.append(Face(top.z, shared))
    return _patches(parts)


@lru_cache(maxsize=8192)
def _between(first: Placed, second: Placed, bevel: float) -> list[Contact]:
    """Contacts with the two pieces numbered 0 and 1. Searches ask for the same pairs again and again."""
    if not (first.level and second.level):
        return [pushing(patch, normal) for patch, normal in manifold.touches(first, second, bevel)]
    found = [Contact(0, 1, patch, UP, True) for patch in _carried(first, second, bevel)]
    found += [Contact(1, 0, patch, UP, True) for patch in _carried(second, first, bevel)]
    return found + _on_bevels(first, second, bevel)


def _on_bevels(first: Placed, second: Placed, bevel: float) -> list[Contact]:
    """A level piece that has sunk between two others lies on their bevels."""
    step = second.bottom - first.bottom
    if not bevel or abs(step - round(step)) <= SKIN:
        return []
    touches = manifold.touches(first, second, bevel, within=2 * SKIN)
    return [pushing(patch, normal) for patch, normal in touches if CARRIES < abs(normal[2]) < 1 - ROUNDING]


def pushing(patch: tuple[Point, ...], normal: Point, kind: type[Contact] = Contact) -> Contact:
    """The contact where piece 0 pushes piece 1 along `normal`. The one that is pushed up is the upper."""
    x, y, z = normal
    if z >= 0:
        return kind(0, 1, patch, normal, False)
    return kind(1, 0, patch, (-x, -y, -z), False)


@lru_cache(maxsize=2048)
def _on_table(placed: Placed, bevel: float) -> list[tuple[Point, ...]]:
    if placed.level:
        return _patches([face for face in faces(placed, -1, bevel) if abs(face.z) <= TOUCH])
    return [manifold.lowest_corners(placed, bevel)]


def near_pieces(pieces: tuple[Placed, ...]) -> list[tuple[int, int]]:
    """The pairs (earlier, later) that may touch."""
    bounds = np.array([placed.spans for placed in pieces]).reshape(-1, 3, 2).transpose(0, 2, 1)
    return near_bounds(bounds, TOUCH)


def contacts_of(scene: Scene) -> list[Contact]:
    return list(_all_contacts(scene.pieces, scene.bevel))


@lru_cache(maxsize=16)
def _all_contacts(pieces: tuple[Placed, ...], bevel: float) -> list[Contact]:
    found = []
    for n, placed in enumerate(pieces):
        if placed.bottom + placed.blunted(bevel) <= TOUCH:
            found += [Contact(TABLE, n, patch, UP, placed.level) for patch in _on_table(placed, bevel)]
    for pair in near_pieces(pieces):
        for lower, upper, points, normal, level in _between(pieces[pair[0]], pieces[pair[1]], bevel):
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
        new = set(beside[piece]) - found
        queue += new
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
    while True:
        above = {contact.upper for contact in contacts if contact.lower in pieces}
        if above <= pieces:
            return pieces
        pieces = pieces | above


def footholds(contacts: list[Contact]) -> list[Contact]:
    """The contacts that carry a piece which is pushed from the side, all the way down to the table."""
    carrying = [contact for contact in contacts if contact.normal[2] > CARRIES]
    pushed = set()
    for contact in contacts:
        if math.hypot(*contact.normal[:2]) > LEVEL_NORMAL:
            pushed |= {contact.lower, contact.upper}
    while True:
        found = [contact for contact in carrying if contact.upper in pushed]
        supports = {contact.lower for contact in found}
        if supports <= pushed:
            return found
        pushed |= supports


def among(pieces: set[int], contacts: Iterable[Contact]) -> list[Contact]:
    """The contacts that would be left if only `pieces` were on the table."""
    return [c for c in contacts if c.upper in pieces and (c.lower == TABLE or c.lower in pieces)]


def forget() -> None:
    """Drop what is remembered, for a benchmark that must meet each tower afresh."""
    for remembered in (faces, _between, _on_table, _all_contacts):
        remembered.cache_clear()
