"""Small plans of the judged storeys, which show a hole that the tower covers."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sim.draw.models.look import AREA, CARD, WRONG
from sim.parts.polycube import Cell
from sim.tower.verdict.judge import filled_cells
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import WHITE, Spot, Ui

_SQUARE, _WIDEST = 24.0, 130.0  # units for a square, and for a whole plan
_MARGIN, _STACK = 8.0, 20.0  # around a plan, and for the little stack that says which storey it is
_MOST_SQUARES = 400  # more would be too small to see


class Plans:
    """They are turned as the player sees the board, the upper storey on top."""

    def __init__(self, picture: TowerPicture, camera: Camera, choose: Callable[[Cell], object]) -> None:
        self.picture, self.camera, self.choose = picture, camera, choose
        self._squares: list[tuple[Rect, Cell]] = []
        self._rect: Rect | None = None

    @property
    def needed(self) -> bool:
        """With one storey, the board itself shows everything unless a hole is covered."""
        scene, hand = self.picture.scene, self.picture.hand
        if hand is None or scene.board is None or len(scene.board) > _MOST_SQUARES:
            return False
        return scene.edition.storeys > 1 or bool(hand.covered)

    def hold(self, x: float, y: float) -> bool:
        return self._rect is not None and self._rect.holds(x, y)

    def cell_at(self, x: float, y: float) -> Cell | None:
        if not self.hold(x, y):
            return None
        return next((cell for rect, cell in self._squares if rect.holds(x, y)), None)

    def draw(self, ui: Ui, left: float, top: float) -> None:
        if not self.needed:
            self._rect = None
            return
        aim, right = self.picture.aim, self.camera.grid_axes[0]
        ghost = aim.ghost.cells if aim and aim.ghost else ()
        state = self, self.picture.scene, ghost, right.tobytes(), left, top
        ui.reuse("plans", state, partial(self._draw, ui, left, top, ghost))

    def _draw(self, ui: Ui, left: float, top: float, ghost: tuple[Cell, ...]) -> None:
        scene = self.picture.scene
        assert scene.board is not None
        right, away = self.camera.grid_axes
        squares = sorted(scene.board.squares)
        seen = np.array(squares) @ np.array([right[:2], -away[:2]]).T
        seen -= seen.min(axis=0)
        across, down = (seen.max(axis=0) + 1).tolist()
        side = min(_SQUARE, _WIDEST / max(across, down))
        card = Rect(left + _STACK + 2 * _MARGIN, top + _MARGIN, across * side + 12, down * side + 12)
        storeys = scene.edition.storeys
        self._rect = Rect(left, top, card.right + _MARGIN - left, storeys * (card.height + _MARGIN) + _MARGIN)
        ui.panel(self._rect)
        filled, self._squares = filled_cells(scene), []
        for storey in reversed(range(storeys)):
            ui.box(card, CARD, 8)
            _draw_stack(ui, left + _MARGIN, card.middle[1], storey, storeys)
            for (x, y), (column, row) in zip(squares, seen.tolist(), strict=True):
                cell = x, y, storey
                rect = Rect(card.x + 6 + column * side, card.y + 6 + row * side, side, side)
                self._squares.append((rect, cell))
                ui.spot(Spot(f"plan {x} {y} {storey}", rect, partial(self.choose, cell)))
                if cell in filled:
                    ui.box(rect.inset(1), scene.pieces[filled[cell]].piece.colour, 3)
                else:
                    ui.box(rect.inset(1), AREA, 3)
                    ui.disc(*rect.middle, side / 4, WRONG)
                if cell in ghost:
                    ui.box(rect, "#ffd23f", 4, outline=3)
            card = card.moved(0, card.height + _MARGIN)


def _draw_stack(ui: Ui, left: float, middle: float, storey: int, storeys: int) -> None:
    """One block for each storey, with this one filled."""
    for n in range(storeys):
        block = Rect(left, middle + (storeys / 2 - n - 1) * (_STACK - 4), _STACK, _STACK - 5)
        ui.box(block, CARD if n == storey else WHITE, 3)
        ui.box(block, CARD, 3, outline=1.5)
