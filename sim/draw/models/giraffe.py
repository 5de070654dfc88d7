"""The giraffe's figure. It wears its scale as a long scarf, with a stripe and its gems for each field.

The figure is designed for a scarf 16 units long, and scaled as a whole to fit any other. Its origin is
the foot of the scarf's measuring edge. The tower stands towards -x, and the body lies towards +x.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from sim.draw.models.model import Model, Surface
from sim.draw.models.shapes import ball, box, fan, frame_along, lathe, rod
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.rotation import yaw_matrix

BLUE = "#2f7de1"
_LOWER_FIELDS = ("#e5564a", "#f28c38", "#9b6bd0", "#4fb264", "#e877ae", "#1f9e94")
_FUR, _SPOT, _MANE, _MUZZLE, _DARK, _WHITE = "#fbc94f", "#b5651f", "#7c4420", "#fde9c0", "#33241c", "#ffffff"
_DESIGN_LENGTH = 16.0
SCARF_WIDTH, _SCARF_HALF = 1.3, 0.07
_BODY, _BODY_RADII = np.array([4.45, 0.0, 5.5]), np.array([2.25, 1.2, 1.45])


def field_colours(giraffe: Giraffe) -> list[str]:
    """The colour of each field from the lowest up. The top one is blue."""
    return [_LOWER_FIELDS[n % len(_LOWER_FIELDS)] for n in range(len(giraffe.lines) - 1)] + [BLUE]


def scarf_length(giraffe: Giraffe, height: float = 0.0) -> float:
    """Cubes. The giraffe stretches its neck in steps of two cubes to stay above a tower of this height."""
    lines = giraffe.lines
    usual = lines[-1] + (lines[-1] - lines[-2] if len(lines) > 1 else 4.0)
    return usual + 2 * max(0, math.ceil((height + 0.5 - usual) / 2))


def figure_scale(length: float) -> float:
    """Cubes to a unit of the design. Up to a point, a longer scarf only makes the neck longer."""
    return min(length / _DESIGN_LENGTH, max(1.0, length / (1.4 * _DESIGN_LENGTH)))


@lru_cache(maxsize=32)
def giraffe_model(giraffe: Giraffe, length: float) -> Model:
    """The figure with a scarf of `length` cubes, which `scarf_length` gives."""
    scale = figure_scale(length)
    top = length / scale
    head = _head().posed((1.6, -0.05, top + 1.6), yaw_matrix(62), 1.25)
    parts = [*_scarf(giraffe, scale, top), *_neck(top), *_body(), head]
    return Model(("giraffe", giraffe.lines, length), Surface.joined(parts).posed((0, 0, 0), scale=scale))


def gem(colour: str = _WHITE) -> Surface:
    """A cut stone one unit wide, in relief towards -y."""
    outline = np.array([(0, 0, -0.5), (0.5, 0, 0.14), (0.27, 0, 0.42), (-0.27, 0, 0.42), (-0.5, 0, 0.14)])
    return Surface.joined(fan([(0, -0.16, 0.14), a, b], colour) for a, b in pairwise([*outline, outline[0]]))


def _scarf(giraffe: Giraffe, scale: float, top: float) -> Iterator[Surface]:
    edges = [line / scale for line in giraffe.lines] + [top]
    if edges[0] > 0:
        yield box((0, -_SCARF_HALF, 0), (SCARF_WIDTH, _SCARF_HALF, edges[0]), _MUZZLE)
    stone = gem()
    for gems, ((low, high), colour) in enumerate(
        zip(pairwise(edges), field_colours(giraffe), strict=True), 1
    ):
        yield box((0, -_SCARF_HALF, low), (SCARF_WIDTH, _SCARF_HALF, high), colour)
        for x, z, size in gem_places(gems, SCARF_WIDTH, high - low):
            for side, turn in ((-1, None), (1, yaw_matrix(180))):
                yield stone.posed((SCARF_WIDTH / 2 + x, side * _SCARF_HALF, (low + high) / 2 + z), turn, size)
    collar = [(0.5, -0.38), (0.85, -0.3), (0.98, 0.0), (0.85, 0.3), (0.5, 0.38)]
    yield lathe(collar, BLUE, 12).posed((1.75, 0.0, top + 0.3), frame_along((-0.1, 0, 1)))
    yield ball((0.65, 0, top + 0.2), (0.72, 0.36, 0.42), BLUE, 8)


def gem_places(gems: int, width: float, height: float) -> Iterator[tuple[float, float, float]]:
    """(x, z, width) of each gem about a field's middle, in the rows that let them be largest."""

    def pitch(columns: int) -> float:
        return min(0.92 * width / columns, 0.85 * height / math.ceil(gems / columns), 0.58 * width)

    columns = max(range(1, gems + 1), key=pitch)
    rows, step = math.ceil(gems / columns), pitch(columns)
    for n in range(gems):
        row, column = divmod(n, columns)
        in_row = min(columns, gems - row * columns)
        yield (column - (in_row - 1) / 2) * step, (row - (rows - 1) / 2) * step, 0.86 * step


