"""The compiled part of a builder's eye: where on a tower each stance would be safest.

A seat is the bare level faces that one piece has at one height. A piece put there lies square to it, and
weighs on a chain of joints down to the table. Each joint is judged by its centre of mass alone.
Lengths are in cubes. An acceleration is level and in g, as in statics.
"""

import math

import numpy as np

from sim.parts.placed import CUBES, X, Y, Z
from sim.parts.placed import MASS as DENSITY
from sim.parts.polycube import Floats
from sim.support.compiled import compiled
from sim.tower.collision.contacts import TABLE
from sim.tower.collision.contacts_kernel import (
    END,
    LOWER,
    START,
    UPPER,
    Ints,
    hull,
    level_contacts,
    nearest_edge,
)

# A row of `stances`. From CELLS on come x, y and z of each cube's middle, seen from the centroid.
MASS, LIFT, CROWN_X, CROWN_Y, CELLS = range(5)
# A row of the answer: a stance, the piece under it, its centroid's place over that seat, and how it looks.
STANCE, BELOW, AT_X, AT_Y, SEAT_Z, BEARS, DRIFT = range(7)
# A row for one edge of a joint: its outward normal, its place along that normal, the joint's level, and the
# moments of the mass on the joint about that edge and about that level.
_OUT_X, _OUT_Y, _EDGE, _LEVEL, _HOLDING, _LEANING = range(6)

_SPOTS = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4]) / 10  # across a cube's face, the likeliest first
_PLUMB_SPOTS = np.linspace(-1.6, 1.6, 9)
_LATER_MASS, _LATER_LIFT = 8.0, 3.0  # what is still to come, for finding the plumb line
_SAME_STOREY = 0.5
_COVERED = 0.8  # between the middles of two cubes in the plan; a face under a nearer one is of no use
_ELBOW_ROOM = 0.03  # left between a piece and what stands beside it
_MOST_EDGES = 512


@compiled
def _add_edges(
    corners: Floats, count: int, level: float, load: Floats, mass: float, edges: Floats, rows: int
) -> int:
    """Append a row for each edge of an outline that carries `mass` with its centre at `load`."""
    for n in range(count):
        following = (n + 1) % count
        dx, dy = corners[following, X] - corners[n, X], corners[following, Y] - corners[n, Y]
        length = math.hypot(dx, dy)
        if length > 0 and rows < len(edges):
            out_x, out_y = dy / length, -dx / length
            edge = out_x * corners[n, X] + out_y * corners[n, Y]
            edges[rows, _OUT_X], edges[rows, _OUT_Y] = out_x, out_y
            edges[rows, _EDGE], edges[rows, _LEVEL] = edge, level
            edges[rows, _HOLDING] = mass * (edge - out_x * load[X] - out_y * load[Y])
            edges[rows, _LEANING] = mass * (load[Z] - level)
            rows += 1
    return rows


@compiled
def _joints_under(
    piece: int, cubes: Floats, firsts: Ints, patches: Ints, corners: Floats, edges: Floats
) -> int:
    """Fill `edges` for each joint from under `piece` down to the table, and give their number."""
    group = np.zeros(len(firsts) - 1, dtype=np.bool_)
    points, outline, load = np.empty((len(corners), 2)), np.empty((2 * len(corners), 2)), np.empty(3)
    rows = 0
    while piece != TABLE:
        group[piece] = growing = True
        while growing:  # all that rests on the group belongs to it
            growing = False
            for patch in range(len(patches)):
                lower, upper = patches[patch, LOWER], patches[patch, UPPER]
                if lower != TABLE and group[lower] and not group[upper]:
                    group[upper] = growing = True
        count, level, piece = 0, -math.inf, TABLE
        for patch in range(len(patches)):
            lower = patches[patch, LOWER]
            if group[patches[patch, UPPER]] and (lower == TABLE or not group[lower]):
                for corner in range(patches[patch, START], patches[patch, END]):
                    points[count, X], points[count, Y] = corners[corner, X], corners[corner, Y]
                    count += 1
                if corners[patches[patch, START], Z] > level:
                    level, piece = corners[patches[patch, START], Z], lower
        if count == 0:
            break
        mass = load[X] = load[Y] = load[Z] = 0.0
        for member in range(len(group)):
            for cube in range(firsts[member], firsts[member + 1] if group[member] else 0):
                mass += cubes[cube, DENSITY]
                for axis in range(3):
                    load[axis] += cubes[cube, DENSITY] * cubes[cube, axis]
        for axis in range(3):
            load[axis] /= mass
        rows = _add_edges(outline, hull(points, count, outline, 0), level, load, mass, edges, rows)
    return rows


