"""The few simple solids from which the board, the giraffe and the marks are made."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sim.draw.models.model import Surface, cross
from sim.parts.polycube import Floats

_PARALLEL = 0.999  # the cosine above which two directions are too alike to span a frame
_NO_LENGTH = 1e-12  # cubes; a step of a profile that is shorter has no direction


def fan(ring: ArrayLike, colour: str) -> Surface:
    """A flat convex polygon, anticlockwise as seen from its front."""
    points = np.asarray(ring, dtype=float)
    return Surface.of(
        np.stack([np.broadcast_to(points[0], points[2:].shape), points[1:-1], points[2:]], 1), colour
    )


def at_height(outline: ArrayLike, z: float) -> Floats:
    """Points (x, y) as points (x, y, z)."""
    return np.insert(np.asarray(outline, dtype=float), 2, z, axis=1)


def rim(outline: ArrayLike, bottom: float, top: float, colour: str) -> Surface:
    """The upright sides of a prism."""
    return Surface.of(_between(np.stack([at_height(outline, bottom), at_height(outline, top)])), colour)


def prism(outline: ArrayLike, bottom: float, top: float, colour: str) -> Surface:
    """A convex outline, anticlockwise from above, between two heights."""
    lids = fan(at_height(outline, top), colour), fan(at_height(outline, bottom)[::-1], colour)
    return Surface.joined([rim(outline, bottom, top, colour), *lids])


def box(low: Sequence[float], high: Sequence[float], colour: str) -> Surface:
    (x0, y0, z0), (x1, y1, z1) = low, high
    return prism([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], z0, z1, colour)


def rounded(low: Sequence[float], high: Sequence[float], radius: float, steps: int = 6) -> Floats:
    """The outline of a rectangle with round corners."""
    (x0, y0), (x1, y1) = np.add(low, radius), np.subtract(high, radius)
    angles = np.pi / 2 * (np.arange(4)[:, None] + np.linspace(0, 1, steps))
    arcs = radius * np.stack([np.cos(angles), np.sin(angles)], axis=2)
    return np.asarray((arcs + np.array([(x1, y1), (x0, y1), (x0, y0), (x1, y0)])[:, None]).reshape(-1, 2))


def oval(middle: ArrayLike, radii: ArrayLike, corners: int) -> Floats:
    """The outline of an ellipse, anticlockwise."""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.asarray(np.stack([np.cos(angles), np.sin(angles)], axis=1) * radii + middle)


def frame_along(direction: ArrayLike) -> Floats:
    """A rotation that takes z to `direction`, and keeps y as near to y as it can."""
    z = np.asarray(direction, dtype=float) / np.linalg.norm(np.asarray(direction))
    x = cross(np.array([0, 1, 0] if abs(z[1]) < _PARALLEL else [0, 0, 1]), z)
    x /= np.linalg.norm(x)
    return np.stack([x, cross(z, x), z], axis=1)


def lathe(profile: ArrayLike, colour: str, sides: int = 10) -> Surface:
    """A smooth solid about the z axis, from rows (radius, z) that rise."""
    radii, heights = np.asarray(profile, dtype=float).T
    steps = np.diff([radii, heights], axis=1)
    steps /= np.maximum(np.hypot(*steps), _NO_LENGTH)
    along = np.zeros((2, len(radii)))  # at each row, the mean direction of the steps before and after it
    along[:, 1:] += steps
    along[:, :-1] += steps
    outward, upward = along
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)

    def spun(out: Floats, up: Floats) -> Floats:
        x, y = np.outer(out, np.cos(angles)), np.outer(out, np.sin(angles))
        return _between(np.stack([x, y, np.broadcast_to(up[:, None], x.shape)], axis=2))

    return Surface.of(spun(radii, heights), colour, spun(upward, -outward))


def ball(middle: ArrayLike, radii: ArrayLike, colour: str, sides: int = 10) -> Surface:
    """An ellipsoid with these radii along x, y and z."""
    angles = np.linspace(0, np.pi, sides // 4 * 2 + 3)
    unit = lathe(np.stack([np.sin(angles), -np.cos(angles)], axis=1), colour, sides).corners
    size = np.asarray(radii, dtype=float)
    return Surface.of(unit * size + np.asarray(middle), colour, unit / size)


def rod(start: ArrayLike, end: ArrayLike, radii: tuple[float, float], colour: str, sides: int = 8) -> Surface:
    """A round bar, or a cone, with a radius at each end."""
    run = np.subtract(end, start)
    length = float(np.linalg.norm(run))
    first, last = radii
    lip = length / 1000  # an extra ring next to each lid keeps its edge sharp
    profile = [(0, 0), (first, 0), (first, lip), (last, length - lip), (last, length), (0, length)]
    return lathe(profile, colour, sides).posed(np.asarray(start, dtype=float), frame_along(run))


def _between(rings: Floats) -> Floats:
    """The triangles that join each closed ring of points to the next."""
    a, d = rings[:-1], rings[1:]
    b, c = np.roll(a, -1, axis=1), np.roll(d, -1, axis=1)
    return np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])