def _spot(skin: Callable[[Floats, Floats], Floats], u: float, v: float, du: float, dv: float) -> Surface:
    """An uneven patch about (u, v) of a skin, which maps two parameters to points."""
    corners = np.arange(6)
    angles = corners * np.pi / 3 + 7 * u + 3 * v
    wobble = 1 + 0.16 * np.sin(2.3 * corners + 11 * u + 5 * v)
    ring = skin(u + du * wobble * np.cos(angles), v + dv * wobble * np.sin(angles))
    middle = np.broadcast_to(skin(np.array([u]), np.array([v])), ring.shape)
    return Surface.of(np.stack([middle, ring, np.roll(ring, -1, axis=0)], axis=1), _SPOT)


def _neck(top: float) -> Iterator[Surface]:
    foot, nape = np.array([3.35, 0.0, 5.8]), np.array([1.8, 0.0, top + 1.1])
    length, turn, radii = float(np.linalg.norm(nape - foot)), frame_along(nape - foot), (1.0, 0.45)

    def skin(around: Floats, along: Floats) -> Floats:
        radius = 1.03 * np.interp(along, (0, length), radii)
        return np.asarray(
            np.stack([radius * np.cos(around), radius * np.sin(around), along], 1) @ turn.T + foot
        )

    yield lathe([(radii[0], 0), (radii[1], length)], _FUR, 14).posed(foot, turn)
    yield ball((0, 0, 0), radii[0], _FUR, 14).posed(foot, turn)
    for row, along in enumerate(np.arange(1.5, length - 1.6, 0.92)):
        for around in (np.arange(4) + row / 2 + 0.1 * math.sin(5 * row)) * np.pi / 2:
            yield _spot(skin, around, along, 0.48, 0.38)
    for along in np.arange(1.6, length - 1.2, 0.62):
        yield ball(skin(np.zeros(1), np.array([along]))[0], (0.36, 0.17, 0.48), _MANE, 6)


def _body() -> Iterator[Surface]:
    def skin(around: Floats, up: Floats) -> Floats:
        unit = np.stack([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)], axis=1)
        return np.asarray(1.02 * unit * _BODY_RADII + _BODY)

    yield ball(_BODY, _BODY_RADII, _FUR, 16)
    for up, count, shift in ((-0.38, 10, 0.3), (0.22, 10, 0.0), (0.8, 7, 0.4)):
        for around in np.arange(count) * 2 * np.pi / count + shift:
            if math.cos(around) > -0.75:  # the chest is the foot of the neck
                yield _spot(skin, around, up, 0.2 / math.cos(up), 0.25)
    for x, stride, knee in ((3.2, -0.3, -0.1), (5.5, 0.4, 0.3)):
        for y in (-0.58, 0.58):
            step = x + stride + 0.45 * y
            hip, joint, ankle = (x + 0.1, 0.7 * y, 5.4), ((x + step) / 2 + knee, y, 2.5), (step, y, 0.45)
            yield rod(joint, hip, (0.25, 0.54), _FUR)
            yield ball(joint, 0.3, _FUR, 8)
            yield rod(ankle, joint, (0.23, 0.24), _FUR)
            yield rod((step, y, 0), ankle, (0.36, 0.27), _MANE)
    yield rod((6.5, 0, 5.9), (7.15, 0, 4.3), (0.13, 0.07), _FUR, 6)
    yield ball((7.22, 0, 4.0), (0.22, 0.22, 0.48), _MANE, 8)


def _head() -> Surface:
    """About its own middle, looking towards -x."""
    parts = [
        ball((0, 0, 0.05), (0.95, 0.78, 0.8), _FUR, 14),
        ball((-0.98, 0, -0.3), (0.78, 0.68, 0.56), _MUZZLE, 14),
    ]
    smile = [
        (-0.98 - 0.73 * math.cos(a), 0.64 * math.sin(a), -0.53 + 0.11 * a * a) for a in np.linspace(-1, 1, 7)
    ]
    parts += [rod(a, b, (0.03, 0.03), _MANE, 3) for a, b in pairwise(smile)]
    for side in (-1, 1):
        ear = Surface.joined(
            [
                ball((0, 0, 0.5), (0.12, 0.28, 0.58), _FUR, 8),
                ball((-0.07, 0, 0.52), (0.08, 0.17, 0.4), "#f2a08a", 6),
            ]
        )
        cos, sin = math.cos(1.15), side * math.sin(1.15)
        parts += [
            ear.posed((0.2, 0.6 * side, 0.38), np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])),
            rod((0.1, 0.26 * side, 0.7), (0.2, 0.36 * side, 1.4), (0.12, 0.09), _FUR, 6),
            ball((0.21, 0.37 * side, 1.47), 0.19, _MANE, 8),
            ball((-0.62, 0.34 * side, 0.36), (0.2, 0.22, 0.26), _WHITE, 10),
            ball((-0.75, 0.34 * side, 0.38), (0.12, 0.14, 0.17), _DARK, 8),
            ball((-0.84, 0.34 * side + 0.03, 0.47), 0.045, _WHITE, 4),
            ball((-1.53, 0.24 * side, 0.0), (0.08, 0.08, 0.06), _MANE, 6),
        ]
    return Surface.joined(parts)
