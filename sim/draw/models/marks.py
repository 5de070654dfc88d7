"""What guides a builder: the ghost, the squares still to fill, and a base that is correct."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from sim.draw.models.look import CARD_MARGIN, WRONG, piece_model
from sim.draw.models.model import Item, Model, Surface
from sim.draw.models.shapes import at_height, ball, fan, rod, rounded
from sim.parts.board import Board
from sim.parts.polycube import Cell, Polycube

_PINK = "#ff7fc0"
_LEAST_EDGE = 0.04  # cubes


@lru_cache(maxsize=256)
def ghost_model(shape: Polycube, colour: str, bevel: float) -> Model:
    """A piece with white edges. Those of sharp cubes are widened, or they would not show."""
    piece = piece_model(shape, colour, max(bevel, _LEAST_EDGE))
    corners, normals, colours = piece.surface
    white = np.where(piece.surface.bevels[:, None], 1.0, colours)
    return Model(("ghost", piece.key), Surface(corners, normals, white))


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


@lru_cache(maxsize=64)
def correct_item(board: Board) -> Item:
    """A bright rim around the card."""
    out = CARD_MARGIN + 0.22
    outline = rounded((-out, -out), (board.width + out, board.depth + out), 0.7)
    return Item("mark", "correct", Model(("correct", board), fan(at_height(outline, -0.032), "#4be37a")))
