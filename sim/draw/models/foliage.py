"""Leaves, flowers and bamboo: what makes the table and the boards part of the jungle.

None of it may hide a piece. So it lies below the surface that pieces stand on, except for the hedge.
"""

import math
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from sim.draw.models.model import Surface
from sim.draw.models.shapes import at_height, fan, lathe, oval
from sim.parts.board import Board
from sim.parts.polycube import Floats
from sim.parts.rotation import yaw_matrix

_GREENS = (("#2c9152", "#237c47"), ("#55b84f", "#43a347"), ("#3fa556", "#32904c"))  # a leaf's two halves
# Paler than any green piece, which must stand out before them.
_HEDGE_GREENS = (("#6cbf92", "#5db185"), ("#9bd8a2", "#86ca93"), ("#7fcb98", "#6fbd8b"))
_CARD_GREENS = (("#79cc5c", "#5cb651"), ("#4aa866", "#3f975e"))
_PETALS = ("#ffb03a", "#ffffff", "#ffdd55", "#8fd0ff")  # none is pink, which marks an empty square
_BAMBOO, _BAMBOO_KNOT = "#cdbf5a", "#9a8c38"
POLE_RADIUS = 0.4  # cubes
_KNOTS_APART, _CLUMPS_APART, _FANS_APART, _STREAKS_APART = 5.0, 9.0, 3.8, 12.0  # cubes
_HEDGE_SLOPE = math.radians(48)
_MOST_ON_A_SIDE = 8  # knots or clumps, so that a huge table costs no more than a large one
_INK_LAYER = 0.003  # cubes between two things that are printed over one another
_LAID_ALONG_X = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])


@cache
def leaf(halves: tuple[str, str]) -> Surface:
    """Flat, one unit long from its stalk along +x."""
    edge = np.array([(0, 0), (0.14, -0.15), (0.4, -0.22), (0.72, -0.16), (1, 0)])
    mirrored = edge[::-1] * (1, -1)
    return Surface.joined([fan(at_height(edge, 0), halves[0]), fan(at_height(mirrored, 0), halves[1])])


@cache
def flower(petals: str) -> Surface:
    """Flat, and one unit across."""
    petal = fan(at_height(oval((0.28, 0), (0.22, 0.17), 6), 0), petals)
    heart = fan(at_height(oval((0, 0), (0.13, 0.13), 6), _INK_LAYER), "#e8791e")
    return Surface.joined([*(petal.posed((0, 0, 0), yaw_matrix(72 * n)) for n in range(5)), heart])


@cache
def paw_print(colour: str) -> Surface:
    """Flat, one unit across, and walking along +x."""
    pads = [oval((-0.18, 0), (0.24, 0.3), 8)]
    for angle in np.radians([-62, -21, 21, 62]):
        pads.append(oval((0.47 * math.cos(angle) - 0.12, 0.47 * math.sin(angle)), (0.13, 0.115), 6))
    return Surface.joined(fan(at_height(pad, 0), colour) for pad in pads)


def _sides(low: Floats, high: Floats) -> Iterator[tuple[Floats, Floats, float]]:
    """Each side of a rectangle, anticlockwise: its start, its end and its heading in degrees."""
    corners = np.array([low, (high[0], low[1]), high, (low[0], high[1]), low])
    for n, (start, end) in enumerate(pairwise(corners)):
        yield start, end, 90.0 * n


def _count_along(length: float, apart: float) -> int:
    return min(max(round(length / apart), 1), _MOST_ON_A_SIDE)


def bamboo_frame(width: float, depth: float, top: float) -> Surface:
    """Four poles around a table from (0, 0) to (width, depth), which cross at the corners."""
    poles, out = [], 0.7 * POLE_RADIUS
    for start, end, heading in _sides(np.full(2, -out), np.add((width, depth), out)):
        length = math.dist(start, end)
        pole = _pole(length).posed((0, 0, 0), _LAID_ALONG_X)
        poles.append(pole.posed((*start, top - 1.1 * POLE_RADIUS), yaw_matrix(heading)))
    return Surface.joined(poles)


def _pole(length: float) -> Surface:
    first, last = -2.2 * POLE_RADIUS, length + 2.2 * POLE_RADIUS
    parts = [
        lathe([(POLE_RADIUS, first), (POLE_RADIUS, last)], _BAMBOO, 6),
        lathe([(0, first), (POLE_RADIUS, first)], "#efe3a0", 6),
        lathe([(POLE_RADIUS, last), (0, last)], "#efe3a0", 6),
    ]
    knot = lathe([(1.1 * POLE_RADIUS, -0.07), (1.1 * POLE_RADIUS, 0.07)], _BAMBOO_KNOT, 6)
    knots = _count_along(length, _KNOTS_APART)
    parts += [knot.posed((0, 0, (n + 0.5) * length / knots)) for n in range(knots)]
    return Surface.joined(parts)


