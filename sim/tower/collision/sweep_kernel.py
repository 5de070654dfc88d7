"""The separating-axis test between a held piece and a scene, cube by cube and compiled.

Both come as `Placed.cube_rows`. All cubes of a piece are turned alike, so the axes that can part two
pieces are worked out once for the two.
"""

import math

import numpy as np

from sim.parts.boxes import EDGES, NORMALS, PARALLEL
from sim.parts.placed import AXES, CUBES, X, Y, Z
from sim.parts.polycube import Floats
from sim.support.compiled import compiled
from sim.tower.tolerances import GRAZE, LEVEL_NORMAL, ROUNDING

WIDTH = 3  # an axis is a row of x, y, z and the distance along it at which two cubes' middles touch
_NORMALS = len(NORMALS)
_MOST_AXES = 2 * _NORMALS + EDGES * EDGES
_DIAGONAL_SQUARED = 3.0  # cubes whose middles are further apart cannot touch


@compiled
def _reach(cubes: Floats, cube: int, bevel: float, x: float, y: float, z: float) -> float:
    """How far a cube reaches from its middle along a unit vector."""
    total = most = 0.0
    for axis in range(AXES, AXES + 9, 3):
        part = abs(cubes[cube, axis] * x + cubes[cube, axis + 1] * y + cubes[cube, axis + 2] * z)
        total += part
        most = max(most, part)
    return (0.5 - bevel) * total + bevel * most


@compiled
def _find_axes(held: Floats, cubes: Floats, other: int, bevel: float, axes: Floats) -> int:
    """Fill `axes` with both cubes' face normals and the directions across their edges; give their number."""
    normals = _NORMALS if bevel > 0 else 3
    edges = EDGES if bevel > 0 else 3
    for n in range(normals):
        for part in range(3):
            own = theirs = 0.0
            for axis in range(3):
                own += NORMALS[n, axis] * held[0, AXES + 3 * axis + part]
                theirs += NORMALS[n, axis] * cubes[other, AXES + 3 * axis + part]
            axes[2 * n, part] = own
            axes[2 * n + 1, part] = theirs
    count = 2 * normals
    for a in range(0, 2 * edges, 2):
        for b in range(1, 2 * edges, 2):
            x = axes[a, Y] * axes[b, Z] - axes[a, Z] * axes[b, Y]
            y = axes[a, Z] * axes[b, X] - axes[a, X] * axes[b, Z]
            z = axes[a, X] * axes[b, Y] - axes[a, Y] * axes[b, X]
            length = math.sqrt(x * x + y * y + z * z)
            if length >= PARALLEL:
                axes[count, X] = x / length
                axes[count, Y] = y / length
                axes[count, Z] = z / length
                count += 1
    for n in range(count):
        x, y, z = axes[n, X], axes[n, Y], axes[n, Z]
        axes[n, WIDTH] = _reach(held, 0, bevel, x, y, z) + _reach(cubes, other, bevel, x, y, z)
    return count


@compiled
def deepest(held: Floats, cubes: Floats, bevel: float) -> tuple[float, float, float]:
    """How deep `held` is in `cubes`, and the shortest level move that parts the deepest two cubes."""
    axes = np.empty((_MOST_AXES, 4))
    most = out_x = out_y = 0.0
    first = 0
    while first < len(cubes):
        end = first + int(cubes[first, CUBES])
        count = 0
        for other in range(first, end):
            for own in range(len(held)):
                dx = cubes[other, X] - held[own, X]
                dy = cubes[other, Y] - held[own, Y]
                dz = cubes[other, Z] - held[own, Z]
                if dx * dx + dy * dy + dz * dz >= _DIAGONAL_SQUARED:
                    continue
                if count == 0:
                    count = _find_axes(held, cubes, other, bevel, axes)
                depth = level_depth = math.inf
                move_x = move_y = math.inf
                for n in range(count):
                    offset = axes[n, X] * dx + axes[n, Y] * dy + axes[n, Z] * dz
                    overlap = axes[n, WIDTH] - abs(offset)
                    depth = min(depth, overlap)
                    if depth <= most:
                        break
                    if abs(axes[n, Z]) < LEVEL_NORMAL and overlap < level_depth:
                        level_depth = overlap
                        move_x = -axes[n, X] * math.copysign(overlap, offset)
                        move_y = -axes[n, Y] * math.copysign(overlap, offset)
                if depth > most:
                    most, out_x, out_y = depth, move_x, move_y
        first = end
    return most, out_x, out_y


@compiled
def first_touch(held: Floats, cubes: Floats, bevel: float, x: float, y: float, z: float) -> float:
    """How far `held` can move along a unit vector before it meets one of `cubes` by more than a graze."""
    axes = np.empty((_MOST_AXES, 4))
    run = math.inf
    first = 0
    while first < len(cubes):
        end = first + int(cubes[first, CUBES])
        count = 0
        for other in range(first, end):
            for own in range(len(held)):
                dx = cubes[other, X] - held[own, X]
                dy = cubes[other, Y] - held[own, Y]
                dz = cubes[other, Z] - held[own, Z]
                nearest = min(max(dx * x + dy * y + dz * z, 0.0), run)
                aside_x, aside_y, aside_z = dx - nearest * x, dy - nearest * y, dz - nearest * z
                if aside_x * aside_x + aside_y * aside_y + aside_z * aside_z >= _DIAGONAL_SQUARED:
                    continue
                if count == 0:
                    count = _find_axes(held, cubes, other, bevel, axes)
                touch = enter = 0.0
                leave = math.inf
                for n in range(count):
                    rate = axes[n, X] * x + axes[n, Y] * y + axes[n, Z] * z
                    ahead = axes[n, X] * dx + axes[n, Y] * dy + axes[n, Z] * dz
                    if rate < 0:
                        rate, ahead = -rate, -ahead
                    width = axes[n, WIDTH]
                    if rate > ROUNDING:
                        touch = max(touch, (ahead - width) / rate)
                        enter = max(enter, (ahead - width + GRAZE) / rate)
                        leave = min(leave, (ahead + width - GRAZE) / rate)
                    elif abs(ahead) >= width - GRAZE:
                        leave = 0.0
                    if enter >= leave or touch >= run:
                        break
                if enter < leave:
                    run = min(run, touch)
        first = end
    return run