@compiled
def _bears(edges: Floats, rows: int, mass: float, x: float, y: float, z: float, to_beat: float) -> float:
    """The acceleration that the joints seem to bear with one more mass centred at (x, y, z).

    It stops at the first edge that bears no more than `to_beat`, and puts that one first for the next spot.
    """
    least = math.inf
    for n in range(rows):
        inside = edges[n, _EDGE] - edges[n, _OUT_X] * x - edges[n, _OUT_Y] * y
        leaning = abs(edges[n, _LEANING] + mass * (z - edges[n, _LEVEL]))
        least = min(least, (edges[n, _HOLDING] + mass * inside) / leaning)
        if least <= to_beat:
            for column in range(_LEANING + 1 if n else 0):
                edges[0, column], edges[n, column] = edges[n, column], edges[0, column]
            break
    return least


@compiled
def _is_bare(cubes: Floats, cube: int) -> bool:
    for other in range(len(cubes)):
        dx, dy = cubes[other, X] - cubes[cube, X], cubes[other, Y] - cubes[cube, Y]
        if cubes[other, Z] > cubes[cube, Z] + _SAME_STOREY and dx * dx + dy * dy < _COVERED**2:
            return False
    return True


@compiled
def _comes_down(stance: Floats, x: float, y: float, seat_z: float, around: Floats, count: int) -> bool:
    """Whether the stance can be lowered past the cubes `around`: rows of x, y, z and half their width."""
    for cell in range(CELLS, CELLS + 3 * int(stance[MASS]), 3):
        z = seat_z + stance[LIFT] + stance[cell + Z]
        for n in range(count):
            room = 0.5 + around[n, 3] + _ELBOW_ROOM
            beside = (
                abs(x + stance[cell + X] - around[n, X]) > room
                or abs(y + stance[cell + Y] - around[n, Y]) > room
            )
            if not beside and around[n, Z] > z - _SAME_STOREY:
                return False
    return True


@compiled
def _own_joint(stance: Floats, x: float, y: float, faces: Floats, count: int, half: float) -> float:
    """The acceleration that tips the stance off the patch that its foot shares with these faces."""
    most = 4 * count * int(stance[MASS])
    points, outline, found = np.empty((most, 2)), np.empty((2 * most, 2)), 0
    for cell in range(CELLS, CELLS + 3 * int(stance[MASS]), 3):
        if stance[LIFT] + stance[cell + Z] > 1:
            continue
        for face in range(count):
            foot_x, foot_y = x + stance[cell + X], y + stance[cell + Y]
            left, right = max(foot_x, faces[face, X]) - half, min(foot_x, faces[face, X]) + half
            near, far = max(foot_y, faces[face, Y]) - half, min(foot_y, faces[face, Y]) + half
            if left < right and near < far:
                for corner in range(4):
                    points[found, X] = left if corner < 2 else right
                    points[found, Y] = near if corner % 2 else far
                    found += 1
    if found == 0:
        return -1.0
    inside = nearest_edge(outline, 0, hull(points, found, outline, 0), x, y)[0]
    return inside / float(stance[LIFT])


@compiled
def _turn_edges(edges: Floats, rows: int, cos: float, sin: float) -> None:
    """Into the frame of a seat. It turns about the origin, so the edges keep their places."""
    for n in range(rows):
        out_x, out_y = edges[n, _OUT_X], edges[n, _OUT_Y]
        edges[n, _OUT_X], edges[n, _OUT_Y] = cos * out_x + sin * out_y, cos * out_y - sin * out_x


@compiled
def _plumb_line(edges: Floats, rows: int, x: float, y: float, z: float) -> tuple[float, float]:
    """Where near (x, y) more weight would do the most good."""
    best, best_x, best_y = -math.inf, x, y
    for dx in _PLUMB_SPOTS:
        for dy in _PLUMB_SPOTS:
            bears = _bears(edges, rows, _LATER_MASS, x + dx, y + dy, z + _LATER_LIFT, best)
            if bears > best:
                best, best_x, best_y = bears, x + dx, y + dy
    return best_x, best_y


