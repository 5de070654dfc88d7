"""Convex polygons as lists of points, anticlockwise. They are too small for numpy to pay."""

import math
from collections.abc import Iterable, Iterator

from sim.tower.tolerances import DIGITS, NEGLIGIBLE, SHORTEST_EDGE

Point2 = tuple[float, float]
Polygon = list[Point2]


def sides(polygon: Polygon) -> Iterator[tuple[Point2, Point2]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def area(polygon: Polygon) -> float:
    x0, y0 = polygon[0] if polygon else (0.0, 0.0)
    return sum((ax - x0) * (by - y0) - (bx - x0) * (ay - y0) for (ax, ay), (bx, by) in sides(polygon)) / 2


def overlap(polygon: Polygon, window: Polygon) -> Polygon:
    """The part of `polygon` inside `window`."""
    for (ax, ay), (bx, by) in sides(window):
        dx, dy = bx - ax, by - ay
        inside = [dx * (y - ay) - dy * (x - ax) for x, y in polygon]
        if min(inside) >= 0:
            continue
        kept = []
        (px, py), before = polygon[-1], inside[-1]
        for (x, y), now in zip(polygon, inside, strict=True):
            if before * now < 0:
                share = before / (before - now)
                kept.append((px + share * (x - px), py + share * (y - py)))
            if now >= 0:
                kept.append((x, y))
            px, py, before = x, y, now
        if not kept:
            return []
        polygon = kept
    return polygon


def hull(points: Iterable[Point2]) -> Polygon:
    """The corners of the convex hull. Points that differ only by rounding are one."""
    ordered = sorted({(round(x, DIGITS), round(y, DIGITS)) for x, y in points})
    if len(ordered) < 3:
        return ordered
    return _chain(ordered)[:-1] + _chain(ordered[::-1])[:-1]


def _chain(points: Polygon) -> Polygon:
    chain: Polygon = []
    for x, y in points:
        while len(chain) > 1:
            (ax, ay), (bx, by) = chain[-2:]
            if (bx - ax) * (y - ay) - (by - ay) * (x - ax) > NEGLIGIBLE:
                break
            chain.pop()
        chain.append((x, y))
    return chain


def edges(polygon: Polygon, x: float, y: float) -> list[tuple[float, float, float]]:
    """For each edge: how far inside it (x, y) lies, and its outward unit normal."""
    found = []
    for (ax, ay), (bx, by) in sides(polygon):
        length = math.hypot(bx - ax, by - ay)
        if length > SHORTEST_EDGE:
            nx, ny = (by - ay) / length, (ax - bx) / length
            found.append((nx * (ax - x) + ny * (ay - y), nx, ny))
    return found
