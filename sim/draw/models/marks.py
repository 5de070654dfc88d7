"""What guides a builder: the ghost, the squares still to fill, a correct base and the line to reach."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import Literal

import numpy as np

from sim.draw.models.giraffe import BLUE, gem
from sim.draw.models.look import CARD_MARGIN, INK, WRONG, piece_model
from sim.draw.models.model import Item, Model, Surface, rgb
from sim.draw.models.shapes import at_height, ball, box, fan, rod, rounded
from sim.parts.board import Board
from sim.parts.polycube import Cell, Polycube
from sim.parts.rotation import Point, yaw_matrix

Prize = Literal["gem", "star"]

_PINK, _GOLD = "#ff7fc0", "#ffb400"
_LEAST_EDGE = 0.04  # cubes


@lru_cache(maxsize=256)
def ghost_model(shape: Polycube, colour: str, bevel: float) -> Model:
    """A piece with dark edges, which show against the sky. Those of sharp cubes are widened."""
    piece = piece_model(shape, colour, max(bevel, _LEAST_EDGE))
    corners, normals, colours = piece.surface
    edged = np.where(piece.surface.bevels[:, None], rgb(INK), colours)
    return Model(("ghost", piece.key), Surface(corners, normals, edged))


def gap_items(empty: Iterable[Cell]) -> list[Item]:
    """Lighter than the judge's frames, which would hide an empty board. Upper storeys get a pin."""
    return [
        Item("mark", "empty", _gap(z > 0), (x + 0.5, y + 0.5, float(z)), shows_through=True)
        for x, y, z in empty
    ]


@cache
def _gap(raised: bool) -> Model:
    if not raised:
        return Model(("gap", raised), fan(at_height(rounded((-0.2, -0.2), (0.2, 0.2), 0.2), 0.02), _PINK))
    pin = rod((0, 0, -1), (0, 0, 0.4), (0.02, 0.02), _PINK, 4), ball((0, 0, 0.45), (0.14,) * 3, WRONG)
    return Model(("gap", raised), Surface.joined(pin))


def covered_items(covered: Iterable[Cell]) -> list[Item]:
    """A solid crossed block in each hole. Draw it over the pieces that hide it, at its full strength."""
    return [Item("mark", "covered", _plug(), (x + 0.5, y + 0.5, z + 0.5)) for x, y, z in covered]


@cache
def _plug() -> Model:
    half, reach = 0.36, 0.22
    parts = [box((-half,) * 3, (half,) * 3, WRONG)]
    for axis, side, slant in product(range(3), (-half, half), (-reach, reach)):
        start, end = np.roll([(side, -reach, -slant), (side, reach, slant)], axis, axis=1)
        parts.append(rod(start, end, (0.06, 0.06), "#ffffff", 4))
    return Model(("covered",), Surface.joined(parts))


def goal_item(through: Point, reach: int, prize: Prize = "gem", count: int = 1) -> Item:
    """A level tape through a point, `reach` cubes each way along x, with `count` prizes at its left end."""
    return Item("mark", "goal", _tape(reach, prize, count), through)


@lru_cache(maxsize=32)
def _tape(reach: int, prize: Prize, count: int) -> Model:
    colour, token = (BLUE, gem(BLUE)) if prize == "gem" else (_GOLD, _star())
    stripes = enumerate(pairwise(np.linspace(-reach, reach, 4 * reach + 2)))
    parts = [box((a, -0.05, -0.05), (b, 0.05, 0.05), "#ffffff" if n % 2 else colour) for n, (a, b) in stripes]
    for n, yaw in product(range(count), (0, 180)):
        parts.append(token.posed((-reach - 0.6 - 1.1 * n, 0, 0), yaw_matrix(yaw), 1.1))
    return Model(("goal", reach, prize, count), Surface.joined(parts))


def _star() -> Surface:
    """One unit wide, in relief towards -y."""
    corners = [((0.22 if n % 2 else 0.52), math.pi / 2 + n * math.pi / 5) for n in range(11)]
    outline = [(radius * math.cos(angle), 0, radius * math.sin(angle)) for radius, angle in corners]
    return Surface.joined(fan([(0, -0.2, 0), a, b], _GOLD) for a, b in pairwise(outline))


@lru_cache(maxsize=64)
def correct_item(board: Board) -> Item:
    """A bright rim around the card."""
    out = CARD_MARGIN + 0.22
    outline = rounded((-out, -out), (board.width + out, board.depth + out), 0.7)
    return Item("mark", "correct", Model(("correct", board), fan(at_height(outline, -0.032), "#4be37a")))
