"""Where a piece that does not lie level touches the table and other pieces."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.boxes import NORMALS, TOUCH, Boxes, extent, near_pairs, separation
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.tower.collision.polygons import hull
from sim.tower.tolerances import HEIGHT_DIGITS, NEGLIGIBLE, SKIN

Touch = tuple[tuple[Point, ...], Point]
"""The corners of a patch, and its normal."""


class _Frame(NamedTuple):
    """A box's vertices are `signs * (halves - bevel * cut)`. `edges` holds pairs of their numbers."""

    signs: Floats
    cut: Floats
    edges: NDArray[np.intp]
    normals: Floats


@cache
def _frame(bevelled: bool) -> _Frame:
    corners = np.array(list(product((-1.0, 1.0), repeat=3)))
    # A bevel turns each corner into three vertices, one on each of the faces that met there.
    cuts = 1 - np.eye(3) if bevelled else np.zeros((1, 3))
    signs, cut = np.repeat(corners, len(cuts), axis=0), np.tile(cuts, (8, 1))
    edges = []
    for a, b in combinations(range(len(signs)), 2):
        flipped = signs[a] != signs[b]
        along_a_face = flipped.sum() == 1 and (cut[a] == cut[b]).all()
        if bevelled:
            along_a_face = along_a_face and cut[a][flipped].all()
        if along_a_face or not flipped.any():
            edges.append((a, b))
    return _Frame(signs, cut, np.array(edges), NORMALS if bevelled else NORMALS[:3])


def vertices(boxes: Boxes, bevel: float) -> Floats:
    """For each box, its 8 corners, or its 24 vertices with a bevel."""
    frame = _frame(bevel > 0)
    own = frame.signs * (boxes.halves[:, None] - bevel * frame.cut)
    return np.asarray(boxes.middles[:, None] + own @ boxes.axes)


def across(normal: Floats) -> tuple[Floats, Floats]:
    """Two unit vectors at right angles to each other and to each (n, 3) unit normal."""
    x, y, z = normal.T
    sign = np.where(z < 0, -1.0, 1.0)
    scale = -1 / (sign + z)
    first = np.column_stack([1 + sign * x * x * scale, sign * x * y * scale, -sign * x])
    return first, np.column_stack([x * y * scale, sign + y * y * scale, -y])


def _outline(points: Floats, normal: Floats) -> tuple[Point, ...]:
    """The convex hull of points that lie about one plane with this normal."""
    plane = np.concatenate(across(normal[None]))
    corners = np.array(hull((points @ plane.T).tolist())) @ plane + (points @ normal).mean() * normal
    return tuple((x, y, z) for x, y, z in corners.tolist())


def lowest_corners(placed: Placed, bevel: float) -> tuple[Point, ...]:
    corners = vertices(placed.solid(bevel), bevel).reshape(-1, 3)
    lowest = corners[corners[:, 2] <= max(corners[:, 2].min(), 0) + 2 * SKIN]
    return tuple((x, y, 0.0) for x, y in hull(lowest[:, :2].tolist()))


def _edges_inside(corners: Floats, boxes: Boxes, n: int, bevel: float, skin: float) -> Floats:
    """The ends of those stretches of a box's edges that run within `skin` of box `n`."""
    frame = _frame(bevel > 0)
    start = corners[frame.edges[:, 0]]
    run = corners[frame.edges[:, 1]] - start
    normals = frame.normals @ boxes.axes[n]
    halves = extent(boxes.halves[n, None], frame.normals[None], bevel)[0] + skin
    place, rate = (start - boxes.middles[n]) @ normals.T, run @ normals.T
    rate = np.where(np.abs(rate) < NEGLIGIBLE, NEGLIGIBLE, rate)
    one, other = (-halves - place) / rate, (halves - place) / rate
    enter = np.maximum(np.minimum(one, other).max(axis=1), 0)
    leave = np.minimum(np.maximum(one, other).min(axis=1), 1)
    return np.concatenate([(start + run * share[:, None])[enter <= leave] for share in (enter, leave)])


def touches(first: Placed, second: Placed, bevel: float, within: float = TOUCH) -> list[Touch]:
    """Each patch where the two are no further apart than `within`, with its normal from first to second."""
    ones, others = near_pairs(first.solid(bevel), second.solid(bevel), within)
    if not len(ones.middles):
        return []
    apart = separation(ones, others, bevel)
    gaps = apart.gaps
    widest = gaps.max(axis=1)
    # An axis across two edges often ties with a face's, whose normal is the steadier one.
    gaps[:, apart.normals :] -= SKIN / 4
    own, theirs = vertices(ones, bevel), vertices(others, bevel)
    found = []
    for n in np.flatnonzero(widest <= within).tolist():
        skin = max(widest[n], 0) + SKIN
        points = np.concatenate(
            [_edges_inside(own[n], others, n, bevel, skin), _edges_inside(theirs[n], ones, n, bevel, skin)]
        )
        if len(points):
            axis = gaps[n].argmax()
            found.append((points, apart.axes[n, axis] * np.sign(apart.offsets[n, axis])))
    return outlined(merged(found) if bevel else found)


def outlined(patches: list[tuple[Floats, Floats]]) -> list[Touch]:
    return [(_outline(points, normal), tuple(normal.tolist())) for points, normal in patches]


def merged(patches: list[tuple[Floats, Floats]]) -> list[tuple[Floats, Floats]]:
    """Patches (points, normal) that lie in one plane become one, as the cubes along a face do."""
    planes: dict[tuple[float, ...], list[tuple[Floats, Floats]]] = defaultdict(list)
    for points, normal in patches:
        place = round(float((points @ normal).mean()) / TOUCH)
        planes[*normal.round(HEIGHT_DIGITS).tolist(), place].append((points, normal))
    return [(np.concatenate([points for points, _ in same]), same[0][1]) for same in planes.values()]