def undergrowth(width: float, depth: float, top: float) -> Surface:
    """Leaves that peep out from under a table, with a flower at each corner. `top` is their height."""
    rng, parts = np.random.default_rng(0), []

    def clump(place: Floats, outward: float, spread: tuple[float, ...], length: float) -> None:
        for n, angle in enumerate(spread):
            blade = leaf(_GREENS[n % len(_GREENS)])
            heading, size = outward + angle + rng.uniform(-8, 8), length * rng.uniform(0.85, 1.1)
            parts.append(blade.posed((*place, top - 0.03 * (len(spread) - n)), yaw_matrix(heading), size))

    for side, (start, end, heading) in enumerate(_sides(np.zeros(2), np.array([width, depth]))):
        outward = yaw_matrix(heading - 135)[:2, 0]
        clump(start + 0.3 * outward, heading - 135, (-82, 82, -44, 44, 0), 3.0)
        parts.append(flower(_PETALS[side]).posed((*(start + 1.9 * outward), top + 0.02), None, 1.2))
        clumps = _count_along(math.dist(start, end), _CLUMPS_APART)
        for n in range(1, clumps):
            clump(start + (end - start) * n / clumps, heading - 90, (-52, 52, 0), 2.3)
    return Surface.joined(parts)


def hedge(width: float, depth: float, foot: float) -> Surface:
    """Fans of leaves that lean away behind a table. A leaf has only a front, so from behind they vanish."""
    rng, parts = np.random.default_rng(1), []
    fans = min(max(round(width / _FANS_APART), 1), 2 * _MOST_ON_A_SIDE)
    cos, sin = math.cos(_HEDGE_SLOPE), math.sin(_HEDGE_SLOPE)
    lean = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    for n in range(fans):
        root = np.array([(n + 0.5) * width / fans, depth + 2 * POLE_RADIUS + 0.3 * (n % 2), foot])
        size = rng.uniform(2.4, 3.6)
        for layer, heading in enumerate((90, 58, 122, 28, 152)):
            blade = leaf(_HEDGE_GREENS[(n + (layer + 1) // 2) % len(_HEDGE_GREENS)])
            rotation = lean @ yaw_matrix(heading + rng.uniform(-8, 8))
            parts.append(blade.posed(root + lean @ (0, 0, 0.02 * layer), rotation, size * (1 - 0.05 * layer)))
        if n % 2:
            parts.append(
                flower(_PETALS[n // 2 % len(_PETALS)]).posed(root + lean @ (0, 1.3, 0.12), lean, 1.0)
            )
    leaves = Surface.joined(parts)
    # Lit as if it lay flat, or else the whole hedge would mirror the sun at once.
    return leaves._replace(normals=np.broadcast_to((0.0, 0.0, 1.0), leaves.normals.shape))


def wood_grain(width: float, near: float, far: float, z: float) -> Surface:
    """The joint and a few streaks of one plank, which runs along x between two values of y."""
    rng = np.random.default_rng(round(near))
    joint = [(0, near), (width, near), (width, near + 0.05), (0, near + 0.05)]
    parts = [fan(at_height(joint, z), "#c49c66")]
    streaks = _count_along(width, _STREAKS_APART)
    for n in range(streaks):
        x, y = (n + 0.5) * width / streaks, near + (far - near) * rng.uniform(0.15, 0.85)
        half = min(width / streaks / 2, rng.uniform(1, 2))
        x += (width / streaks / 2 - half) * rng.uniform(-1, 1)
        parts.append(fan(at_height(oval((x, y), (half, 0.035), 4), z), "#d7b37f"))
    return Surface.joined(parts)


def board_art(board: Board, margin: float, z: float) -> Surface:
    """What is printed around the area: leaves, flowers, and paw prints. Each board has its own."""
    rng = np.random.default_rng(zlib.crc32(repr(sorted(board.squares)).encode()))
    petals, trail = _PETALS[rng.integers(len(_PETALS))], int(rng.integers(4))
    low, high = np.full(2, -margin / 2), np.add((board.width, board.depth), margin / 2)
    parts = []
    for side, (start, end, heading) in enumerate(_sides(low, high)):
        for angle in (0, 90):
            parts.append(leaf(_CARD_GREENS[0]).posed((*start, z), yaw_matrix(heading + angle), margin))
        parts.append(flower(petals).posed((*start, z + _INK_LAYER), yaw_matrix(rng.uniform(0, 72)), 0.66))
        length = math.dist(start, end)
        steps = min(int((length - 2 * margin) / 0.55), 4 * _MOST_ON_A_SIDE)
        inward = yaw_matrix(heading + 90)[:2, 0]
        for n in range(steps):
            place = start + (end - start) * (margin + (n + 0.5) * (length - 2 * margin) / steps) / length
            swing = 1 if n % 2 else -1
            if side % 2 == trail % 2:
                paw = paw_print("#c9e6b4")
                parts.append(paw.posed((*(place + 0.13 * swing * inward), z), yaw_matrix(heading), 0.38))
            else:
                parts.append(leaf(_CARD_GREENS[1]).posed((*place, z), yaw_matrix(heading + 42 * swing), 0.55))
    return Surface.joined(parts)


def card_back(width: float, depth: float, z: float) -> Surface:
    """A wreath of leaves around a flower, in the middle of a card of this size."""
    radius, middle = 0.42 * min(width, depth), (width / 2, depth / 2)
    parts = []
    for layer, (halves, size) in enumerate(zip(_CARD_GREENS[::-1], (1.0, 0.8), strict=True)):
        for n in range(6):
            rotation = yaw_matrix(60 * n + 30 * layer)
            parts.append(leaf(halves).posed((*middle, z + layer * _INK_LAYER), rotation, size * radius))
    return Surface.joined(
        [*parts, flower(_PETALS[0]).posed((*middle, z + 2 * _INK_LAYER), None, 0.8 * radius)]
    )
