"""A card on which a board is drawn by clicking and dragging, and the small picture of a board."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from sim.draw.models.look import AREA, CARD
from sim.parts.board import Board, Square
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import Spot, Ui

ACROSS, DOWN = 9, 7  # squares
_RIM = 0.15  # of a square; a shaky click that strays only so far into a neighbour leaves it alone
_PACE = 4  # units between the points of a drag that are looked at


def centred_squares(board: Board) -> set[Square]:
    """The board's squares in the middle of the card."""
    left, near = (ACROSS - board.width) // 2, (DOWN - board.depth) // 2
    return {(x + left, y + near) for x, y in board.squares}


@dataclass
class _Stroke:
    """A press on a square turns it over, and a drag from there makes the squares on its way the same."""

    paint: Callable[[Square, bool], object]
    cells: dict[Square, Rect]
    white: bool = True
    at: tuple[float, float] = (0.0, 0.0)

    def begin(self, ui: Ui, square: Square, white: bool) -> None:
        self.white, self.at = white, ui.pointer
        self.paint(square, white)

    def follow(self, ui: Ui, _x: float) -> None:
        """A quick pointer jumps over squares, so the whole way counts."""
        way = np.linspace(self.at, ui.pointer, int(math.dist(self.at, ui.pointer) / _PACE) + 2).tolist()
        self.at = ui.pointer
        for square, cell in self.cells.items():
            middle = cell.inset(_RIM * cell.width)
            if any(middle.holds(x, y) for x, y in way):
                self.paint(square, self.white)


def draw_card(ui: Ui, room: Rect, squares: set[Square], paint: Callable[[Square, bool], object]) -> Rect:
    """As large as fits into the top left corner of `room`. Returns where it is."""
    side = min((room.width - 18) / ACROSS, (room.height - 18) / DOWN) // 1
    card = Rect(room.x, room.y, ACROSS * side + 18, DOWN * side + 18)
    ui.box(card, CARD, 12)
    cells = {
        (x, y): Rect(card.x + 9 + x * side, card.bottom - 9 - (y + 1) * side, side, side)
        for x, y in product(range(ACROSS), range(DOWN))
    }
    stroke = _Stroke(paint, cells)  # the square that is pressed keeps this one until it is let up
    for (x, y), cell in cells.items():
        press = partial(stroke.begin, ui, (x, y), (x, y) not in squares)
        over = ui.spot(Spot(f"square {x} {y}", cell, press=press, slide=partial(stroke.follow, ui)))
        empty = "#ffffff50" if over else "#ffffff14"
        ui.box(cell.inset(1), AREA if (x, y) in squares else empty, 3)
    return card


def draw_board(ui: Ui, rect: Rect, board: Board) -> None:
    ui.box(rect, CARD, 8)
    side = min((rect.width - 12) / board.width, (rect.height - 12) / board.depth, 18)
    area = rect.centred(side * board.width, side * board.depth)
    for x, y in board.squares:
        ui.box(Rect(area.x + x * side, area.bottom - (y + 1) * side, side - 1, side - 1), AREA, 2)
