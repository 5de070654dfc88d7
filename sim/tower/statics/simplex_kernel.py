"""The linear program of `linear_program` for a few level pieces, as a compiled revised simplex method.

Setting a program up in HiGHS costs a millisecond, and a simulated builder asks after every piece. This
takes a twentieth of that. It prices the round friction cones directly, checks its own answers, and says
UNSURE wherever rounding could matter, so that HiGHS decides those.

Each piece has six rows, in units of its own weight. The last row keeps the acceleration within a square,
as a mix of that square's corners and its middle.
"""

import math

import numpy as np

from sim.parts.placed import X, Y, Z
from sim.parts.polycube import Floats
from sim.support.compiled import compiled
from sim.tower.collision.contacts_kernel import LOWER, UPPER, Ints, hull, nearest_edge
from sim.tower.tolerances import (
    CLEARLY_UNBALANCED,
    DRIFT,
    EXACT,
    NEARLY_SLIDING,
    PERTURBATION,
    RAY_GAIN,
    ROUND_RIM,
    SMALLEST_PIVOT,
)

FALLS, UNSURE = -1.0, -2.0
WEIGHT = 3  # a load is a row of x, y, z and its weight

# The basis has a row for each variable: its acceleration's x and y, whether it is a helping hand, its value.
_HELPS, _VALUE = 2, 3
_MOST_PIVOTS = 60  # for each row, in one solve
_MOST_DIRECTIONS = 96
_FAR_ENOUGH = 1.5  # times the weakest so far; a corner of the square is nearer
_SQUARE = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (0.0, 0.0)])
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples never repeat, so no two rows are perturbed alike


@compiled
def _best_ray(
    loads: Floats, corners: Floats, ends: Ints, friction: float, duals: Floats, column: Floats
) -> float:
    """Write the column of the ray of any friction cone that gains most, and give that gain."""
    most, best, fx, fy = 0.0, 0, 0.0, 0.0
    for corner in range(len(ends)):
        gx = gy = gz = 0.0
        for end in (LOWER, UPPER):
            piece = ends[corner, end]
            if piece >= 0:
                row, scale = 6 * piece, (1.0 if end == UPPER else -1.0) / loads[piece, WEIGHT]
                x = corners[corner, X] - loads[piece, X]
                y = corners[corner, Y] - loads[piece, Y]
                z = corners[corner, Z] - loads[piece, Z]
                gx += scale * (duals[row] + duals[row + 4] * z - duals[row + 5] * y)
                gy += scale * (duals[row + 1] + duals[row + 5] * x - duals[row + 3] * z)
                gz += scale * (duals[row + 2] + duals[row + 3] * y - duals[row + 4] * x)
        slip = math.sqrt(gx * gx + gy * gy)
        if gz + friction * slip > most:
            most, best = gz + friction * slip, corner
            share = friction / slip if slip > RAY_GAIN else 0.0
            fx, fy = share * gx, share * gy
    for row in range(len(column)):
        column[row] = 0.0
    for end in (LOWER, UPPER):
        piece = ends[best, end]
        if piece >= 0:
            row, scale = 6 * piece, (1.0 if end == UPPER else -1.0) / loads[piece, WEIGHT]
            x = corners[best, X] - loads[piece, X]
            y = corners[best, Y] - loads[piece, Y]
            z = corners[best, Z] - loads[piece, Z]
            column[row], column[row + 1], column[row + 2] = scale * fx, scale * fy, scale
            column[row + 3] = scale * (y - z * fy)
            column[row + 4] = scale * (z * fx - x)
            column[row + 5] = scale * (x * fy - y * fx)
    return most


@compiled
def _pivot(inverse: Floats, basis: Floats, column: Floats, effect: Floats) -> int:
    """Bring a column into the basis, and give its place there: -1 if nothing limits it.

    `inverse` holds the inverse of the basis column by column.
    """
    rows = len(column)
    for row in range(rows):
        effect[row] = 0.0
    for n in range(rows):
        if column[n] != 0:
            for row in range(rows):
                effect[row] += column[n] * inverse[n, row]
    leaving, step = -1, math.inf
    for row in range(rows):
        if effect[row] > SMALLEST_PIVOT and basis[row, _VALUE] < step * effect[row]:
            leaving, step = row, basis[row, _VALUE] / effect[row]
    if leaving < 0:
        return leaving
    for row in range(rows):
        basis[row, _VALUE] = max(basis[row, _VALUE] - step * effect[row], 0.0)
    basis[leaving, _VALUE] = step
    for n in range(rows):
        share = inverse[n, leaving] / effect[leaving]
        if share != 0:
            for row in range(rows):
                inverse[n, row] -= share * effect[row]
            inverse[n, leaving] = share
    return leaving


