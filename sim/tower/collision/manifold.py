"""Where a piece that does not lie level touches the table and other pieces."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from sim.parts.boxes import TOUCH, Boxes, near_pairs, separation
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.tower.collision.polygons import hull

_SKIN = 0.004  # cubes; Bullet leaves a face this far from flat on what it lies on
_SIGNS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])


def _corners(boxes: Boxes) -> Floats:
    return np.asarray(boxes.middles[:, None] + (_SIGNS * boxes.halves[:, None]) @ boxes.axes)


def across(normal: Floats) -> tuple[Floats, Floats]:
    """Two unit vectors at right angles to each other and to each (n, 3) unit normal."""
    x, y, z = normal.T
    sign = np.where(z < 0, -1.0, 1.0)
    scale = -1 / (sign + z)
    first = np.column_stack([1 + sign * x * x * scale, sign * x * y * scale, -sign * x])
    return first, np.column_stack([x * y * scale, sign + y * y * scale, -y])


def _outline(points: Floats, normal: Floats) -> tuple[Point, ...]:
    plane = np.concatenate(across(normal[None]))
    corners = np.array(hull((points @ plane.T).tolist())) @ plane + (points @ normal).mean() * normal
    return tuple((x, y, z) for x, y, z in corners.tolist())


def lowest_corners(boxes: Boxes) -> tuple[Point, ...]:
    corners = _corners(boxes).reshape(-1, 3)
    lowest = corners[corners[:, 2] <= max(corners[:, 2].min(), 0) + 2 * _SKIN]
    return tuple((x, y, 0.0) for x, y in hull(lowest[:, :2].tolist()))


def _edges_inside(corners: Floats, middle: Floats, halves: Floats, axes: Floats) -> Floats:
    """The ends of those stretches of a box's edges that run inside another box."""
    start, run = corners[_EDGES[:, 0]], corners[_EDGES[:, 1]] - corners[_EDGES[:, 0]]
    place, pace = (start - middle) @ axes.T, run @ axes.T
    pace = np.where(np.abs(pace) < 1e-12, 1e-12, pace)
    one, other = (-halves - place) / pace, (halves - place) / pace
    enter = np.maximum(np.minimum(one, other).max(axis=1), 0)
    leave = np.minimum(np.maximum(one, other).min(axis=1), 1)
    return np.concatenate([(start + run * share[:, None])[enter <= leave] for share in (enter, leave)])


def touches(first: Boxes, second: Boxes) -> Iterator[tuple[tuple[Point, ...], Point]]:
    """Each patch where the two sides touch, with its normal from the first to the second."""
    ones, others = near_pairs(first, second, TOUCH)
    apart = separation(ones, others)
    # An axis across two edges often ties with a face's, whose normal is the steadier one.
    best = (apart.gaps - np.repeat([0, _SKIN / 4], [6, 9])).argmax(axis=1)
    corners = _corners(ones), _corners(others)
    for n in np.flatnonzero(apart.gaps.max(axis=1) <= TOUCH):
        skin = max(apart.gaps[n].max(), 0) + _SKIN
        points = np.concatenate(
            [
                _edges_inside(own[n], box.middles[n], box.halves[n] + skin, box.axes[n])
                for own, box in zip(corners, (others, ones), strict=True)
            ]
        )
        if len(points):
            normal = apart.axes[n, best[n]] * np.sign(apart.offsets[n, best[n]])
            yield _outline(points, normal), tuple(normal.tolist())
