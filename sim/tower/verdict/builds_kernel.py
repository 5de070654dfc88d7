"""The common case of `builds.build_once`, compiled: level pieces that come to lie on level faces.

A tower comes as `Scene.cube_rows`, and `firsts` has each piece's first row and then the end.
"""

import math

import numpy as np

from sim.parts.placed import AXES, MASS, X, Y, Z
from sim.parts.polycube import Floats
from sim.support.compiled import compiled
from sim.tower.collision.contacts import TABLE
from sim.tower.collision.contacts_kernel import END, LOWER, START, UPPER, Ints, level_contacts, nearest_edge
from sim.tower.collision.sweep_kernel import deepest, first_touch
from sim.tower.statics.simplex_kernel import FALLS, UNSURE, WEIGHT
from sim.tower.tolerances import (
    EASED,
    GRAZE,
    MISSES_SEAT,
    MOST_EASING,
    MOST_NUDGES,
    ON_THE_EDGE,
    ROUNDING,
    SKIN,
)

HOLDS = 0.0  # beside FALLS and UNSURE
_FLANKED = 4  # a column of the loads: above 0 if a neighbour might catch some of this one


@compiled
def _plainly_on_top(held: Floats, built: Floats, bottom: float, bevel: float) -> bool:
    """Whether nothing is higher than its `bottom`, and a face of it overlaps one at that height."""
    rests = False
    for under in range(len(built)):
        gap = bottom - built[under, Z] - 0.5
        if gap < -ROUNDING:
            return False
        for cube in range(len(held) if gap < ROUNDING else 0):
            dx, dy = held[cube, X] - built[under, X], held[cube, Y] - built[under, Y]
            rests |= held[cube, Z] < bottom + 1 and dx * dx + dy * dy < (1 - 2 * bevel - GRAZE) ** 2
    return rests


@compiled
def _laid(aim: Floats, held: Floats, built: Floats, error: Floats, bevel: float) -> float:
    """Write to `held` where the piece lies after an `error` of x, y and radians, as `Hand.place` has it."""
    x = y = 0.0
    bottom = math.inf
    for cube in range(len(aim)):
        x, y = x + aim[cube, X] / len(aim), y + aim[cube, Y] / len(aim)
        bottom = min(bottom, aim[cube, Z] - 0.5)
    cos, sin = math.cos(error[2]), math.sin(error[2])
    for cube in range(len(aim)):
        dx, dy = aim[cube, X] - x, aim[cube, Y] - y
        held[cube, X] = x + error[X] + cos * dx - sin * dy
        held[cube, Y] = y + error[Y] + sin * dx + cos * dy
        for axis in range(AXES, MASS, 3):
            held[cube, axis] = cos * aim[cube, axis] - sin * aim[cube, axis + 1]
            held[cube, axis + 1] = sin * aim[cube, axis] + cos * aim[cube, axis + 1]
    if _plainly_on_top(held, built, bottom, bevel):
        return HOLDS
    x = y = 0.0
    for _ in range(MOST_NUDGES):
        depth, dx, dy = deepest(held, built, bevel)
        if depth <= EASED and x * x + y * y <= MOST_EASING**2:
            drop = min(bottom, first_touch(held, built, bevel, 0.0, 0.0, -1.0))
            return FALLS if drop > MISSES_SEAT else HOLDS if abs(drop) < SKIN else UNSURE
        if depth <= EASED or not math.isfinite(dx):
            break
        x, y = x + dx, y + dy
        for cube in range(len(held)):
            held[cube, X] += dx
            held[cube, Y] += dy
    return UNSURE


@compiled
def _straight_down(loads: Floats, flanked: Ints, patches: Ints, corners: Floats) -> float:
    """HOLDS if each piece, from the last, can hand all its load to one patch. The loads are used up."""
    shared = False  # whether a load might have taken another way down
    for piece in range(len(loads) - 1, -1, -1):
        x, y = loads[piece, X] / loads[piece, WEIGHT], loads[piece, Y] / loads[piece, WEIGHT]
        supports, carrier = 0, piece
        for patch in range(len(patches)):
            lower = patches[patch, LOWER]
            if patches[patch, UPPER] == piece and lower < len(loads):
                if lower > piece:
                    return UNSURE
                supports += 1
                if nearest_edge(corners, patches[patch, START], patches[patch, END], x, y)[0] >= -ON_THE_EDGE:
                    carrier = lower
        if flanked[piece]:
            loads[piece, _FLANKED] = 1.0
        if carrier == piece:
            return UNSURE if shared or supports != 1 or loads[piece, _FLANKED] else FALLS
        shared = shared or supports > 1
        if carrier != TABLE:
            for column in (X, Y, WEIGHT, _FLANKED):
                loads[carrier, column] += loads[piece, column]
    return HOLDS


@compiled
def judge_steps(
    aims: Floats, firsts: Ints, guided: int, errors: Floats, bevel: float, cubes: Floats, steps: Floats
) -> int:
    """Build once into `cubes`, write each step's verdict to `steps`, and give the number of pieces laid.

    The first `guided` pieces lie as aimed, and are not judged. If the next piece after those laid has
    a verdict, it is that of laying it.
    """
    laid = guided
    while laid < len(steps):
        first, end = firsts[laid], firsts[laid + 1]
        steps[laid] = _laid(aims[first:end], cubes[first:end], cubes[:first], errors[laid], bevel)
        if steps[laid] != HOLDS:
            break
        laid += 1
    flanked = np.zeros(laid, dtype=np.int64)
    patches, corners = np.empty((2 * len(cubes), 4), dtype=np.int64), np.empty((32 * len(cubes), 3))
    found = level_contacts(cubes[: firsts[laid]], bevel, firsts[: laid + 1], flanked, patches, corners)
    for step in range(guided, laid):
        loads = np.zeros((step + 1, _FLANKED + 1))
        for piece in range(step + 1):
            for cube in range(firsts[piece], firsts[piece + 1]):
                loads[piece, WEIGHT] += cubes[cube, MASS]
                for axis in (X, Y):
                    loads[piece, axis] += cubes[cube, MASS] * cubes[cube, axis]
        steps[step] = UNSURE if found < 0 else _straight_down(loads, flanked, patches[:found], corners)
    return laid
