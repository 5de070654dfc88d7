"""Convex outlines of support, for the compiled searches. `polygons` does the same for plain Python."""

import math

from sim.parts.polycube import Floats
from sim.support.compiled import compiled

X, Y = 0, 1  # columns of a point
NORMAL_X, NORMAL_Y, REACH = range(3)  # columns of an edge, whose inside has normal · point <= reach

HUGE = 1e9  # stands for infinity where a least value is sought
_TIE_BREAK = 1e-4  # weight of y in choosing the leftmost point; far below any distance between corners
_STRAIGHT = 1e-9  # square cubes; a smaller cross product is rounding
_SAME_POINT = 1e-7  # cubes; a smaller distance is rounding


@compiled
def add_corners(points: Floats, count: int, x0: float, y0: float, x1: float, y1: float) -> int:
    """Put a rectangle's corners after the first `count` points, and return the new count."""
    for corner in range(4):
        points[count + corner, X] = x1 if corner & 1 else x0
        points[count + corner, Y] = y1 if corner & 2 else y0
    return count + 4


@compiled
def outline(points: Floats, count: int, edges: Floats) -> int:
    """Write the edges of the hull of the first `count` points, and return their number.

    The points must span an area.
    """
    start = 0
    for n in range(count):
        if points[n, X] + _TIE_BREAK * points[n, Y] < points[start, X] + _TIE_BREAK * points[start, Y]:
            start = n
    x, y = points[start, X], points[start, Y]
    for side in range(count):
        dx = dy = 0.0
        for n in range(count):
            to_x, to_y = points[n, X] - x, points[n, Y] - y
            cross = dx * to_y - dy * to_x
            further = to_x * to_x + to_y * to_y > dx * dx + dy * dy
            if cross < -_STRAIGHT or (cross < _STRAIGHT and further):
                dx, dy = to_x, to_y
        length = math.sqrt(dx * dx + dy * dy)
        edges[side, NORMAL_X] = dy / length
        edges[side, NORMAL_Y] = -dx / length
        edges[side, REACH] = (dy * x - dx * y) / length
        x, y = x + dx, y + dy
        if abs(x - points[start, X]) + abs(y - points[start, Y]) < _SAME_POINT:
            return side + 1
    return count


@compiled
def inside_edge(edges: Floats, side: int, x: float, y: float) -> float:
    """How far a point is inside one edge, in cubes."""
    margin: float = edges[side, REACH] - edges[side, NORMAL_X] * x - edges[side, NORMAL_Y] * y
    return margin


@compiled
def inside(edges: Floats, count: int, x: float, y: float) -> float:
    """How far a point is inside an outline, in cubes; negative outside it, or if there is none."""
    if count == 0:
        return -1.0
    least = HUGE
    for side in range(count):
        least = min(least, inside_edge(edges, side, x, y))
    return least
