"""The common case of `Statics`, compiled: a small tower of level pieces that stands on level faces."""

import numpy as np

from sim.parts.placed import MASS, X, Y, Z
from sim.parts.polycube import Floats
from sim.support.compiled import compiled
from sim.tower.collision.contacts import TABLE
from sim.tower.collision.contacts_kernel import END, LOWER, START, UPPER, Ints, level_contacts, nearest_edge
from sim.tower.statics.simplex_kernel import FALLS, UNSURE, WEIGHT, borne
from sim.tower.tolerances import MARGINAL, ON_THE_EDGE, ROUNDING, SLIPPERY, SLIPPERY_SHARE

_MOST_LOADS = 12  # in one dense program; HiGHS is the quicker beyond
_GONE = -2  # the lower piece of a patch that has been peeled off


@compiled
def _peeled(loads: Floats, flanked: Ints, patches: Ints, corners: Floats, enough: float) -> float:
    """Add each piece that rests on one patch to what carries it. Give the least acceleration of those joints.

    A piece that is peeled off is left with no weight.
    """
    touching = np.zeros(len(loads), dtype=np.int64)
    for patch in range(len(patches)):
        touching[patches[patch, UPPER]] += 1
        if patches[patch, LOWER] != TABLE:
            touching[patches[patch, LOWER]] += 1
    worst, peeling = enough, True
    while peeling:
        peeling = False
        for patch in range(len(patches) - 1, -1, -1):
            lower, upper = patches[patch, LOWER], patches[patch, UPPER]
            if lower == _GONE or touching[upper] != 1:
                continue
            start, end = patches[patch, START], patches[patch, END]
            inside = nearest_edge(corners, start, end, loads[upper, X], loads[upper, Y])[0]
            if inside < -ON_THE_EDGE:
                return UNSURE if flanked[upper] else FALLS
            lever = abs(loads[upper, Z] - corners[start, Z])
            if lever > ROUNDING:
                worst = min(worst, max(inside, 0.0) / lever)
            if lower != TABLE:
                weight = loads[lower, WEIGHT] + loads[upper, WEIGHT]
                for axis in (X, Y, Z):
                    loads[lower, axis] += (
                        (loads[upper, axis] - loads[lower, axis]) * loads[upper, WEIGHT] / weight
                    )
                loads[lower, WEIGHT] = weight
                flanked[lower] |= flanked[upper]
                touching[lower] -= 1
            loads[upper, WEIGHT] = 0.0
            patches[patch, LOWER] = _GONE
            peeling = True
    return worst


@compiled
def quick_margin(
    cubes: Floats,
    pieces: int,
    bevel: float,
    friction: float,
    enough: float,
    stop_below: float,
    slippery: bool,
) -> tuple[float, bool]:
    """The acceleration that a scene bears on its level faces, up to `enough`, and whether it needs friction.

    It gives FALLS only if nothing could catch what falls, and UNSURE for all but clear cases. The first
    weakness under `stop_below` ends the search. Friction is looked into only with `slippery`.
    """
    firsts, flanked = np.empty(pieces + 1, dtype=np.int64), np.zeros(pieces, dtype=np.int64)
    patches, corners = np.empty((2 * len(cubes), 4), dtype=np.int64), np.empty((32 * len(cubes), 3))
    found = level_contacts(cubes, bevel, firsts, flanked, patches, corners)
    if found < 0:
        return UNSURE, False
    patches = patches[:found]
    loads = np.zeros((pieces, 4))
    for piece in range(pieces):
        for cube in range(firsts[piece], firsts[piece + 1]):
            loads[piece, WEIGHT] += cubes[cube, MASS]
            for axis in (X, Y, Z):
                loads[piece, axis] += cubes[cube, axis] / (firsts[piece + 1] - firsts[piece])
    any_flanked = flanked.sum() > 0
    worst = _peeled(loads, flanked, patches, corners, min(friction, enough))
    if worst < 0:
        return worst, False
    if worst < MARGINAL:
        return UNSURE, False

    # What is left goes to the linear program, numbered afresh and with a mean weight of 1.
    slots = np.empty(pieces, dtype=np.int64)
    left, total = 0, 0.0
    for piece in range(pieces):
        if loads[piece, WEIGHT] > 0:
            slots[piece] = left
            for column in range(4):
                loads[left, column] = loads[piece, column]
            total += loads[left, WEIGHT]
            left += 1
    if left == 0:
        return worst, False
    if left > _MOST_LOADS:
        return UNSURE, False
    for slot in range(left):
        loads[slot, WEIGHT] *= left / total
    ends = np.empty((len(corners), 2), dtype=np.int64)
    count = 0
    for patch in range(found):
        lower = patches[patch, LOWER]
        if lower != _GONE:
            for corner in range(patches[patch, START], patches[patch, END]):
                ends[count, LOWER] = TABLE if lower == TABLE else slots[lower]
                ends[count, UPPER] = slots[patches[patch, UPPER]]
                for axis in (X, Y, Z):
                    corners[count, axis] = corners[corner, axis]
                count += 1
    if count == 0:
        return UNSURE, False
    loads, ends = loads[:left], ends[:count]
    worst = borne(loads, corners, ends, friction, worst, max(stop_below, MARGINAL))
    if worst == FALLS and not any_flanked:
        return FALLS, False
    if worst < MARGINAL:
        return UNSURE, False
    if not slippery or friction <= SLIPPERY or worst < stop_below:
        return worst, False
    needed = SLIPPERY_SHARE * min(worst, SLIPPERY)
    on_ice = borne(loads, corners, ends, SLIPPERY, needed, needed)
    if on_ice == UNSURE:
        return UNSURE, False
    return worst, on_ice < needed
