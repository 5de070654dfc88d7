"""Which squares of the judged storeys a piece fills, and where it is in a place where none may be."""

import math

from sim.parts.placed import Placed
from sim.parts.polycube import Cell
from sim.parts.scene import Scene
from sim.tower.tolerances import FILLS_WITHIN, ROUNDING


def in_base(scene: Scene, placed: Placed) -> bool:
    """Whether it reaches down into the judged storeys, on the area or beside it."""
    return scene.board is not None and placed.bottom < scene.edition.storeys - 0.5


def filled_by(scene: Scene, placed: Placed) -> list[Cell]:
    """The squares of the judged storeys that the piece fills. It need not be in the scene."""
    storeys = scene.edition.storeys
    if scene.board is None or not in_base(scene, placed):
        return []
    filled = []
    for (x, y, z), centre in zip(placed.cells, placed.centres.tolist(), strict=True):
        judged = (x, y) in scene.board.squares and z < storeys
        if judged and math.dist(centre, (x + 0.5, y + 0.5, z + 0.5)) <= FILLS_WITHIN + ROUNDING:
            filled.append((x, y, z))
    return filled


def fills_squares(scene: Scene, placed: Placed) -> bool:
    """Whether the piece is part of the base, so that the printed squares guide the hand that lays it."""
    return bool(filled_by(scene, placed))


def trespassed_by(scene: Scene, placed: Placed) -> list[Cell]:
    """For each cube of the piece that is where none may be, the forbidden cell that it is most in."""
    squares = scene.board.squares if scene.board else frozenset()
    storeys = scene.edition.storeys
    reach = 0.5 - FILLS_WITHIN - ROUNDING
    found = []
    for cell, (x, y, z) in zip(placed.cells, placed.centres.tolist(), strict=True):
        if z - 0.5 >= storeys - FILLS_WITHIN:
            if scene.edition.flat:
                found.append(cell)
            continue
        under = {(math.floor(x + dx), math.floor(y + dy)) for dx in (-reach, reach) for dy in (-reach, reach)}
        beyond = sorted(under - squares)
        if beyond:
            column = min(beyond, key=lambda square: math.dist(square, (x - 0.5, y - 0.5)))
            found.append((*column, min(cell[2], storeys - 1)))
    return found