@compiled
def _solve(
    loads: Floats,
    corners: Floats,
    ends: Ints,
    friction: float,
    inverse: Floats,
    columns: Floats,
    basis: Floats,
    side: float,
    dx: float,
    dy: float,
    goal: float,
) -> bool:
    """With `side` 0, do without the helping hands. Otherwise go along (dx, dy), at most to `goal`."""
    rows = len(basis)
    duals, column, effect = np.empty(rows), np.empty(rows), np.empty(rows)
    for _ in range(_MOST_PIVOTS * rows):
        for n in range(rows):
            duals[n] = 0.0
        cost = 0.0
        for row in range(rows):
            price = basis[row, _HELPS] - dx * basis[row, X] - dy * basis[row, Y]
            if price != 0:
                cost += price * basis[row, _VALUE]
                for n in range(rows):
                    duals[n] += price * inverse[n, row]
        if cost <= -goal:
            return True
        gain = _best_ray(loads, corners, ends, friction, duals, column)
        chosen = -1
        if side > 0:
            along_x, along_y = dx, dy
            for row in range(0, rows - 1, 6):
                along_x, along_y = along_x + duals[row], along_y + duals[row + 1]
            for n in range(len(_SQUARE)):
                mixed = side * (along_x * _SQUARE[n, X] + along_y * _SQUARE[n, Y]) + duals[rows - 1]
                if mixed > gain:
                    gain, chosen = mixed, n
        if gain <= RAY_GAIN:
            return True
        x = y = 0.0
        if chosen >= 0:
            x, y = side * _SQUARE[chosen, X], side * _SQUARE[chosen, Y]
            for row in range(rows):
                column[row] = 0.0
            for row in range(0, rows - 1, 6):
                column[row], column[row + 1] = x, y
            column[rows - 1] = 1.0
        place = _pivot(inverse, basis, column, effect)
        if place < 0:
            return False
        basis[place, X], basis[place, Y], basis[place, _HELPS] = x, y, 0.0
        for row in range(rows):
            columns[row, place] = column[row]
    return False


@compiled
def _is_true(columns: Floats, basis: Floats, weights: Floats) -> bool:
    """Whether the forces found really balance. The inverse gathers rounding with every pivot."""
    for row in range(len(basis)):
        total = 0.0
        for place in range(len(basis)):
            total += columns[row, place] * basis[place, _VALUE]
        if not abs(total - weights[row]) <= DRIFT:
            return False
    return True


@compiled
def borne(
    loads: Floats, corners: Floats, ends: Ints, friction: float, enough: float, stop_below: float
) -> float:
    """The acceleration that the loads bear in every direction, up to `enough`; or FALLS, or UNSURE.

    `ends` has the lower and the upper load at each corner. The first weakness under `stop_below` ends it.
    """
    rows = 6 * len(loads) + 1
    inverse, columns = np.zeros((rows, rows)), np.zeros((rows, rows))
    basis, weights = np.zeros((rows, 4)), np.empty(rows)
    for row in range(rows):
        weights[row] = 1.0 if row % 6 == 2 or row == rows - 1 else PERTURBATION * (1 + row * _GOLDEN % 1)
        inverse[row, row] = columns[row, row] = 1.0
        basis[row, _VALUE] = weights[row]
        basis[row, _HELPS] = 1.0 if row < rows - 1 else 0.0
    if not _solve(loads, corners, ends, friction, inverse, columns, basis, 0.0, 0.0, 0.0, 0.0):
        return UNSURE
    hands = needed = 0.0
    for row in range(rows):
        hands += basis[row, _HELPS]
        needed += basis[row, _HELPS] * basis[row, _VALUE]
    if hands > 0:
        return FALLS if needed > CLEARLY_UNBALANCED and _is_true(columns, basis, weights) else UNSURE

    # Grow a polygon inside the region, always at its edge nearest to zero, as `Statics.limit` does.
    found, outline = np.zeros((_MOST_DIRECTIONS + 1, 2)), np.empty((2 * _MOST_DIRECTIONS + 2, 2))
    worst = enough
    dx = dy = 0.0
    for count in range(_MOST_DIRECTIONS):
        if count < 4:
            dx, dy = _SQUARE[count, X] * math.sqrt(0.5), _SQUARE[count, Y] * math.sqrt(0.5)
        goal = _FAR_ENOUGH * worst
        if not _solve(loads, corners, ends, friction, inverse, columns, basis, enough, dx, dy, goal):
            return UNSURE
        if not _is_true(columns, basis, weights):
            return UNSURE
        x = y = 0.0
        for row in range(rows):
            x, y = x + basis[row, X] * basis[row, _VALUE], y + basis[row, Y] * basis[row, _VALUE]
        found[count + 1, X], found[count + 1, Y] = x, y
        if x * dx + y * dy < worst - EXACT / 2:
            worst = max(x * dx + y * dy, 0.0)
        if worst < stop_below:
            return worst
        if count >= 3:
            end = hull(found, count + 2, outline, 0)
            inside, dx, dy = nearest_edge(outline, 0, end, 0.0, 0.0)
            if end < 3 or inside == math.inf:
                return UNSURE
            slack = max(EXACT, ROUND_RIM * worst) if worst > NEARLY_SLIDING * friction else EXACT
            if inside >= worst - slack:
                return worst
    return UNSURE
