"""Compiled arithmetic on the poses of bodies. A pose is a position and a quaternion; lengths are in cubes."""

import math

import numpy as np

from sim.parts.polycube import Floats
from sim.support.compiled import compiled

_SAMPLE_CUBES = 0.5  # no cube moves further between two samples of a flight
_MISSES = 1.25  # between the middles of two cubes; they touch at 1 face on, and at 1.41 edge to edge
_LANDS_CLEAR = 2.0  # in the plan, from the centroid to the middle of any cube that stands
_HARMLESS = 0.02  # of the speed of a fall by one cube, squared; a piece so slow shifts nothing


@compiled
def travel(before: Floats, after: Floats, radii: Floats) -> Floats:
    """For each row of poses, at least as far as any point of that piece has moved."""
    found = np.empty(len(radii))
    for n in range(len(radii)):
        shift = alike = 0.0
        for part in range(3):
            shift += (before[n, part] - after[n, part]) ** 2
        for part in range(3, 7):
            alike += before[n, part] * after[n, part]
        chord = 2 * math.sqrt(abs(1 - alike * alike))  # of the turn, at a radius of 1
        found[n] = math.sqrt(shift) + chord * radii[n]
    return found


@compiled
def _turned(
    x: float, y: float, z: float, i: float, j: float, k: float, w: float
) -> tuple[float, float, float]:
    """A vector after the turn of a quaternion."""
    a, b, c = 2 * (j * z - k * y), 2 * (k * x - i * z), 2 * (i * y - j * x)
    return x + w * a + j * c - k * b, y + w * b + k * a - i * c, z + w * c + i * b - j * a


@compiled
def flies_clear(standing: Floats, cubes: Floats, pose: Floats, motion: Floats, gravity: float) -> bool:
    """Whether a piece falls past all that stands, lands well beside it, and is not heading back.

    `standing` has the middles of cubes, `cubes` those of the piece in its body's frame, and `motion` its
    velocity and then its spin.
    """
    u, v, w = motion[0], motion[1], motion[2]
    spin = math.sqrt(motion[3] ** 2 + motion[4] ** 2 + motion[5] ** 2)
    impact = math.sqrt(w * w + 2 * gravity * max(pose[2] - 0.5, 0.0))
    seconds = max(w + impact, 0.0) / gravity

    land_x, land_y = pose[0] + u * seconds, pose[1] + v * seconds
    harmless = u * u + v * v < _HARMLESS * 2 * gravity
    for other in range(len(standing)):
        if standing[other, 2] < 2:  # it can only meet the lowest storeys down there
            dx, dy = land_x - standing[other, 0], land_y - standing[other, 1]
            if math.hypot(dx, dy) < _LANDS_CLEAR or (dx * u + dy * v < 0 and not harmless):
                return False

    samples = 1 + int(seconds * (impact + math.hypot(u, v) + 2 * spin) / _SAMPLE_CUBES)
    for sample in range(samples + 1):
        t = seconds * sample / samples
        half_turn = spin * t / 2
        scale = math.sin(half_turn) / spin if spin > 0 else 0.0
        for cube in range(len(cubes)):
            x, y, z = _turned(
                cubes[cube, 0], cubes[cube, 1], cubes[cube, 2], pose[3], pose[4], pose[5], pose[6]
            )
            x, y, z = _turned(
                x, y, z, motion[3] * scale, motion[4] * scale, motion[5] * scale, math.cos(half_turn)
            )
            x, y, z = x + pose[0] + u * t, y + pose[1] + v * t, z + pose[2] + w * t - gravity * t * t / 2
            for other in range(len(standing)):
                apart = (x - standing[other, 0]) ** 2 + (y - standing[other, 1]) ** 2
                if apart + (z - standing[other, 2]) ** 2 < _MISSES**2:
                    return False
    return True
