"""One piece that sinks, tips and slides without momentum among fixed ones, compiled.

Each step lets the piece sink a little along gravity, and takes the nearest motion that its contacts and
their friction allow (projected Gauss-Seidel). That is what a hand does when it slowly gives a piece its
weight. Bullet would have the piece bounce, and takes a hundred times as long for each try.

A bevelled cube is where 26 half-spaces meet, so the greatest distance beyond their planes tells how far
a point is from it. Contacts are the vertices of either side, and the crossings of edges.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.placed import AXES, X, Y, Z
from sim.parts.polycube import Floats
from sim.support.compiled import compiled

Vector = tuple[float, float, float]
Axes = tuple[Vector, Vector, Vector]

RESTS, TOO_LOW, STILL_MOVES = range(3)

_NEAR = 0.05  # cubes; features this close are contacts
_STRIDE = 0.04  # cubes that any point moves in a step at most; less than _NEAR, so nothing is passed
_SINK = 0.25  # cubes that a free piece would sink in a step, before _STRIDE cuts it short
_REST_STEPS = 6
_REST_MOVE = 4e-4  # cubes in _REST_STEPS; a centre of mass 0.001 beyond its support moves further
_SOLVED = 2e-6  # cubes; a sweep that changes no impulse by more is the last
_SWEEPS, _CAREFUL_SWEEPS = 120, 1500
_CREEPS = 10 * _REST_MOVE  # so slow a motion may be only the error of too few sweeps
_MOST_CONTACTS = 256
_ALONG = 0.1  # an edge whose slope against a face is less lies along it, and touches at both its ends
_ON_THE_PLANES = 1e-7  # cubes; a point this close to two planes is on the edge between them
_REACH_SQUARED = (math.sqrt(3) + _NEAR) ** 2  # cubes whose middles are further apart have no contact
_ARM, _NORMAL, _GAP, _PRESS, _RUB = 0, 3, 6, 7, 8  # where the parts of a contact begin
_CONTACT_COLUMNS = 11


class Body(NamedTuple):
    """The piece that moves, in its own frame. Its mass is 1."""

    centres: Floats  # of its cubes
    vertices: Floats  # of one cube
    edges: NDArray[np.intp]  # pairs of vertices
    bevel: float
    inertia: float  # one moment for all axes: where a piece rests does not depend on it
    radius: float


@compiled
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def _plus(a: Vector, times: float, b: Vector) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@compiled
def _scaled(times: float, a: Vector) -> Vector:
    return times * a[0], times * a[1], times * a[2]


@compiled
def _length(a: Vector) -> float:
    return math.sqrt(_dot(a, a))


@compiled
def _read(rows: Floats, row: int, column: int) -> Vector:
    return rows[row, column], rows[row, column + 1], rows[row, column + 2]


@compiled
def _write(rows: Floats, row: int, column: int, a: Vector) -> None:
    rows[row, column], rows[row, column + 1], rows[row, column + 2] = a


@compiled
def _outward(axes: Axes, a: Vector) -> Vector:
    """From a cube's own frame to the table's."""
    return _plus(_plus(_scaled(a[0], axes[0]), a[1], axes[1]), a[2], axes[2])


@compiled
def _inward(axes: Axes, a: Vector) -> Vector:
    return _dot(axes[0], a), _dot(axes[1], a), _dot(axes[2], a)


@compiled
def _beyond(point: Vector, bevel: float) -> tuple[float, Vector]:
    """Of a cube's planes, the one that a point in its frame is furthest beyond: distance and normal."""
    x, y, z = abs(point[0]), abs(point[1]), abs(point[2])
    sx, sy, sz = math.copysign(1.0, point[0]), math.copysign(1.0, point[1]), math.copysign(1.0, point[2])
    most, least = max(x, y, z), min(x, y, z)
    face = most - 0.5
    edge = (x + y + z - least - 1 + bevel) / math.sqrt(2)
    corner = (x + y + z - 1.5 + 2 * bevel) / math.sqrt(3)
    if face + _ON_THE_PLANES >= max(edge, corner):  # on its rim, a face still carries
        if x == most:
            return face, (sx, 0.0, 0.0)
        return face, (0.0, sy, 0.0) if y == most else (0.0, 0.0, sz)
    if corner > edge:
        return corner, _scaled(1 / math.sqrt(3), (sx, sy, sz))
    if x == least:
        return edge, _scaled(1 / math.sqrt(2), (0.0, sy, sz))
    return edge, _scaled(1 / math.sqrt(2), (sx, 0.0, sz) if y == least else (sx, sy, 0.0))


