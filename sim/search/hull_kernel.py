"""Convex outlines of support, for the compiled searches. `polygons` does the same for plain Python."""

import math

from sim.parts.compiled import compiled
from sim.parts.polycube import Floats


@compiled
def add_corners(points: Floats, count: int, x0: float, y0: float, x1: float, y1: float) -> int:
    """Put a rectangle's corners after the first `count` points, and return the new count."""
    for corner in range(4):
        points[count + corner, 0] = x1 if corner & 1 else x0
        points[count + corner, 1] = y1 if corner & 2 else y0
    return count + 4


@compiled
def outline(points: Floats, count: int, edges: Floats) -> int:
    """Write the hull of the first `count` points as edges a·x + b·y <= c, with (a, b) of length 1.

    Returns the number of edges. The points must span an area.
    """
    start = 0
    for n in range(count):
        if points[n, 0] + 1e-4 * points[n, 1] < points[start, 0] + 1e-4 * points[start, 1]:
            start = n
    x, y = points[start, 0], points[start, 1]
    for side in range(count):
        dx = dy = 0.0
        for n in range(count):
            ex, ey = points[n, 0] - x, points[n, 1] - y
            turn = dx * ey - dy * ex
            if turn < -1e-9 or (turn < 1e-9 and ex * ex + ey * ey > dx * dx + dy * dy):
                dx, dy = ex, ey
        length = math.sqrt(dx * dx + dy * dy)
        edges[side, 0], edges[side, 1], edges[side, 2] = dy / length, -dx / length, (dy * x - dx * y) / length
        x, y = x + dx, y + dy
        if abs(x - points[start, 0]) + abs(y - points[start, 1]) < 1e-7:
            return side + 1
    return count


@compiled
def inside(edges: Floats, count: int, x: float, y: float) -> float:
    """How far a point is inside an outline, in cubes; negative outside it, or if there is none."""
    least = 1e9 if count else -1.0
    for side in range(count):
        least = min(least, edges[side, 2] - edges[side, 0] * x - edges[side, 1] * y)
    return least
