"""A card on which a board is drawn by clicking squares, and the small picture of a board."""

from collections.abc import Callable
from functools import partial
from itertools import product

from sim.draw.models.look import AREA, CARD
from sim.parts.board import Board, Square
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import Spot, Ui

ACROSS, DOWN = 9, 7  # squares


def centred_squares(board: Board) -> set[Square]:
    """The board's squares in the middle of the card."""
    left, near = (ACROSS - board.width) // 2, (DOWN - board.depth) // 2
    return {(x + left, y + near) for x, y in board.squares}


def draw_card(ui: Ui, room: Rect, squares: set[Square], flip: Callable[[Square], object]) -> Rect:
    """As large as fits into the top left corner of `room`. Returns where it is."""
    side = min((room.width - 18) / ACROSS, (room.height - 18) / DOWN) // 1
    card = Rect(room.x, room.y, ACROSS * side + 18, DOWN * side + 18)
    ui.box(card, CARD, 12)
    for x, y in product(range(ACROSS), range(DOWN)):
        cell = Rect(card.x + 10 + x * side, card.bottom - 8 - (y + 1) * side, side - 2, side - 2)
        over = ui.spot(Spot(f"square {x} {y}", cell, partial(flip, (x, y))))
        empty = "#ffffff50" if over else "#ffffff14"
        ui.box(cell, AREA if (x, y) in squares else empty, 3)
    return card


def draw_board(ui: Ui, rect: Rect, board: Board) -> None:
    ui.box(rect, CARD, 8)
    side = min((rect.width - 12) / board.width, (rect.height - 12) / board.depth, 18)
    area = rect.centred(side * board.width, side * board.depth)
    for x, y in board.squares:
        ui.box(Rect(area.x + x * side, area.bottom - (y + 1) * side, side - 1, side - 1), AREA, 2)
