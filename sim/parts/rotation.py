"""Quaternions (x, y, z, w) and rotation matrices.

scipy has these, but importing it costs more than judging a tower, and each call ten times as much.
"""

import math

import numpy as np

from sim.parts.polycube import Floats

Point = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


def matrix_of(quaternion: Quaternion) -> Floats:
    x, y, z, w = quaternion
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    )


def quaternion_of(matrix: Floats) -> Quaternion:
    (a, b, c), (d, e, f), (g, h, i) = matrix.tolist()
    # Each row is the quaternion times one of its own parts; the largest part loses the fewest digits.
    rows = (
        (1 + a - e - i, b + d, c + g, h - f),
        (b + d, 1 - a + e - i, f + h, c - g),
        (c + g, f + h, 1 - a - e + i, d - b),
        (h - f, c - g, d - b, 1 + a + e + i),
    )
    x, y, z, w = rows[max(range(4), key=lambda n: rows[n][n])]
    length = math.copysign(math.hypot(x, y, z, w), w)
    return x / length, y / length, z / length, w / length


def yaw_matrix(degrees: float) -> Floats:
    """A turn about the upright axis, anticlockwise from above."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])