@compiled
def _safest_spot(
    stance: Floats,
    seat_z: float,
    faces: Floats,
    count: int,
    edges: Floats,
    rows: int,
    around: Floats,
    near: int,
) -> tuple[float, float, float]:
    best, best_x, best_y = -math.inf, 0.0, 0.0
    for face in range(count):
        for dx in _SPOTS:
            for dy in _SPOTS:
                x, y = faces[face, X] + dx, faces[face, Y] + dy
                bears = _bears(edges, rows, stance[MASS], x, y, seat_z + stance[LIFT], best)
                if bears > best and _comes_down(stance, x, y, seat_z, around, near):
                    best, best_x, best_y = bears, x, y
    return best, best_x, best_y


@compiled
def places(
    cubes: Floats, yaws: Floats, bevel: float, stances: Floats, lowest: float, highest: float
) -> Floats:
    """A row for each stance on each seat between two heights, at the spot that seems safest.

    `cubes` are the rows of a scene of level pieces, and `yaws` their turns in radians.
    """
    pieces, half = len(yaws), 0.5 - bevel
    firsts, flanked = np.empty(pieces + 1, dtype=np.int64), np.zeros(pieces, dtype=np.int64)
    patches, corners = np.empty((4 * len(cubes), 4), dtype=np.int64), np.empty((64 * len(cubes), 3))
    found = level_contacts(cubes, bevel, firsts, flanked, patches, corners)
    answer, answers = np.empty((len(cubes) * len(stances), DRIFT + 1)), 0
    if found < 0:
        return answer[:0]
    edges, nothing = np.empty((_MOST_EDGES, _LEANING + 1)), np.zeros(3)
    faces, around = np.empty((len(cubes), 2)), np.empty((len(cubes), 4))
    points, outline = np.empty((4 * len(cubes), 2)), np.empty((8 * len(cubes), 2))
    seated = np.zeros(len(cubes), dtype=np.bool_)
    for piece in range(pieces):
        cos, sin = math.cos(yaws[piece]), math.sin(yaws[piece])
        for first in range(firsts[piece], firsts[piece + 1]):
            seat_z = cubes[first, Z] + 0.5
            if seated[first] or not lowest <= seat_z <= highest or not _is_bare(cubes, first):
                continue

            # The seat's faces and all that is higher, in the seat's own frame.
            count = near = 0
            for owner in range(pieces):
                angle = yaws[owner] - yaws[piece]
                for cube in range(firsts[owner], firsts[owner] + int(cubes[firsts[owner], CUBES])):
                    x = cos * cubes[cube, X] + sin * cubes[cube, Y]
                    y = cos * cubes[cube, Y] - sin * cubes[cube, X]
                    if cubes[cube, Z] > seat_z:
                        around[near, X], around[near, Y], around[near, Z] = x, y, cubes[cube, Z]
                        around[near, 3] = (abs(math.cos(angle)) + abs(math.sin(angle))) / 2
                        near += 1
                    elif owner == piece and cubes[cube, Z] > seat_z - 1 and _is_bare(cubes, cube):
                        faces[count, X], faces[count, Y], seated[cube] = x, y, True
                        for corner in range(4):
                            points[4 * count + corner, X] = x + (half if corner < 2 else -half)
                            points[4 * count + corner, Y] = y + (half if corner % 2 else -half)
                        count += 1

            rows = _joints_under(piece, cubes, firsts, patches[:found], corners, edges)
            _turn_edges(edges, rows, cos, sin)
            plumb_x, plumb_y = _plumb_line(edges, rows, faces[0, X], faces[0, Y], seat_z)
            rows = _add_edges(outline, hull(points, 4 * count, outline, 0), seat_z, nothing, 0.0, edges, rows)
            for number in range(len(stances)):
                stance = stances[number]
                bears, x, y = _safest_spot(stance, seat_z, faces, count, edges, rows, around, near)
                if bears > 0:
                    row = answer[answers]
                    row[STANCE], row[BELOW], row[SEAT_Z] = number, piece, seat_z
                    row[AT_X], row[AT_Y] = cos * x - sin * y, sin * x + cos * y
                    row[BEARS] = min(bears, _own_joint(stance, x, y, faces, count, half))
                    row[DRIFT] = math.hypot(x + stance[CROWN_X] - plumb_x, y + stance[CROWN_Y] - plumb_y)
                    answers += 1
    return answer[:answers]
