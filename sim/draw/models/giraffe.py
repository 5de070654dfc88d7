"""The giraffe's figure. It wears its scale as a long scarf, with a stripe and its gems for each field.

The figure is designed for a scarf 16 units long, and scaled as a whole to fit any other. Its origin is
the foot of the scarf's measuring edge. The tower stands towards -x, and the body lies towards +x.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from sim.draw.models.giraffe_head import FUR, MANE, MUZZLE, Feeling, head
from sim.draw.models.model import Model, Surface
from sim.draw.models.shapes import ball, box, fan, frame_along, lathe, rod
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.rotation import Point, yaw_matrix

BLUE = "#2f7de1"
_LOWER_FIELDS = ("#e5564a", "#f28c38", "#9b6bd0", "#4fb264", "#e877ae", "#1f9e94")
_SPOT = "#b5651f"
_DESIGN_LENGTH, _SHORTEST_SCARF = 16.0, 7.5  # units; a shorter one would leave no neck
_YOUNG = 0.7  # the scale down to which a short giraffe keeps a head that can be seen well
SCARF_WIDTH, _SCARF_HALF = 1.3, 0.07
_BODY, _BODY_RADII = np.array([4.45, 0.0, 5.5]), np.array([2.25, 1.2, 1.45])
_HEAD_SIZE = 1.4
_FACING_THE_PLAYER = (
    62.0  # degrees from the tower; the head turns only halfway from here, so its face stays in sight
)
GEM_OUTLINE = np.array([(0, -0.5), (0.5, 0.14), (0.27, 0.42), (-0.27, 0.42), (-0.5, 0.14)])  # one unit wide


def field_colours(giraffe: Giraffe) -> list[str]:
    """The colour of each field from the lowest up. The top one is blue."""
    return [_LOWER_FIELDS[n % len(_LOWER_FIELDS)] for n in range(len(giraffe.lines) - 1)] + [BLUE]


def scarf_length(giraffe: Giraffe, height: float = 0.0) -> float:
    """Cubes. The giraffe stretches its neck in steps of two cubes to stay above a tower of this height."""
    lines = giraffe.lines
    usual = lines[-1] + (lines[-1] - lines[-2] if len(lines) > 1 else 4.0)
    return usual + 2 * max(0, math.ceil((height + 0.5 - usual) / 2))


def figure_scale(length: float) -> float:
    """Cubes to a unit of the design. Up to a point, another scarf only changes the length of the neck."""
    usual = min(length / _DESIGN_LENGTH, max(1.0, length / (1.4 * _DESIGN_LENGTH)))
    return max(usual, min(length / _SHORTEST_SCARF, _YOUNG))


@lru_cache(maxsize=32)
def giraffe_model(giraffe: Giraffe, length: float, mood: Feeling = "watch") -> Model:
    """The whole figure with a scarf of `length` cubes, which `scarf_length` gives."""
    posed_head = head_model(mood, length).surface.posed(head_place(length), head_rotation(mood))
    surface = Surface.joined([body_model(giraffe, length).surface, posed_head])
    return Model(("giraffe", giraffe.lines, length, mood), surface)


@lru_cache(maxsize=32)
def body_model(giraffe: Giraffe, length: float) -> Model:
    """The figure without its head, which can then move by itself."""
    scale = figure_scale(length)
    top = length / scale
    surface = Surface.joined([*_scarf(giraffe, scale, top), *_neck(top), _trunk()])
    return Model(("giraffe's body", giraffe.lines, length), surface.posed((0, 0, 0), scale=scale))


@lru_cache(maxsize=32)
def head_model(mood: Feeling, length: float) -> Model:
    size = _HEAD_SIZE * figure_scale(length)
    return Model(("giraffe's head", mood, size), head(mood).posed((0, 0, 0), scale=size))


def head_place(length: float) -> Point:
    """The middle of the head, in the figure's frame."""
    scale = figure_scale(length)
    return 1.6 * scale, -0.05 * scale, length + 1.7 * scale


