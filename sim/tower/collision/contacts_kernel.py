"""The contacts of a small scene of level pieces, compiled. They are those of `contacts.contacts_of`.

The scene comes as `Scene.cube_rows`. Polygons are rows of x and y, anticlockwise.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sim.parts.boxes import TOUCH
from sim.parts.placed import AXES, CUBES, LEVEL_DEG, X, Y, Z
from sim.parts.polycube import Floats
from sim.support.compiled import compiled
from sim.tower.collision.contacts import TABLE
from sim.tower.tolerances import BARE_EDGE_AREA, NEGLIGIBLE, SHORTEST_EDGE, SKIN

Ints = NDArray[np.int64]

LOWER, UPPER, START, END = range(4)  # a patch is a row of its two pieces and the range of its corners
_COS, _SIN, _BARE_TOP, _BARE_BOTTOM = range(4)  # what is worked out about each cube
_LEVEL_SINE = math.sin(math.radians(LEVEL_DEG))
_SQUARE = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])
_NEAR_SQUARED = (math.sqrt(2) + TOUCH) ** 2  # in the plan, cubes whose middles are further apart cannot touch
_CORNERS_PER_CUBE = 72  # a face overlaps at most nine others, each in at most eight corners
_SKEW = 0.3183098861837907  # points are sorted along a slant, so that rounding cannot shuffle an upright side


@compiled
def hull(points: Floats, count: int, corners: Floats, start: int) -> int:
    """Write the convex hull of the first `count` points to `corners` from `start` on, and give its end."""
    for n in range(1, count):
        x, y = points[n, X], points[n, Y]
        place = n
        while place > 0 and x + _SKEW * y < points[place - 1, X] + _SKEW * points[place - 1, Y]:
            points[place, X], points[place, Y] = points[place - 1, X], points[place - 1, Y]
            place -= 1
        points[place, X], points[place, Y] = x, y
    end, kept = start, start + 1
    for step in range(2 * count - 1):  # along the lower side, and back along the upper
        n = step if step < count else 2 * count - 2 - step
        if step == count:
            kept = end
        x, y = points[n, X], points[n, Y]
        while end > kept:
            ax, ay = corners[end - 2, X], corners[end - 2, Y]
            if (corners[end - 1, X] - ax) * (y - ay) - (corners[end - 1, Y] - ay) * (x - ax) > NEGLIGIBLE:
                break
            end -= 1
        corners[end, X], corners[end, Y] = x, y
        end += 1
    return end - 1


@compiled
def nearest_edge(corners: Floats, start: int, end: int, x: float, y: float) -> tuple[float, float, float]:
    """How far (x, y) lies inside a polygon's nearest edge, and that edge's outward unit normal."""
    least, out_x, out_y = math.inf, 0.0, 0.0
    for n in range(start, end):
        following = n + 1 if n + 1 < end else start
        dx, dy = corners[following, X] - corners[n, X], corners[following, Y] - corners[n, Y]
        length = math.sqrt(dx * dx + dy * dy)
        if length > SHORTEST_EDGE:
            inside = (dy * (corners[n, X] - x) - dx * (corners[n, Y] - y)) / length
            if inside < least:
                least, out_x, out_y = inside, dy / length, -dx / length
    return least, out_x, out_y


@compiled
def _survey(cubes: Floats, about: Floats, firsts: Ints) -> bool:
    """Fill in `about` for each cube, and each piece's first row. False if a piece leans."""
    firsts[0] = 0
    for piece in range(len(firsts) - 1):
        first = firsts[piece]
        end = firsts[piece + 1] = first + int(cubes[first, CUBES])
        level, cos, sin = False, 0.0, 0.0
        for axis in range(AXES, AXES + 9, 3):
            x, y = cubes[first, axis], cubes[first, axis + 1]
            length = math.sqrt(x * x + y * y)
            if length < _LEVEL_SINE:
                level = True
            else:
                cos, sin = x / length, y / length
        if not level:
            return False
        for cube in range(first, end):
            about[cube, _COS], about[cube, _SIN] = cos, sin
            about[cube, _BARE_TOP] = about[cube, _BARE_BOTTOM] = 1.0
            for other in range(first, end):
                if abs(cubes[other, X] - cubes[cube, X]) + abs(cubes[other, Y] - cubes[cube, Y]) < 0.5:
                    rise = cubes[other, Z] - cubes[cube, Z]
                    if 0.5 < abs(rise) < 1.5:
                        about[cube, _BARE_TOP if rise > 0 else _BARE_BOTTOM] = 0.0
    return True