@compiled
def _crossing(start: Vector, run: Vector, slope: float, bevel: float) -> tuple[float, float, Vector]:
    """Where a line passes an edge of a cube: the share of `run`, the gap, and the normal across both.

    The distance along the line is convex and straight in parts. This finds the bend at which its slope
    passes `slope`, by meeting the straight parts from both sides. The share is -1 if there is none.
    """
    left, right = 0.0, 1.0
    left_gap, left_normal = _beyond(start, bevel)
    right_gap, right_normal = _beyond(_plus(start, 1.0, run), bevel)
    if not _dot(left_normal, run) < slope < _dot(right_normal, run):
        return -1.0, 0.0, left_normal
    for _ in range(8):
        falls, rises = _dot(left_normal, run), _dot(right_normal, run)
        share = (right_gap - rises * right - left_gap + falls * left) / (falls - rises)
        gap, normal = _beyond(_plus(start, share, run), bevel)
        if gap - left_gap - falls * (share - left) < _ON_THE_PLANES:
            across = _plus(_scaled(rises, left_normal), -falls, right_normal)
            size = _length(across)
            return share, gap * (rises - falls) / size, _scaled(1 / size, across)
        if _dot(normal, run) < slope:
            left, left_gap, left_normal = share, gap, normal
        else:
            right, right_gap, right_normal = share, gap, normal
    return -1.0, 0.0, left_normal


@compiled
def _add(contacts: Floats, count: int, arm: Vector, normal: Vector, gap: float) -> int:
    if count == _MOST_CONTACTS:
        return count
    _write(contacts, count, _ARM, arm)
    _write(contacts, count, _NORMAL, normal)
    _write(contacts, count, _RUB, (0.0, 0.0, 0.0))
    contacts[count, _GAP] = gap
    contacts[count, _PRESS] = 0.0
    return count + 1


@compiled
def _between(
    body: Body,
    own: Vector,
    axes: Axes,
    other: Vector,
    its_axes: Axes,
    contacts: Floats,
    count: int,
    seen: Floats,
) -> int:
    """Add the contacts of the piece's cube at `own` with a fixed one. Both count from its centroid."""
    vertices, edges, bevel = body.vertices, body.edges, body.bevel
    apart = _plus(own, -1.0, other)
    for n in range(len(vertices)):
        theirs = _plus(other, 1.0, _outward(its_axes, _read(vertices, n, 0)))
        gap, normal = _beyond(_inward(axes, _plus(theirs, -1.0, own)), bevel)
        if gap < _NEAR:
            count = _add(contacts, count, theirs, _scaled(-1.0, _outward(axes, normal)), gap)
        ours = _plus(apart, 1.0, _outward(axes, _read(vertices, n, 0)))
        point = _inward(its_axes, ours)
        gap, normal = _beyond(point, bevel)
        _write(seen, n, 0, point)
        seen[n, 3] = gap
        if gap < _NEAR:
            count = _add(contacts, count, _plus(other, 1.0, ours), _outward(its_axes, normal), gap)
    for n in range(len(edges)):
        start = _read(seen, edges[n, 0], 0)
        run = _plus(_read(seen, edges[n, 1], 0), -1.0, start)
        length = _length(run)
        if seen[edges[n, 0], 3] + seen[edges[n, 1], 3] - length > 2 * _NEAR:
            continue
        found = -1.0
        for slope in (-_ALONG, _ALONG):
            share, gap, normal = _crossing(start, run, slope * length, bevel)
            if share >= 0 and gap < _NEAR and abs(share - found) > _ON_THE_PLANES:
                arm = _plus(other, 1.0, _outward(its_axes, _plus(start, share, run)))
                count = _add(contacts, count, arm, _outward(its_axes, normal), gap)
                found = share
    return count


@compiled
def _find_contacts(
    body: Body, position: Vector, axes: Axes, fixed: Floats, contacts: Floats, seen: Floats
) -> int:
    count = 0
    for cube in range(len(body.centres)):
        own = _outward(axes, _read(body.centres, cube, 0))
        if position[Z] + own[Z] < 1:
            for n in range(len(body.vertices)):
                arm = _plus(own, 1.0, _outward(axes, _read(body.vertices, n, 0)))
                if position[Z] + arm[Z] < _NEAR:
                    count = _add(contacts, count, arm, (0.0, 0.0, 1.0), position[Z] + arm[Z])
        for row in range(len(fixed)):
            other = _plus((fixed[row, X], fixed[row, Y], fixed[row, Z]), -1.0, position)
            apart = _plus(own, -1.0, other)
            if _dot(apart, apart) < _REACH_SQUARED:
                its_axes = _read(fixed, row, AXES), _read(fixed, row, AXES + 3), _read(fixed, row, AXES + 6)
                count = _between(body, own, axes, other, its_axes, contacts, count, seen)
    return count