def head_rotation(mood: Feeling, towards: Floats | None = None, seconds: float = 0.0) -> Floats:
    """How the head is held, `seconds` after its mood began. It watches in the direction `towards`."""
    yaw, nod, lean = _FACING_THE_PLAYER, 0.0, 0.0  # degrees to the player, upwards, and sideways
    if mood == "cheer":
        nod, lean = 12.0, 16 * math.sin(9 * seconds)
    elif mood == "wince":
        yaw += 22 + 14 * math.sin(22 * seconds) * math.exp(-2.5 * seconds)
        nod, lean = -10.0, -9.0
    elif mood == "worry":
        nod, lean = -4.0, 5 * math.sin(24 * seconds)
    elif towards is not None:
        x, y, z = towards
        yaw = (yaw + float(np.clip(math.degrees(math.atan2(-y, -x)), 0, 150))) / 2
        nod = 0.3 * math.degrees(math.atan2(z, math.hypot(x, y)))
    about_y = np.roll(yaw_matrix(nod), (2, 2), axis=(0, 1))
    about_x = np.roll(yaw_matrix(lean), (1, 1), axis=(0, 1))
    return yaw_matrix(yaw) @ about_y @ about_x


def gem(colour: str = "#ffffff") -> Surface:
    """A cut stone one unit wide, in relief towards -y."""
    outline = np.insert(GEM_OUTLINE, 1, 0, axis=1)
    return Surface.joined(fan([(0, -0.16, 0.14), a, b], colour) for a, b in pairwise([*outline, outline[0]]))


def _scarf(giraffe: Giraffe, scale: float, top: float) -> Iterator[Surface]:
    edges = [line / scale for line in giraffe.lines if line / scale < top] + [top]
    if edges[0] > 0:
        yield box((0, -_SCARF_HALF, 0), (SCARF_WIDTH, _SCARF_HALF, edges[0]), MUZZLE)
    stone = gem()
    fields = zip(pairwise(edges), field_colours(giraffe), strict=False)
    for gems, ((low, high), colour) in enumerate(fields, 1):
        yield box((0, -_SCARF_HALF, low), (SCARF_WIDTH, _SCARF_HALF, high), colour)
        for x, z, size in gem_places(gems, SCARF_WIDTH, high - low):
            for side, rotation in ((-1, None), (1, yaw_matrix(180))):
                yield stone.posed(
                    (SCARF_WIDTH / 2 + x, side * _SCARF_HALF, (low + high) / 2 + z), rotation, size
                )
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
    length, rotation, radii = float(np.linalg.norm(nape - foot)), frame_along(nape - foot), (1.0, 0.45)

    def skin(around: Floats, along: Floats) -> Floats:
        radius = 1.03 * np.interp(along, (0, length), radii)
        return np.asarray(
            np.stack([radius * np.cos(around), radius * np.sin(around), along], 1) @ rotation.T + foot
        )

    yield lathe([(radii[0], 0), (radii[1], length)], FUR, 14).posed(foot, rotation)
    yield ball((0, 0, 0), radii[0], FUR, 14).posed(foot, rotation)
    for row, along in enumerate(np.arange(1.5, length - 1.6, 0.92)):
        for around in (np.arange(4) + row / 2 + 0.1 * math.sin(5 * row)) * np.pi / 2:
            yield _spot(skin, around, along, 0.48, 0.38)
    tuft = ball((0, 0, 0), (0.36, 0.17, 0.48), MANE, 6)
    for along in np.arange(1.6, length - 1.2, 0.62):
        yield tuft.posed(skin(np.zeros(1), np.array([along]))[0])


@cache
def _trunk() -> Surface:
    return Surface.joined(_body())


def _body() -> Iterator[Surface]:
    def skin(around: Floats, up: Floats) -> Floats:
        unit = np.stack([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)], axis=1)
        return np.asarray(1.02 * unit * _BODY_RADII + _BODY)

    yield ball(_BODY, _BODY_RADII, FUR, 16)
    for up, count, shift in ((-0.38, 10, 0.3), (0.22, 10, 0.0), (0.8, 7, 0.4)):
        for around in np.arange(count) * 2 * np.pi / count + shift:
            if math.cos(around) > -0.75:  # the chest is the foot of the neck
                yield _spot(skin, around, up, 0.2 / math.cos(up), 0.25)
    for x, stride, knee in ((3.2, -0.3, -0.1), (5.5, 0.4, 0.3)):
        for y in (-0.58, 0.58):
            step = x + stride + 0.45 * y
            hip, joint, ankle = (x + 0.1, 0.7 * y, 5.4), ((x + step) / 2 + knee, y, 2.5), (step, y, 0.45)
            yield rod(joint, hip, (0.25, 0.54), FUR)
            yield ball(joint, 0.3, FUR, 8)
            yield rod(ankle, joint, (0.23, 0.24), FUR)
            yield rod((step, y, 0), ankle, (0.36, 0.27), MANE)
    yield rod((6.5, 0, 5.9), (7.15, 0, 4.3), (0.13, 0.07), FUR, 6)
    yield ball((7.22, 0, 4.0), (0.22, 0.22, 0.48), MANE, 8)
