"""The giraffe's head in each of its moods, about its own middle and looking towards -x."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Literal

import numpy as np

from sim.draw.models.faces import Mood
from sim.draw.models.model import Surface
from sim.draw.models.shapes import ball, rod
from sim.parts.polycube import Floats

Feeling = Mood | Literal["worry"]

FUR, MANE, MUZZLE = "#fbc94f", "#7c4420", "#fde9c0"
_DARK, _WHITE, _ROSE = "#33241c", "#ffffff", "#f2a08a"
_SKULL = np.array([(0, 0, 0.05), (0.95, 0.78, 0.8)])  # middle and radii
_SNOUT = np.array([(-0.98, 0, -0.3), (0.78, 0.68, 0.56)])
_EARS_FROM_UPRIGHT = {"watch": 1.15, "wince": 2.0, "cheer": 0.8, "worry": 1.7}  # radians


@cache
def head(mood: Feeling) -> Surface:
    parts = [ball(_SKULL[0], _SKULL[1], FUR, 14), ball(_SNOUT[0], _SNOUT[1], MUZZLE, 14), *_mouth(mood)]
    for side in (-1, 1):
        parts += [
            _ear(side, _EARS_FROM_UPRIGHT[mood]),
            rod((0.1, 0.26 * side, 0.7), (0.2, 0.36 * side, 1.4), (0.12, 0.09), FUR, 6),
            ball((0.21, 0.37 * side, 1.47), 0.19, MANE, 8),
            ball((-1.53, 0.24 * side, 0.0), (0.08, 0.08, 0.06), MANE, 6),
            *_eye(side, mood),
        ]
    return Surface.joined(parts)


def _on_front_of(solid: Floats, y: float, z: float) -> Floats:
    """The point of an ellipsoid's front that lies at (y, z)."""
    middle, radii = solid
    off_centre = math.hypot((y - middle[1]) / radii[1], (z - middle[2]) / radii[2])
    return np.array([middle[0] - radii[0] * math.sqrt(1 - off_centre**2), y, z])


def _stroke(solid: Floats, points: list[tuple[float, float]], radius: float) -> Iterator[Surface]:
    for start, end in pairwise(_on_front_of(solid, y, z) for y, z in points):
        yield rod(start, end, (radius, radius), _DARK, 4)


def _ear(side: int, droop: float) -> Surface:
    outer, inner = (
        ball((0, 0, 0.5), (0.12, 0.28, 0.58), FUR, 8),
        ball((-0.07, 0, 0.52), (0.08, 0.17, 0.4), _ROSE, 6),
    )
    cos, sin = math.cos(droop), side * math.sin(droop)
    rotation = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    return Surface.joined([outer, inner]).posed((0.2, 0.6 * side, 0.38), rotation)


def _eye(side: int, mood: Feeling) -> Iterator[Surface]:
    if mood == "worry":
        yield ball((-0.62, 0.34 * side, 0.34), (0.23, 0.27, 0.31), _WHITE, 10)
        yield ball((-0.81, 0.33 * side, 0.34), (0.07, 0.08, 0.1), _DARK, 8)
        yield rod((-0.62, 0.12 * side, 0.84), (-0.58, 0.6 * side, 0.62), (0.06, 0.05), _DARK, 4)
        return
    if mood == "watch":
        yield ball((-0.62, 0.34 * side, 0.36), (0.2, 0.23, 0.28), _WHITE, 10)
        yield ball((-0.75, 0.33 * side, 0.36), (0.12, 0.14, 0.18), _DARK, 8)
        yield ball((-0.85, 0.33 * side + 0.03, 0.44), 0.05, _WHITE, 4)
        return
    squeezed = [(0.48, 0.58), (0.15, 0.42), (0.54, 0.3)]
    laughing = [(0.15, 0.36), (0.22, 0.52), (0.34, 0.57), (0.46, 0.5), (0.54, 0.32)]
    lid = squeezed if mood == "wince" else laughing
    yield from _stroke(_SKULL, [(y * side, z) for y, z in lid], 0.05)


def _mouth(mood: Feeling) -> Iterator[Surface]:
    if mood == "watch":
        yield from _stroke(_SNOUT, [(y, -0.44 + 0.65 * y * y) for y in np.linspace(-0.5, 0.5, 7)], 0.03)
    elif mood == "worry":
        yield ball(_on_front_of(_SNOUT, 0, -0.42), (0.06, 0.2, 0.17), "#6b2323", 8)
    elif mood == "wince":
        zigzag = [(y, -0.42 + 0.06 * (-1) ** n) for n, y in enumerate(np.linspace(-0.42, 0.42, 7))]
        yield from _stroke(_SNOUT, zigzag, 0.035)
    else:
        yield _half_moon(0.5, -0.2, 0.46, "#6b2323", 1.02)
        yield _half_moon(0.2, -0.5, 0.15, "#ff8f8f", 1.04)


def _half_moon(half_width: float, top: float, height: float, colour: str, proud: float) -> Surface:
    """A patch with a level top and a round bottom that follows the snout, grown by the factor `proud`."""
    across, down = np.linspace(-1, 1, 9), np.linspace(0, 1, 4)
    grid = np.array(
        [
            [_on_front_of(_SNOUT, half_width * u, top - height * v * math.sqrt(1 - u * u)) for u in across]
            for v in down
        ]
    )
    grid = _SNOUT[0] + proud * (grid - _SNOUT[0])
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    triangles = np.concatenate([np.stack(corners, axis=2) for corners in ((a, b, c), (a, c, d))])
    return Surface.of(triangles.reshape(-1, 3, 3), colour)