@compiled
def _allowed(
    contacts: Floats, count: int, move: Vector, friction: float, inertia: float, sweeps: int
) -> tuple[Vector, Vector]:
    """The shift and the turn nearest to a free `move` that close no gap by more than it has."""
    rotation = (0.0, 0.0, 0.0)
    for _ in range(sweeps):
        change = 0.0
        for n in range(count):
            arm, normal = _read(contacts, n, _ARM), _read(contacts, n, _NORMAL)
            lever = _cross(arm, normal)
            gap = contacts[n, _GAP] + _dot(move, normal) + _dot(rotation, lever)
            before = contacts[n, _PRESS]
            if before == 0 and gap >= 0:
                continue
            press = max(before - gap / (1 + _dot(lever, lever) / inertia), 0.0)
            move = _plus(move, press - before, normal)
            rotation = _plus(rotation, (press - before) / inertia, lever)
            slip = _plus(move, 1.0, _cross(rotation, arm))
            slip = _plus(slip, -_dot(slip, normal), normal)
            rub = _plus(_read(contacts, n, _RUB), -1 / (1 + _dot(arm, arm) / inertia), slip)
            if _length(rub) > friction * press:
                rub = _scaled(friction * press / _length(rub), rub)
            more = _plus(rub, -1.0, _read(contacts, n, _RUB))
            move = _plus(move, 1.0, more)
            rotation = _plus(rotation, 1 / inertia, _cross(arm, more))
            contacts[n, _PRESS] = press
            _write(contacts, n, _RUB, rub)
            change = max(change, abs(press - before), _length(more))
        if change < _SOLVED:
            break
    return move, rotation


@compiled
def _turned(a: Vector, rotation: Vector) -> Vector:
    """`a` turned about `turn` by its length in radians (Rodrigues)."""
    angle = _length(rotation)
    if angle == 0:
        return a
    axis = _scaled(1 / angle, rotation)
    around = _cross(axis, a)
    return _plus(_plus(a, math.sin(angle), around), 1 - math.cos(angle), _cross(axis, around))


@compiled
def _top(body: Body, position: Vector, axes: Axes) -> float:
    up = _inward(axes, (0.0, 0.0, 1.0))
    highest = -math.inf
    for cube in range(len(body.centres)):
        highest = max(highest, _dot(_read(body.centres, cube, 0), up))
    x, y, z = abs(up[0]), abs(up[1]), abs(up[2])
    return position[Z] + highest + (0.5 - body.bevel) * (x + y + z) + body.bevel * max(x, y, z)


@compiled
def sink(
    body: Body,
    pose: Floats,
    fixed: Floats,
    gravity: Vector,
    friction: float,
    least_top: float,
    most_steps: int,
) -> int:
    """Move `pose`, whose rows are the piece's three axes and its centroid, until the piece rests.

    `fixed` is a scene's `cube_rows`, and `gravity` about a unit vector. It gives up with TOO_LOW once
    the piece's top is below `least_top`.
    """
    contacts = np.empty((_MOST_CONTACTS, _CONTACT_COLUMNS))
    seen = np.empty((len(body.vertices), 4))  # each vertex in a fixed cube's frame, and its gap
    axes = _read(pose, 0, 0), _read(pose, 1, 0), _read(pose, 2, 0)
    position = _read(pose, 3, 0)
    moved = turned = (0.0, 0.0, 0.0)
    outcome = STILL_MOVES
    sweeps = _SWEEPS
    for step in range(1, most_steps + 1):
        count = _find_contacts(body, position, axes, fixed, contacts, seen)
        move, rotation = _allowed(contacts, count, _scaled(_SINK, gravity), friction, body.inertia, sweeps)
        share = min(1.0, _STRIDE / (_length(move) + body.radius * _length(rotation)))
        move, rotation = _scaled(share, move), _scaled(share, rotation)
        position = _plus(position, 1.0, move)
        axes = _turned(axes[0], rotation), _turned(axes[1], rotation), _turned(axes[2], rotation)
        moved, turned = _plus(moved, 1.0, move), _plus(turned, 1.0, rotation)
        if _top(body, position, axes) < least_top:
            outcome = TOO_LOW
            break
        if step % _REST_STEPS == 0:
            distance = _length(moved) + body.radius * _length(turned)
            if distance < _REST_MOVE:
                outcome = RESTS
                break
            sweeps = _CAREFUL_SWEEPS if distance < _CREEPS else _SWEEPS
            moved = turned = (0.0, 0.0, 0.0)
    for row in range(3):
        _write(pose, row, 0, axes[row])
    _write(pose, 3, 0, position)
    return outcome