@compiled
def _flat(cubes: Floats, about: Floats, cube: int, half: float, points: Floats, start: int) -> int:
    """Write the corners of a cube's level face to `points` from `start` on, and give their end."""
    cos, sin = half * about[cube, _COS], half * about[cube, _SIN]
    for n in range(4):
        points[start + n, X] = cubes[cube, X] + cos * _SQUARE[n, X] - sin * _SQUARE[n, Y]
        points[start + n, Y] = cubes[cube, Y] + sin * _SQUARE[n, X] + cos * _SQUARE[n, Y]
    return start + 4


@compiled
def _clipped(
    cubes: Floats, about: Floats, cube: int, half: float, points: Floats, start: int, spare: Floats
) -> int:
    """Cut the square at `points[start:]` to what lies over a cube's face. Give its end, or else `start`."""
    count = 4
    nx, ny = about[cube, _COS], about[cube, _SIN]
    for _ in range(4):
        nx, ny = -ny, nx
        edge = nx * cubes[cube, X] + ny * cubes[cube, Y] + half
        kept = 0
        px, py = points[start + count - 1, X], points[start + count - 1, Y]
        before = edge - nx * px - ny * py
        for n in range(start, start + count):
            x, y = points[n, X], points[n, Y]
            now = edge - nx * x - ny * y
            if before * now < 0:
                share = before / (before - now)
                spare[kept, X], spare[kept, Y] = px + share * (x - px), py + share * (y - py)
                kept += 1
            if now >= 0:
                spare[kept, X], spare[kept, Y] = x, y
                kept += 1
            px, py, before = x, y, now
        if kept < 3:
            return start
        count = kept
        for n in range(count):
            points[start + n, X], points[start + n, Y] = spare[n, X], spare[n, Y]
    area = 0.0
    for n in range(1, count - 1):
        ax, ay = spare[n, X] - spare[0, X], spare[n, Y] - spare[0, Y]
        area += (ax * (spare[n + 1, Y] - spare[0, Y]) - ay * (spare[n + 1, X] - spare[0, X])) / 2
    return start + count if area > BARE_EDGE_AREA else start


@compiled
def level_contacts(
    cubes: Floats, bevel: float, firsts: Ints, flanked: Ints, patches: Ints, corners: Floats
) -> int:
    """Fill `patches` and their `corners` (x, y, z), and give their number.

    That is -1 if a piece leans or may lie on bevels, or if the arrays are full.
    It also fills in each piece's first row, and marks those that a neighbour at their side might catch.
    """
    about = np.empty((len(cubes), 4))
    if not _survey(cubes, about, firsts):
        return -1
    points, spare = np.empty((_CORNERS_PER_CUBE * len(cubes), 2)), np.empty((32, 2))
    half = 0.5 - bevel
    found = end = 0
    for upper in range(len(flanked)):
        for lower in range(TABLE, len(flanked)):
            if lower == upper:
                continue
            for storey in range(firsts[upper], firsts[upper + 1]):
                z = cubes[storey, Z]
                seen = False
                for cube in range(firsts[upper], storey):
                    seen = seen or abs(cubes[cube, Z] - z) < 0.5
                if seen:
                    continue
                count, height = 0, z - 0.5
                for cube in range(storey, firsts[upper + 1]):
                    if abs(cubes[cube, Z] - z) > 0.5:
                        continue
                    bare = about[cube, _BARE_BOTTOM] > 0
                    if lower == TABLE:
                        if bare and abs(height) <= TOUCH:
                            count = _flat(cubes, about, cube, half, points, count)
                        continue
                    for under in range(firsts[lower], firsts[lower + 1]):
                        rise = z - cubes[under, Z]
                        dx, dy = cubes[cube, X] - cubes[under, X], cubes[cube, Y] - cubes[under, Y]
                        if abs(rise) > 1 + TOUCH or dx * dx + dy * dy > _NEAR_SQUARED:
                            continue
                        if bevel > 0 and SKIN < abs(rise) < 1 - SKIN:
                            return -1
                        if abs(rise) < 1 - SKIN:
                            flanked[upper] = 1
                        if rise >= 1 - TOUCH and bare and about[under, _BARE_TOP] > 0:
                            _flat(cubes, about, cube, half, points, count)
                            count = _clipped(cubes, about, under, half, points, count, spare)
                            height = cubes[under, Z] + 0.5
                if count == 0:
                    continue
                if found == len(patches) or end + 2 * count > len(corners):
                    return -1
                patches[found, LOWER], patches[found, UPPER], patches[found, START] = lower, upper, end
                end = patches[found, END] = hull(points, count, corners, end)
                for corner in range(patches[found, START], end):
                    corners[corner, Z] = height
                found += 1
    return found
